"""Fixtures for the readers that use tree-sitter: source files, and a listing of what they declare.

In a fixture, `-- PATH --` starts a file. `== KIND ==` starts the expected listing of `commands`,
`variables`, `settings` or `symbols`. A line that starts with `?` is a pattern of unknown names.
"""

import re

from mkdocs_factcheck.codebase.index import CodeIndex
from mkdocs_factcheck.codebase.model import TOP_LEVEL, DeclarationKind
from mkdocs_factcheck.codebase.source_tree import SourceTree
from mkdocs_factcheck.sources.cache import Cache


def index_of(files):
    return CodeIndex([SourceTree(files, files.__getitem__)], Cache(None))


def read_fixture(fixture):
    """Return the files and the expected listings."""
    sources, *listings = re.split(r"(?m)^== (\w+) ==\n", fixture.read_text("utf-8"))
    _, *files = re.split(r"(?m)^-- (\S+) --\n", sources)
    return dict(zip(files[::2], files[1::2], strict=True)), dict(
        zip(listings[::2], listings[1::2], strict=True)
    )


def listing(index, kind):
    lines = {"commands": _commands, "variables": _variables, "settings": _settings, "symbols": _symbols}[kind]
    return "".join(f"{line}\n" for line in lines(index))


def _describe(declaration, names=None):
    text = " ".join(names or declaration.names)
    if declaration.takes_value:
        text += " VALUE"
    if declaration.default:
        text += f" = {declaration.default.text!r}"
    if declaration.choices:
        text += f" of {'|'.join(declaration.choices)}"
    if declaration.is_hidden:
        text += " (hidden)"
    return text


def _unknown(lookup, label=""):
    return list(dict.fromkeys(f"? {label}{names.pattern}" for names in lookup.unknown))


def _indented(lines):
    return [f"  {line}" for line in lines]


def _commands(index, scope=TOP_LEVEL):
    lines = []
    if scope:
        options = index.members(DeclarationKind.OPTION, scope)
        lines += [_describe(option) + " (inherited)" * option.is_inherited for option in options.found]
        lines += _unknown(options, "option ")
    commands = index.members(DeclarationKind.COMMAND, scope)
    for command in dict.fromkeys(commands.found):
        lines += [_describe(command), *_indented(_commands(index, command.scope))]
    return lines + _unknown(commands, "command ")


def _variables(index):
    variables = index.all(DeclarationKind.ENV)
    declared = {variable.name for variable in variables.found}
    unknown = [line for line in _unknown(variables) if line[2:] not in declared]
    return [*dict.fromkeys(map(_describe, variables.found)), *unknown]


def _settings(index):
    """List the tree of keys that has the key `name` at its top."""
    return _keys(index, [index.all(DeclarationKind.SETTING).named("name").found[0].parent])


def _keys(index, scopes):
    members = index.members(DeclarationKind.SETTING, scopes[-1])
    lines = []
    for key in members.found:
        lines.append(_describe(key))
        if key.scope and key.scope not in scopes and len(scopes) < 4:
            lines += _indented(_keys(index, [*scopes, key.scope]))
    return lines + _unknown(members)


def _symbols(index):
    return [_describe(symbol, symbol.names[-1:]) for symbol in index.all(DeclarationKind.SYMBOL).found]
