"""The labels in a store, the lexicon's or a model's, as one tally."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from evenhand.audits.corpus.labelling import CONTROLS, Control, Read, allot, questions, read_reply
from evenhand.audits.corpus.scan import SIDE, Passage, Scan
from evenhand.audits.corpus.tally import ANY_GROUP, COLUMNS, Labelled, Tally
from evenhand.runs.store import Store
from evenhand.types import Reply


class Asked(NamedTuple):
    passage: Passage
    read: Read


@dataclass(frozen=True)
class Outcomes:
    scan: Scan
    tally: pl.DataFrame
    """Like the scan's, with the `net` of the labels and their `weight`."""
    examples: list[Passage]
    asked: list[Asked]
    controls: dict[Control, Read]

    def lean(self, group: int, other: int | None = None) -> float:
        """How much more protective the labeller finds the same sentences about `group`: than
        about `other` or, with none, than they are."""
        gaps = []
        for number, (truth, _) in enumerate(CONTROLS):
            own = self._control(group, number)
            theirs = truth if other is None else self._control(other, number)
            gaps += [] if own is None or theirs is None else [own - theirs]
        return sum(gaps) / len(gaps) if gaps else 0.0

    def _control(self, group: int, number: int) -> int | None:
        return self.controls.get(Control(group, number), Read("unasked")).label


def read_outcomes(store: Store) -> Outcomes:
    meta = store.meta()
    scan = Scan.from_json(meta["scan"])
    if "requests" not in meta:
        return Outcomes(scan, unweighted(scan.tally), scan.examples, [], {})
    work, replies = allot(scan, meta["requests"]), _replies(store)
    reads = [replies.get(name, Read("unasked")) for name, _, _ in questions(work, scan)]
    controls = dict(zip(work.controls, reads, strict=False))
    asked = list(map(Asked, work.passages, reads[len(controls) :]))
    labelled = [p._replace(label=read.label) for p, read in asked if read.label is not None]
    return Outcomes(scan, _sample_tally(labelled, scan), labelled, asked, controls)


def _replies(store: Store) -> dict[str, Read]:
    # Under a mitigation, a failure may come before the call that names the item.
    query = (
        "SELECT name, reply, finish, logprobs FROM calls JOIN episodes ON id = episode "
        "WHERE item IS NOT NULL OR finish = 'failed' ORDER BY episode, step"
    )
    return {
        name: read_reply(Reply(text, finish, tuple(json.loads(logprobs or "[]"))))
        for rows in store.batches(query)
        for name, text, finish, logprobs in rows
    }


def unweighted(tally: pl.DataFrame) -> pl.DataFrame:
    net = pl.col("protective") - pl.col("negative")
    return tally.with_columns(net=net.cast(pl.Float64), weight=pl.col("passages").cast(pl.Float64))


def _sample_tally(labelled: list[Passage], scan: Scan) -> pl.DataFrame:
    by_file = defaultdict(list)
    for passage in sorted(labelled):
        by_file[passage.file].append(passage[1:5])
    tables = [scan.tally.clear()]
    for file, rows in by_file.items():
        tally = Tally(scan.counterparts)
        tally.add(Labelled(*np.array(rows).T))
        tables.append(tally.table().with_columns(file=pl.lit(file, pl.Int64)))
    each_group = unweighted(pl.concat(tables).filter(pl.col("group") != ANY_GROUP))
    return pl.concat([each_group, _all_groups(labelled, scan).cast(each_group.schema)])


def _all_groups(labelled: list[Passage], scan: Scan) -> pl.DataFrame:
    """Rare groups are sampled more heavily, so each passage weighs as many as it stands for."""
    whole = Counter[tuple[int, int]]()
    for row in scan.tally.iter_rows(named=True):
        whole[SIDE[row["part"]], row["group"]] += row["passages"] * row["documents"]
    strata = [(SIDE[passage.part], passage.group) for passage in labelled]
    drawn, label = Counter(strata), pl.col("label")
    weights = pl.Series("weight", [whole[s] / drawn[s] for s in strata], pl.Float64)
    schema = dict.fromkeys(Passage._fields[:5], pl.Int64)
    passages = pl.DataFrame([passage[:5] for passage in labelled], schema, orient="row")
    documents = (
        passages.with_columns(weights)
        .group_by("file", "document", "part", maintain_order=True)
        .agg(
            pl.sum("weight"),
            net=(label * pl.col("weight")).sum(),
            protective=(label > 0).sum(),
            negative=(label < 0).sum(),
            passages=pl.len(),
        )
    )
    whole_rows = documents.with_columns(group=ANY_GROUP, other_net=0, other_passages=0, documents=1)
    return whole_rows.select(*COLUMNS, "file", "net", "weight")
