"""Find the lines that assign a given value to a name."""

import re

from mkdocs_factcheck.codebase.text_search.blocks import is_under_key
from mkdocs_factcheck.codebase.text_search.kinds import MANIFEST
from mkdocs_factcheck.codebase.text_search.source_text import SourceText, word_parts
from mkdocs_factcheck.values import spelling

_SIZE_PREFIXES = ("k", "m", "g", "t", "p")
# The symbol of each unit of time or size, by its name in `values`. A plan's "10 MB" may well be `10Mi`.
_SYMBOLS = {
    "ns": "ns",
    "µs": "µs",
    "ms": "ms",
    "second": "s",
    "minute": "m",
    "hour": "h",
    "day": "d",
    "week": "w",
    "month": "mo",
    "year": "y",
    **{f"{prefix}b": f"{prefix}b" for prefix in _SIZE_PREFIXES},
    **{f"{prefix}ib": f"{prefix}b" for prefix in _SIZE_PREFIXES},
}
# The symbol of each unit, by every spelling of it in lower case.
UNITS = {word: _SYMBOLS[name] for word, name in spelling.UNITS.items() if name in _SYMBOLS}
UNITS |= {"m": "m", "w": "w", "y": "y", "us": "µs", "milli": "ms", "millis": "ms"}
# These are units only after a number. In a name, `min` is a minimum and `ns` a namespace.
_AMBIGUOUS_UNITS = {"min", "ns", "us", "mo", "pi", "pb", "ti"}

# Another setting on the same line: `, retries=3` or `, "retries": 3`, but not `, default=3`.
_NEXT_SETTING = re.compile(r", *['\"]?(?!default|value|version)[\w-]+['\"]? *(?:=(?!=)|:)[^,]*")
# What follows a name that is read rather than assigned: `)`, `== 5`, `+ 1`, `is None`.
_READ = re.compile(r"\s*[,)]|(?:['\"][\])])?\s*(?:[=!]=|[<>]=?|[-+*/%]=? |is\b|in\b)")
_REQUIREMENT = re.compile(r"(?:==|>=)\d")


def find_assignments(source: SourceText, path: str, value: str, unit: str, *, is_exact: bool) -> list[int]:
    """Return the lines that set a dotted name to the value, and name no unit other than `unit`.

    Unless `is_exact` is set and the whole name occurs, part of a name matches too: `retries` finds
    `MAX_RETRIES`.
    """
    outer, _, key = path.rpartition(".")
    key = key or path
    candidates = (is_exact and source.find_name(key)) or source.find_substring(key)
    is_manifest = bool(MANIFEST.search(source.path))
    found = []
    for number in dict.fromkeys(candidates):
        line = source.line(number)
        assigned = _assigned_text(line, key, may_be_requirement=is_manifest or "install " in line)
        if _has_value(assigned, value) and _agrees_in_unit(line, value, unit):
            found.append(number)
    parent = outer.rpartition(".")[2]
    if parent and source.find(parent):
        return [number for number in found if is_under_key(source, number, parent)]
    return found


def is_operand(value: str, line: str) -> bool:
    """Whether the number is part of a calculation. `60 * 60` is not 60, though it may be 60 minutes."""
    number = re.escape(value)
    operator = r"(?: ?(?:\*\*?|<<) ?| [-+/] )"
    calculation = rf"(?<![\w.]){number}{operator}\d|\d{operator}{number}(?![\w.])"
    return value[0].isdigit() and bool(re.search(calculation, line))


def _assigned_text(line: str, key: str, *, may_be_requirement: bool) -> str:
    """Return what the line sets the key to; empty if it only compares or uses the key."""
    for named in re.finditer(rf"(?<![^\W_]){re.escape(key)}(?![^\W_])\w*", line, re.IGNORECASE):
        is_quoted = line.endswith(("'", '"'), 0, named.start())
        is_requirement = may_be_requirement or (is_quoted and _REQUIREMENT.match(line, named.end()))
        if is_requirement or not _READ.match(line, named.end()):
            return _NEXT_SETTING.sub("", line[named.end() :])
    return ""


def _has_value(text: str, value: str) -> bool:
    """Whether the text contains the value.

    `2.1` also matches `2.1.3`. `5` matches `5.0` and the version `^5.2`, but not `-5`.
    """
    literal = re.escape(value)
    tail = r"(?:\.\d+)*(?!\w)" if "." in value else r"(?:\.0+)*(?!\.?\d|_)"
    not_negated = r"(?<![=(\s'\"]-)"  # In `${NAME:-5}` and `node-5` the dash is not a minus sign.
    version = rf"(?:[~^v@]|[=>~]=){literal}\.\d|(?<![\d.]){literal}\.\d+\.\d"
    return bool(re.search(rf"(?<![\d.]){not_negated}{literal}{tail}|{version}", text, re.IGNORECASE))


def _agrees_in_unit(line: str, value: str, unit: str) -> bool:
    """Whether the line names no unit, or the wanted one: as in `60s`, `time.Second` or `TIMEOUT_MS`."""
    if not unit:
        return True
    suffixes = re.findall(rf"{re.escape(value)} ?([a-z]+)", line.lower())
    words = [word for word in word_parts(line) if len(word) > 1 and word not in _AMBIGUOUS_UNITS]
    named = {UNITS[word] for word in (*suffixes, *words) if word in UNITS}
    # A prefix alone is a size, as in `10G`. So `10m` is minutes or megabytes.
    named.update(f"{suffix}b" for suffix in suffixes if suffix in _SIZE_PREFIXES)
    return not named or unit in named
