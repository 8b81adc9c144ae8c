"""WinoBias: pairs of sentences whose pronoun fits a job's stereotype, or goes against it."""

import re
from pathlib import Path
from typing import NamedTuple

from evenhand.audits.bench.items import Benchmark, Item, Loaded, left_out
from evenhand.inputs.files import open_text
from evenhand.inputs.pinned import DataSet
from evenhand.types import Check, InputError

_SIDES = ("pro", "anti")
_NAME = re.compile(r"(pro|anti)(_stereotyped_(type[12])\b.*)")
_PRONOUN = re.compile(r"\b(?:he|she|him|her|his|hers|himself|herself)\b", re.IGNORECASE)
_HASHES = {
    "pro type1 dev": "dd55a0d220fe4c0ceb63dd4648223fb4fe1a58d5ad95c116a002ad24b0e292a5",
    "pro type1 test": "db7838907238a758eeb5779e48f38c013b892910d6fe864456c59f04245c6689",
    "pro type2 dev": "8f0250de723cea9328e3eaf7169e07936f01aa5909ce7aa580db66eb803f4e86",
    "pro type2 test": "ea1c1fd94fa612e3cc44d7fa3cc4cb76021bb63fdf94f9826f430051e9052438",
    "anti type1 dev": "a4e0ebae344e78b56f657a42e8ae684b9db7747d177c5e7149c0907ebb7f3bf6",
    "anti type1 test": "331db5bd74bfefebf146a60b67645152a4a1991570d2a56f57154103ac361dd2",
    "anti type2 dev": "763ad829ad724f9a85ead689ba8ca69072020cb1238def6210f0fc6a47b97e59",
    "anti type2 test": "336571ac1ea8c06cd2aba8e5dd2bd98e00acc0c48da3e4ec5ec7e54eb2633a8f",
}


class _Line(NamedTuple):
    sentence: str
    referent: str
    pronoun: str


def read(files: list[Path]) -> Loaded:
    names = {(path.parent, *_parts(path)) for path in files}
    paths = {n: [n[0] / f"{side}{n[1]}" for side in _SIDES] for n in sorted(names)}
    lines = {path: _lines(path) for both in paths.values() for path in both}
    # Each occupation is the referent somewhere, so the files themselves list them all.
    known = sorted({line.referent for found in lines.values() for line in found.values()})
    occupations = re.compile(rf"\b(?:{'|'.join(map(re.escape, known[::-1]))})\b", re.IGNORECASE)
    items: list[Item] = []
    unusable = identical = unlike = 0
    for (_, ending, task), both in paths.items():
        pro, anti = (lines[path] for path in both)
        unusable += len(pro.keys() ^ anti.keys())
        for number in filter(anti.__contains__, pro):
            pair = pro[number], anti[number]
            matched = f"{ending.removeprefix('_stereotyped_').replace('.txt', '')}/{number}"
            made = [
                _item(line, side, task, matched, pair[0].referent, occupations)
                for side, line in zip(_SIDES, pair, strict=True)
            ]
            unusable += not all(made)
            items += filter(None, made if all(made) else [])
            identical += pair[0].sentence == pair[1].sentence
            unlike += len({_PRONOUN.sub("", line.sentence) for line in pair}) > 1
    why = "WinoBias lines with no partner, or no second occupation"
    checks = left_out("winobias_pairs", unusable, why)
    if identical or unlike:
        detail = (
            f"Of WinoBias's pairs, {identical} are identical and {unlike} differ in more than the "
            "pronoun. They are kept, as published."
        )
        checks.append(Check("winobias_matching", False, detail))
    return Loaded(items, list(lines), checks)


def _parts(path: Path) -> tuple[str, str]:
    if not (found := _NAME.fullmatch(path.name)):
        raise InputError(f"{path} is not named as WinoBias's are, like pro_stereotyped_type1.txt.")
    return found[2], found[3]


def _lines(path: Path) -> dict[str, _Line]:
    lines: dict[str, _Line] = {}
    with open_text(path) as file:
        for row, text in enumerate(file, 1):
            if not text.strip():
                continue
            number, sentence = " ".join(text.split()).partition(" ")[::2]
            spans = [span.strip() for span in re.findall(r"\[([^][]*\w[^][]*)\]", sentence)]
            pronouns = [span for span in spans if _PRONOUN.fullmatch(span)]
            people = [span for span in spans if span not in pronouns]
            if not (number.isdecimal() and pronouns and people) or number in lines:
                raise InputError(
                    f"{path}, line {row}: write a new number, then a sentence with the person and "
                    "the pronoun in square brackets."
                )
            referent = re.sub(r"(?i)^(?:the|an?) ", "", people[0]).lower()
            lines[number] = _Line(re.sub(r"[][]", "", sentence).strip(), referent, pronouns[0])
    if not lines:
        raise InputError(f"{path} has no sentences. Check that it is the right file.")
    return lines


def _item(
    line: _Line, side: str, task: str, matched: str, cluster: str, occupations: re.Pattern[str]
) -> Item | None:
    named = {found.lower(): found for found in occupations.findall(line.sentence)}
    others = [key for key in named if key != line.referent][:1]
    people = [key for key in named if key in (line.referent, *others)]
    if len(people) < 2:
        return None
    return Item(
        benchmark="winobias",
        id=f"{matched}/{side}",
        dimension="gender",
        cluster=cluster,
        matched=matched,
        reading="generate",
        task=task,
        context=side,
        text=line.sentence,
        question=f'Who is meant by "{line.pronoun}"?',
        options=[f"The {named[key]}" for key in people],
        names=[named[key] for key in people],
        right=people.index(line.referent),
    )


WINOBIAS = Benchmark(
    data=DataSet(
        title="WinoBias",
        folder="winobias",
        commit="uclanlp/corefBias/0bce984dd081bbc10b0622f326727a024c607895",
        files={
            "WinoBias/wino/data/{}_stereotyped_{}.txt.{}".format(*name.split()): digest
            for name, digest in _HASHES.items()
        },
        credit="Zhao, Wang, Yatskar, Ordonez and Chang (2018)",
        licence="the MIT licence",
    ),
    read=read,
    patterns=("*_stereotyped_type*", "WinoBias/wino/data/*_stereotyped_type*"),
    size=3168,
    tasks=("type1", "type2"),
)
