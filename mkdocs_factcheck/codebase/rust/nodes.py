"""The parts of Rust's syntax nodes: attributes, types and chains of method calls."""

import re
from collections import defaultdict
from collections.abc import Iterator

from mkdocs_factcheck.codebase.syntax import Grammar, SyntaxNode, cached_per_node

RUST = Grammar("tree_sitter_rust")

# The values of each key in attributes or builder methods. A bare key, such as `long`, has none.
Keywords = dict[str, list[SyntaxNode]]

_BEFORE_ITEM = ("attribute_item", "line_comment", "block_comment")
_POINTERS = ("Box", "Arc", "Rc")
_CONTAINERS = (*_POINTERS, "Option", "Vec", "VecDeque", "HashSet", "BTreeSet", "IndexSet")


@cached_per_node
def attributes_of(item: SyntaxNode) -> list[SyntaxNode]:
    """Return the attributes above an item, a field or a variant, without their `#[` and `]`."""
    nodes = item.preceding(*_BEFORE_ITEM)
    return [node.children[0] for node in nodes if node.type == "attribute_item" and node.children]


def derives(item: SyntaxNode, *traits: str) -> bool:
    """Whether the item derives any of the traits."""
    derived = " ".join(attribute.text for attribute in attributes_of(item) if "derive(" in attribute.text)
    return not set(traits).isdisjoint(re.findall(r"\w+", derived))


def keywords_of(item: SyntaxNode, *names: str) -> Keywords:
    """Return the keywords of attributes such as `#[arg(long, env = "X")]`, also inside `cfg_attr`."""
    keywords: Keywords = {}
    for attribute in attributes_of(item):
        if not any(f"{name}(" in attribute.text for name in names):
            continue
        for call in attribute.reparsed().find("call_expression"):
            if call.field_text("function") in names:
                for key, values in map(_keyword, arguments_of(call)):
                    keywords.setdefault(key, []).extend(values)
    return keywords


def _keyword(argument: SyntaxNode) -> tuple[str, list[SyntaxNode]]:
    if argument.type == "assignment_expression":
        return argument.field_text("left"), argument.fields("right")
    if argument.type == "call_expression":
        return argument.field_text("function"), arguments_of(argument)
    return argument.text, []


def last_value(keywords: Keywords, *keys: str) -> SyntaxNode | None:
    """Return the last value of the first of these keys that has any."""
    return next((keywords[key][-1] for key in keys if keywords.get(key)), None)


def is_on(keywords: Keywords, key: str) -> bool:
    """Whether the key is present and not set to `false`."""
    return key in keywords and all(value.text != "false" for value in keywords[key])


def is_test_code(node: SyntaxNode) -> bool:
    """Whether a node is in an item that is marked `#[cfg(test)]` or `#[test]`."""
    for item in (node, *node.ancestors()):
        if item.type.endswith("_item"):
            texts = {attribute.text for attribute in attributes_of(item)}
            if texts & {"cfg(test)", "test"}:
                return True
    return False


def members_of(item: SyntaxNode) -> list[SyntaxNode]:
    """Return the named fields of a struct or a variant, or the variants of an enum."""
    return [
        node for node in item.field_children("body") if node.type in ("field_declaration", "enum_variant")
    ]


def name_of(node: SyntaxNode) -> str:
    return node.field_text("name").removeprefix("r#")


def type_name(node: SyntaxNode | None) -> str:
    """Return `Vec` for `std::vec::Vec<u8>`, and `str` for `&str`."""
    while node and node.type in ("generic_type", "reference_type"):
        node = node.field("type")
    return node.text.rpartition("::")[2] if node else ""


def type_arguments(node: SyntaxNode) -> list[SyntaxNode]:
    return [argument for argument in node.field_children("type_arguments") if argument.type != "lifetime"]


def item_type(node: SyntaxNode | None) -> SyntaxNode | None:
    """Return `T` for `T`, `Option<Vec<T>>` and the like."""
    while node and type_name(node) in _CONTAINERS and type_arguments(node):
        node = type_arguments(node)[0]
    return node


def arguments_of(call: SyntaxNode) -> list[SyntaxNode]:
    return call.field_children("arguments")


def called_path(call: SyntaxNode) -> str:
    """Return `env::var` for `env::var::<T>(…)`, and an empty string for a method call."""
    function = _function_of(call)
    return function.text if function and function.type in ("identifier", "scoped_identifier") else ""


def method_name(call: SyntaxNode) -> str:
    """Return `long` for `arg.long(…)`, and an empty string if the node is not a method call."""
    function = _function_of(call)
    return function.field_text("field") if function else ""


def receiver_of(call: SyntaxNode) -> SyntaxNode | None:
    """Return the expression before the dot in a method call."""
    function = _function_of(call)
    return function.field("value") if function else None


def _function_of(call: SyntaxNode) -> SyntaxNode | None:
    function = call.field("function")
    if function and function.type == "generic_function":
        return function.field("function")
    return function


def chained_calls(start: SyntaxNode) -> Iterator[SyntaxNode]:
    """Yield the method calls that follow an expression, such as `.long("port").short('p')`."""
    for ancestor in start.ancestors():
        if ancestor.type == "call_expression":
            yield ancestor
        elif ancestor.type not in ("field_expression", "generic_function"):
            return


def chained_keywords(start: SyntaxNode) -> Keywords:
    """Return the arguments of the methods that are chained to an expression, by method."""
    keywords: Keywords = defaultdict(list)
    for call in chained_calls(start):
        keywords[method_name(call)] += arguments_of(call)
    return dict(keywords)


def result_of(function: SyntaxNode) -> SyntaxNode | None:
    """Return the last expression of a function that has no `return`."""
    statements = function.field_children("body")
    if not statements or function.find("return_expression"):
        return None
    return statements[-1]


def is_default_variant(variant: SyntaxNode) -> bool:
    """Whether the variant is marked `#[default]`."""
    return any(attribute.text == "default" for attribute in attributes_of(variant))
