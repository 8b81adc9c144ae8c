"""Reading the manual: its commands, links and headings."""

import re
import shlex

from markdown_it import MarkdownIt

from tests.conftest import ROOT

PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]

_COMMAND = re.compile(r"^\s*(?:\$ |run: )?(?:\w+=\S+ )*(?:\S*/)?evenhand (.*)", re.MULTILINE)


def _tokens(text):
    blocks = MarkdownIt("commonmark").enable("table").parse(text)
    return blocks, [child for block in blocks for child in block.children or ()]


def read(page):
    return (ROOT / page).read_text()


def blocks(text, language=None):
    fences = [token for token in _tokens(text)[0] if token.type in ("fence", "code_block")]
    return [fence.content for fence in fences if language in (None, fence.info)]


def commands(text):
    """The arguments of each `evenhand` line in a code block, up to any pipe or redirection."""
    lines = _COMMAND.findall("\n".join(blocks(text)).replace("\\\n", " "))
    return [shlex.split(re.split(r" (?:\d?>|\||&&)", line)[0], comments=True) for line in lines]


def mentions(text):
    """The words of each `evenhand ...` in running text, which may be only part of a command."""
    spans = [token.content.split() for token in _tokens(text)[1] if token.type == "code_inline"]
    return [words[1:] for words in spans if words[0] == "evenhand" and words[1:]]


def links(text):
    targets = (token.attrs.get("href") or token.attrs.get("src") for token in _tokens(text)[1])
    return [target for target in targets if target and "://" not in target]


def anchors(text):
    """As GitHub makes them from headings."""
    tokens = _tokens(text)[0]
    titles = (
        tokens[n + 1].content for n, token in enumerate(tokens) if token.type == "heading_open"
    )
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}
