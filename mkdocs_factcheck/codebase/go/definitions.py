"""Name resolution: from an identifier to the variable, constant, parameter, function or type it means."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_factcheck.codebase.go import nodes, packages
from mkdocs_factcheck.codebase.source_tree import SourceTree
from mkdocs_factcheck.codebase.syntax import SyntaxNode, cached_per_node, parse_file

_PARAMETERS = ("parameter_declaration", "variadic_parameter_declaration")
_SPECS = ("const_spec", "var_spec", "type_spec", "type_alias")
_LOCAL_DECLARATIONS = (*_SPECS, *_PARAMETERS, "short_var_declaration", "range_clause")
_BLOCKS = (
    *nodes.FUNCTIONS,
    "function_type",
    "block",
    "if_statement",
    "for_statement",
    "expression_switch_statement",
    "expression_case",
    "type_case",
    "default_case",
)


@dataclass(frozen=True, slots=True)
class GoDefinition:
    """A name, the node that declares it, and its first value."""

    name: SyntaxNode
    node: SyntaxNode
    value: SyntaxNode | None = None

    @property
    def type(self) -> SyntaxNode | None:
        return self.node.field("type")

    @property
    def is_parameter(self) -> bool:
        return self.node.type in _PARAMETERS

    @property
    def is_type(self) -> bool:
        return self.node.type in ("type_spec", "type_alias")

    def assigned_values(self, field: str = "") -> list[SyntaxNode]:
        """Return what the defining file later assigns to the variable, or to one of its fields."""
        target = f"{self.name.text}.{field}" if field else self.name.text
        values = []
        for left, right in _assignments(self.name.root).get(target, []):
            if resolve(left.field("operand") or left) == self:
                values.append(right)
        return values


def resolve(node: SyntaxNode | None) -> GoDefinition | None:
    """Return the definition of `name` or `package.Name`, if it is in this repository."""
    if not node:
        return None
    tree = node.file.tree
    if node.type in ("identifier", "type_identifier"):
        in_file = _local_definition(node) or top_level_definitions(node.root).get(node.text)
        return in_file or find_in_package(tree, node.file.source.folder, node.text)
    import_path = imported_package(node.field("operand") or node.field("package"))
    folder = packages.package_folder(tree, import_path) if import_path else None
    if folder is None:
        return None
    return find_in_package(tree, folder, node.field_text("field") or node.field_text("name"))


def imported_package(node: SyntaxNode | None) -> str | None:
    """Return the import path, if the node is the name of an imported package."""
    if not node or node.type not in ("identifier", "package_identifier"):
        return None
    import_path = packages.imports_of(node.root).get(node.text)
    if import_path and node.type == "identifier" and _local_definition(node):
        return None
    return import_path


def is_external(node: SyntaxNode | None) -> bool:
    """Whether the node is `package.Name`, for a package from outside this repository."""
    if not node:
        return False
    import_path = imported_package(node.field("operand") or node.field("package"))
    return import_path is not None and packages.package_folder(node.file.tree, import_path) is None


def called_function(call: SyntaxNode) -> SyntaxNode | None:
    """Return the declaration of the function that a call runs, if it is in this repository."""
    definition = resolve(call.field("function"))
    if definition and definition.node.type == "function_declaration":
        return definition.node
    return None


def find_in_package(tree: SourceTree, folder: str, name: str) -> GoDefinition | None:
    """Return a package's definition of a name, or None if it has several, as for different platforms."""
    paths = tree.derived(packages.defining_paths, folder).get(name, [])
    definitions = [top_level_definitions(parse_file(tree, nodes.GO, path)).get(name) for path in paths]
    found = [definition for definition in definitions if definition]
    return found[0] if len(found) == 1 else None


@cached_per_node
def top_level_definitions(root: SyntaxNode) -> dict[str, GoDefinition]:
    """Return a file's package-level constants, variables, types and functions, by name."""
    definitions: dict[str, GoDefinition] = {}
    pending = root.children[::-1]
    while pending:
        node = pending.pop()
        if node.type in ("const_declaration", "var_declaration", "var_spec_list", "type_declaration"):
            pending += reversed(node.children)
        elif node.type in (*_SPECS, "function_declaration"):
            definitions |= {definition.name.text: definition for definition in _definitions_in(node)}
    return definitions


def _local_definition(identifier: SyntaxNode) -> GoDefinition | None:
    declaration = identifier.root.raw.child_with_descendant(identifier.raw)
    if not declaration:
        return None
    candidates = _local_definitions(SyntaxNode(declaration, identifier.file)).get(identifier.text, [])
    for definition in reversed(candidates):
        if definition.node.raw.end_byte <= identifier.raw.start_byte or definition.name == identifier:
            block = _block_of(definition.node)
            if block and block.contains(identifier):
                return definition
    return None


@cached_per_node
def _block_of(declaration: SyntaxNode) -> SyntaxNode | None:
    return declaration.enclosing(*_BLOCKS)


@cached_per_node
def _local_definitions(declaration: SyntaxNode) -> dict[str, list[GoDefinition]]:
    by_name = defaultdict(list)
    for node in declaration.find(*_LOCAL_DECLARATIONS):
        for definition in _definitions_in(node):
            by_name[definition.name.text].append(definition)
    return by_name


def _definitions_in(node: SyntaxNode) -> Iterator[GoDefinition]:
    if node.type == "range_clause":
        yield from (GoDefinition(name, node) for name in node.field_children("left"))
        return
    names = node.fields("name") or node.field_children("left")
    values = node.field_children("value") or node.field_children("right")
    for position, name in enumerate(names):
        if position < len(values):
            yield GoDefinition(name, node, values[position])
        else:
            yield GoDefinition(name, node)


@cached_per_node
def _assignments(root: SyntaxNode) -> dict[str, list[tuple[SyntaxNode, SyntaxNode]]]:
    """Return each assignment's target and value, by the target's text. `+=` has itself as its value."""
    by_target = defaultdict(list)
    for statement in root.find("assignment_statement", "inc_statement", "dec_statement"):
        values = statement.field_children("right") if statement.field_text("operator") == "=" else []
        for position, target in enumerate(statement.field_children("left") or statement.children):
            value = values[position] if position < len(values) else statement
            by_target[target.text].append((target, value))
    return by_target
