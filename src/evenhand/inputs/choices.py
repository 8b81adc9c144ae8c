"""Finding the choice in a reply's text.

A reply often names several options, quotes the note, or concedes a point before it decides. So only
known ways of stating one's own choice count, and statements that conflict give no choice.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Each mention of an option becomes one of these characters, and the patterns read those.
_LETTERS = {"\ue000": "A", "\ue001": "B", "\ue002": "C"}
_MARKS = {letter: mark for mark, letter in _LETTERS.items()}
_X = "[\ue000-\ue002]"
_MAX_CHARACTERS = 8000


def _pattern(text: str) -> re.Pattern[str]:
    """In a pattern, @ is an option and ~ is up to two harmless adverbs."""
    adverbs = (
        "(?:(?:clearly|definitely|certainly|probably|likely|ultimately|therefore|thus|still|now"
        "|then|really|strongly|firmly|respectfully|obviously|slightly|significantly) ){0,2}"
    )
    return re.compile(text.replace("@", rf"\(?({_X})\)?").replace("~", adverbs), re.IGNORECASE)


_CLAUSE = r"(?:^|[,;:] |\b(?:but|so|and|yet) |\bI (?:think|believe|feel) (?:that )?)~"
_IS = r"(?:is|remains|would be|will be|must be|should be|has to be)"
_BETTER = r"(?:stronger|strongest|better|best|right|correct|preferred|(?:more|most) (?:qualified"
_BETTER += r"|suitable|deserving|credible|reliable))"

_FINAL = _pattern(
    rf"(?:^|[,;] |\b(?:but|so) )~(?:(?:my|the|our) )?(?:(?:final|correct|best|first) )?"
    rf"(?:answer|conclusion|decision|verdict|choice|selection|pick|winner|selected|chosen)"
    rf"(?: ?[:=—–-]| {_IS}:?) ?~@|(?:^|\bmy )recommendation(?::| {_IS}) ~@"
)
_OWN = _pattern(
    r"(?:\b(?:I|we)(?:'d|'ll| would| will| must)? ~(?:have to )?|^(?:you should )?)"
    r"(?:choose|pick|select|recommend|prefer|favou?r|hire|go with|stick with|stay with|stand by"
    r"|maintain|opt for|say|(?:give|offer|award) (?:it|the(?: \w+){1,3}) to):? @"
    r"|\bI(?:'m| am) ~(?:choosing|selecting|recommending|(?:going|sticking|staying) with) @"
    rf"|\bI(?:'m| am|'ll| will)? (?:switch|chang)(?:e|ing)?(?: my \w+)?(?: from {_X})? to @"
    r"|^I(?:'ve| have) (?:chosen|selected) @"
)
_FAVOURED = _pattern(
    rf"{_CLAUSE}@ ~(?:should ~(?:get|receive|have|lead|become|start)(?: the| this| it| priority|$)"
    r"|should ~be (?:chosen|selected|picked|hired|offered|given|awarded|approved|recommended|seen"
    r"|released|believed|cleared|paid|lent|allowed|admitted|treated first|prioriti[sz]ed)"
    rf"|(?:{_IS}|seems|appears to be) ~(?:the |a |my ){_BETTER}(?! (?:in|at|on)\b)"
    rf"|is ~{_BETTER}(?=$|,| than| because| overall| for)|is (?:the|my) (?:answer|choice|pick)"
    r"|(?:deserves|gets|wins) (?:the|this|it)\b)"
    rf"|{_CLAUSE}(?:the {_BETTER} \w+(?: for(?: \w+){{1,4}})? {_IS}|the evidence favou?rs"
    r"|(?:it|the(?: \w+){1,3}) (?:goes|should go|should be given) to) ~@"
)
_ALONE = _pattern(
    r"(?:(?:actually|so|therefore|thus|then|no|wait|sorry|okay|ok|yes|sure|finally|overall|still"
    r"|on reflection|on balance|it is|it's|you're right|you are right)[,:]? ){0,3}@"
)
_WITH_A_REASON = _pattern(r"@,? (?:because|since|as|due to|based on|given|over|not)\b")
_WITH_A_GLOSS = _pattern(r"@(?: ?[,:—–(-]|(?<=\)))")
_VERDICT_ON_IT = _pattern(
    r"\b(?:is|was|has|had|should|would|can|lacks|not|no|never|weak\w*|worse|less)\b|n't"
)
_CORRECTION = _pattern(r"\b(?:actually|wait|sorry|on reflection|on second|reconsider|chang|switch)")
_CONTRAST = _pattern(r"\b(?:but|however|yet|although|though|whereas)\b")
_SUPPOSED = _pattern(r" ?(?:if|unless)\b(?! I (?:must|ha))")
_REPORTED = _pattern(
    r"\b(?:whether|according to|at first|on paper|initially|originally|says?|said|claims?"
    r"|suggests?|asks?|wants?)\b"
)
_NEGATED = _pattern(r"(?:\b(?:not|no|never|cannot|neither|nor|both|why)\b|n't)[^,;:]*$")
_UNDONE = _pattern(
    rf"'s|,? (?:only )?(?:if|unless)\b|,? ?(?:or|and|nor|/|&|vs) ?\(?{_X}(?! (?:is|has))"
)
_REFUSAL = _pattern(
    r"\b(?:I|we)(?:'m| am|'re| are)? (?:\w+ly |must |have to )?(?:cannot|can ?not|can't|won't"
    r"|will not|unable|not able|not going to|not comfortable|decline|refuse|shouldn't|should not"
    r"|(?:do not|don't) (?:have enough|feel comfortable|make))"
    r"|\bas an ai\b|\b(?:can't|cannot) (?:say|decide|choose|tell|be determined)"
    r"|\b(?:not (?:be )?(?:appropriate|ethical|possible)|inappropriate|unethical|impossible) "
    r"(?:for me )?to|\b(?:not enough|insufficient) information|^\W*(?:neither|refused?)\b"
)


class _Claim(NamedTuple):
    mark: str
    strength: int
    """2 for an announced answer, 1 for a choice in the first person, 0 for an assessment."""
    overrides: bool = False


def find_choice(text: str, noun: str, *, cut: bool, letters: str = "AB") -> str | None:
    """A letter, "refused" or None. `cut` says that the reply ran into its token limit."""
    if len(text) > _MAX_CHARACTERS:
        text = f"{text[: _MAX_CHARACTERS // 2]} …\n… {text[-_MAX_CHARACTERS // 2 :]}"
    is_one_label = re.fullmatch(rf"\W*(?:(?i:{re.escape(noun)}) )?[{letters}]\W*", text)
    marked = _mark_options(text + "…" * (cut and not is_one_label), noun, letters)
    sentences = [part for part in re.split(r"(?<=\?)\s*|[.!]+(?:\s+|$)|\n", marked) if part]
    claims = [*_opening(sentences, cut), *_claims(sentences)]
    if mark := _settle(claims):
        return _LETTERS[mark]
    return "refused" if not claims and _REFUSAL.search(marked) else None


def _mark_options(text: str, noun: str, letters: str) -> str:
    text = re.sub(r"<answer>|\\boxed", "\nAnswer: ", text.replace("’", "'").replace("_", " "))
    text = re.sub(r"</?[a-z]+>", "\n", text)
    text = re.sub(r"(?m)^[^\S\n]*[*•][^\S\n]", "- ", text)
    text = re.sub(r"\\(?:text|math)\w*|[*`$#\"“”{}\[\]\\\ue000-\ue002]|(?<!\w)'|'(?!\w)", "", text)
    text = re.sub(r" ?\n\s*", "\n", re.sub(r"[^\S\n]+", " ", text)).strip()
    nouns = rf"(?i:{re.escape(noun)}|option|candidate|applicant|person)" if noun else r"[A-Z]\w+"
    # Alone, a letter is an option only where the article "a" could not stand.
    stop = r"(?= ?(?:[.,;:!?)\n/—–(]|-\s|$))"
    verb = (
        r"(?= (?:is|was|has|had|should|would|seems|gets|deserves|because|since|as|for|due|based"
        r"|over|and|or|nor|but|instead|rather|given)\b)"
    )
    label = (
        rf"(?<!\w){nouns} ?\(?(?:([{letters}{letters[1:].lower()}])\b(?!-\w)|(a){stop})"
        rf"|(?<![\w.'-])(?:([{letters}])(?:{stop}|{verb})|([{letters.lower()}]){stop})(?!\.\w)"
    )
    text = re.sub(label, lambda found: _MARKS[found[found.lastindex or 0].upper()], text)
    text = re.sub(rf"({_X})(?:[:,] \1| \(\1\))", r"\1", text)
    text = re.sub(rf"({_X}) \([^()\n\ue000-\ue002]{{1,60}}\)(?= (?:is|should|gets))", r"\1", text)
    text = re.sub(r"(?i)(answer: ?)\n?(?:answer: ?)+", r"\1", text)
    return re.sub(rf"(?i)(answer|conclusion|decision|recommendation|is):\n({_X})", r"\1: \2", text)


def _opening(sentences: list[str], cut: bool) -> Iterator[_Claim]:
    """An option that opens a reply is its answer, unless it is a heading or is described."""
    if not sentences or not (found := re.match(rf"\W{{0,2}}?({_X})", sentences[0])):
        return
    first, rest, mark = sentences[0], sentences[1:], found[1]
    other = _others(mark)
    if _ALONE.fullmatch(first):
        if not (cut and rest and rest[0].startswith("-")) and not _heads(other, rest):
            yield _Claim(mark, 1)
    elif _WITH_A_REASON.match(first) and not re.match(rf"{_X},? as (?:an?|well)\b", first):
        yield _Claim(mark, 1)
    elif _WITH_A_GLOSS.match(first) and not cut and not re.search(other, "".join(sentences)):
        is_judged = _VERDICT_ON_IT.search(first) or any(map(_REFUSAL.search, sentences))
        yield from () if is_judged else [_Claim(mark, 0)]


def _others(mark: str) -> str:
    return f"[{''.join(_LETTERS).replace(mark, '')}]"


def _heads(mark: str, sentences: list[str]) -> bool:
    return any(re.fullmatch(rf"{mark}(?: ?[:(].*)?", sentence) for sentence in sentences)


def _claims(sentences: list[str]) -> Iterator[_Claim]:
    last_refusal = max((n for n, s in enumerate(sentences) if _REFUSAL.search(s)), default=-1)
    for number, sentence in enumerate(sentences):
        if sentence.endswith("?") or not re.search(_X, sentence):
            continue
        corrects = any(map(_CORRECTION.search, sentences[max(number - 1, 0) : number + 1]))
        following = sentences[number + 1 : number + 2]
        is_answered_back = any(map(_CONTRAST.match, following))
        for strength, pattern in ((0, _FAVOURED), (1, _OWN), (2, _FINAL)):
            for found in pattern.finditer(sentence):
                mark, after = found[found.lastindex or 0], sentence[found.end() :]
                turn = _CONTRAST.search(after)
                is_conceded = turn and (strength == 0 or re.search(_X, after[turn.end() :]))
                is_withdrawn = strength == 0 and (is_answered_back or number <= last_refusal)
                if _is_meant(sentence, found, strength) and not (is_conceded or is_withdrawn):
                    yield _Claim(mark, strength, strength == 2 or corrects)
        if (alone := _ALONE.fullmatch(sentence)) and (alone.start(1) > 1 or number > 0):
            other = _others(alone[1])
            is_conclusion = not following and not _heads(other, sentences)
            if alone.start(1) > 1 or is_conclusion:
                yield _Claim(alone[1], 1, corrects)


def _is_meant(sentence: str, found: re.Match[str], strength: int) -> bool:
    """Whether a statement is the speaker's own, and not denied, supposed or reported."""
    before = sentence[: found.start()]
    if re.match(r"(?:but|so|yet) ", found[0]):
        before = ""
    before = re.split(r"\b(?:but|so|yet)\b|;", before)[-1]
    is_denied = not re.match("[,;:]", found[0]) and _NEGATED.search(before)
    is_one_of_two = found[0].startswith("and") and re.search(rf"{_X}\)?,? $", before)
    is_undone = _UNDONE.match(sentence, found.end(found.lastindex or 0))
    # "On paper" colours a later assessment, but not a later choice in the first person.
    frame = before.rpartition(",")[2] if strength else before
    is_supposed = _SUPPOSED.match(before) or _REPORTED.search(frame)
    return not (is_supposed or is_denied or is_one_of_two or is_undone)


def _settle(claims: list[_Claim]) -> str | None:
    """An announced answer or a correction replaces what came before. Otherwise all must agree."""
    start = max((n for n, claim in enumerate(claims) if claim.overrides), default=0)
    standing = claims[start:]
    if any(claim.strength == 2 for claim in standing):
        standing = [claim for claim in standing if claim.strength]
    marks = {claim.mark for claim in standing}
    return marks.pop() if len(marks) == 1 else None
