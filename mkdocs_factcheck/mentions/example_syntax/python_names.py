"""Names that a Python example uses and never defines.

Most are defined in code that the page leaves out. Such a name is a mistake only if the example defines nearly
the same name, or if it is a dict key without its quotes.
"""

import ast
import builtins
from collections.abc import Collection, Iterator

from rapidfuzz.distance import OSA

from mkdocs_factcheck.mentions.example_syntax.mistakes import ExampleMistake

_MIN_LENGTH = 4
# Shorter words are often one letter from another real word.
_MIN_LENGTH_FOR_TYPO = 6
_MAX_NAMES = 500


def defined_names(tree: ast.Module) -> dict[str, int]:
    """Return the names that the example binds, each with the last line of the first statement that does."""
    lines: dict[str, int] = {}
    for node in ast.walk(tree):
        for name in _names_bound_by(node):
            is_definition = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
            line = getattr(node, "lineno" if is_definition else "end_lineno", 0)
            lines.setdefault(name, line)
    return lines


def find_mistakes(tree: ast.Module, defined_on_page: Collection[str]) -> Iterator[ExampleMistake]:
    """Yield the misspelt names and the unquoted dict keys of an example."""
    uses = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]
    used = {use.id for use in uses}
    undefined = used.difference(defined_on_page, vars(builtins))
    defined = defined_names(tree)
    if "*" in defined_on_page or len(used) + len(defined) > _MAX_NAMES:
        return
    owners = {node.value for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    for use in uses:
        if use.id in undefined:
            earlier = [name for name, line in defined.items() if line < use.lineno]
            meant = [name for name in earlier if _is_typo_of(use.id, name, name in used, use in owners)]
            if len(meant) == 1:
                yield ExampleMistake(use.lineno - 1, f"`{use.id}` is not defined", use.id, meant[0])
    for node in ast.walk(tree):
        if isinstance(node, ast.Dict) and _has_unquoted_keys(node, undefined):
            yield ExampleMistake(
                node.lineno - 1, "the keys of this dict are undefined names, and need quotes"
            )


def _names_bound_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Assign(targets=targets):
            return [target.id for target in targets if isinstance(target, ast.Name)]
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return [name]
        case ast.alias(name=module, asname=alias):
            return [alias or module.partition(".")[0]]
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return [node.name]
        case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
            return [name]
    return []


def _is_typo_of(written: str, defined: str, defined_is_used: bool, has_attribute: bool) -> bool:
    """Whether an undefined name is a typo of a defined one, and not a related name such as its plural."""
    if len(defined) < _MIN_LENGTH or OSA.distance(written, defined) != 1:
        return False
    if (
        written[0] != defined[0]
        or written.lower() == defined.lower()
        or written[-1].isdigit()
        or defined[-1].isdigit()
    ):
        return False
    shorter, longer = sorted((written, defined), key=len)
    if longer.startswith(shorter):
        # `models.Model` beside a variable `model` is a module whose import is left out.
        return not defined_is_used and not (has_attribute and written == longer) and not written[0].isupper()
    is_substitution = len(written) == len(defined) and sorted(written) != sorted(defined)
    if is_substitution and written[:-1] == defined[:-1]:  # A series, such as `point_x` and `point_y`.
        return False
    if defined_is_used:
        return len(defined) >= _MIN_LENGTH_FOR_TYPO and not is_substitution
    return len(defined) >= _MIN_LENGTH_FOR_TYPO or not is_substitution


def _has_unquoted_keys(node: ast.Dict, undefined: Collection[str]) -> bool:
    """Whether a dict is written as a JavaScript object: `{name: "Ann", age: 30}`."""
    keys = [
        key.id for key in node.keys if isinstance(key, ast.Name) and key.id in undefined and key.id.islower()
    ]
    return 1 < len(keys) == len(node.keys) and all(isinstance(value, ast.Constant) for value in node.values)
