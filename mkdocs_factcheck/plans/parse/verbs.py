"""The verbs that plans use, grouped by what they ask for."""

import re
from enum import Enum


class Verb(Enum):
    ADD = """add append create declare define describe document emit explain export expose generate
        implement include insert introduce mention prepend provide register scaffold write"""
    REMOVE = "delete drop eliminate remove retire strip"
    MOVE = "extract move relocate rename"
    SWAP = "change convert migrate port replace swap switch"
    SET = "bump decrease downgrade increase increment lower pin raise reduce set upgrade"
    EDIT = """accept adapt adjust align allow annotate apply build call clarify clean configure connect
        copy cover deprecate disable edit enable enforce ensure extend fix guard handle harden hook import
        improve inline install integrate limit make merge modify optimise optimize overwrite patch prevent
        refactor regenerate reject reorder require restore restrict restructure return revert revise reword
        rework rewrite simplify split stop store support teach tighten translate trim tweak update use
        validate wire wrap"""
    # Done to a service or by people, so that no diff shows it.
    OPERATE = """announce approve archive ask backfill contact decide decommission deploy email inform
        meet monitor notify obtain provision publish release request revoke roll rotate schedule ship sign
        tell train"""
    LOOK = """audit check compare confirm count examine find gates identify inspect locate look measure
        observe open read review sanity-check scan score search see self-review smoke-test sweep test
        verification verify watch"""
    RUN = "commit execute hand lint push re-run rerun run stage"


VERBS = {word: verb for verb in Verb for word in verb.value.split()}
EDITING_VERBS = {Verb.ADD, Verb.REMOVE, Verb.MOVE, Verb.SWAP, Verb.SET, Verb.EDIT}

_PRELUDE = re.compile(
    r"^(?:\W*P[01]\W+|(?:then|also|now|next|first|finally|manually|optionally),? )", re.IGNORECASE
)
_AFTER_LABEL = re.compile(r"^(?:[^:— ]{1,60}|In [^ ,]+)(?::|,| —) +(.*)")  # "Backend: …", "In a.py, …"


def leading_verb(title: str) -> Verb | None:
    """Return the verb that a title starts with, after any short label such as `Backend:`."""
    title = _PRELUDE.sub("", title)
    for candidate in (*_AFTER_LABEL.findall(title), title):
        word = re.match(r"[A-Za-z-]+(?= |:|$)", candidate)
        if word and word[0].lower() in VERBS:
            return VERBS[word[0].lower()]
    return None


def infinitive_of(word: str) -> str | None:
    """Return the editing verb for a past participle, such as `delete` for `deleted`."""
    if not word.endswith("ed"):
        return None
    candidates = (word[:-1], word[:-2], word[:-3])
    return next((candidate for candidate in candidates if VERBS.get(candidate) in EDITING_VERBS), None)
