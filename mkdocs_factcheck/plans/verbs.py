"""What the verb of an item asks for."""

import re
from enum import Enum


class Verb(Enum):
    """Each kind with its words."""

    ADD = """add append create declare define describe document emit explain export expose generate
        implement include insert introduce mention prepend provide register scaffold write"""
    REMOVE = "delete drop eliminate remove retire strip"
    MOVE = "extract move relocate rename"
    SWAP = "change convert migrate port replace swap switch"
    SET = "bump decrease downgrade increase lower pin raise reduce set upgrade"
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

    @property
    def changes(self) -> bool:
        """Whether it asks for a change to the repository."""
        return self not in (Verb.OPERATE, Verb.LOOK, Verb.RUN)


VERBS = {word: verb for verb in Verb for word in verb.value.split()}

_PRELUDE = re.compile(r"^(?:\W*P[01]\W+|(?:then|also|now|next|first|finally|manually),? )", re.IGNORECASE)


def leading_verb(title: str) -> Verb | None:
    """The verb that a title starts with, after any short label such as `Backend:`."""
    title = _PRELUDE.sub("", title)
    for candidate in (*re.findall(r"^(?:[^:— ]{1,60}|In [^ ,]+)(?::|,| —) +(.*)", title), title):
        if (word := re.match(r"[A-Za-z-]+(?= |:|$)", candidate)) and word[0].lower() in VERBS:
            return VERBS[word[0].lower()]
    return None


def participle_of(word: str) -> str | None:
    """The changing verb of which the word is the past participle, as in "`old.py` deleted"."""
    stems = (word[:-1], word[:-2], word[:-3]) if word.endswith("ed") else ()
    return next((stem for stem in stems if stem in VERBS and VERBS[stem].changes), None)
