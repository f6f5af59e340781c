"""Name resolution: from an identifier to its declaration, in the same file or through a relative import."""

import posixpath
import re

from mkdocs_factcheck.codebase.syntax import Grammar, SyntaxNode, cached_per_node, parse_file

TYPESCRIPT = Grammar("tree_sitter_typescript", "language_typescript")
# This grammar reads JavaScript too. It lacks only TypeScript's `<Type>value` casts.
TSX = Grammar("tree_sitter_typescript", "language_tsx")
TYPESCRIPT_SUFFIX = r"\.[cm]?ts$"

FUNCTIONS = ("function_declaration", "function_expression", "arrow_function", "method_definition")

_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_STATEMENT_WRAPPERS = (
    "export_statement",
    "lexical_declaration",
    "variable_declaration",
    "expression_statement",
)
_MODULE_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mjs", "/index.ts", "/index.tsx", "/index.js")


def unwrap(node: SyntaxNode) -> SyntaxNode:
    """Return an expression without its parentheses, type assertions and `Object.freeze`."""
    while True:
        if node.type in _WRAPPERS and node.children:
            node = node.children[0]
        elif node.type == "type_assertion":
            node = node.children[-1]
        elif node.field_text("function") == "Object.freeze" and node.field_children("arguments"):
            node = node.field_children("arguments")[0]
        else:
            return node


def name_of(node: SyntaxNode) -> str:
    """Return the name of a declaration, or the key of a property."""
    if node.type in ("property_identifier", "shorthand_property_identifier"):
        return node.text
    return (node.field_text("name") or node.field_text("key")).strip("'\"")


@cached_per_node
def declarations_in(block: SyntaxNode) -> dict[str, SyntaxNode]:
    """Return what a file, a block, a class, an enum or an object literal declares, by name."""
    declarations: dict[str, SyntaxNode] = {}
    pending = block.children[::-1]
    while pending:
        node = pending.pop()
        if node.type in _STATEMENT_WRAPPERS:
            pending += reversed(node.children)
        elif node.type == "spread_element":  # It may override any property before it.
            declarations.clear()
        elif re.fullmatch(r"[\w$#.-]+", name_of(node)):
            declarations[name_of(node)] = node
    return declarations


def members_of(declaration: SyntaxNode) -> dict[str, SyntaxNode]:
    """Return the members of a class, an interface, an enum, a namespace or a constant's object literal."""
    value = declaration.field("value")
    if value:
        literal = unwrap(value)
        return declarations_in(literal) if literal.type in ("object", "object_type") else {}
    body = declaration.field("body")
    return declarations_in(body) if body and declaration.type not in FUNCTIONS else {}


def resolve(node: SyntaxNode | None) -> SyntaxNode | None:
    """Return the declaration of `name` or `name.member`, if it is in this repository."""
    if node and node.type == "member_expression":
        owner = resolve(node.field("object"))
        return members_of(owner).get(node.field_text("property")) if owner else None
    if not node or node.type not in ("identifier", "shorthand_property_identifier"):
        return None
    for scope in node.ancestors():
        if scope.type in FUNCTIONS and _has_parameter(scope, node.text):
            return None
        if scope.type in ("statement_block", "program") and node.text in declarations_in(scope):
            return declarations_in(scope)[node.text]
    return _imported(node)


def is_reassignable(declaration: SyntaxNode) -> bool:
    """Whether the declaration is a `let` or `var`."""
    statement = declaration.parent
    is_const = statement is not None and statement.text.startswith("const")
    return declaration.type == "variable_declarator" and not is_const


def _has_parameter(function: SyntaxNode, name: str) -> bool:
    parameters = function.field_text("parameters") or function.field_text("parameter")
    return name in re.findall(r"(?<![\w$])(?<!= )[\w$]+", parameters)


def _imported(identifier: SyntaxNode) -> SyntaxNode | None:
    for specifier in identifier.root.find("import_specifier"):
        if (specifier.field_text("alias") or specifier.field_text("name")) == identifier.text:
            statement = specifier.enclosing("import_statement")
            module = _module(statement) if statement else None
            return declarations_in(module).get(specifier.field_text("name")) if module else None
    return None


def _module(statement: SyntaxNode) -> SyntaxNode | None:
    """Return the root node of the file that a relative import names."""
    relative_path = statement.field_text("source").strip("'\"")
    if not relative_path.startswith("."):
        return None
    tree = statement.file.tree
    stem = posixpath.normpath(posixpath.join(statement.file.source.folder, relative_path))
    for ending in _MODULE_ENDINGS:
        path = re.sub(r"\.m?[jt]s$", "", stem) + ending
        if tree.file(path):
            return parse_file(tree, TYPESCRIPT if re.search(TYPESCRIPT_SUFFIX, path) else TSX, path)
    return None
