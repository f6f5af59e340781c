"""Find and compare words in a text, whatever their spacing, case and typography."""

import re
import unicodedata
from collections.abc import Iterator

from mkdocs_factcheck.values.spelling import LETTER

STARTS_WHOLE = rf"(?<!{LETTER})(?<!{LETTER}[-.])"
ENDS_WHOLE = rf"(?![-.]?{LETTER})"

_INVISIBLE = "\xad\u200b\u200c\u200d\u2060\ufeff"
_TYPOGRAPHY = str.maketrans("‘’‚“”„‐‑‒–—−", "'''\"\"\"------", _INVISIBLE)
_ANY_QUOTE = "['‘’\"“”]"
_ANY_FORM = {"'": _ANY_QUOTE, '"': _ANY_QUOTE, "-": "[-‐‑‒–—−]"}
_QUOTE_PAIRS = ('""', "''", "``", "“”", "‘’")
# Formats such as `%Y`, escapes such as `\D` and flags such as `-v` mean something else in another case.
_CASE_MATTERS = re.compile(r"[%\\][A-Za-z]|^-[A-Za-z]$")


def fold(text: str) -> str:
    """Return the text with plain spacing, case and typography, for finding a quote in its source."""
    plain = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    return " ".join(plain.casefold().split())


def unquote(text: str) -> str:
    """Return the text without the quotes or backticks that enclose it."""
    text = text.strip()
    while len(text) > 1 and text[0] + text[-1] in _QUOTE_PAIRS and text[0] not in text[1:-1]:
        text = text[1:-1]
    return text


def plain_text(text: str) -> str:
    """Return the text normalized for comparison: `"Info"` equals `info`, and `/api/` equals `/api`."""
    text = unquote(text)
    text = re.sub(r"(?<=[\w.])/\*?$", "", text)
    if _CASE_MATTERS.search(text):
        return " ".join(text.split())
    return fold(text) or text


def phrase_pattern(phrase: str) -> str:
    """Return a regex for the phrase in any spacing and typography. Use it with `re.IGNORECASE`."""
    patterns = []
    for word in phrase.translate(_TYPOGRAPHY).split():
        patterns.append("".join(_ANY_FORM.get(sign) or re.escape(sign) for sign in word))
    return r"\s+".join(patterns)


def find_phrase(text: str, phrase: str) -> Iterator[tuple[int, int]]:
    """Yield the span of each whole-word match: `stable` is not in `unstable`, nor `gpt-4` in `gpt-4.1`."""
    phrase = phrase.strip()
    if not phrase:
        return
    pattern = phrase_pattern(phrase)
    if re.match(LETTER, phrase[0]):
        pattern = STARTS_WHOLE + pattern
    if re.match(LETTER, phrase[-1]):
        pattern += ENDS_WHOLE
    for match in re.finditer(pattern, text, re.IGNORECASE):
        yield match.span()


def quote_around(text: str, start: int, end: int, margin: int = 80) -> str:
    """Return `text[start:end]` with the rest of its line, up to `margin` characters on each side."""
    left = text[max(start - margin, 0) : start]
    if "\n" in left:
        left = left.rpartition("\n")[2]
    elif start > margin and " " in left:
        left = left.partition(" ")[2]
    right = text[end : end + margin]
    if "\n" in right:
        right = right.partition("\n")[0]
    elif end + margin < len(text) and " " in right:
        right = right.rpartition(" ")[0]
    return " ".join((left + text[start:end] + right).split())
