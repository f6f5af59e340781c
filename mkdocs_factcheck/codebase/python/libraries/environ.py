"""Environment variables that are read with `os.environ`, `os.getenv`, or the project's wrappers of them."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, Default, IndexEntry, UnknownNames
from mkdocs_factcheck.codebase.python.constants import ENVIRON, ENVIRON_GETTERS
from mkdocs_factcheck.codebase.python.definitions import is_method
from mkdocs_factcheck.codebase.python.functions import Function, last_name, parameters
from mkdocs_factcheck.codebase.python.scopes import ScopedNode
from mkdocs_factcheck.codebase.python.source import ANY_TEXT, PythonCode, PythonFile, python_reader, receiver
from mkdocs_factcheck.codebase.source_tree import SourceTree

_VARIABLE = r"[A-Z][A-Z0-9]*_[A-Z0-9_]+"
_QUOTED_VARIABLE = re.compile(rf"""["']({_VARIABLE})["']""")
# Calling an instance of one of these, or a method of it, reads a variable.
_ENV_READER_CLASSES = ("environ.Env", "environs.Env", "starlette.config.Config", "decouple.Config")
_ENV_READER_FUNCTIONS = ("decouple.config", "environs.env.")
_DEFAULT_PARAMETERS = ("default", "default_value", "fallback")
_CHOICES_PARAMETERS = ("choices", "allowed", "allowed_values")
_CONVERSIONS = {"int", "float", "str", "lower", "upper", "strip", "casefold"}
_TRUE_WORDS = {"1", "true", "yes", "on"}
_MAX_WRAPPERS = 3


def read(file: PythonFile) -> Iterator[IndexEntry]:
    """Yield the environment variables that a file reads."""
    for node in file.find(ast.expr):
        if not _may_read_variable(node):
            continue
        for expression in file.unrolled(file.scoped(node)):
            names = _direct_reads(expression, file) or _wrapped_reads(expression, file, _MAX_WRAPPERS)
            for name in names:
                yield from _entries(name, expression, file)


def _may_read_variable(node: ast.expr) -> bool:
    """Whether the expression looks like a read of a variable. This avoids resolving most names."""
    match node:
        case ast.Subscript(ctx=ast.Load()):
            return "env" in last_name(node.value).lower()
        case ast.Compare(ops=[ast.In() | ast.NotIn()]):
            return "env" in last_name(node.comparators[0]).lower()
        case ast.Call():
            owner = getattr(node.func, "value", node.func)
            if "env" in f"{last_name(owner)} {last_name(node)}".lower():
                return True
            arguments = [*node.args[:2], *(keyword.value for keyword in node.keywords)]
            words = [getattr(argument, "value", None) for argument in arguments]
            words += map(last_name, arguments)
            return any(isinstance(word, str) and re.fullmatch(_VARIABLE, word) for word in words)
    return False


def _direct_reads(expression: ScopedNode, code: PythonCode) -> list[ScopedNode]:
    """Return the argument that names the variable, if the expression itself reads one."""
    match expression.node:
        case ast.Subscript(value=mapping, slice=name, ctx=ast.Load()):
            if _is_environ(expression.sibling(mapping), code):
                return [expression.sibling(name)]
        case ast.Compare(left=name, ops=[ast.In() | ast.NotIn()], comparators=[mapping]):
            if _is_environ(expression.sibling(mapping), code):
                return [expression.sibling(name)]
        case ast.Call() if _is_getter(expression, code):
            key = expression.call_arguments().bound_to(["key"]).named.get("key")
            return [key] if key else []
    return []


def _is_environ(mapping: ScopedNode, code: PythonCode) -> bool:
    """Whether the mapping is `os.environ`, a copy of it, or a parameter named `environ`."""
    for definition in code.definitions.all(mapping):
        match definition.node:
            case ast.arg(arg="environ") if "wsgi" not in definition.module.text.lower():
                return True
            case ast.Call(func=ast.Attribute(attr="copy")):
                definition = receiver(definition)
            case ast.Call(func=ast.Name(id="dict"), args=[copied]):
                definition = definition.sibling(copied)
        if code.definitions.external_name(definition) == ENVIRON:
            return True
    return False


def _is_getter(call: ScopedNode, code: PythonCode) -> bool:
    assert isinstance(call.node, ast.Call)
    name = code.definitions.external_name(call.sibling(call.node.func))
    if name in ENVIRON_GETTERS or name.startswith(_ENV_READER_FUNCTIONS):
        return True
    if last_name(call.node) == "get" and _is_environ(receiver(call), code):
        return True
    instance = code.definitions.one(receiver(call))
    if not isinstance(instance.node, ast.Call) or last_name(call.node) in ("read_env", "prefixed"):
        return False
    return code.definitions.external_name(instance.sibling(instance.node.func)) in _ENV_READER_CLASSES


def _wrapped_reads(call: ScopedNode, code: PythonCode, depth: int) -> list[ScopedNode]:
    """Return the names that a function of the project reads on behalf of this call."""
    if not depth or not isinstance(call.node, ast.Call):
        return []
    wrapper = code.definitions.callee(call)
    if not isinstance(wrapper.node, Function) or "env" not in wrapper.module.text.lower():
        return []
    names = []
    for node in ast.walk(wrapper.node):
        if not isinstance(node, ast.expr):
            continue
        inner = wrapper.child(node)
        if _may_read_variable(node):
            names += _direct_reads(inner, code)
        if isinstance(node, ast.Call) and node.args and _uses_parameter(wrapper.child(node.args[0])):
            names += _wrapped_reads(inner, code, depth - 1)
    passed_on = [name for name in names if _uses_parameter(name)]
    return list({code.name_pattern(name): name for name in passed_on}.values())


def _uses_parameter(name: ScopedNode) -> bool:
    """Whether a name is made from a parameter of the function around it, directly or through a local."""
    function = name.scope
    if function is None or not isinstance(function.node, Function):
        return False
    used = _names_in(name.node)
    table = name.module.bindings_of(function.node)
    bindings = [binding for local in used for binding in table.all(local)]
    for binding in bindings:
        value = binding.value
        used |= _names_in(value.iter if isinstance(value, ast.For) else value)
    return not used.isdisjoint(parameters(function.node).keys() - {"self", "cls"})


def _names_in(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def _entries(name: ScopedNode, read: ScopedNode, file: PythonFile) -> Iterator[IndexEntry]:
    location = file.location(read)
    text = file.string(name)
    if text:
        if name.module is file.module and 0 < name.line - read.line < 3:
            location = file.location(name)  # The call is spread over several lines.
        choices = file.choices(_argument(read, _CHOICES_PARAMETERS, file))
        yield Declaration(
            DeclarationKind.ENV, (text,), location, default=_default(read, file), choices=choices
        )
        return
    pattern = file.name_pattern(name)
    if not pattern.replace(ANY_TEXT, "").strip("_"):
        if _is_in_named_wrapper(read) and _uses_parameter(name):
            return
        # With no fixed part, the user chooses the name, or it is written somewhere in the code.
        pattern = file.tree.derived(_quoted_variables)
    reason = f"{file.path} computes the name of an environment variable"
    yield UnknownNames(DeclarationKind.ENV, reason, location, pattern)


def _is_in_named_wrapper(read: ScopedNode) -> bool:
    """Whether the read is in a function such as `env_int`, whose callers supply the names."""
    function = read.scope
    return function is not None and not is_method(function) and "env" in getattr(function.node, "name", "")


def _quoted_variables(tree: SourceTree) -> str:
    """Return a regular expression for the strings in the Python code that look like variables."""
    names: set[str] = set()
    for path in tree.paths_containing("_", ".py"):
        names.update(_QUOTED_VARIABLE.findall(tree.read(path).text))
    return "|".join(sorted(names))


def _argument(call: ScopedNode, names: tuple[str, ...], code: PythonCode) -> ScopedNode | None:
    named = code.definitions.callee(call).arguments.named
    return next((named[name] for name in names if name in named), None)


def _default(read: ScopedNode, file: PythonFile) -> Default | None:
    """Return the value that the code uses when the variable is not set."""
    if not isinstance(read.node, ast.Call):
        return None
    whole = _with_conversions(read, file)
    given = _argument(read, _DEFAULT_PARAMETERS, file)
    if given is None and file.definitions.external_name(read.sibling(read.node.func)) in ENVIRON_GETTERS:
        given = read.call_arguments().bound_to(["key", "default"]).named.get("default")
    declared = file.default(given)
    folded = file.default(whole)
    if folded is None:
        has_fallback = isinstance(whole.node, ast.BoolOp)
        return None if has_fallback or (declared and declared.text == "null") else declared
    if folded.text == "null" and not _is_final_value(whole):
        return None
    if declared and declared.text != "null":
        return replace(folded, location=declared.location)
    return folded


def _with_conversions(read: ScopedNode, file: PythonFile) -> ScopedNode:
    """Return the expression around a read: `int(…)`, `.lower()`, `== "true"` and `or fallback`."""
    node = read.node
    while True:
        parent = file.module.parents[node]
        match parent:
            case ast.Attribute() | ast.Call() if _is_conversion(last_name(parent)):
                pass
            case ast.BoolOp(op=ast.Or()) if parent.values[-1] is not node:
                pass
            case ast.Compare(ops=[ast.Eq() | ast.In()], comparators=[right]) if parent.left is node:
                words = {word.lower() for word in file.strings(read.sibling(right))}
                if words.isdisjoint(_TRUE_WORDS):
                    return read.sibling(node)
            case _:
                return read.sibling(node)
        node = parent


def _is_conversion(function: str) -> bool:
    return function in _CONVERSIONS or function.lower().endswith(("bool", "boolean"))


def _is_final_value(expression: ScopedNode) -> bool:
    """Whether the value is assigned to a name that is never reassigned.

    Otherwise, later code may replace None with the real default.
    """
    scope = expression.scope
    match expression.module.parents[expression.node]:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)) if scope:
            return len(expression.module.bindings_of(scope.node).all(name)) == 1
    return False


READER = python_reader(
    "environ",
    [DeclarationKind.ENV],
    rf"""environ\b|(?:env|Env)\w*(?:\.\w+)?\(|\(\s*["']{_VARIABLE}["']""",
    read,
)
