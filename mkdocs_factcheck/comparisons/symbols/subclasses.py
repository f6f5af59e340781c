"""Compare what a class of an example defines with the project's classes that it extends."""

import ast

from mkdocs_factcheck.codebase.python.api.project_api import Symbol
from mkdocs_factcheck.codebase.python.api.signatures import function_signatures
from mkdocs_factcheck.codebase.python.functions import Function
from mkdocs_factcheck.comparisons.symbols.members import owner_names
from mkdocs_factcheck.comparisons.symbols.outcomes import MissingName, Outcomes, Place
from mkdocs_factcheck.comparisons.typos import is_compound
from mkdocs_factcheck.findings import Finding, Span
from mkdocs_factcheck.mentions.python_examples import PythonSnippet


def check_subclass(
    node: ast.ClassDef, bases: list[Symbol], snippet: PythonSnippet, place: Place, outcomes: Outcomes
) -> None:
    """Report a member that was meant to override one, and that the bases would ignore or fail to call."""
    api = outcomes.api
    if isinstance(snippet.module.parents[node], ast.ClassDef):
        return  # An inner class such as `Meta` holds options, which its base need not declare.
    inherited = {name for base in bases for name in api.members(base).names}
    used = {inner.attr for inner in snippet.module.parents if isinstance(inner, ast.Attribute)}
    for statement in node.body:
        span = _defined_name(statement, snippet)
        if span is None or span.text.startswith("_") or snippet.is_meant_to_fail(statement):
            continue
        if span.text in inherited:
            _check_override(statement, span, bases, place, outcomes)
        elif span.text not in used and is_compound(span.text):
            missing = MissingName(
                place,
                span,
                f"`{bases[0].name}` has no `{span.text}` to override",
                inherited,
                api.location_of(bases[0]),
                could_be_typo=span.text not in api.vocabulary.words,
                former_owners={name for base in bases for name in owner_names(base, api)},
                is_defined_here=True,
            )
            outcomes.add_missing(missing)


def _defined_name(statement: ast.stmt, snippet: PythonSnippet) -> Span | None:
    """Return the name of a method or an attribute. A decorated method may have any name."""
    match statement:
        case ast.FunctionDef(decorator_list=[]) | ast.AsyncFunctionDef(decorator_list=[]):
            return snippet.name_span(statement)
        case ast.Assign(targets=[ast.Name() as target]):
            return snippet.name_span(target)
    return None


def _check_override(
    method: ast.stmt, span: Span, bases: list[Symbol], place: Place, outcomes: Outcomes
) -> None:
    """Report an override that takes fewer parameters than the overridden method requires."""
    api = outcomes.api
    if not isinstance(method, Function) or method.args.vararg or method.args.kwarg or len(bases) != 1:
        return
    original = api.member(Symbol(bases[0].definition, is_instance=True), method.name)
    if original is None or not original.is_function or not bases[0].is_certain:
        return
    arguments = method.args
    taken = len(arguments.posonlyargs + arguments.args + arguments.kwonlyargs) - 1
    for signature in function_signatures(original.definition, is_bound=True):
        if 0 <= taken < len(signature.required) and _is_called_by_name(method.name, outcomes):
            listed = ", ".join(f"`{name}`" for name in signature.required)
            problem = f"`{original.name}` is called with {listed}, and this override takes fewer"
            outcomes.report(place, Finding("wrong-call", span, problem), api.location_of(original))


def _is_called_by_name(method: str, outcomes: Outcomes) -> bool:
    """Whether the code has a direct call of the method.

    A framework that looks a handler up by a computed name may pass only what the handler takes.
    """
    return bool(outcomes.api.tree.paths_containing(f".{method}(", ".py"))
