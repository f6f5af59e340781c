"""The extent of definitions, sections and statements, and whether they are only stubs."""

import re
from collections.abc import Callable

from mkdocs_factcheck.codebase.text_search.source_text import WORD, SourceText, indentation

_DEFINING_KEYWORDS = ("def", "class", "function", "fn", "func", "const", "type", "struct", "interface")
_MAX_BODY_LINES = 300

_PLACEHOLDER_STATEMENT = re.compile(
    r"""
    \b(?: NotImplemented\w* | [Nn]ot[ ](?:yet[ ])?implemented | todo! | unimplemented! )
    | \b(?: pytest\.skip\( | t\.Skip\w*\( )
    | ^(?:throw|raise|panic)\b.*\b(?i:todo)\b
    | ^(?: assert[ ]True | pass | \.\.\. | return(?:[ ](?:None|null|nil))?;? | [{}\s;]* )$
    """,
    re.VERBOSE,
)
_TODO = r"(?:TODO|TBD|FIXME)\b"
_PLACEHOLDER_TEXT = re.compile(rf"\s*+<!--|\W*+{_TODO}")
_EMPTY_TEST = re.compile(r"\s*(?:it|test)(?:\.todo\(|\(.*=> *\{\s*\}\);?$)")
_SKIP_MARK = re.compile(r"\s*+(?:@(?:pytest\.mark\.skip|unittest\.skip|Disabled|Ignore)\b|#\[ignore)")
_FUNCTION_OR_TEST = r"^\s*+(?:(?:\w+ ){0,3}(?:def|function|func|fn) |(?:it|test)[.(])"
ASSIGNS_NOTHING = re.compile(r"= *(?:lambda[^:]*: *)?(?:None|null|nil|undefined|NotImplemented|\.\.\.);?\s*$")
_EMPTY_VARIABLE = re.compile(
    r"""
    ^\s*+ var[ ]\w+[ ]func\( [^=]* (?<!\{) $                              # var purge func()
    | ^\s*+ (?:export[ ])? (?:let|var)[ ]\w+ (?: :(?:[^={]|=>)* )? ;? $   # let purge: () => void;
    | (?: =[ ]func\([^{]* | =>[ ]? ) \{\s*\} ;? $                         # purge := func() {}
    """,
    re.VERBOSE,
)


def defines(source: SourceText, name: str) -> bool:
    """Whether the file has the name after a keyword such as `def`, `class` or `const`."""
    return any(source.find(keyword, name) for keyword in _DEFINING_KEYWORDS)


def definition_lines(source: SourceText, name: str) -> set[int]:
    """Return the lines of a function or class, its decorators, and methods defined outside its body."""
    starts = [number for keyword in _DEFINING_KEYWORDS for number in source.find(keyword, name)]
    method_elsewhere = rf"^(?:func \([^()]*|impl\b.*)\b{name}\b|^{name}\."
    starts += source.matching(source.find(name), method_elsewhere)
    decorators = source.matching([start - 1 for start in starts if start > 1], r"^\s*+@")
    return _lines_from(source, starts, _block_end).union(decorators)


def key_lines(source: SourceText, key: str) -> set[int]:
    """Return the lines under a key, as in YAML or JSON."""
    starts = source.matching(source.find(key, ":"), rf"^\W*{key}\W*$")
    return _lines_from(source, starts, _block_end)


def table_lines(source: SourceText, table: str) -> set[int]:
    """Return the lines of the SQL statements that create or alter a table."""
    statement = rf"(?i)(?:create|alter) table [\w ]{{0,20}}?[\w.\"`]*?\b{table}\b"
    return _lines_from(source, source.matching(source.find(table), statement), _statement_end)


def is_under_key(source: SourceText, number: int, key: str) -> bool:
    """Whether the key is on the line, on a line that it is indented under, or in the `[table]` above."""
    depth = len(source.line(number)) + 1
    for line in reversed(source.lines[max(number - _MAX_BODY_LINES, 0) : number]):
        has_key = key.lower() in line.lower()
        if line.startswith("["):
            return has_key
        if line.strip() and indentation(line) < depth:
            if has_key:
                return True
            depth = indentation(line)
    return False


def block_size(source: SourceText, number: int) -> int:
    """Return the size of the definition or section at a line, counting only lines that have words."""
    if source.is_prose and not source.line(number).lstrip().startswith("#"):
        return 0
    return 1 + sum(bool(WORD.search(text)) for text in _body(source, number))


def is_placeholder(statement: str) -> bool:
    """Whether a statement is a placeholder for unwritten code, such as `pass` or `todo!()`."""
    return bool(_PLACEHOLDER_STATEMENT.search(statement))


def is_stub(source: SourceText, number: int) -> bool:
    """Whether the line defines something that does nothing yet or, in prose, is a TODO or a comment."""
    line = source.line(number).rstrip()
    if source.is_prose:
        return bool(_PLACEHOLDER_TEXT.match(line))
    if _EMPTY_TEST.match(line) or (number > 1 and _SKIP_MARK.match(source.line(number - 1))):
        return True
    has_todo = bool(re.search(_TODO, source.written_lines[number - 1]))
    if ASSIGNS_NOTHING.search(line):
        return has_todo
    if has_todo and _EMPTY_VARIABLE.search(line):
        return True
    keyword = re.search(r"\b(def|function|func|fn|class) ", line)
    if not keyword or not line.endswith((":", "{", "}", "pass", "...")):
        return False
    if keyword[1] == "class" and re.search(r"\(|\bextends\b", line):
        return False  # A class that only inherits, such as an exception, is complete.
    is_python = keyword[1] in ("def", "class") and "{" not in line
    after_signature = line.rpartition(")")[2].partition(":" if is_python else "{")[2]
    return all(map(is_placeholder, [after_signature.strip(), *_body(source, number)]))


def has_only_stubs(source: SourceText) -> bool:
    """Whether the file defines functions, and none of them does anything yet."""
    functions = source.matching(range(1, len(source.lines) + 1), _FUNCTION_OR_TEST)
    has_little_else = sum(bool(line.strip()) for line in source.lines) <= 4 * len(functions) + 2
    is_interface = re.search(r"\b(?:Protocol|abstractmethod|overload)\b|: \.\.\.", source.text)
    if not functions or not has_little_else or is_interface:
        return False
    return all(is_stub(source, number) for number in functions)


def _body(source: SourceText, start: int) -> list[str]:
    end = _block_end(source, start, _MAX_BODY_LINES)
    return [line.strip() for line in source.lines[start:end] if line.strip()]


def _block_end(source: SourceText, start: int, max_lines: int | None = None) -> int:
    """Return the last line of the definition or section that starts at a line."""
    head = source.line(start)
    last = min(start + (max_lines or len(source.lines)), len(source.lines))
    for number in range(start + 1, last + 1):
        line = source.line(number)
        text = line.strip()
        if source.is_prose:
            is_next = bool(re.match(r"#+ ", text)) and len(text.split()[0]) <= len(head.split()[0])
        else:
            is_next = bool(text) and indentation(line) <= indentation(head) and text[0] not in "){"
        if is_next:
            return number - 1
    return last


def _statement_end(source: SourceText, start: int) -> int:
    last = len(source.lines)
    return next((number for number in range(start, last) if ";" in source.line(number)), last)


def _lines_from(source: SourceText, starts: list[int], end_of: Callable[[SourceText, int], int]) -> set[int]:
    numbers: set[int] = set()
    for start in sorted(starts):
        if start not in numbers:  # A block that starts within another ends within it.
            numbers.update(range(start, end_of(source, start) + 1))
    return numbers
