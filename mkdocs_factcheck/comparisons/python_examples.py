"""The imports, attributes and calls of Python examples, compared with the code."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress

from mkdocs_factcheck.codebase.python.api.members import is_for_type_checkers_only, is_under_type_checking
from mkdocs_factcheck.codebase.python.api.page_scope import PageScope
from mkdocs_factcheck.codebase.python.api.project_api import ProjectApi, Symbol
from mkdocs_factcheck.codebase.python.bindings import STAR
from mkdocs_factcheck.comparisons.symbols.bare_names import names_defined_by_examples
from mkdocs_factcheck.comparisons.symbols.calls import check_call
from mkdocs_factcheck.comparisons.symbols.members import check_member, has_member
from mkdocs_factcheck.comparisons.symbols.misuse import property_problem, with_problem
from mkdocs_factcheck.comparisons.symbols.outcomes import MissingName, Outcomes, Place
from mkdocs_factcheck.comparisons.symbols.paths import check_package_path
from mkdocs_factcheck.comparisons.symbols.subclasses import check_subclass
from mkdocs_factcheck.comparisons.typos import is_compound
from mkdocs_factcheck.findings import Confirmation, Finding, Span
from mkdocs_factcheck.mentions.example_syntax.python_names import defined_names
from mkdocs_factcheck.mentions.examples import Example, find_examples
from mkdocs_factcheck.mentions.python_examples import PythonSnippet, read_python
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Page

_IMPORT_PATH = re.compile(r"\w+(?:\.\w+){2,}")


def compare(subjects: Subjects, pages: Sequence[Page]) -> list[Finding | Confirmation]:
    """Check every Python example against the API of each repository that has Python packages."""
    apis = [tree.derived(ProjectApi) for tree in subjects.project.code.trees]
    apis = [api for api in apis if api.package_names]
    if not apis:
        return []
    examples = [(example, read_python(example.code)) for example in find_examples(subjects, pages)]
    results = []
    for api in apis:
        outcomes = Outcomes(subjects, api)
        scopes = {page: PageScope(api) for page in pages}
        for example, snippet in examples:
            if snippet:
                with suppress(RecursionError):  # What is nested too deeply is neither wrong nor confirmed.
                    _ExampleCheck(example, snippet, scopes[example.page], outcomes).run()
        results += outcomes.finish()
    return results


class _ExampleCheck:
    """Checks one example. The examples of a page share a scope, so they must be checked in order."""

    def __init__(
        self, example: Example, snippet: PythonSnippet, scope: PageScope, outcomes: Outcomes
    ) -> None:
        self._snippet = snippet
        self._outcomes = outcomes
        self._api = outcomes.api
        self._place = Place(example.page, example.code.block.start)
        self._inference = scope.read(snippet.module)
        nodes = snippet.module.parents
        attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
        self._bound_names = defined_names(snippet.module.tree)
        self._assigned_attributes = {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}

    def run(self) -> None:
        for node in self._snippet.module.parents:
            match node:
                case ast.Import() if not self._snippet.is_meant_to_fail(node):
                    for alias in node.names:
                        self._import_module(self._parts(alias.lineno, alias.col_offset, alias.name))
                case ast.ImportFrom(level=0) if not self._snippet.is_meant_to_fail(node):
                    self._check_import_from(node)
                case ast.Attribute(ctx=ast.Load()):
                    self._check_attribute(node)
                case ast.Call():
                    self._check_call(node)
                case ast.ClassDef():
                    self._check_class(node)
                case ast.With() | ast.AsyncWith():
                    self._check_with(node)
                case ast.Name(ctx=ast.Load()) if node.id[0].isupper() and node.id not in self._bound_names:
                    self._check_loose_name(node, node.id, node)
                case ast.Constant(value=str(text)) if _IMPORT_PATH.fullmatch(text):
                    parts = self._parts(node.lineno, node.col_offset, text)
                    if parts:
                        check_package_path(parts, False, self._place, self._outcomes)

    def _parts(self, line: int, column: int, dotted_name: str) -> list[Span]:
        """Return the span of each part of the dotted name that comes next on a line."""
        source = self._snippet.module.lines[line - 1].encode()
        found = re.compile(rb"\b%s\b" % re.escape(dotted_name.encode())).search(source, column)
        if found is None:
            return []
        spans = []
        column = found.start()
        for part in dotted_name.split("."):
            spans.append(self._snippet.span(line, column, len(part)))
            column += len(part.encode()) + 1
        return spans

    def _import_module(self, parts: list[Span]) -> Symbol | None:
        """Return the module of the project that an import names. Note the part that is missing."""
        module = self._api.package(parts[0].text) if parts else None
        for part in parts[1:]:
            if module is None:
                break
            submodule = self._api.submodule(module, part.text)
            if submodule is None:
                check_member(self._guess_if_ambiguous(module, parts), part, self._place, self._outcomes)
            module = submodule
        return module

    def _guess_if_ambiguous(self, module: Symbol, parts: list[Span]) -> Symbol:
        """Return the module, marked as a guess if it is a top-level package but not a main one.

        The reader's own project may also have a package called `core` or `users`.
        """
        name = parts[0].text
        is_top_level = module.name == name
        return module.as_guess() if is_top_level and name not in self._api.main_package_names else module

    def _check_import_from(self, statement: ast.ImportFrom) -> None:
        parts = self._parts(statement.lineno, statement.col_offset, statement.module or "")
        module = self._import_module(parts)
        if module is None:
            return
        for alias in statement.names:
            if alias.name == STAR:
                continue
            span = self._snippet.name_span(alias)
            if self._fails_at_run_time(module, alias.name, statement):
                problem = f"`{self._api.full_name(module)}` imports `{alias.name}` for type checkers only"
                finding = Finding("unknown-symbol", span, problem, "import it from where it is defined")
                self._outcomes.report(self._place, finding, self._api.location_of(module))
            elif check_member(self._guess_if_ambiguous(module, parts), span, self._place, self._outcomes):
                member = self._api.member(module, alias.name) or module
                self._outcomes.confirm("name", span, self._api.location_of(member))

    def _fails_at_run_time(self, module: Symbol, name: str, statement: ast.ImportFrom) -> bool:
        if is_under_type_checking(statement, self._snippet.module) or self._api.submodule(module, name):
            return False
        return is_for_type_checkers_only(module.definition.module, name)

    def _check_attribute(self, node: ast.Attribute) -> None:
        owner = self._inference.symbol_of(node.value)
        if node.attr in self._assigned_attributes:
            return
        if owner is None:
            self._check_loose_name(node, node.attr, node)
            return
        if has_member(owner, node.attr, self._api) or not self._snippet.is_meant_to_fail(node):
            span = self._snippet.name_span(node)
            if check_member(owner, span, self._place, self._outcomes) and owner.is_module:
                member = self._api.member(owner, node.attr) or owner
                self._outcomes.confirm("name", span, self._api.location_of(member))

    def _check_call(self, call: ast.Call) -> None:
        callee = self._inference.symbol_of(call.func)
        if callee:
            if not self._snippet.is_meant_to_fail(call):
                check_call(callee, call, self._snippet, self._place, self._outcomes)
            return
        for keyword in call.keywords:
            self._check_loose_name(keyword, keyword.arg or "", call)
        if isinstance(call.func, ast.Attribute):
            owner = self._inference.symbol_of(call.func.value)
            if owner:
                self._report_misuse(owner, call.func, property_problem(owner, call.func.attr, self._api))

    def _check_with(self, statement: ast.With | ast.AsyncWith) -> None:
        for item in statement.items:
            expression = item.context_expr
            manager = self._inference.symbol_of(expression)
            if manager:
                problem = with_problem(manager, isinstance(statement, ast.AsyncWith), self._api)
                self._report_misuse(manager, getattr(expression, "func", expression), problem)

    def _report_misuse(self, symbol: Symbol, node: ast.expr, problem: str) -> None:
        location = self._api.location_of(symbol) if problem and symbol.is_certain else None
        if location and not self._snippet.is_meant_to_fail(node):
            finding = Finding("wrong-call", self._snippet.name_span(node), problem)
            self._outcomes.report(self._place, finding, location)

    def _check_class(self, node: ast.ClassDef) -> None:
        symbols = [self._inference.symbol_of(base) for base in node.bases]
        bases = [base for base in symbols if base and base.is_class and self._api.location_of(base)]
        if bases and len(bases) == len(symbols):
            check_subclass(node, bases, self._snippet, self._place, self._outcomes)

    def _check_loose_name(self, node: ast.AST, name: str, expression: ast.expr) -> None:
        """Check a name whose owner is unknown. As in prose, it is reported only if misspelt or removed."""
        vocabulary = self._api.vocabulary
        if not self._api.is_python_project or name in vocabulary.words or name.isupper():
            return
        if not is_compound(name) or name.startswith("_") or self._inference.is_foreign(expression):
            return
        if name in names_defined_by_examples(self._place.page) or self._snippet.is_meant_to_fail(expression):
            return
        span = self._snippet.name_span(node)
        problem = f"the code has no `{name}`"
        self._outcomes.add_missing(
            MissingName(self._place, span, problem, vocabulary.declared, is_bare=True, is_code=False)
        )
