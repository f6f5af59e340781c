"""The names and scopes of symbols, for the languages that tree-sitter reads."""

from collections.abc import Sequence

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, Default
from mkdocs_factcheck.codebase.syntax import SyntaxNode


def declare_symbol(
    node: SyntaxNode,
    path: Sequence[str],
    default: Default | None = None,
    choices: tuple[str, ...] | None = None,
) -> Declaration:
    """Return the declaration of a symbol. `path` names it within its file: `["LIMITS", "pageSize"]`."""
    file = node.file.source.path
    dotted = ".".join(path)
    return Declaration(
        DeclarationKind.SYMBOL,
        tuple(dict.fromkeys([path[-1], dotted])),
        node.location,
        parent=f"{file}:{'.'.join(path[:-1])}",
        scope=f"{file}:{dotted}",
        default=default,
        choices=choices,
    )
