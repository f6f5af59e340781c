"""Follow a dotted symbol to its value: through names, imports, bases and the arguments of calls."""

import ast
from collections.abc import Iterable, Iterator

from mkdocs_factcheck.codebase.python.bindings import is_computed
from mkdocs_factcheck.codebase.python.expressions import is_field
from mkdocs_factcheck.codebase.python.functions import (
    Function,
    init_calls,
    parameters,
    positional_parameters,
)
from mkdocs_factcheck.codebase.python.imports import ExternalName, NameLookup
from mkdocs_factcheck.codebase.python.modules import ModuleFinder
from mkdocs_factcheck.codebase.python.scopes import UNKNOWN_ARGUMENTS, Arguments, ScopedNode
from mkdocs_factcheck.errors import SourceError

_MAX_STEPS = 300


class ValueResolver:
    """Resolves one symbol. A name that is bound in several branches has several values.

    A parameter resolves to its default. Methods raise SourceError if a value is only known at run time.
    """

    def __init__(self, finder: ModuleFinder) -> None:
        self._finder = finder
        self._steps = 0

    def member(self, owner: ScopedNode, name: str) -> list[ScopedNode]:
        """Return the possible values of `owner.name`, with aliases resolved."""
        self._count_step(name)
        return self.follow_all(self._member_as_written(owner, name))

    def bound(self, owner: ScopedNode, name: str, line: int | None = None) -> list[ScopedNode]:
        """Return what the owner's body binds the name to, at a line or else at its end."""
        return _readable(NameLookup(self._finder).in_body(owner, name, line), name)

    def follow(self, expression: ScopedNode) -> list[ScopedNode]:
        """Return the values that a name refers to. A name from outside the repository is returned as is."""
        node = expression.node
        match node:
            case ast.Name():
                return self._follow_name(expression, node)
            case ast.Attribute():
                owners = self.follow(expression.sibling(node.value))
                members = [member for owner in owners for member in self.member(owner, node.attr)]
                return members or [expression]
            case ast.Call() if is_field(node):
                defaults = [keyword.value for keyword in node.keywords if keyword.arg == "default"]
                defaults += node.args
                if defaults:
                    return self.follow(expression.sibling(defaults[0]))
        return [expression]

    def follow_all(self, expressions: Iterable[ScopedNode]) -> list[ScopedNode]:
        return [value for expression in expressions for value in self.follow(expression)]

    def _count_step(self, name: str) -> None:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise SourceError(f"`{name}` is circular, or defined through too many other names")

    def _member_as_written(self, owner: ScopedNode, name: str) -> list[ScopedNode]:
        node = owner.node
        match node:
            case ast.Module():
                return _readable(NameLookup(self._finder).in_module(owner.module, name), name)
            case ast.ClassDef():
                attributes = self._attribute(owner, name)
                if not attributes and name == "__init__":
                    return [owner]  # A dataclass or a model takes its fields as arguments.
                return attributes
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                passed = _argument_for(owner, name)
                if passed:
                    return passed
                default = parameters(node).get(name)
                return [owner.sibling(default)] if default else self.bound(owner, name)
            case ast.Call():
                return self._member_of_call(owner, node, name)
            case ast.Dict():
                item = owner.module.items_of(node).get(name)
                return [owner.sibling(item)] if item else []
        return []

    def _follow_name(self, expression: ScopedNode, node: ast.Name) -> list[ScopedNode]:
        scope = expression.scope
        earlier = self._bound_above(scope, node) if scope else []
        if earlier:
            return earlier
        while scope:
            is_module = scope.scope is None
            if is_module or self._is_bound_in(scope, node):
                return self.member(scope, node.id) or [expression]
            scope = scope.scope
        return [expression]

    def _is_bound_in(self, scope: ScopedNode, node: ast.Name) -> bool:
        """Whether the name refers to a binding in this scope.

        In `size = size`, the name on the right belongs to the enclosing scope.
        """
        table = scope.module.bindings_of(scope.node)
        is_parameter = isinstance(scope.node, Function) and node.id in parameters(scope.node)
        if not (is_parameter or node.id in table or f"self.{node.id}" in table):
            return False
        return any(value.node is not node for value in self._member_as_written(scope, node.id))

    def _bound_above(self, scope: ScopedNode, node: ast.Name) -> list[ScopedNode]:
        """Return the values that the statements above a use of a name bind it to."""
        parameter_values: list[ScopedNode] = []
        if isinstance(scope.node, Function) and node.id in parameters(scope.node):
            parameter_values = self.member(scope, node.id)
            # Docs state a default of None, even if the body then replaces it.
            if all(_is_none(value.node) for value in parameter_values):
                return []
            if scope.module.bindings_of(scope.node).is_always_bound(node.id):
                parameter_values = []
        self._count_step(node.id)
        earlier = self.bound(scope, node.id, node.lineno)
        if not earlier:
            return []
        return [*parameter_values, *self.follow_all(earlier)]

    def _member_of_call(self, call: ScopedNode, node: ast.Call, name: str) -> list[ScopedNode]:
        """Return the call's argument of that name, or else the callee's member, given those arguments."""
        arguments = call.call_arguments()
        if name in arguments.named:
            return [arguments.named[name]]
        for callee in self.follow(call.sibling(node.func)):
            if isinstance(callee.node, Function):
                named = arguments.bound_to(positional_parameters(callee.node))
                return self.member(callee.called_with(named), name)
            if isinstance(callee.node, ast.ClassDef):
                instance = callee.called_with(arguments)
                initializers = map(_own_init, self._classes_with_arguments(instance))
                init = next(filter(None, initializers), None)
                if init and name in init.arguments.named:
                    return [init.arguments.named[name]]
                return self.member(instance, name)
        return []

    def _attribute(self, owner: ScopedNode, name: str) -> list[ScopedNode]:
        """Return the values of a class attribute or of one that `__init__` sets, here or in a base.

        If there is no such attribute, use the constructor's parameter of that name.
        """
        found: list[ScopedNode] = []
        for cls in self._classes_with_arguments(owner):
            class_attribute = self.bound(cls, name)
            init = _own_init(cls)
            if not init:
                passed = _argument_for(cls, name)
                if passed:
                    return passed
                if class_attribute and not found:
                    return class_attribute
                continue
            assigned = self.bound(init, f"self.{name}")
            is_passed = name in init.arguments.named or _uses_arguments(assigned, init)
            if class_attribute and not found and not is_passed:
                return class_attribute
            base_calls = [call for _, call in init_calls(init.node)]
            # A base's `__init__` that runs later may set it again.
            if assigned and all(call.lineno <= assigned[-1].line for call in base_calls):
                return assigned
            found = assigned or _argument_for(init, name) or found or self._member_as_written(init, name)
            if found and not base_calls:
                break
        return found

    def _classes_with_arguments(self, owner: ScopedNode) -> Iterator[ScopedNode]:
        """Yield the class and then its bases, each with the arguments that reach it."""
        through_super = owner.arguments
        to_named_bases: dict[ast.AST, Arguments] = {}
        for ancestor in self._lineage(owner):
            cls = ancestor.called_with(to_named_bases.get(ancestor.node, through_super))
            init = _own_init(cls)
            if not init:
                fields = self._fields(cls) if cls.arguments.positional else []
                through_super = cls.arguments.bound_to(fields)
                yield cls.called_with(through_super)
                continue
            yield cls
            super_calls = {}
            for base, call in init_calls(init.node):
                if base is None:
                    super_calls[ast.dump(call)] = init.arguments_of(call)
                    continue
                for named_base in self.follow(init.child(base)):
                    to_named_bases[named_base.node] = init.arguments_of(call)
            if len(super_calls) > 1:  # Which call is made is only known at run time.
                through_super = UNKNOWN_ARGUMENTS
            else:
                through_super = next(iter(super_calls.values()), Arguments())

    def _lineage(self, cls: ScopedNode) -> Iterator[ScopedNode]:
        """Yield the class and its bases in the repository. A base that several share comes after them."""
        yield cls
        assert isinstance(cls.node, ast.ClassDef)
        ancestors: dict[ast.AST, ScopedNode] = {}
        for base in self.follow_all(map(cls.sibling, cls.node.bases)):
            if isinstance(base.node, ast.ClassDef):
                for ancestor in self._lineage(base):
                    ancestors.pop(ancestor.node, None)
                    ancestors[ancestor.node] = ancestor
        yield from ancestors.values()

    def _fields(self, cls: ScopedNode) -> list[str]:
        """Return the fields that a class with no `__init__` takes, in order."""
        lineage = list(self._lineage(cls))
        if any(map(_own_init, lineage)):
            return []
        names = [name for ancestor in reversed(lineage) for name in parameters(ancestor.node)]
        return list(dict.fromkeys(names))


def _readable(values: list[ScopedNode], name: str) -> list[ScopedNode]:
    """Return the values that are in the repository. Raises SourceError if one is computed."""
    for value in values:
        if is_computed(value.node):
            raise SourceError(f"`{name}` is computed at line {value.line}, so its value cannot be read")
    return [value for value in values if not isinstance(value.node, ExternalName)]


def _own_init(cls: ScopedNode) -> ScopedNode | None:
    """Return the class's own `__init__`, with the arguments that the class was given."""
    for binding in cls.module.bindings_of(cls.node).live("__init__"):
        if isinstance(binding.value, Function):
            after_self = positional_parameters(binding.value)[1:]
            return cls.child(binding.value).called_with(cls.arguments.bound_to(after_self))
    return None


def _argument_for(callee: ScopedNode, name: str) -> list[ScopedNode]:
    """Return the argument for a parameter or a field, if the call has one."""
    if not callee.arguments.may_pass(name) or name not in parameters(callee.node):
        return []
    if name not in callee.arguments.named:
        raise SourceError(f"what is passed as `{name}` cannot be read without running it")
    return [callee.arguments.named[name]]


def _uses_arguments(values: list[ScopedNode], init: ScopedNode) -> bool:
    """Whether the values depend on a parameter for which the call may pass something."""
    names = {node.id for value in values for node in ast.walk(value.node) if isinstance(node, ast.Name)}
    return any(map(init.arguments.may_pass, names.intersection(parameters(init.node))))


def _is_none(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and node.value is None
