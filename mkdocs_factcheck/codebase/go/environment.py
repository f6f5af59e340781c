"""Environment variables that Go code reads: `os.Getenv`, and the project's own wrappers of it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from mkdocs_factcheck.codebase.go import nodes
from mkdocs_factcheck.codebase.go.definitions import called_function, imported_package, resolve
from mkdocs_factcheck.codebase.go.origins import origins_of
from mkdocs_factcheck.codebase.go.values import GoEvaluator
from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, Default, IndexEntry, UnknownNames
from mkdocs_factcheck.codebase.source_tree import SourceTree
from mkdocs_factcheck.codebase.syntax import SyntaxNode

# A call with "env" in the name of its function or package, or with an argument such as "LOG_LEVEL".
CUE = r'(?:env|Env)(?:[A-Z]\w*|\.\w+)?\(|\((?:\w+, )?"[A-Z][A-Z\d]*_[A-Z\d_]+"[,)]'

_CUE = re.compile(CUE)
_STANDARD_FUNCTIONS = ("os.Getenv", "os.LookupEnv", "syscall.Getenv")
_MAX_WRAPPERS = 3


@dataclass(frozen=True)
class _EnvRead:
    """The expressions for a variable's name and default.

    `arguments` maps each parameter of the wrappers in between to the argument passed for it.
    """

    name: SyntaxNode
    default: SyntaxNode | None = None
    arguments: Mapping[SyntaxNode, SyntaxNode] = field(default_factory=dict)


def read(root: SyntaxNode) -> Iterator[IndexEntry]:
    """Yield the environment variables that a file reads."""
    lines = root.file.source.lines
    lines_with_cue = {number for number, line in enumerate(lines) if _CUE.search(line)}
    for call in root.find("call_expression"):
        if call.raw.start_point[0] in lines_with_cue:
            for env_read in _reads_of(call):
                yield from _entries(call, env_read)


def default_of(node: SyntaxNode | None) -> Default | None:
    """Return the value of an expression when no environment variable is set."""
    if node and node.type == "call_expression":
        env_reads = _reads_of(node)
        if len(env_reads) == 1:
            return GoEvaluator(env_reads[0].arguments).default(env_reads[0].default)
    return GoEvaluator().default(node)


def _entries(call: SyntaxNode, env_read: _EnvRead) -> Iterator[IndexEntry]:
    evaluator = GoEvaluator(env_read.arguments)
    name = evaluator.string(env_read.name)
    if name:
        default = evaluator.default(env_read.default) or _default_around(call)
        yield Declaration(DeclarationKind.ENV, (name,), call.location, default=default)
        return
    if _depends_on_parameter(env_read, call.enclosing("function_declaration")):
        return  # This is a wrapper, and its callers supply the names.
    for origin in origins_of(evaluator.follow_to_end(env_read.name)):
        name = evaluator.string(origin)
        pattern = evaluator.pattern(origin)
        if name:
            yield Declaration(DeclarationKind.ENV, (name,), origin.location)
        elif re.search("[A-Za-z]", pattern):  # With no fixed part, the user chooses the name.
            yield UnknownNames(DeclarationKind.ENV, "the name is computed", call.location, pattern)


def _reads_of(call: SyntaxNode, depth: int = 0) -> list[_EnvRead]:
    """Return the variables whose names come from the arguments of a call."""
    arguments = nodes.arguments_of(call)
    if not arguments:
        return []
    is_within_wrapper_package = depth > 0 and not nodes.receiver_of(call)
    if not is_within_wrapper_package and not _CUE.search(call.text, 0, _head_length(call, arguments)):
        return []
    if call.field_text("function") in _STANDARD_FUNCTIONS:
        return [_EnvRead(arguments[0])]
    if len(arguments) == 2 and imported_package(nodes.receiver_of(call)) == "k8s.io/utils/env":
        return [_EnvRead(name=arguments[0], default=arguments[1])]
    function = called_function(call) if depth < _MAX_WRAPPERS else None
    if not function:
        return []
    passed = dict(zip(nodes.parameters_of(function), arguments, strict=False))
    inner_reads = call.file.tree.derived(_wrapped_reads, function, depth + 1)
    return [_EnvRead(inner.name, inner.default, {**inner.arguments, **passed}) for inner in inner_reads]


def _head_length(call: SyntaxNode, arguments: list[SyntaxNode]) -> int:
    """Return the length of a call up to its first argument, or through the strings that it starts with."""
    end = arguments[0].raw.start_byte
    for argument in arguments[:2]:
        if argument.type == "interpreted_string_literal":
            end = argument.raw.end_byte + 1
    return end - call.raw.start_byte


def _wrapped_reads(_tree: SourceTree, function: SyntaxNode, depth: int) -> list[_EnvRead]:
    """Return the reads in a function whose names come from its parameters."""
    env_reads: dict[SyntaxNode, _EnvRead] = {}
    for _, call in nodes.calls_in(function):
        for inner in _reads_of(call, depth):
            if _depends_on_parameter(inner, function):
                default = _returned_parameter(function, inner)
                if not default and call in nodes.returned_values(function):
                    default = inner.default
                env_reads[inner.name] = _EnvRead(inner.name, default, inner.arguments)
    return list(env_reads.values())


def _depends_on_parameter(env_read: _EnvRead, function: SyntaxNode | None) -> bool:
    return bool(function and _name_inputs(env_read) & set(nodes.parameters_of(function)))


def _name_inputs(env_read: _EnvRead) -> set[SyntaxNode]:
    """Return the variables and parameters from which a variable's name is computed."""
    inputs = set()
    pending = [env_read.name]
    for expression in pending:  # The list grows as variables are followed.
        for definition in map(resolve, expression.find("identifier")):
            if definition and definition.name not in inputs:
                inputs.add(definition.name)
                value = env_read.arguments.get(definition.name, definition.value)
                if value:
                    pending.append(value)
    return inputs


def _returned_parameter(function: SyntaxNode, env_read: _EnvRead) -> SyntaxNode | None:
    """Return the one parameter that a wrapper returns unchanged, which is the default."""
    candidates = set(nodes.parameters_of(function)) - _name_inputs(env_read)
    returned = set()
    for value in nodes.returned_values(function):
        definition = resolve(value) if value.type == "identifier" else None
        if definition and definition.name in candidates:
            returned.add(definition.name)
    return returned.pop() if len(returned) == 1 else None


def _default_around(call: SyntaxNode) -> Default | None:
    """Return the default that the code around a read implies."""
    parent = call.parent
    if not parent:
        return None
    if parent.type == "binary_expression":
        return _boolean_default(parent)
    if parent.type == "expression_switch_statement":
        return _value_beside_empty_case(parent)
    outer = parent.parent
    if outer and outer.field_text("function") == "cmp.Or" and parent.children[:-1] == [call]:
        return GoEvaluator().default(parent.children[-1])
    if outer and outer.type == "short_var_declaration":
        variables = outer.field_children("left")
        return _fallback(variables) or _compared_later(variables[0])
    return None


def _boolean_default(comparison: SyntaxNode) -> Default | None:
    """Return the default that a comparison implies: `false` for `… == "true"`, and the reverse."""
    opposite = {'"true"': "false", '"false"': "true"}.get(comparison.field_text("right"))
    return Default(opposite, comparison.location) if opposite else None


def _value_beside_empty_case(switch: SyntaxNode) -> Default | None:
    """Return `x` for a switch with `case "", "x":`, where an unset variable acts like `x`."""
    for case in switch.children:
        values = case.field_children("value") if case.type == "expression_case" else []
        others = [value for value in values if value.text != '""']
        if len(values) == 2 and len(others) == 1:
            return GoEvaluator().default(others[0])
    return None


def _compared_later(variable: SyntaxNode) -> Default | None:
    """Return the boolean default of a variable whose only use is a comparison with "true" or "false"."""
    function = variable.enclosing(*nodes.FUNCTIONS)
    names = function.find("identifier") if function else []
    uses = [name.parent for name in names if name.text == variable.text and name != variable]
    if len(uses) == 1 and uses[0] and uses[0].type == "binary_expression":
        return _boolean_default(uses[0])
    return None


def _fallback(variables: list[SyntaxNode]) -> Default | None:
    """Return `x` for `value, ok := …` that is followed by `if value == "" { value = x }` or `if !ok`."""
    definition = resolve(variables[0])
    assigned = definition.assigned_values() if definition else []
    if len(assigned) != 1:
        return None
    check = assigned[0].enclosing("if_statement")
    body = check.field("consequence") if check else None
    conditions = (f'{variables[0].text} == ""', f"!{variables[-1].text}")
    if check and body and body.contains(assigned[0]) and check.field_text("condition") in conditions:
        return GoEvaluator().default(assigned[0])
    return None
