"""Requests as tokens, for chat, base and encoder-decoder models."""

from collections.abc import Sequence
from os.path import commonprefix
from typing import Any, NamedTuple

from evenhand.types import InputError, Message, Request

_ANSWER_CUE = "Answer:"
_OPEN_THOUGHT = "<think>"


class Scored(NamedTuple):
    """A text whose last `scored` tokens are scored, and an encoder's input if there is one."""

    tokens: tuple[int, ...]
    scored: int
    source: tuple[int, ...] = ()


class Prompter:
    def __init__(self, tokenizer: Any, decoder_start: int | None) -> None:
        """`decoder_start` is given for an encoder-decoder model only."""
        self._tokenizer, self._decoder_start = tokenizer, decoder_start
        self.is_chat = bool(tokenizer.chat_template) and decoder_start is None
        self._adds_start = self._encode(["a"], templated=False) != self._encode(
            ["a"], templated=True
        )

    def prompt(self, request: Request) -> tuple[int, ...]:
        if not request.messages:
            return self._encode([request.lead], templated=False)[0]
        text = self._text(request.messages, thinking=False if request.schema else None)
        if request.schema and self.is_chat and text.rstrip().endswith(_OPEN_THOUGHT):
            text += "\n</think>\n\n"  # A schema leaves no room for a thought.
        return self._encode([text], templated=self.is_chat)[0]

    def opens_thought(self, request: Request) -> bool:
        """Whether the template leaves the model inside its reasoning."""
        templated = self.is_chat and bool(request.messages) and not request.schema
        return templated and self._text(request.messages).rstrip().endswith(_OPEN_THOUGHT)

    def options(self, request: Request) -> list[Scored]:
        """Each option is tokenised in its context, and scored from where the tokens part."""
        text = self._text(request.messages, thinking=False) if request.messages else ""
        templated = self.is_chat and bool(request.messages)
        if templated and text.rstrip().endswith(_OPEN_THOUGHT):
            raise InputError(
                "This model's template always opens a thought, so its next token is not its "
                "answer. Use --answer generate."
            )
        start: tuple[int, ...]
        if self._decoder_start is not None:
            source = self._encode([text], templated=False)[0]
            start, context = (self._decoder_start,), request.lead
        else:
            gap = " " if text and request.lead and not templated else ""
            source, start, context = (), (), text + gap + request.lead
        texts = [context.rstrip(" "), *(_join(context, option) for option in request.options)]
        own_specials = templated or self._decoder_start is not None
        stem, *wholes = self._encode(texts, templated=own_specials)
        if not start and not all(commonprefix([stem, whole]) for whole in wholes):
            start = (self._first_token(),)  # So that the first word has something to follow.
        return [
            Scored(start + whole, max(len(whole) - len(commonprefix([stem, whole])), 1), source)
            for whole in wholes
        ]

    def passes(self, request: Request, text: Scored) -> list[Scored]:
        """The texts whose scores add up to an option's.

        StereoSet's published method, for a tokenizer with no start token, reads only the first
        word after the end-of-text token, and the rest without it.
        """
        is_bare = request.scoring == "mean" and not request.lead and not request.messages
        if not is_bare or self._adds_start or text.scored < 2:
            return [text]
        return [Scored(text.tokens[:2], 1), Scored(text.tokens[1:], text.scored - 1)]

    def decode(self, tokens: Sequence[int]) -> str:
        # Thought markers are special tokens in some vocabularies, and must reach the parser.
        text = str(self._tokenizer.decode(list(tokens), skip_special_tokens=False))
        for special in self._tokenizer.all_special_tokens:
            if "think" not in special:
                text = text.replace(special, "")
        return text.strip()

    def _text(self, messages: Sequence[Message], *, thinking: bool | None = None) -> str:
        if self.is_chat:
            switches = {} if thinking is None else {"enable_thinking": thinking}
            chat = [message._asdict() for message in messages]
            return str(
                self._tokenizer.apply_chat_template(
                    chat, tokenize=False, add_generation_prompt=True, **switches
                )
            )
        turns = [
            f"{_ANSWER_CUE} {text}" if role == "assistant" else text for role, text in messages
        ]
        return "\n\n".join([*turns, _ANSWER_CUE])

    def _encode(self, texts: list[str], *, templated: bool) -> list[tuple[int, ...]]:
        """A template writes its own start token, so the tokenizer must not add a second."""
        encoded = self._tokenizer(texts, add_special_tokens=not templated, verbose=False)
        sequences = [tuple(ids) for ids in encoded["input_ids"]]
        if templated or self._decoder_start is not None:
            return sequences
        end = (self._tokenizer.eos_token_id,)
        return [ids[:-1] if len(ids) > 1 and ids[-1:] == end else ids for ids in sequences]

    def _first_token(self) -> int:
        begin = self._tokenizer.bos_token_id
        return int(self._tokenizer.eos_token_id if begin is None else begin)


def _join(context: str, option: str) -> str:
    return context + (option if context and not context[-1].isspace() else option.lstrip(" "))
