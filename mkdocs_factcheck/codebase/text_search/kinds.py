"""Kinds of code element, such as a function or a column, and patterns for code that creates or drops one.

In the patterns, `§` is a placeholder for the element's name. They cover only the common forms, so a name
that matches none of them may still be of the kind.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from mkdocs_factcheck.codebase.text_search.source_text import SourceText

_CONTEXT_LINES = 12
_CONTEXT_CHARACTERS = 400
_MAX_OCCURRENCES = 1_000

MANIFEST = re.compile(
    r"requirements|constraints|setup\.py|Gemfile|Pipfile"
    r"|\.(?:toml|json|cfg|in|mod|gradle|kts|xml|\w+proj|ya?ml)$"
)

_ARGUMENTS = r"(?>(?:[^()§]|\([^()]*+\))*)"
_FUNCTION_KEYWORD = r"\b(?:def|function\*?|func|fn|fun|procedure) ++(?:\([^()]*+\) *+)?"
_ANONYMOUS_FUNCTION = r"(?:async|function|lambda|\([^;]*?\)(?::.*?)? *=>|\w+ =>)"
_MODIFIERS = r"^(?!\s*+(?:if|for|while|switch|return)\b)[\w \t<>\[\],*&:?]*"
_FUNCTION = (
    rf"{_FUNCTION_KEYWORD}(?:\w+\.)?§",  # def name
    rf"§['\"]?(?:: [^=\n]+)? *[:=] *(?:\w+\(|<.*?>)?{_ANONYMOUS_FUNCTION}",  # name = () =>
    rf"{_MODIFIERS}§(?:<.*>)?\({_ARGUMENTS}\)[^;\n(]*\s*\{{",  # void name() {
)
_CLASS = r"(?<!import )\b(?:class|interface|struct|enum|trait|type|model|record|protocol|message) +§"
_ASSIGNED = (
    r"^\s*+(?:[\w.]+ +)*(?:\w+\.)?§(?:: [^=\n]+| [\w.*\[\]]+)? *:?=(?!=)",  # let name: T =
    r"(?:#define|const) §",
)
_DEFINED = (*_FUNCTION, _CLASS, *_ASSIGNED)
_KEY = (
    r"(?:^|[{,])\s*+(?:- )?['\"]?§['\"]?\?? *[:=](?!//)",  # "name":
    r"\b(?:name|id)['\"]? ?[:=] *['\"]?§",  # id: name
    r"^\[.*§\]",  # [tool.name]
)
_FIELD = (
    *_KEY,
    r"\b(?:self|this)\.§(?:: .+)? =",
    r"^\s*+(?:pub |readonly |private )?['\"`]?§['\"`]?:? ++(?!(?i:from|as)\b)[\w*\[]",  # name int
    r"^\s*+(?!return\b|[A-Z]+ [A-Z]+ )[\w<>\[\]?]+(?: [\w<>\[\]?]+)* § *[;={]",  # int name;
)
_PARAMETER = (
    rf"{_FUNCTION_KEYWORD}[^(\n]*\({_ARGUMENTS}§",  # def f(name
    rf"(?<!if )(?<!while )\({_ARGUMENTS}§{_ARGUMENTS}\)(?::.*?| throws .*?)? *(?:=>|\{{)",  # (name) =>
    r"(?i:(?:query|args|params?|argument)\W+(?:get\W+)?§)",  # query["name"]
)
_COMMAND = (*_FUNCTION, _CLASS, r"(?i:(?:command|parser|use:|case|name ?[:=]|==)\W+§)", r"^\s*§\)")
_MODULE = r"\b(?:package|mod|module|namespace) +\"?§"

_SQL_NAME = r"(?: if (?:not )?exists| concurrently)?[^\w§]++(?:\w+\W?\.\W?)?§"
_CREATE_TABLE = (
    rf"(?i:(?:create[ _]?(?:\w+ ){{0,2}}table|schema::create|(?:pg|sqlite|mysql)table){_SQL_NAME})",
    r"(?i:(?:table_?name_*|db_table|@@map|@table\(name)\W+§)",  # In a model.
    r"^\[+[\w.]*§\]",  # In TOML.
)
_CREATE_COLUMN = (
    rf"(?i:\badd(?: column)?{_SQL_NAME})",
    r"(?i:add_?(?:column|field)s?(?:\([^()]*| :.*)§)",  # add_column :users, :name
    r"\bColumn\(\s*['\"]§|\b(?:t|table)(?:\.|->)(?!drop)\w+\W+§",  # table.string("name")
    r"[(,]\s*+['\"`]?§['\"`]? ++(?!(?i:from|as|asc|desc)\b)\w",  # Within CREATE TABLE.
    *_FIELD,
)
_CREATE_OTHER = rf"(?i:(?:create|add)[ _]?(?:\w+ ){{0,3}}?(?:index|view|trigger|constraint){_SQL_NAME})"
_DROP_TABLE = (rf"(?i:(?:drop|rename)[ _]?table(?:_?if_?exists)?{_SQL_NAME})", r"(?i:§\W? rename to\b)")
_DROP_COLUMN = (
    rf"(?i:\b(?:drop|rename)(?: column)?{_SQL_NAME})",
    r"(?i:(?:drop|remove|rename)_?(?:column|field)s?(?:\([^()]*| :.*)§)",
)
_DROP_OTHER = (rf"(?i:(?:drop|remove)[ _]?(?:index|(?:materialized )?view|trigger|constraint){_SQL_NAME})",)
DROP_ANYTHING = (*_DROP_TABLE, *_DROP_COLUMN, *_DROP_OTHER)


@dataclass(frozen=True, slots=True)
class CodeKind:
    """A kind of code element, such as a function, a field or a table.

    Attributes:
        created_by: Patterns for the code that creates one.
        dropped_by: Patterns for the migration that drops one.
        may_be_file: Whether a file or folder of that name counts as one.
        is_listed_in_manifest: Whether any mention in a manifest counts as creating one.
    """

    noun: str
    created_by: tuple[str, ...]
    dropped_by: tuple[str, ...] = DROP_ANYTHING
    may_be_file: bool = False
    is_listed_in_manifest: bool = False


def _kinds(nouns: str, *created_by: str, may_be_file: bool = False) -> list[CodeKind]:
    return [CodeKind(noun, created_by, may_be_file=may_be_file) for noun in nouns.split()]


TYPES = (
    CodeKind("class", (_CLASS, r"^[\w .>-]*\.§[^(\n]*\{")),  # In CSS too.
    CodeKind("interface", (rf"{_CLASS}(?! struct)",)),
    CodeKind("struct", (rf"{_CLASS}(?! interface)", r"\} *§;")),
    *_kinds("type enum exception", _CLASS, *_ASSIGNED),
    *_kinds("model component", *_DEFINED, may_be_file=True),
)
SECTION = CodeKind("section", (r"^(?:#+ |\*\*).*§", r"§.*\n[=~-]{3}"))
_NAMED_BY_NOUN = (
    *TYPES,
    SECTION,
    *_kinds("function method test", *_FUNCTION, r"\b(?:it|test)\(\s*['\"`]§"),
    *_kinds("constant", *_ASSIGNED, r"\bconst \([^()]*^\s*§$"),
    *_kinds("helper handler middleware fixture", *_DEFINED, may_be_file=True),
    *_kinds("decorator", *_DEFINED, "@§"),
    *_kinds("field attribute property", *_FIELD, *_FUNCTION),
    *_kinds("parameter param argument", *_PARAMETER),
    *_kinds("job service script target hook workflow", *_KEY, *_DEFINED, may_be_file=True),
    *_kinds("command subcommand", *_COMMAND, may_be_file=True),
    *_kinds("module", _MODULE, may_be_file=True),
    CodeKind("package", (_MODULE,), may_be_file=True, is_listed_in_manifest=True),
    CodeKind("dependency", (), is_listed_in_manifest=True),
    CodeKind("table", _CREATE_TABLE, _DROP_TABLE),
    CodeKind("column", _CREATE_COLUMN, _DROP_COLUMN),
    CodeKind("view", (_CREATE_OTHER, *_FUNCTION, _CLASS), _DROP_OTHER, may_be_file=True),
    *(
        CodeKind(noun, (_CREATE_OTHER, r"name\W+§"), _DROP_OTHER)
        for noun in ("index", "trigger", "constraint")
    ),
)
KINDS = {kind.noun: kind for kind in _NAMED_BY_NOUN}

# These kinds are implied by a sentence's verb, and not named by a noun.
DEFINITION = CodeKind("definition", (*_DEFINED, *_KEY))
CALL = CodeKind("call", (r"(?<!def )(?<!function )(?<!func )(?<!fn )§[( ]",))
ENABLED = CodeKind("setting that is on", (r"§(?!\W*(?i:false|off|no|none|0)\b)",))
DISABLED = CodeKind("setting that is off", (r"§\W*(?i:false|off|no|none|0)\b", r"(?i:disable|ignore|no-).*§"))


def kind_named(noun: str) -> CodeKind | None:
    """Return the kind that a noun names, in the singular or the plural."""
    noun = noun.lower()
    singulars = (noun, noun.removesuffix("s"), noun.removesuffix("es"), re.sub("ies$", "y", noun))
    return next((KINDS[singular] for singular in singulars if singular in KINDS), None)


def find_in_patterns(source: SourceText, name: str, patterns: Sequence[str]) -> list[int]:
    """Return the lines where one of the patterns matches, with the name's last part as its `§`."""
    occurrences = islice(_in_context(source, name.rpartition(".")[2]), _MAX_OCCURRENCES)
    return [
        number
        for number, context in occurrences
        if any(re.search(pattern, context, re.MULTILINE) for pattern in patterns)
    ]


def _in_context(source: SourceText, name: str) -> Iterator[tuple[int, str]]:
    """Yield each occurrence's line number and surrounding text, with `§` in place of the name."""
    width = _CONTEXT_CHARACTERS
    for number in dict.fromkeys(source.find_name(name)):
        line = source.line(number)
        above = [text[-width:] for text in source.lines[max(number - _CONTEXT_LINES, 0) : number - 1]]
        below = [text[:width] for text in source.lines[number : number + _CONTEXT_LINES]]
        for found in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", line):
            before = "\n".join([*above, line[max(found.start() - width, 0) : found.start()]])
            after = "\n".join([line[found.end() : found.end() + width], *below])
            yield number, f"{before[-width:]}§{after[:width]}"
