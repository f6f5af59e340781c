"""The `symbol` selector for Python source, which is parsed and never run."""

import ast
from collections.abc import Callable
from pathlib import Path

from mkdocs_factcheck.codebase.python.expressions import as_text
from mkdocs_factcheck.codebase.python.functions import Function, parameters
from mkdocs_factcheck.codebase.python.modules import DiskModules
from mkdocs_factcheck.codebase.python.resolver import ValueResolver
from mkdocs_factcheck.codebase.python.scopes import ScopedNode
from mkdocs_factcheck.errors import SourceError, did_you_mean
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.sources.selectors import Match

_MAX_QUOTE = 300
_MAX_SUGGESTIONS = 12


class PythonSymbols:
    """Selects values from a repository's Python code. `admit` checks each path before it is read."""

    def __init__(self, root: Path, admit: Callable[[Path], Path]) -> None:
        self._modules = DiskModules(root, admit)

    def select(self, file: Path, symbol: str) -> list[Match]:
        """Return each value that the symbol may have, as under an `if`. Raises SourceError if it has none."""
        resolver = ValueResolver(self._modules)
        try:
            values = self._resolve(file, symbol, resolver)
            return [_describe(value, file, symbol, resolver) for value in values]
        except RecursionError:
            raise SourceError(f"`{symbol}` is circular, or nested too deeply to follow") from None

    def _resolve(self, file: Path, symbol: str, resolver: ValueResolver) -> list[ScopedNode]:
        module = ScopedNode.of_module(self._modules.load(file))
        # An assignment such as `Client.timeout = 9` or `LIMITS["rows"] = 9` overrides the definition.
        overrides = resolver.bound(module, symbol) if "." in symbol else []
        if overrides:
            return resolver.follow_all(overrides)

        owners = [module]
        owner_name = relative(file, self._modules.root)
        for name in symbol.split("."):
            members = [member for owner in owners for member in resolver.member(owner, name)]
            if not members:
                known = {known_name for owner in owners for known_name in _member_names(owner)}
                raise SourceError(f"`{owner_name}` has no `{name}` with a value{did_you_mean(name, known)}")
            owners, owner_name = members, name
        return owners


def _describe(value: ScopedNode, file: Path, symbol: str, resolver: ValueResolver) -> Match:
    node = value.node
    if not isinstance(node, ast.expr):
        suggestions = ", ".join(_member_names(value)[:_MAX_SUGGESTIONS])
        raise SourceError(f"`{symbol}` is not a value; add one of: {suggestions}")
    source = " ".join(value.module.lines[node.lineno - 1 : node.end_lineno])
    quote = " ".join(source.split())[:_MAX_QUOTE]
    # A match has no path, so its line is left out if the value is in another file.
    line = node.lineno if value.module.path == file else None
    return Match(as_text(value, resolver.follow), quote, _items(value, resolver), line)


def _items(value: ScopedNode, resolver: ValueResolver) -> tuple[str, ...] | None:
    if not isinstance(value.node, ast.List | ast.Tuple | ast.Set):
        return None
    return tuple(as_text(value.sibling(item), resolver.follow) for item in value.node.elts)


def _member_names(owner: ScopedNode) -> list[str]:
    """Return the names that may follow this node in a dotted path."""
    node = owner.node
    if isinstance(node, ast.Call):
        return [keyword.arg for keyword in node.keywords if keyword.arg]
    names = list(parameters(node)) if isinstance(node, Function) else []
    names += [name.removeprefix("self.") for name in owner.module.bindings_of(node).names]
    return list(dict.fromkeys(names))
