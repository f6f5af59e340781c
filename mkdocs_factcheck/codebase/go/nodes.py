"""The parts of Go's syntax nodes: calls, literals, functions and types."""

from collections.abc import Iterator

from mkdocs_factcheck.codebase.syntax import Grammar, SyntaxNode, cached_per_node

GO = Grammar("tree_sitter_go")

NAMED_FUNCTIONS = ("function_declaration", "method_declaration")
FUNCTIONS = (*NAMED_FUNCTIONS, "func_literal")


def unwrap(node: SyntaxNode) -> SyntaxNode:
    """Return an expression without its parentheses, `&`, `*` or `...`."""
    while _is_wrapper(node) and node.children:
        node = node.children[0]
    return node


def _is_wrapper(node: SyntaxNode) -> bool:
    if node.type == "unary_expression":
        return node.field_text("operator") in ("&", "*")
    return node.type in ("parenthesized_expression", "literal_element", "variadic_argument")


@cached_per_node
def calls_in(node: SyntaxNode) -> list[tuple[str, SyntaxNode]]:
    """Return each call within a node, with the name of the function or method that it calls."""
    return [(called_name(call), call) for call in node.find("call_expression")]


def called_name(call: SyntaxNode) -> str:
    """Return `Getenv` for `os.Getenv(…)`, and an empty string if the node is not a call of a name."""
    function = call.field("function")
    if not function:
        return ""
    if function.type == "identifier":
        return function.text
    return function.field_text("field")


def receiver_of(call: SyntaxNode) -> SyntaxNode | None:
    """Return the value or package before the dot in a call."""
    function = call.field("function")
    return function.field("operand") if function else None


def arguments_of(call: SyntaxNode) -> list[SyntaxNode]:
    return call.field_children("arguments")


def chained_calls(call: SyntaxNode) -> Iterator[SyntaxNode]:
    """Yield the calls that follow one in a chain, such as `.Default("1").Int()`."""
    for ancestor in call.ancestors():
        if ancestor.type == "call_expression":
            yield ancestor
        elif ancestor.type != "selector_expression":
            return


def elements_of(literal: SyntaxNode) -> list[SyntaxNode]:
    """Return the elements of a composite literal, whose type may be left out."""
    body = literal.field("body") or literal
    if body.type != "literal_value":
        return []
    return body.children


@cached_per_node
def keyed_values(literal: SyntaxNode) -> dict[str, SyntaxNode]:
    """Return the fields that a struct literal sets."""
    values = {}
    for element in elements_of(literal):
        value = element.field("value")
        if value:
            values[element.field_text("key")] = unwrap(value)
    return values


def named_type(node: SyntaxNode | None) -> SyntaxNode | None:
    """Return a type without its `*` and type arguments."""
    while node and node.type in ("pointer_type", "generic_type", "parenthesized_type"):
        node = node.children[0]
    return node


def type_name(node: SyntaxNode | None) -> str:
    """Return `Command` for `*cobra.Command`, and an empty string for a type that has no name."""
    named = named_type(node)
    if named and named.type == "type_identifier":
        return named.text
    return named.field_text("name") if named else ""


def literal_type(literal: SyntaxNode) -> SyntaxNode | None:
    """Return the type of a composite literal. If it is elided, that is the container's element type."""
    if literal.type == "composite_literal":
        return literal.field("type")
    if literal.type != "literal_value":
        return None
    container = literal.enclosing("composite_literal")
    container_type = container.field("type") if container else None
    if not container_type:
        return None
    return container_type.field("element") or container_type.field("value")


def is_list_literal(node: SyntaxNode) -> bool:
    """Whether the node is a slice or array literal, such as `[]string{…}`."""
    list_type = node.field("type") if node.type == "composite_literal" else None
    return bool(list_type and list_type.field("element"))


def parameters_of(function: SyntaxNode) -> list[SyntaxNode]:
    """Return the names of a function's parameters."""
    names = []
    for declaration in function.field_children("parameters"):
        names += declaration.fields("name")
    return names


@cached_per_node
def returned_values(function: SyntaxNode) -> list[SyntaxNode]:
    """Return the first result of each of a function's own `return` statements."""
    values = []
    for statement in function.find("return_statement"):
        if statement.enclosing(*FUNCTIONS) != function:
            continue
        if statement.children:
            values += statement.children[0].children[:1]
        else:
            values.append(statement)
    return values


def receiver_type_name(method: SyntaxNode) -> str:
    """Return `Server` for `func (s *Server) Run()`."""
    receivers = method.field_children("receiver")
    return type_name(receivers[0].field("type")) if receivers else ""
