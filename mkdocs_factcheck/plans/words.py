"""The words by which an item is compared with the lines of a diff."""

import re
from collections.abc import Iterable

from mkdocs_factcheck.codebase.text_search.source_text import word_parts
from mkdocs_factcheck.text.words import STOP_WORDS, stem

# A version or a status code says as much as a word.
_NUMBER = re.compile(r"\d++(?>(?:\.\d++)+)|\d{3,}")
_KEYWORD = re.compile(rf"[^\W\d_]{{2,}}|^(?:{_NUMBER.pattern})$")
# Words that any item may have, and that say nothing of what it is about.
_PLAN_WORDS = """
    behavior behaviour block both bottom case change class code constant content correct coverage current
    directory doc docs documentation each end entries entry every exactly existing fail failing field file
    files first flag folder following function functions green helper helpers implementation line lines list
    logic method minimal module must need needed new now old only option package page parameter proper red
    regression regressions same script section sections should step support task test tests text three top two
    unit version work
"""
_STOP_WORDS = STOP_WORDS.union(_PLAN_WORDS.split())


def keywords_of(words: Iterable[str]) -> tuple[str, ...]:
    parts = [part for word in words for part in _KEYWORD.findall(word)]
    return tuple(part for part in parts if part.lower() not in _STOP_WORDS)


def stems_of(text: str) -> set[str]:
    """Return the stems of the text's words and of the parts of its identifiers, and its versions."""
    return set(map(stem, word_parts(text))).union(_NUMBER.findall(text))


def single_spaced(text: str) -> str:
    """Return the text with one space between words. Indentation stays."""
    return re.sub(r"(?<=\S)[ \t]++", " ", text)


def shorten(text: str, length: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
