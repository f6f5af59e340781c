"""Commands and options that are built with clap's `Command` and `Arg`."""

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
from mkdocs_factcheck.codebase.rust import clap_arguments, items, nodes
from mkdocs_factcheck.codebase.rust.clap_arguments import ALIASES, strings_of
from mkdocs_factcheck.codebase.rust.values import RustEvaluator
from mkdocs_factcheck.codebase.syntax import SyntaxNode

CUE = r"Arg::(?:new|with_name)\(|arg!\(|\.subcommands?\(\s*(?:\[|[\w:]+\()"

_COMMAND = DeclarationKind.COMMAND
_OPTION = DeclarationKind.OPTION
# Options whose command could not be determined. Every command includes them, since any may have them.
_UNATTACHED = "rust:unattached"
_NEW_COMMAND = re.compile(r"(?:clap::)?(?:(?:Command|App)::new|SubCommand::with_name|command)")
_NEW_ARGUMENT = re.compile(r"(?:clap::)?(?:Arg::new|Arg::with_name|arg)")
_MAX_STEPS = 10_000


def read(root: SyntaxNode) -> Iterator[IndexEntry]:
    """Yield the commands, options and environment variables that a file builds."""
    if "clap" not in root.file.source.text:
        return
    expressions = root.find("call_expression", "macro_invocation")
    subcommands = set()
    for node in expressions:
        method = nodes.method_name(node)
        if _is_new(node, _NEW_ARGUMENT) and not nodes.is_test_code(node):
            yield from _read_argument(node)
        elif method in ("arg", "args"):
            yield from _attach_arguments(node)
        elif method in ("subcommand", "subcommands"):
            for start in _added_builders(node):
                subcommands.add(start)
                yield _declare(start, _scope_of(node))
    for node in expressions:
        if _is_new(node, _NEW_COMMAND):
            yield ScopeInclusion(_OPTION, node.scope_id, _UNATTACHED)
            if node not in subcommands and _is_program(node):
                yield _declare(node, TOP_LEVEL)


def _is_new(node: SyntaxNode, constructor: re.Pattern[str]) -> bool:
    name = node.field_text("macro") or nodes.called_path(node)
    is_plain_function = node.type == "call_expression" and "::" not in name
    return not is_plain_function and constructor.fullmatch(name) is not None


def _is_program(command: SyntaxNode) -> bool:
    """Whether the builder is a whole program, judging by methods that `std::process::Command` lacks."""
    methods = nodes.chained_keywords(command)
    if nodes.is_test_code(command):
        return False
    if command.type == "macro_invocation" or any("get_matches" in method for method in methods):
        return True
    is_described = not methods.keys().isdisjoint(("about", "version", "subcommand"))
    return is_described and ("version" in methods or "get_matches" in command.file.source.text)


def _start_of(node: SyntaxNode) -> SyntaxNode:
    """Return the expression that a builder starts from, through methods, variables and functions."""
    for _ in range(_MAX_STEPS):
        earlier = nodes.receiver_of(node)
        if node.type == "identifier":
            binding = items.local_binding(node)
            earlier = binding.field("value") if binding else None
        elif nodes.called_path(node) and not _is_new(node, _NEW_COMMAND) and not _is_new(node, _NEW_ARGUMENT):
            function = items.find_value(node, nodes.called_path(node))
            earlier = nodes.result_of(function) if function else None
        if not earlier:
            break
        node = earlier
    return node


def _scope_of(call: SyntaxNode) -> str:
    start = _start_of(call)
    return start.scope_id if _is_new(start, _NEW_COMMAND) else _UNATTACHED


def _added_builders(call: SyntaxNode) -> Iterator[SyntaxNode]:
    """Yield the start of each builder that `.arg(a)` or `.args([a, b])` adds."""
    for argument in nodes.arguments_of(call):
        value = RustEvaluator().follow_to_end(argument)
        builders = value.children if value.type == "array_expression" else [argument]
        yield from map(_start_of, builders)


def _attach_arguments(call: SyntaxNode) -> Iterator[IndexEntry]:
    scope = _scope_of(call)
    for start in _added_builders(call):
        # A builder within `vec![…]` is not among the file's expressions, so it has not been read.
        if _is_new(start, _NEW_ARGUMENT) and start.root in start.ancestors():
            yield ScopeInclusion(_OPTION, scope, start.scope_id)
        elif scope != _UNATTACHED:
            yield UnknownNames(_OPTION, "arguments are added from elsewhere", start.location, parent=scope)


def _declare(command: SyntaxNode, parent: str) -> IndexEntry:
    keywords = nodes.chained_keywords(command)
    names = strings_of(keywords, "bin_name", "name")
    if _is_new(command, _NEW_COMMAND):
        names += filter(None, map(RustEvaluator().string, nodes.arguments_of(command)))
    if parent == TOP_LEVEL and not names:
        names = [clap_arguments.program_name(command)]
    if parent == _UNATTACHED:
        pattern = "|".join(map(re.escape, names))
        return UnknownNames(_COMMAND, "its parent command is not known", command.location, pattern)
    if not any(names):
        return UnknownNames(_COMMAND, "the name is computed", command.location, parent=parent)
    names += strings_of(keywords, *ALIASES)
    is_hidden = nodes.is_on(keywords, "hide")
    return Declaration(
        _COMMAND, tuple(names), command.location, parent, command.scope_id, is_hidden=is_hidden
    )


def _read_argument(start: SyntaxNode) -> Iterator[IndexEntry]:
    names: list[str] = []
    takes_value = None
    if start.type == "macro_invocation":  # arg!(-c --config <FILE> "Help text")
        without_help = re.sub(r'(?s)(?<!-)"[^"]*"\s*,?\s*\)$', "", start.children[-1].text)
        usage = without_help.replace('"', "")
        names = re.findall(r"--[\w-]+", usage) + re.findall(r"(?<![\w-])-\w\b", usage)
        takes_value = "<" in usage or "[" in usage
    option = Declaration(_OPTION, tuple(names), start.location, start.scope_id, takes_value=takes_value)
    yield from clap_arguments.declare_argument(option, nodes.chained_keywords(start))
