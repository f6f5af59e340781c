"""Compare the arguments of a call, or the parameters of a documented signature, with the code's."""

import ast
from collections.abc import Sequence

from mkdocs_factcheck.codebase.python.annotations import allowed_values
from mkdocs_factcheck.codebase.python.api.project_api import Symbol
from mkdocs_factcheck.codebase.python.api.signatures import Signature
from mkdocs_factcheck.codebase.python.definitions import is_method
from mkdocs_factcheck.codebase.python.functions import Function, all_parameters
from mkdocs_factcheck.comparisons.symbols.members import owner_names
from mkdocs_factcheck.comparisons.symbols.misuse import await_problem
from mkdocs_factcheck.comparisons.symbols.outcomes import MissingName, Outcomes, Place
from mkdocs_factcheck.findings import Finding, Span
from mkdocs_factcheck.mentions.python_examples import PythonSnippet

_RULE = "wrong-call"


def check_call(
    callee: Symbol, call: ast.Call, snippet: PythonSnippet, place: Place, outcomes: Outcomes
) -> None:
    """Check a call's keywords, number of arguments, `await` and `Literal` values."""
    signatures = _signatures_in_project(callee, outcomes)
    if not signatures:
        return
    keywords = [snippet.name_span(keyword) for keyword in call.keywords if keyword.arg]
    if not check_keywords([callee], keywords, _RULE, place, outcomes):
        return
    location = outcomes.api.location(signatures[0].definition)
    span = snippet.name_span(call.func)
    problems = [_count_problem(callee, signature, call, snippet) for signature in signatures]
    problem = problems[0] if all(problems) else await_problem(callee, call, snippet.module, outcomes.api)
    if not problem:
        outcomes.confirm("example", span, location)
    elif callee.is_exact:
        outcomes.report(place, Finding(_RULE, span, problem), location)
    if callee.is_certain and len(signatures) == 1:
        _check_literals(signatures[0], call, snippet, place, outcomes)


def _check_literals(
    signature: Signature, call: ast.Call, snippet: PythonSnippet, place: Place, outcomes: Outcomes
) -> None:
    """Report a string that the `Literal` of its parameter does not list."""
    function = signature.definition
    if not isinstance(function.node, Function):
        return
    parameters = all_parameters(function.node)
    for keyword in call.keywords:
        parameter = parameters.get(keyword.arg or "")
        value = keyword.value.value if isinstance(keyword.value, ast.Constant) else None
        if not isinstance(value, str) or not parameter or not parameter.annotation:
            continue
        allowed = allowed_values(function.sibling(parameter.annotation), outcomes.api)
        if allowed and value.isidentifier() and value not in allowed:
            problem = f"`{keyword.arg}` cannot be `{value}`"
            advice = "use " + " or ".join(f"`{choice}`" for choice in allowed)
            finding = Finding(_RULE, snippet.name_span(keyword), problem, advice)
            outcomes.report(place, finding, outcomes.api.location(function.sibling(parameter)))


def check_keywords(
    callees: Sequence[Symbol], keywords: Sequence[Span], rule: str, place: Place, outcomes: Outcomes
) -> bool:
    """Return whether each keyword is accepted by one of the callees. Record those that none accepts."""
    api = outcomes.api
    signatures_by_callee = [_signatures_in_project(callee, outcomes) for callee in callees]
    if not callees or not all(signatures_by_callee):
        return False
    signatures = [signature for found in signatures_by_callee for signature in found]
    accepted = {name for signature in signatures for name in signature.keywords}
    takes_any = any(signature.takes_any_keyword for signature in signatures)
    is_closed = not takes_any and all(callee.is_certain for callee in callees)
    is_exact = all(callee.is_exact for callee in callees)
    callee = callees[0]
    unknown = [keyword for keyword in keywords if keyword.text not in accepted]
    for keyword in unknown:
        is_nowhere_in_code = keyword.text not in api.vocabulary.words
        is_proven = is_closed and (is_exact or is_nowhere_in_code)
        if is_proven or is_nowhere_in_code:
            missing = MissingName(
                place,
                keyword,
                f"`{callee.name}` takes no argument `{keyword.text}`",
                accepted,
                api.location(signatures[0].definition),
                is_proven=is_proven,
                former_owners={callee.name.rpartition(".")[2], *owner_names(callee, api)},
                rule=rule,
            )
            outcomes.add_missing(missing)
    return takes_any or not unknown


def _signatures_in_project(callee: Symbol, outcomes: Outcomes) -> list[Signature]:
    """Return the callee's signatures, or none if it is defined outside the project.

    A class in an example may omit its own `__init__`, so only its inherited methods are compared.
    """
    api = outcomes.api
    if not api.is_in_project(callee.definition):
        return []
    return api.signatures(callee)


def _count_problem(callee: Symbol, signature: Signature, call: ast.Call, snippet: PythonSnippet) -> str:
    """Return what is wrong with the number of a call's arguments, if anything."""
    if _is_abridged(call, snippet):
        return ""
    name = callee.name
    limit = len(signature.positional)
    if len(call.args) > limit and not signature.takes_any_positional:
        return f"`{name}` takes at most {_count(limit, 'positional argument')}, but gets {len(call.args)}"
    passed = {*signature.positional[: len(call.args)], *(keyword.arg for keyword in call.keywords)}
    omitted = [parameter for parameter in signature.required if parameter not in passed]
    if not omitted:
        return ""
    is_called_on_class = callee.owner is not None and not callee.owner.is_instance
    if is_called_on_class and is_method(callee.definition) and signature.positional[:1] == ("self",):
        return f"`{name}` is called on the class, but needs an instance"
    listed = ", ".join(f"`{parameter}`" for parameter in omitted)
    return f"`{name}` is called without {listed}, which it requires"


def _is_abridged(call: ast.Call, snippet: PythonSnippet) -> bool:
    """Whether the call unpacks arguments, or omits some with `...` or a comment."""
    for argument in call.args:
        if isinstance(argument, ast.Starred) or getattr(argument, "value", None) is Ellipsis:
            return True
    if any(keyword.arg is None for keyword in call.keywords):
        return True
    lines = snippet.module.lines[call.lineno - 1 : call.end_lineno]
    return any(line.lstrip().startswith("#") for line in lines)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
