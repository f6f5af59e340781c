"""The fields of Go's structs, with their tags and the markers in their comments."""

import re
from dataclasses import dataclass

from mkdocs_factcheck.codebase.go import nodes
from mkdocs_factcheck.codebase.syntax import SyntaxNode, cached_per_node

_TAG = re.compile(r'(?<![\w-])([\w-]+):"((?:[^"\\]|\\.)*)"')


@dataclass(frozen=True, slots=True)
class StructField:
    """A field of a struct. An embedded field is named after its type."""

    name: str
    type: SyntaxNode
    tags: dict[str, str]
    node: SyntaxNode
    is_embedded: bool


@cached_per_node
def fields_of(struct: SyntaxNode) -> list[StructField]:
    """Return a struct type's fields, one for each name in `X, Y int`."""
    fields = []
    for field_list in struct.children:
        for node in field_list.children:
            field_type = node.field("type")
            if not field_type:
                continue
            tag = node.field_text("tag")
            if tag.startswith('"'):
                tag = tag.replace('\\"', '"')
            tags = dict(_TAG.findall(tag))
            names = [name.text for name in node.fields("name")]
            for name in names or [nodes.type_name(field_type)]:
                fields.append(StructField(name, field_type, tags, node, is_embedded=not names))
    return fields


def marker(node: SyntaxNode, name: str) -> str | None:
    """Return the value of a marker such as `// +kubebuilder:default=1` above a field or a type."""
    if f"+{name}" not in node.file.source.text:
        return None
    documented = node.parent if node.type == "type_spec" else node
    for comment in documented.preceding("comment") if documented else []:
        found = re.match(rf"// *\+{name}(?::?=(.*)|\s*$)", comment.text)
        if found:
            return (found[1] or "").strip()
    return None
