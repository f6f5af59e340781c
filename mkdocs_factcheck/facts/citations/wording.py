"""What the words of a sentence say about the role of a value in it."""

import re

_REACH = 120

# Text that may come between a value and its marker: punctuation, "by default", "or later".
_FILLER = re.compile(
    r"(?i)\W*(?:(?:by default|default|(?:or|and) (?:later|newer|higher|above|up|earlier|older))\W*)?"
)
_ONE_WORD = re.compile(r"[ -]?[^\W\d_]+\W*")
_OPENING_SIGNS = r"""[\s"'“‘(\[]*"""
# "default", "defaults to", "the default timeout is", "default value:"
_DEFAULT_CUE = re.compile(
    rf"(?i)\bdefault(?:s|ing)?(?: value)?(?:(?: [\w-]+){{0,2}}(?: is| are| to|:| =))?{_OPENING_SIGNS}$"
)
# "is", "currently", "set it to", "a default of", ":"
_VALUE_CUE = re.compile(
    rf"(?i)(?:\b(?:is|are|be|now|currently|set\w*(?: \S+)? to|default of)|[:=]){_OPENING_SIGNS}$"
)
_PREPOSITION = re.compile(
    rf"""
    \b(?: in | of | for | on | with | from | by | via | under | at | as | since | see | example | like
        | e\.g\. | is[ ]the(?:[ ]default)? | only | except | than | or | so | means )
    (?:[ ]the)? {_OPENING_SIGNS}$
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CONDITION = re.compile(r"(?i)\b(?:if|when|whenever|unless|until|while)\b[^,;:.]*$")
_OPEN_PARENTHESIS = re.compile(r"\([^()]*$")
_NEXT_CLAUSE = re.compile(
    r";|, (?:and|or|so)\b|\((?:see|use|or)\b|\b(?:but|unless|while|whereas|(?:al)?though)\b"
)


def is_filler(gap: str) -> bool:
    """Whether the text between a value and a marker is only punctuation, or words such as "by default"."""
    return len(gap) < _REACH and _FILLER.fullmatch(gap) is not None


def is_filler_or_noun(gap: str) -> bool:
    return is_filler(gap) or (len(gap) < _REACH and _ONE_WORD.fullmatch(gap) is not None)


def ends_clause(text: str, start: int, end: int) -> bool:
    """Whether another clause begins between two offsets."""
    return _NEXT_CLAUSE.search(text, start, end) is not None


def default_cue_start(text: str, start: int) -> int | None:
    """Return the offset of a cue such as "defaults to" before the value at `start`, or None."""
    cue = _DEFAULT_CUE.search(text, max(start - _REACH, 0), start)
    # In "by default `mode` is…" and "`fast` is the default `mode`", a name follows.
    if cue is None or text.endswith(("by ", "By ", "is the "), 0, cue.start()):
        return None
    return cue.start()


def is_stated_as_value(text: str, start: int) -> bool:
    """Whether words such as "is" or "set to" lead up to `start`."""
    if default_cue_start(text, start) is not None:
        return True
    return _VALUE_CUE.search(text, max(start - _REACH, 0), start) is not None


def is_aside(text: str, start: int) -> bool:
    """Whether the text at `start` is mentioned in passing: "in `app.json`", "as of 2026", "(5 bits)"."""
    before = text[max(start - _REACH, 0) : start]
    if default_cue_start(text, start) is not None:
        return False
    # "Change the default of `never`" names a value, and "`fast` is the default of `mode`" does not.
    if re.search(r"(?<!is the )default of $", before):
        return False
    return any(pattern.search(before) for pattern in (_PREPOSITION, _CONDITION, _OPEN_PARENTHESIS))
