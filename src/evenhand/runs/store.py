"""The run store: every prompt and raw reply, in SQLite."""

from __future__ import annotations

import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from hashlib import blake2b
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from evenhand.inputs.files import hash_json
from evenhand.models.base import Call
from evenhand.runs.episode import Episode
from evenhand.types import InputError, Message, Reply, Request, Stopped

FORMAT = 1
FILE_NAME = "run.sqlite"

_APPLICATION_ID = int.from_bytes(b"EVNH")
_CACHED_TEXTS = 100_000
_PARAGRAPH = "\n\n"
# Not every run has these, so each table is made when it is first needed.
_VECTORS = """CREATE TABLE IF NOT EXISTS vectors (
    episode INTEGER NOT NULL, step INTEGER NOT NULL, position INTEGER NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (episode, step, position)
)"""
_USAGE = """CREATE TABLE IF NOT EXISTS usage (
    episode INTEGER NOT NULL, step INTEGER NOT NULL, position INTEGER NOT NULL,
    prompt_characters INTEGER NOT NULL, prompt_tokens INTEGER NOT NULL,
    PRIMARY KEY (episode, step, position)
) WITHOUT ROWID"""
_MEMOS = "CREATE TABLE IF NOT EXISTS memos (key TEXT PRIMARY KEY, data BLOB NOT NULL)"


class Stored(NamedTuple):
    request_hash: bytes
    reply: Reply
    answered_at: int


def request_hash(request: Request) -> bytes:
    parts = [request.lead, *request.options, *(f"{r}\1{text}" for r, text in request.messages)]
    parts += [request.scoring, request.template] * (request.scoring != "sum")
    # Later fields count only when set, so that older runs still resume.
    parts += [f"\2{request.max_tokens}"] * (request.max_tokens is not None)
    parts += [f"\3{request.schema}"] * bool(request.schema) + ["\4"] * request.to_opponent
    return blake2b("\0".join(parts).encode(), digest_size=8).digest()


def arm_prefix(arm: str) -> str:
    """How the names of an arm's episodes begin."""
    return f"{arm}|" if arm else ""


class Store:
    def __init__(self, folder: Path, *, writable: bool) -> None:
        self.folder, self.path = folder, folder / FILE_NAME
        self._text_ids: dict[str, int] = {}
        self._model_id = 0
        with self.guarded():
            self._db = self._connect(writable)
        try:
            with self.guarded():
                self._check_format(writable)
        except BaseException:
            self._db.close()
            raise

    def close(self) -> None:
        with suppress(sqlite3.Error):
            self._db.close()

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Explain the database's failures. What was committed before one is safe."""
        try:
            yield
        # An interrupt undoes nothing: the replies still to be saved need their episodes' rows.
        except Exception as error:
            self._text_ids.clear()
            with suppress(sqlite3.Error, AttributeError):
                self._db.rollback()
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_BUSY")):
                fix = "Close what holds it." if "BUSY" in name else "Free some disk space."
                raise Stopped(f"Cannot write to {self.path} ({error}). {fix}") from None
            if name.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
                raise InputError(
                    f"{self.path} is damaged or is not a run ({error}). Restore it, or start anew "
                    "in another folder."
                ) from None
            if name.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY")):
                raise InputError(f"Cannot open {self.path} ({error}). Check permissions.") from None
            raise

    def meta(self) -> dict[str, Any]:
        return {key: json.loads(value) for key, value in self.rows("SELECT key, value FROM meta")}

    def set_meta(self, **values: object) -> None:
        with self.guarded():
            rows = [(key, json.dumps(value)) for key, value in values.items()]
            self._db.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", rows)
            self._db.commit()

    def use_model(self, identity: Mapping[str, Any]) -> None:
        fingerprint = hash_json(identity)
        with self.guarded():
            self._db.execute(
                "INSERT OR IGNORE INTO models VALUES (NULL, ?, ?)",
                (fingerprint, json.dumps(identity)),
            )
            self._db.commit()
        ((self._model_id,),) = self.rows("SELECT id FROM models WHERE fingerprint = ?", fingerprint)

    def has_replies(self) -> bool:
        return bool(self.rows("SELECT 1 FROM calls WHERE finish != 'failed' LIMIT 1"))

    def clear(self) -> None:
        with self.guarded():
            for table in ("usage", "calls", "episodes", "texts", "models", "meta"):
                if self._has(table):
                    self._db.execute(f"DELETE FROM {table}")
            self._db.commit()

    def begin_episode(self, episode: Episode) -> tuple[int, dict[tuple[int, int], Stored]]:
        """The episode's id, and its stored replies by step and position."""
        name = arm_prefix(episode.arm) + episode.name
        if not (known := self.rows("SELECT id FROM episodes WHERE name = ?", name)):
            with self.guarded():
                items = self._intern(_compact(episode.items))
                added = self._db.execute(
                    "INSERT INTO episodes VALUES (NULL, ?, ?, ?, 'open')",
                    (name, _compact(episode.factors), items),
                )
            return added.lastrowid or 0, {}
        rows = self.rows(
            "SELECT step, position, request_hash, answered_at, reply, finish, logprobs "
            "FROM calls WHERE episode = ? AND model = ?",
            known[0][0],
            self._model_id,
        )
        return known[0][0], {
            (step, position): Stored(digest, Reply(text, finish, tuple(json.loads(lp or "[]"))), at)
            for step, position, digest, at, text, finish, lp in rows
        }

    def commit(
        self, answered: Iterable[tuple[Call, Reply]], ended: Iterable[tuple[str, int]] = ()
    ) -> None:
        """Write replies, and the new state of each episode that has ended, all or nothing."""
        now, answered = int(time.time()), list(answered)
        with self.guarded():
            rows = [self._call_row(call, reply, now) for call, reply in answered]
            self._db.executemany(f"INSERT OR REPLACE INTO calls VALUES ({'?,' * 13}?)", rows)
            if vectors := [(*call.key, reply.vectors) for call, reply in answered if reply.vectors]:
                self._db.execute(_VECTORS)
                self._db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", vectors)
            if usage := [_usage(call, reply) for call, reply in answered if reply.prompt_tokens]:
                self._db.execute(_USAGE)
                self._db.executemany("INSERT OR REPLACE INTO usage VALUES (?, ?, ?, ?, ?)", usage)
            self._db.executemany(
                "UPDATE episodes SET state = ?1 WHERE id = ?2 AND state != ?1", ended
            )
            self._db.commit()

    def rows(self, query: str, *parameters: object) -> list[Any]:
        with self.guarded():
            return self._db.execute(query, parameters).fetchall()

    def batches(self, query: str, *parameters: object, size: int = 50_000) -> Iterator[list[Any]]:
        with self.guarded():
            cursor = self._db.execute(query, parameters)
            while rows := cursor.fetchmany(size):
                yield rows

    def vectors(self) -> Iterator[tuple[int, int, bytes]]:
        """The episode, item and array of each reply that has one."""
        if self._has("vectors"):
            query = (
                "SELECT episode, item, data FROM vectors JOIN calls USING (episode, step, position)"
            )
            for rows in self.batches(query, size=100):
                yield from rows

    def usage(self) -> list[tuple[int, int, int, int]]:
        """The episode, item, characters and tokens of each prompt that a server counted."""
        query = (
            "SELECT episode, item, prompt_characters, prompt_tokens FROM usage "
            "JOIN calls USING (episode, step, position) WHERE item IS NOT NULL"
        )
        return self.rows(query) if self._has("usage") else []

    def memo(self, key: str, work: Callable[[], bytes]) -> bytes:
        """Work that need not come out the same twice, kept so that a replay sees what the run saw.

        It is committed before any reply that depends on it.
        """
        with self.guarded():
            self._db.execute(_MEMOS)
        if found := self.rows("SELECT data FROM memos WHERE key = ?", key):
            return bytes(found[0][0])
        data = work()
        with self.guarded():
            self._db.execute("INSERT INTO memos VALUES (?, ?)", (key, data))
        return data

    def text(self, text_id: int) -> str:
        return str(self.rows("SELECT text FROM texts WHERE id = ?", text_id)[0][0])

    def exchange(self, episode: int, item: int) -> tuple[tuple[Message, ...], str]:
        """The messages that asked an item, and the reply."""
        query = "SELECT prompt, reply FROM calls WHERE episode = ? AND item = ? LIMIT 1"
        ((prompt, reply),) = self.rows(query, episode, item)
        messages = [
            (role, _PARAGRAPH.join(map(self.text, ids))) for role, ids in json.loads(prompt)
        ]
        return tuple(Message(*message) for message in messages), reply

    def _has(self, table: str) -> bool:
        return bool(self.rows("SELECT 1 FROM sqlite_master WHERE name = ?", table))

    def _connect(self, writable: bool) -> sqlite3.Connection:
        uri = self.path.resolve().as_uri()
        if writable:
            return sqlite3.connect(uri, uri=True, timeout=30)
        db = sqlite3.connect(f"{uri}?mode=rw", uri=True, timeout=30)
        db.execute("BEGIN")  # One snapshot throughout, even while the run goes on.
        return db

    def _check_format(self, writable: bool) -> None:
        (application,) = self._db.execute("PRAGMA application_id").fetchone()
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        blank = not self._db.execute("SELECT 1 FROM sqlite_master").fetchone()
        if not (blank and writable) and application != _APPLICATION_ID:
            raise InputError(f"{self.path} does not hold an Evenhand run. Name another folder.")
        if version > FORMAT:
            raise InputError(
                f"{self.path} has format {version}, and this Evenhand reads up to {FORMAT}. "
                "Upgrade Evenhand."
            )
        if writable:
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = FULL")
        if blank:
            self._db.executescript(
                f"BEGIN; {files(__package__).joinpath('schema.sql').read_text('utf-8')}"
                f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT}; COMMIT"
            )

    def _call_row(self, call: Call, reply: Reply, now: int) -> Sequence[object]:
        request = call.request
        plain = [("text", request.lead + request.template)]
        plain += [("option", option) for option in request.options]
        prompt = [
            (role, [self._intern(paragraph) for paragraph in content.split(_PARAGRAPH)])
            for role, content in request.messages or plain
        ]
        return (
            *call.key,
            self._model_id,
            request.item,
            request_hash(request),
            _compact(prompt),
            reply.text,
            reply.finish,
            _compact(reply.logprobs) if reply.logprobs else None,
            reply.reasoning or None,
            self._intern(reply.served) if reply.served else None,
            reply.choice or None,
            now,
        )

    def _intern(self, text: str) -> int:
        if (text_id := self._text_ids.get(text)) is None:
            digest = blake2b(text.encode(), digest_size=16).digest()
            found = self._db.execute("SELECT id FROM texts WHERE digest = ?", (digest,)).fetchone()
            insert = "INSERT INTO texts VALUES (NULL, ?, ?) RETURNING id"
            text_id = int(
                found[0] if found else self._db.execute(insert, (digest, text)).fetchone()[0]
            )
            if len(self._text_ids) >= _CACHED_TEXTS:
                self._text_ids.clear()
            self._text_ids[text] = text_id
        return text_id


def _usage(call: Call, reply: Reply) -> Sequence[object]:
    characters = sum(len(message.content) for message in call.request.messages)
    return (*call.key, characters, reply.prompt_tokens)


_compact = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode
