"""Find the constant, function or type that a name means.

Modules and re-exports are not followed. A name means the nearest item of that name: in the same file, in
the same crate, or in the repository. If there are several at that distance, it is not known.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable

from mkdocs_factcheck.codebase.rust import nodes
from mkdocs_factcheck.codebase.source_tree import SourceTree
from mkdocs_factcheck.codebase.syntax import SyntaxNode, cached_per_node, parse_file

_ITEMS = ("const_item", "static_item", "function_item", "struct_item", "enum_item", "type_item")
_TYPE_NAME = re.compile(r"(?:struct|enum) ([A-Z]\w*)")


def find_type(node: SyntaxNode | None, cue: str) -> SyntaxNode | None:
    """Return the struct or enum that a type names, from among the files that contain the cue."""
    if not node:
        return None
    name = nodes.type_name(node)
    return _nearest(node, name, node.file.tree.derived(_type_paths, cue).get(name, set()))


def find_value(node: SyntaxNode, path: str) -> SyntaxNode | None:
    """Return the constant or function that a path such as `Limits::MAX` names at a node."""
    *qualifiers, name = path.split("::")
    owner = qualifiers[-1] if qualifiers else ""
    if owner == "Self":
        owner = _owner_name(node)
    if owner[:1].isupper():
        return _find(node, f"{owner}::{name}", f"impl {owner} ")
    if name.isupper():
        return _find(node, name, f" {name}: ")
    return _find(node, name, f"fn {name}")


def local_binding(identifier: SyntaxNode) -> SyntaxNode | None:
    """Return the nearest `let` before an identifier that binds it."""
    function = identifier.enclosing("function_item")
    for statement in reversed(function.find("let_declaration") if function else []):
        is_before = statement.raw.end_byte <= identifier.raw.start_byte
        is_in_scope = statement.parent is not None and statement.parent.contains(identifier)
        if is_before and is_in_scope and statement.field_text("pattern") == identifier.text:
            return statement
    return None


def scope_of(item: SyntaxNode) -> str:
    """Return the scope of a struct's or enum's members."""
    return f"{item.file.source.path}:{nodes.name_of(item)}"


def crate_folder(tree: SourceTree, path: str) -> str:
    """Return the folder of the nearest `Cargo.toml` above a file."""
    folders = [posixpath.dirname(manifest) for manifest in tree.paths_named("Cargo.toml")]
    return max((folder for folder in folders if path.startswith(f"{folder}/")), key=len, default="")


@cached_per_node
def items_in(root: SyntaxNode) -> dict[str, list[SyntaxNode]]:
    """Return a file's items by name. One in an `impl` block is named `Type::name`."""
    items = defaultdict(list)
    pending = [("", node) for node in root.children]
    for prefix, node in pending:  # The list grows as blocks are opened.
        if node.type == "impl_item":
            owner = nodes.type_name(node.field("type"))
            pending += [(f"{owner}::", member) for member in node.field_children("body")]
        elif node.type == "mod_item" and not nodes.is_test_code(node):
            pending += [("", member) for member in node.field_children("body")]
        elif node.type in _ITEMS:
            items[prefix + nodes.name_of(node)].append(node)
    return dict(items)


def _owner_name(node: SyntaxNode) -> str:
    block = node.enclosing("impl_item")
    return nodes.type_name(block.field("type")) if block else "Self"


def _type_paths(tree: SourceTree, cue: str) -> dict[str, set[str]]:
    paths = defaultdict(set)
    for path in tree.paths_containing(cue, ".rs"):
        for name in _TYPE_NAME.findall(tree.read(path).text):
            paths[name].add(path)
    return dict(paths)


def _find(node: SyntaxNode, name: str, cue: str) -> SyntaxNode | None:
    """Return the nearest item of this name. Only the other files that contain `cue` are searched."""
    paths: set[str] = set()
    if name not in items_in(node.root):
        paths.update(node.file.tree.paths_containing(cue, ".rs"))
    return _nearest(node, name, paths)


def _nearest(node: SyntaxNode, name: str, paths: set[str]) -> SyntaxNode | None:
    found = items_in(node.root).get(name, [])
    if paths and not found:
        tree = node.file.tree
        crate = crate_folder(tree, node.file.source.path)
        in_crate = {path for path in paths if crate_folder(tree, path) == crate}
        found = _items_named(tree, name, in_crate) or _items_named(tree, name, paths - in_crate)
    return found[0] if len(found) == 1 else None


def _items_named(tree: SourceTree, name: str, paths: Iterable[str]) -> list[SyntaxNode]:
    found = []
    for path in paths:
        found += items_in(parse_file(tree, nodes.RUST, path)).get(name, [])
    return found
