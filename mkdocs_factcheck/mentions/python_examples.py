"""Parse the Python in a code block, whether it is a whole file, a console session or a fragment."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from mkdocs_factcheck.codebase.python.api.project_api import TOP_LEVEL_IMPORTER
from mkdocs_factcheck.codebase.python.modules import PythonModule, parse_python
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import CodeBlock

_PYTHON_LANGUAGES = {"python", "python3", "py", "py3", "pycon", "ipython", "python-repl"}
_UNLABELLED = {"", "text", "console", "no-highlight"}
_LOOKS_LIKE_PYTHON = re.compile(
    r"^ *(?:>>> |from [\w.]+ import |import [\w.]+$|class \w+.*:$|def \w+\()", re.M
)
_PROMPT = re.compile(r" *(?:>>>|\.\.\.)(?: |$)")
_DEF = re.compile(r"(?:async +)?def +")
_STATEMENT_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[\w@]")
_SHOWS_ERROR = re.compile(r"Traceback \(most|^\W*\w*(?:Error|Exception)\b:", re.M)
_WARNING_COMMENT = re.compile(
    r"(?i)#.*(?:error|raises?\b|wrong|fails?\b|invalid|\bbad\b|\bold\b|\bbefore\b|deprecated|n't\b|\bnot\b|❌)"
)


@dataclass(frozen=True)
class PythonSnippet:
    """Parsed Python from a page. `locate` takes a line from 0 and two columns, and returns their span."""

    module: PythonModule
    locate: Callable[[int, int, int], Span]
    shows_error: bool = False

    def span(self, line: int, byte_column: int, length: int) -> Span:
        """Return the span of some characters, from a position as `ast` counts it."""
        column = len(self.module.lines[line - 1].encode()[:byte_column].decode(errors="ignore"))
        return self.locate(line - 1, column, column + length)

    def name_span(self, node: ast.AST) -> Span:
        """Return the span of the name in a keyword, an alias, a name, an attribute or a `def`."""
        match node:
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                keyword = _DEF.match(self.module.lines[node.lineno - 1], node.col_offset)
                return self.span(node.lineno, keyword.end() if keyword else node.col_offset, len(name))
            case ast.Attribute(attr=name, end_lineno=int(line), end_col_offset=int(end)):
                return self.span(line, end - len(name.encode()), len(name))
            case ast.keyword(arg=str(name)) | ast.alias(name=name) | ast.Name(id=name):
                return self.span(node.lineno, node.col_offset, len(name))
        assert isinstance(node, ast.expr)
        return self.span(node.lineno, node.col_offset, 1)

    def is_meant_to_fail(self, node: ast.stmt | ast.expr) -> bool:
        """Whether the example shows a mistake here: it expects an exception, or a comment says so."""
        nearby = self.module.lines[max(node.lineno - 2, 0) : (node.end_lineno or node.lineno) + 1]
        if self.shows_error or any(map(_WARNING_COMMENT.search, nearby)):
            return True
        current: ast.AST = node
        while current in self.module.parents:
            current = self.module.parents[current]
            if isinstance(current, ast.Try) and _catches_misuse(current):
                return True
            if isinstance(current, ast.With) and "raises" in ast.unparse(current.items[0]).lower():
                return True
        return False


def read_python(code: CodeBlock) -> PythonSnippet | None:
    """Return the statements of a block that parse, or None if it is not Python."""
    is_python = code.language in _PYTHON_LANGUAGES
    if not is_python and not (code.language in _UNLABELLED and _LOOKS_LIKE_PYTHON.search(code.text)):
        return None
    lines = [line.text for line in code.lines]
    margins = _margins(lines)
    source_lines = [line[margin:] for line, margin in zip(lines, margins, strict=True)]
    module = PythonModule(TOP_LEVEL_IMPORTER, "\n".join(source_lines), _parse_leniently(source_lines))

    def locate(line: int, start: int, end: int) -> Span:
        offset = code.offset(line, margins[line])
        return code.span(offset + start, offset + end)

    return PythonSnippet(module, locate, shows_error=_SHOWS_ERROR.search(code.text) is not None)


def _margins(lines: list[str]) -> list[int]:
    """Return the width of each line's margin: a prompt, a session's output, or the common indentation."""
    if any(line.lstrip().startswith(">>> ") for line in lines):
        prompts = [_PROMPT.match(line) for line in lines]
        return [prompt.end() if prompt else len(line) for prompt, line in zip(prompts, lines, strict=True)]
    indents = [len(line) - len(line.lstrip()) for line in lines if line.strip()]
    return [min(indents, default=0)] * len(lines)


def _parse_leniently(lines: list[str]) -> ast.Module:
    """Parse the lines. If they are a fragment, keep the top-level statements that parse by themselves."""
    whole = _parse(lines)
    if whole:
        return whole
    starts = [number for number, line in enumerate(lines) if _STATEMENT_START.match(line)]
    body: list[ast.stmt] = []
    for start, end in pairwise([*starts, len(lines)]):
        part = _parse(lines[start:end])
        if part:
            body += ast.increment_lineno(part, start).body
    return ast.Module(body, type_ignores=[])


def _parse(lines: list[str]) -> ast.Module | None:
    try:
        return parse_python("\n".join(lines), "the example")
    except SourceError:
        return None


def _catches_misuse(statement: ast.Try) -> bool:
    caught = " ".join(ast.unparse(handler.type) for handler in statement.handlers if handler.type)
    return re.search(r"(?:Type|Attribute|Import|ModuleNotFound|Validation|User)Error", caught) is not None
