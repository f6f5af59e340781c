"""Environment variables that Rust code reads: `env::var`, and the project's own wrappers of it."""

import re
from collections.abc import Iterator

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, Default
from mkdocs_factcheck.codebase.rust import items, nodes
from mkdocs_factcheck.codebase.rust.values import RustEvaluator
from mkdocs_factcheck.codebase.syntax import SyntaxNode

# `env::var`, or a call such as `env_flag("ACME_DEBUG")` or `from_env::<u32>(keys::PORT)`.
CUE = r'env::var|env\w*(?:::<\w+>)?\(\s*(?:"|\w+::)?[A-Z][A-Z\d_]{2}'

_STANDARD_FUNCTION = re.compile(r"(?:std::)?env::var(?:_os)?")
# A closure such as `|text| text.parse::<u16>().ok()`.
_ONLY_PARSES = re.compile(r"\|(\w+)\| \1\.parse(?:::<\w+>)?\(\)(?:\.ok\(\))?")


def read(root: SyntaxNode) -> Iterator[Declaration]:
    """Yield the environment variables that a file reads, outside its tests."""
    for call in root.find("call_expression"):
        path = nodes.called_path(call)
        if "env" not in path or not nodes.arguments_of(call):
            continue
        name = RustEvaluator().string(nodes.arguments_of(call)[0])
        if not name or nodes.is_test_code(call):
            continue
        if _STANDARD_FUNCTION.fullmatch(path) or _is_wrapper(items.find_value(call, path)):
            yield Declaration(DeclarationKind.ENV, (name,), call.location, default=_fallback(call))


def _is_wrapper(function: SyntaxNode | None) -> bool:
    """Whether a function reads the variable that its first parameter names."""
    parameters = function.field_children("parameters") if function else []
    if not function or not parameters:
        return False
    name = parameters[0].field_text("pattern")
    return re.search(rf"env::var(?:_os)?\(&?{re.escape(name)}\)", function.text) is not None


def _fallback(read_call: SyntaxNode) -> Default | None:
    """Return the argument of `unwrap_or`, unless a step before it could change the value's meaning."""
    for call in nodes.chained_calls(read_call):
        method, arguments = nodes.method_name(call), nodes.arguments_of(call)
        if method in ("unwrap_or", "unwrap_or_else") and arguments:
            return RustEvaluator().default(arguments[0])
        only_parses = all(_ONLY_PARSES.fullmatch(argument.text) for argument in arguments)
        if method not in ("ok", "as_deref", "map", "and_then") or not only_parses:
            break
    return None
