"""Settings that a module reads from the user's settings module, or lists with their defaults.

PAGE_SIZE = getattr(configuration, "PAGE_SIZE", 50)
DEFAULTS = {"PAGE_SIZE": 50}
"""

import ast
import re
from collections.abc import Iterator

from mkdocs_factcheck.codebase.model import (
    TOP_LEVEL,
    Declaration,
    DeclarationKind,
    IndexEntry,
    UnknownNames,
)
from mkdocs_factcheck.codebase.python.functions import last_name
from mkdocs_factcheck.codebase.python.scopes import ScopedNode
from mkdocs_factcheck.codebase.python.source import PythonFile, python_reader, scope_id

_SETTINGS_OBJECT = re.compile(r"(?i)_?(?:\w+_)?(?:settings|conf|config|configuration)")
_DEFAULTS_TABLE = (
    r"_?(?:(?:[A-Z]+_)*DEFAULTS|DEFAULT_(?:CONFIG|SETTINGS|OPTIONS)|default_(?:settings|config))"
)
_SETTINGS_FILE = re.compile(r"(?:settings|conf|config|configuration|defaults|options)(?:/\w+)?\.py$")


def read(file: PythonFile) -> Iterator[IndexEntry]:
    """Yield the settings that a file reads with `getattr` or `hasattr`, or lists in a dict of defaults."""
    for call in file.calls("getattr", "hasattr"):
        for unrolled in file.unrolled(call):
            yield from _attribute_read(unrolled, file)
    module = ScopedNode.of_module(file.module)
    table = file.module.bindings_of(file.module.tree)
    for name in table.names:
        if re.fullmatch(_DEFAULTS_TABLE, name) and _SETTINGS_FILE.search(file.path):
            defaults = module.child(table.all(name)[-1].value)
            yield from _keys(defaults, scope_id(defaults), file)


def _attribute_read(call: ScopedNode, file: PythonFile) -> Iterator[IndexEntry]:
    named = call.call_arguments().bound_to(["owner", "name", "default"]).named
    if "name" not in named or not _SETTINGS_OBJECT.fullmatch(last_name(named["owner"].node)):
        return
    name = file.string(named["name"])
    if not name or not name.isupper():
        return
    default = file.default(named.get("default"))
    is_module_level = call.scope is not None and call.scope.scope is None
    if default and default.text == "null" and not is_module_level:
        default = None  # In a function, None only tests whether the setting exists.
    yield Declaration(DeclarationKind.SETTING, (name,), file.location(call), TOP_LEVEL, default=default)


def _keys(table: ScopedNode, scope: str, file: PythonFile) -> Iterator[IndexEntry]:
    """Yield the keys of a dict of defaults, and those of the dicts in it."""
    if not isinstance(table.node, ast.Dict):
        return
    for key_node, value_node in zip(table.node.keys, table.node.values, strict=True):
        value = table.sibling(value_node)
        key = table.sibling(key_node or value_node)
        name = file.string(key) if key_node else None
        location = file.location(key)
        if name is None:
            yield UnknownNames(DeclarationKind.SETTING, "a key is computed", location, parent=scope)
            continue
        members = scope_id(value) if isinstance(value_node, ast.Dict) and value_node.keys else ""
        yield Declaration(DeclarationKind.SETTING, (name,), location, scope, members, file.default(value))
        if members:
            yield from _keys(value, members, file)
            # The default may be one entry of a mapping whose keys the user chooses.
            yield UnknownNames(
                DeclarationKind.SETTING, "only the keys of the default are known", location, parent=members
            )


READER = python_reader(
    "settings_modules",
    [DeclarationKind.SETTING],
    rf"""(?m)attr\(\s*[\w.]*(?:settings|conf|config|configuration),|^{_DEFAULTS_TABLE}\b""",
    read,
)
