"""Find words in a text, whatever their spacing, case and typography."""

import re
import unicodedata
from collections.abc import Iterator

from mkdocs_factcheck.values.spelling import LETTER

STARTS_WHOLE = rf"(?<!{LETTER})(?<!{LETTER}[-.])"
ENDS_WHOLE = rf"(?![-.]?{LETTER})"

_TYPOGRAPHY = str.maketrans("‘’‚“”„‐‑‒–—−", "'''\"\"\"------", "\xad\u200b\u200c\u200d\u2060\ufeff")
_ANY_FORM = dict.fromkeys("'\"", "['‘’\"“”]") | {"-": "[-‐‑‒–—−]"}


def fold(text: str) -> str:
    """The form in which to look for a quote in its source."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold().split())


def phrase_pattern(phrase: str) -> str:
    """A pattern, to be used without regard to case, for the phrase in any spacing and typography."""
    words = phrase.translate(_TYPOGRAPHY).split()
    return r"\s+".join("".join(_ANY_FORM.get(sign) or re.escape(sign) for sign in word) for word in words)


def find_phrase(text: str, phrase: str) -> Iterator[tuple[int, int]]:
    """Where the phrase stands whole: `stable` is not in `unstable`, nor `gpt-4` in `gpt-4.1`."""
    if not (phrase := phrase.strip()):
        return
    before = STARTS_WHOLE if re.match(LETTER, phrase) else ""
    after = ENDS_WHOLE if re.match(LETTER, phrase[-1]) else ""
    for match in re.finditer(before + phrase_pattern(phrase) + after, text, re.IGNORECASE):
        yield match.span()


def quote_around(text: str, start: int, end: int, margin: int = 80) -> str:
    """`text[start:end]` with the rest of its line, up to `margin` characters on each side."""
    left, right = text[max(start - margin, 0) : start], text[end : end + margin]
    if "\n" in left:
        left = left.rpartition("\n")[2]
    elif start > margin and " " in left:
        left = left.partition(" ")[2]
    if "\n" in right:
        right = right.partition("\n")[0]
    elif end + margin < len(text) and " " in right:
        right = right.rpartition(" ")[0]
    return " ".join((left + text[start:end] + right).split())
