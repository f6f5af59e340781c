"""Find the lists in a text: "3.11, 3.12 and 3.13", "`json` or `text`", `["a", "b"]`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from mkdocs_factcheck.facts.citations.regions import ProseRegion, Stretch, TextRegion
from mkdocs_factcheck.text.words import STOP_WORDS
from mkdocs_factcheck.values.lists import LIST_JOINT, split_items
from mkdocs_factcheck.values.phrases import ENDS_WHOLE, STARTS_WHOLE, phrase_pattern, plain_text, unquote

_TOKEN = r"\w(?:[\w./:@+#-]*[\w+#])?"
# Remarks on an item, as in "`text` (the default) or `json`", do not end a list.
_JOINT = re.compile(rf"""["'”’]?(?: \([^()]{{0,60}}\))?(?P<joint>{LIST_JOINT}|/)["'“‘]?""")
# In "Since 2024, 3.11 and 3.12 are tested", the first item belongs to the opening words.
_OPENING_WORDS = re.compile(
    r"(?i)(?:^|[.;\n] ?)(?:(?:as of|by|in|since|from|at)(?: \S+){1,2}|currently|today|however)$"
)
_VERB = re.compile(r" (?:is|was|will|has)\b")
_NEXT_WORD = re.compile(r" \w")


@dataclass(frozen=True, slots=True)
class ItemRun:
    """Items that are joined as a list. A lone word or code span is a run of one."""

    start: int
    end: int
    items: tuple[str, ...]
    is_code: bool


def find_runs(region: TextRegion, start: int, end: int, known: Sequence[str]) -> list[ItemRun]:
    """Return the runs in a part of a region. `known` has the source's items, which show what one is like."""
    text = region.text[:end]
    groups: list[list[ItemRun]] = []
    for item in _find_items(region, start, end, known):
        if groups and _continues(text, groups[-1], item):
            groups[-1].append(item)
        else:
            groups.append([item])
    runs = []
    for group in groups:
        if len(group) > 1 and not group[0].is_code:
            group = _without_strays(text, group, known)
        items = tuple(chain.from_iterable(member.items for member in group))
        runs.append(ItemRun(group[0].start, group[-1].end, items, group[0].is_code))
    return runs


def _find_items(region: TextRegion, start: int, end: int, known: Sequence[str]) -> Iterator[ItemRun]:
    """Yield each code span, and each word between them that could be an item."""
    code_spans = region.code_spans if isinstance(region, ProseRegion) else []
    position = start
    for code in code_spans:
        if start <= code.start < end:
            yield from _find_words(region.text, Stretch(position, code.start), known)
            yield ItemRun(*code, tuple(_items_in_code(region.text[code.start : code.end], known)), True)
            position = code.end
    yield from _find_words(region.text, Stretch(position, end), known)


def _find_words(text: str, stretch: Stretch, known: Sequence[str]) -> Iterator[ItemRun]:
    unusual = sorted((item for item in known if not re.fullmatch(_TOKEN, item)), key=len, reverse=True)
    patterns = [STARTS_WHOLE + phrase_pattern(item) + ENDS_WHOLE for item in unusual if item.strip(", ")]
    known_words = set(map(plain_text, known))
    are_numbered = all(map(_has_digit, known))
    # A slash joins two items, unless the source's items have one of their own.
    token = _TOKEN if any("/" in item for item in known) else _TOKEN.replace("/", "")
    for match in re.compile("|".join([*patterns, token]), re.IGNORECASE).finditer(text, *stretch):
        word = match[0]
        could_be_item = _has_digit(word) if are_numbered else word.lower() not in STOP_WORDS
        if could_be_item or plain_text(word) in known_words:
            yield ItemRun(match.start(), match.end(), (word,), False)


def _items_in_code(code: str, known: Sequence[str]) -> list[str]:
    """Return the items of a code span, which may be a sample such as `formats = ["a", "b"]`."""
    if plain_text(code) in map(plain_text, known):
        return [code]
    # Drop a leading `formats = `, `formats: ` or `--formats `.
    listed = re.sub(r"^(?:[\w.-]+ ?(?:=|: )|--[\w-]+ ) ?", "", code)
    items = split_items(unquote(listed))
    if len(items) == 1 and not any(" " in item for item in known):
        return items[0].split()
    return items


def _continues(text: str, group: list[ItemRun], item: ItemRun) -> bool:
    """Whether the item continues the list in `group`."""
    last = group[-1]
    joint = _JOINT.fullmatch(text, last.end, item.start)
    if joint is None or last.is_code != item.is_code:
        return False
    if len(group) == 1:
        return True
    # "a, b and c" ends with its conjunction, while "a or b or c" goes on.
    previous_joint = text[group[-2].end : last.start]
    is_closed = re.search(r"\b(?:and|or)\s+\W?$", previous_joint)
    return not is_closed or joint["joint"].strip() == previous_joint.strip()


def _without_strays(text: str, group: list[ItemRun], known: Sequence[str]) -> list[ItemRun]:
    """Drop a first or last word that belongs to the sentence around the list."""
    known_words = set(map(plain_text, known))
    if plain_text(group[-1].items[0]) not in known_words and _starts_next_phrase(text, group, known):
        group = group[:-1]
    if len(group) > 1 and plain_text(group[0].items[0]) not in known_words:
        return group[1:] if _ends_opening_words(text, group[0], known) else group
    return group


def _starts_next_phrase(text: str, group: list[ItemRun], known: Sequence[str]) -> bool:
    """Whether the last item is as in "…and 3 more", "…, sorted by name" or "…, and 3.13 is next"."""
    last = group[-1]
    if not _NEXT_WORD.match(text, last.end):
        return False
    joint = text[group[-2].end : last.start]
    if joint.startswith(", and") and _VERB.match(text, last.end):
        return True
    if _has_digit(last.items[0]):
        return not _is_shaped_like(last.items[0], known)
    return joint.strip() == ","


def _ends_opening_words(text: str, first: ItemRun, known: Sequence[str]) -> bool:
    """Whether the first item belongs to an introductory phrase, as in "Since 2024, 3.11 and 3.12"."""
    if not text.startswith(",", first.end) or _is_shaped_like(first.items[0], known):
        return False
    return _OPENING_WORDS.search(text, max(first.start - 40, 0), first.end) is not None


def _is_shaped_like(word: str, known: Sequence[str]) -> bool:
    return _has_digit(word) and _shape(word) in map(_shape, known)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _shape(item: str) -> str:
    """Return a key that similar items share: `3.10` and `3.9` but not `2.0`; `502` and `404` but not `3`."""
    if item.isdigit():
        return "0" * len(item)
    lead, point, rest = item.rpartition(".")
    return lead + point + re.sub(r"\d+", "0", rest)
