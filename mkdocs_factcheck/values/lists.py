"""Lists of values, however they are quoted: `["a", "b"]`, `a,b`, "a, b and c"."""

import re
from collections.abc import Sequence

from mkdocs_factcheck.values.agreement import AGREES, Comparison, agrees_if, differs
from mkdocs_factcheck.values.phrases import plain_text, unquote
from mkdocs_factcheck.wording import join_some

LIST_JOINT = r"(?:,\s*(?:(?:and|or)\s+)?|\s+(?:and|or|&|/)\s+|\s*\|\s*|、)"
_BRACKETED = re.compile(r"\[(.*)\]|\((.*)\)|\{(.*)\}", re.DOTALL)
_QUOTED_OR_JOINT = re.compile(rf""""[^"]*"|'[^']*'|(?P<joint>{LIST_JOINT})""")


def is_bracketed(text: str) -> bool:
    return _BRACKETED.fullmatch(text.strip()) is not None


def split_items(text: str) -> list[str]:
    """Return the items of a list without their quotes. Any other text is a list of one."""
    text = text.strip()
    if is_bracketed(text):
        text = text[1:-1]
    items = []
    start = 0
    for match in _QUOTED_OR_JOINT.finditer(text):
        if match["joint"]:
            items.append(text[start : match.start()])
            start = match.end()
    items.append(text[start:])
    return [unquote(item) for item in items if item.strip()]


def read_list(text: str) -> tuple[str, ...] | None:
    """Return the items of a source's text, if it is plainly a list."""
    if is_bracketed(text) and ("," in text or re.fullmatch(r"""\[(["']).*\1\]|\[[\d.]+\]""", text)):
        return tuple(split_items(text))
    items = text.strip().split(", ")
    if len(items) > 1 and all(re.fullmatch(r"\S+", item) for item in items):
        return tuple(items)
    return None


def compare_items(said: Sequence[str], source: Sequence[str], *, as_set: bool) -> Comparison:
    """Compare two lists. The reason says which items are missing or extra."""
    ours = {plain_text(item): item for item in said}
    theirs = {plain_text(item): item for item in source}
    extra = [item for key, item in ours.items() if key not in theirs]
    missing = [item for key, item in theirs.items() if key not in ours]
    reasons = []
    if extra:
        reasons.append(f"the source lacks {join_some(extra)}")
    if missing:
        reasons.append(f"the page lacks {join_some(missing)}")
    if reasons:
        return differs(", and ".join(reasons))
    if as_set:
        return AGREES
    return agrees_if(list(map(plain_text, said)) == list(map(plain_text, source)))


def join_like(items: Sequence[str], written: str) -> str:
    """Return the items as one text, quoted and joined in the style of the list `written`."""
    opening = closing = ""
    if is_bracketed(written):
        opening, written, closing = written[0], written[1:-1], written[-1]
    if written.startswith(('"', "'")):
        items = [f"{written[0]}{item}{written[0]}" for item in items]
    joints: list[str] = re.findall(LIST_JOINT, " ".join(written.split())) or [", "]
    last_joint = joints[-1]
    usual_joint = ", " if re.search(r"and|or|&", last_joint) else last_joint
    if len(items) < 2:
        return opening + "".join(items) + closing
    return opening + usual_joint.join(items[:-1]) + last_joint + items[-1] + closing
