"""Settings that are objects of one of the project's own classes, in a table or in a config class.

    PARAMS = [Param(name="PAGE_SIZE", default=50), …]
    ITEMS = {"page.size": Item("Rows on a page", 50, env_var="ACME_PAGE_SIZE"), …}

    class SiteConfig(Config):
        page_size = Type(int, default=50)

The class is taken to describe a setting if its constructor has a parameter `default`.
"""

import ast
import re
from collections.abc import Iterator

from mkdocs_factcheck.codebase.model import (
    TOP_LEVEL,
    Declaration,
    DeclarationKind,
    IndexEntry,
    ScopeInclusion,
    UnknownNames,
)
from mkdocs_factcheck.codebase.python.functions import Function, last_name, parameters
from mkdocs_factcheck.codebase.python.libraries.commands import variables_of
from mkdocs_factcheck.codebase.python.scopes import ScopedNode
from mkdocs_factcheck.codebase.python.source import PythonCode, PythonFile, python_reader, scope_id

_OPTION_CLASS = re.compile(r"Config|Setting|Option|Opt$|Param|Preference")
_CONFIG_CLASS = re.compile(r"(?:Config|Configuration|Settings|Options)$")
_NAME_PARAMETERS = ("name", "key")
_VARIABLE_PARAMETERS = ("env_var", "envvar", "env", "env_name")


def read(file: PythonFile) -> Iterator[IndexEntry]:
    """Yield the settings of a file's option objects, and the environment variables that they name."""
    for node in file.find(ast.Call):
        if _OPTION_CLASS.search(last_name(node)):
            yield from _table_entry(file.scoped(node), file)
    for cls in map(file.scoped, file.find(ast.ClassDef)):
        if _is_config_class(cls, file):
            yield from _config_class(cls, file)


def _option_class(call: ScopedNode, code: PythonCode) -> ScopedNode | None:
    """Return the class of an option object, with the call's arguments. Return None for any other node."""
    cls = code.definitions.callee(call)
    if not isinstance(call.node, ast.Call) or not isinstance(cls.node, ast.ClassDef):
        return None
    lineage = code.definitions.lineage(cls)
    has_option_name = any(_OPTION_CLASS.search(getattr(ancestor.node, "name", "")) for ancestor in lineage)
    return cls if has_option_name else None


def _takes_default(cls: ScopedNode, code: PythonCode) -> bool:
    constructors = [*code.definitions.member(cls, "__init__"), cls]
    return any("default" in parameters(constructor.node) for constructor in constructors)


def _table_entry(call: ScopedNode, file: PythonFile) -> Iterator[IndexEntry]:
    cls = _option_class(call, file)
    if cls is None or not _takes_default(cls, file):
        return
    name = _name_in_table(call, cls, file)
    if name is None:
        return
    location = file.location(name)
    text = file.string(name)
    if text is None:
        pattern = file.name_pattern(name)
        yield UnknownNames(DeclarationKind.SETTING, "a name is computed", location, pattern, TOP_LEVEL)
    elif not text.startswith("-"):
        yield from _setting(text, name, call, TOP_LEVEL, file)


def _name_in_table(call: ScopedNode, cls: ScopedNode, file: PythonFile) -> ScopedNode | None:
    """Return the expression that names an option object: an argument of it, or its key in the table."""
    holder = file.module.parents[call.node]
    for parameter in _NAME_PARAMETERS:
        if parameter in cls.arguments.named:
            is_in_table = isinstance(holder, ast.List | ast.Tuple | ast.Dict | ast.Assign)
            is_in_function = call.scope is not None and isinstance(call.scope.node, Function)
            return cls.arguments.named[parameter] if is_in_table and not is_in_function else None
    key: ast.expr | None = None
    match holder:
        case ast.Dict() if call.node in holder.values:
            key = holder.keys[holder.values.index(call.node)]
        case ast.DictComp():
            key = holder.key
        case ast.Tuple(elts=[ast.Constant() | ast.JoinedStr() as first, _]):
            key = first
        case ast.Assign(targets=[ast.Subscript(slice=subscript)]):
            key = subscript
    return call.sibling(key) if key else None


def _is_config_class(cls: ScopedNode, code: PythonCode) -> bool:
    names = [getattr(ancestor.node, "name", "") for ancestor in code.definitions.lineage(cls)]
    return any(map(_CONFIG_CLASS.search, names))


def _config_class(cls: ScopedNode, file: PythonFile) -> Iterator[IndexEntry]:
    scope = scope_id(cls)
    table = file.module.bindings_of(cls.node)
    entries: list[IndexEntry] = []
    for name in table.names:
        value = cls.child(table.all(name)[-1].value)
        if not name.startswith("_") and _option_class(value, file):
            entries += _setting(name, value, value, scope, file)
    if entries:
        for base in file.definitions.lineage(cls)[1:]:
            if isinstance(base.node, ast.ClassDef):
                yield ScopeInclusion(DeclarationKind.SETTING, scope, scope_id(base))
    yield from entries


def _setting(
    name: str, place: ScopedNode, call: ScopedNode, parent: str, code: PythonCode
) -> Iterator[IndexEntry]:
    named = code.definitions.callee(call).arguments.named
    nested = [code.definitions.one(argument) for argument in named.values()]
    sections = [cls for cls in nested if isinstance(cls.node, ast.ClassDef) and _is_config_class(cls, code)]
    if isinstance(call.node, ast.Call) and isinstance(call.node.func, ast.Subscript):
        sections.append(code.definitions.one(call.sibling(call.node.func.slice)))
    setting = Declaration(
        DeclarationKind.SETTING,
        (name,),
        code.location(place),
        parent,
        scope_id(sections[0]) if sections else "",
        default=code.default(named.get("default")),
        choices=code.choices(named.get("choices")),
        is_hidden="deprecated" in last_name(call.node).lower(),
    )
    yield setting
    for parameter in _VARIABLE_PARAMETERS:
        yield from variables_of(setting, code.strings(named.get(parameter)))


READER = python_reader(
    "option_tables",
    [DeclarationKind.SETTING, DeclarationKind.ENV],
    r"class \w*(?:Config|Configuration|Settings|Options)\("
    r"|(?:Config|Setting|Option|Param|Preference)\w*\(\s*[\"'n]",
    read,
)
