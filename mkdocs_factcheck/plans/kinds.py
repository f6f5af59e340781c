"""The kinds of thing that an item may name, and how code makes or drops one.

In the patterns, `§` stands for the name. A name that none of them fits may be made in a way that is not
known here, so it is left to a person, and is not called missing.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

_BRACKETED = r"(?>(?:[^()§]|\([^()]*+\))*)"
_SIGNATURE = r"\b(?:def|function\*?|func|fn|fun|procedure) ++(?:\([^()]*+\) *+)?"
_FUNCTION = (
    rf"{_SIGNATURE}(?:\w+\.)?§",
    r"§['\"]?(?:: [^=\n]+)? *[:=] *(?:\w+\(|<.*?>)?(?:async|function|lambda|\([^;]*?\)(?::.*?)? *=>|\w+ =>)",
    rf"^(?!\s*+(?:if|for|while|switch|return)\b)[\w \t<>\[\],*&:?]*§(?:<.*>)?\({_BRACKETED}\)[^;\n(]*\s*\{{",
)
_CLASS = r"(?<!import )\b(?:class|interface|struct|enum|trait|type|model|record|protocol|message) +§"
_ASSIGNED = (r"^\s*+(?:[\w.]+ +)*(?:\w+\.)?§(?:: [^=\n]+| [\w.*\[\]]+)? *:?=(?!=)", r"(?:#define|const) §")
_DEFINED = (*_FUNCTION, _CLASS, *_ASSIGNED)
_KEY = (
    r"(?:^|[{,])\s*+(?:- )?['\"]?§['\"]?\?? *[:=](?!//)",
    r"\b(?:name|id)['\"]? ?[:=] *['\"]?§",
    r"^\[.*§\]",
)
_FIELD = (
    *_KEY,
    r"\b(?:self|this)\.§(?:: .+)? =",
    r"^\s*+(?:pub |readonly |private )?['\"`]?§['\"`]?:? ++(?!(?i:from|as)\b)[\w*\[]",
    r"^\s*+(?!return\b|[A-Z]+ [A-Z]+ )[\w<>\[\]?]+(?: [\w<>\[\]?]+)* § *[;={]",
)

_OBJECT = r"(?: if (?:not )?exists| concurrently)?[^\w§]++(?:\w+\W?\.\W?)?§"
_DROPS_TABLE = (rf"(?i:(?:drop|rename)[ _]?table(?:_?if_?exists)?{_OBJECT})", r"(?i:§\W? rename to\b)")
_DROPS_COLUMN = (
    rf"(?i:\b(?:drop|rename)(?: column)?{_OBJECT})",
    r"(?i:(?:drop|remove|rename)_?(?:column|field)s?(?:\([^()]*| :.*)§)",
)
_DROPS_OTHER = rf"(?i:(?:drop|remove)[ _]?(?:index|(?:materialized )?view|trigger|constraint){_OBJECT})"


@dataclass(frozen=True, slots=True)
class Kind:
    """With `may_be_file`, a new file or folder of that name is one. In `manifests`, any mention makes one."""

    noun: str
    made: tuple[str, ...]
    dropped: tuple[str, ...] = ()
    may_be_file: bool = False
    manifests: str = ""


def _kinds(nouns: str, *made: str, may_be_file: bool = False) -> list[Kind]:
    return [Kind(noun, made, may_be_file=may_be_file) for noun in nouns.split()]


_MANIFESTS = (
    r"requirements|setup\.py|Gemfile|Pipfile|\.(?:toml|json|cfg|in|mod|gradle|kts|xml|\w+proj|ya?ml)$"
)
_MODULE = r"\b(?:package|mod|module|namespace) +\"?§"
_CREATED = rf"(?i:(?:create|add)[ _]?(?:\w+ ){{0,3}}?(?:index|view|trigger|constraint){_OBJECT})"

TYPES = (
    Kind("class", (_CLASS, r"^[\w .>-]*\.§[^(\n]*\{")),
    Kind("interface", (rf"{_CLASS}(?! struct)",)),
    Kind("struct", (rf"{_CLASS}(?! interface)", r"\} *§;")),
    *_kinds("type enum exception", _CLASS, *_ASSIGNED),
    *_kinds("model component", *_DEFINED, may_be_file=True),
)
_ALL = (
    *TYPES,
    *_kinds("function method test", *_FUNCTION, r"\b(?:it|test)\(\s*['\"`]§"),
    *_kinds("constant", *_ASSIGNED, r"\bconst \([^()]*^\s*§$"),
    *_kinds("helper handler middleware fixture", *_DEFINED, may_be_file=True),
    *_kinds("decorator", *_DEFINED, "@§"),
    *_kinds("field attribute property", *_FIELD, *_FUNCTION),
    *_kinds(
        "parameter param argument",
        rf"{_SIGNATURE}[^(\n]*\({_BRACKETED}§",
        rf"(?<!if )(?<!while )\({_BRACKETED}§{_BRACKETED}\)(?::.*?| throws .*?)? *(?:=>|\{{)",
        r"(?i:(?:query|args|params?|argument)\W+(?:get\W+)?§)",
    ),
    *_kinds("job service script target hook workflow", *_KEY, *_DEFINED, may_be_file=True),
    *_kinds(
        "command subcommand",
        *_FUNCTION,
        _CLASS,
        r"(?i:(?:command|parser|use:|case|name ?[:=]|==)\W+§)|^\s*§\)",
        may_be_file=True,
    ),
    *_kinds("module", _MODULE, may_be_file=True),
    Kind("package", (_MODULE,), may_be_file=True, manifests=_MANIFESTS),
    Kind("dependency", (), manifests=_MANIFESTS),
    Kind(
        "table",
        (
            rf"(?i:(?:create[ _]?(?:\w+ ){{0,2}}table|schema::create|(?:pg|sqlite|mysql)table){_OBJECT})",
            r"(?i:(?:table_?name_*|db_table|@@map|@table\(name)\W+§)|^\[+[\w.]*§\]",
        ),
        _DROPS_TABLE,
    ),
    Kind(
        "column",
        (
            rf"(?i:\badd(?: column)?{_OBJECT})",
            r"(?i:add_?(?:column|field)s?(?:\([^()]*| :.*)§)",
            r"\bColumn\(\s*['\"]§|\b(?:t|table)(?:\.|->)(?!drop)\w+\W+§",
            r"[(,]\s*+['\"`]?§['\"`]? ++(?!(?i:from|as|asc|desc)\b)\w",
            *_FIELD,
        ),
        _DROPS_COLUMN,
    ),
    *(Kind(noun, (_CREATED, r"name\W+§"), (_DROPS_OTHER,)) for noun in ("index", "trigger", "constraint")),
    Kind("view", (_CREATED, *_FUNCTION, _CLASS), (_DROPS_OTHER,), may_be_file=True),
)

SECTION = Kind("section", (r"^(?:#+ |\*\*).*§", r"§.*\n[=~-]{3}"))
# These are told by the verb, and not by a noun.
DEFINITION = Kind("definition", (*_DEFINED, *_KEY))
CALL = Kind("call", (r"(?<!def )(?<!function )(?<!func )(?<!fn )§[( ]",))
ENABLED = Kind("setting that is on", (r"§(?!\W*(?i:false|off|no|none|0)\b)",))
DISABLED = Kind("setting that is off", (r"§\W*(?i:false|off|no|none|0)\b", r"(?i:disable|ignore|no-).*§"))
# What a migration does to a thing of any kind.
DROPPED = (*_DROPS_TABLE, *_DROPS_COLUMN, _DROPS_OTHER)

KINDS = {kind.noun: kind for kind in (*_ALL, SECTION)}


def kind_of(word: str) -> Kind | None:
    """The kind that a noun names, in the singular or the plural."""
    word = word.lower()
    singulars = (word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
    return next((KINDS[noun] for noun in singulars if noun in KINDS), None)
