"""Trace a value back through variables, lists and function results to where it was created."""

from mkdocs_factcheck.codebase.go import nodes
from mkdocs_factcheck.codebase.go.definitions import GoDefinition, called_function, resolve
from mkdocs_factcheck.codebase.source_tree import SourceTree
from mkdocs_factcheck.codebase.syntax import SyntaxNode, parse_file

_MAX_STEPS = 2000


def origins_of(node: SyntaxNode) -> list[SyntaxNode]:
    """Return the expressions that a value, or any item of a list, can come from.

    Each is a literal, the name in a parameter's declaration, or an expression that cannot be followed.
    """
    return node.file.tree.derived(_trace, node)


def passed_arguments(node: SyntaxNode) -> list[SyntaxNode]:
    """Return what the repository's calls pass for a parameter. Empty if the node is not a parameter."""
    definition = resolve(node)
    function = node.enclosing(*nodes.NAMED_FUNCTIONS)
    if not definition or not function or definition.name not in nodes.parameters_of(function):
        return []
    position = nodes.parameters_of(function).index(definition.name)
    function_name = function.field_text("name")
    tree = node.file.tree
    arguments = []
    for path in tree.paths_containing(f"{function_name}(", ".go"):
        for name, call in nodes.calls_in(parse_file(tree, nodes.GO, path)):
            if name == function_name:
                arguments += nodes.arguments_of(call)[position : position + 1]
    return arguments


def _trace(_tree: SourceTree, start: SyntaxNode) -> list[SyntaxNode]:
    origins = []
    arguments: dict[SyntaxNode, list[SyntaxNode]] = {}
    seen = set()
    pending = [start]
    for node in pending:  # The list grows as values are followed.
        node = nodes.unwrap(node)
        if node in seen:
            continue
        seen.add(node)
        if len(seen) > _MAX_STEPS:
            return [start]
        sources = arguments.get(node) or _sources(node, arguments)
        if sources is None:
            origins.append(node)
        else:
            pending += sources
    return origins


def _sources(node: SyntaxNode, arguments: dict[SyntaxNode, list[SyntaxNode]]) -> list[SyntaxNode] | None:
    """Return the nodes that a node takes its value from, or None if it is an origin.

    For a call, also add its arguments to `arguments`, by parameter.
    """
    if node.type == "nil":
        return []
    if nodes.is_list_literal(node):
        return nodes.elements_of(node)
    if node.type in ("identifier", "selector_expression"):
        definition = resolve(node)
        return _variable_sources(node, definition) if definition else None
    if node.type != "call_expression":
        return None
    name = node.field_text("function")
    if name in ("append", "slices.Concat"):
        return nodes.arguments_of(node)
    if name == "make":
        return []
    function = called_function(node)
    if not function:
        return None
    passed = nodes.arguments_of(node)
    parameters = nodes.parameters_of(function)
    for position, argument in enumerate(passed if parameters else []):
        parameter = parameters[min(position, len(parameters) - 1)]  # The last one may be variadic.
        arguments.setdefault(parameter, []).append(argument)
    return nodes.returned_values(function)


def _variable_sources(node: SyntaxNode, definition: GoDefinition) -> list[SyntaxNode] | None:
    if definition.node.type == "range_clause":
        return definition.node.fields("right")
    values = definition.assigned_values()
    if definition.value:
        return [definition.value, *values]
    if values and not definition.is_parameter:
        return values
    return None if node == definition.name else [definition.name]
