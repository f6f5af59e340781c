"""Find where a name is defined: in an enclosing scope, another module or a base class."""

import ast
import builtins
from contextlib import suppress

from mkdocs_factcheck.codebase.python.functions import (
    Function,
    all_parameters,
    decorator_names,
    parameters,
    positional_parameters,
)
from mkdocs_factcheck.codebase.python.imports import ExternalName, NameLookup
from mkdocs_factcheck.codebase.python.modules import ModuleFinder
from mkdocs_factcheck.codebase.python.scopes import ScopedNode
from mkdocs_factcheck.errors import SourceError

_MAX_ALIASES = 12


class Definitions:
    """Resolves names and attributes. An expression that cannot be resolved is returned unchanged."""

    def __init__(self, finder: ModuleFinder) -> None:
        self.finder = finder
        self._in_progress: set[ast.AST] = set()
        # The value of each loop variable in the iteration that is being read, by loop and name.
        self.loop_values: dict[tuple[ast.AST, str], ScopedNode] = {}
        self._lineages: dict[ast.AST, list[ScopedNode]] = {}

    def all(self, expression: ScopedNode) -> list[ScopedNode]:
        """Return every definition that the expression may refer to.

        A parameter whose value is unknown resolves to its `ast.arg`.
        """
        node = expression.node
        if node in self._in_progress or len(self._in_progress) > _MAX_ALIASES:
            return [expression]
        self._in_progress.add(node)
        try:
            found = [value for target in self._targets(expression) for value in self.all(target)]
        finally:
            self._in_progress.remove(node)
        return list({value.node: value for value in found}.values()) or [expression]

    def one(self, expression: ScopedNode) -> ScopedNode:
        """Return the expression's definition if it has exactly one, and otherwise the expression."""
        found = self.all(expression)
        return found[0] if len(found) == 1 else expression

    def external_name(self, expression: ScopedNode) -> str:
        """Return the dotted name of something defined outside the repository, or an empty string.

        Examples are `os.environ` and `builtins.int`.
        """
        node = self.all(expression)[0].node
        return node.dotted_name if isinstance(node, ExternalName) else ""

    def callee(self, call: ScopedNode) -> ScopedNode:
        """Return the function or class that a call invokes, with the call's arguments bound to it."""
        if not isinstance(call.node, ast.Call):
            return call
        callee = self.all(call.sibling(call.node.func))[0]
        names: list[str] = []
        if isinstance(callee.node, Function):
            names = positional_parameters(callee.node)
            if isinstance(call.node.func, ast.Attribute) and is_method(callee):
                names = names[1:]
        elif isinstance(callee.node, ast.ClassDef):
            names = self._constructor_parameters(callee)
        return callee.called_with(call.call_arguments().bound_to(names))

    def member(self, owner: ScopedNode, name: str) -> list[ScopedNode]:
        """Return the definitions of `owner.name` in a module, class or instance. Aliases are kept."""
        with suppress(SourceError):
            match owner.node:
                case ExternalName(dotted_name=dotted_name):
                    return [owner.sibling(ExternalName(f"{dotted_name}.{name}"))]
                case ast.Module():
                    return NameLookup(self.finder).in_module(owner.module, name)
                case ast.ClassDef():
                    return self._class_member(owner, name)
                case ast.Call(func=function):
                    cls = self.one(owner.sibling(function))
                    if isinstance(cls.node, ast.ClassDef):
                        return self._instance_member(cls, name)
                case ast.arg(arg="self" | "cls") if owner.scope and owner.scope.scope:
                    return self._instance_member(owner.scope.scope, name)
        return []

    def lineage(self, cls: ScopedNode) -> list[ScopedNode]:
        """Return a class and its ancestors, nearest first, including those from outside the repository."""
        if cls.node not in self._lineages:
            self._lineages[cls.node] = []  # A base may be reached through the class itself.
            self._lineages[cls.node] = self._bases(cls)
        return [cls, *self._lineages[cls.node]]

    def external_bases(self, cls: ScopedNode) -> list[str]:
        """Return the dotted names of a class's ancestors from outside the repository."""
        nodes = [ancestor.node for ancestor in self.lineage(cls)]
        return [node.dotted_name for node in nodes if isinstance(node, ExternalName)]

    def bound_to(self, use: ScopedNode, name: str) -> list[ScopedNode]:
        """Return what a name is bound to where it is used, without following aliases."""
        try:
            return self._look_up(use, name)
        except SourceError:
            return []

    def _bases(self, cls: ScopedNode) -> list[ScopedNode]:
        """Return the ancestors of a class. An ancestor that several bases share comes after them all."""
        ancestors: dict[ast.AST, ScopedNode] = {}
        for base in getattr(cls.node, "bases", []):
            unsubscripted = base.value if isinstance(base, ast.Subscript) else base
            for definition in self.all(cls.sibling(unsubscripted)):
                for ancestor in self.lineage(definition):
                    ancestors.pop(ancestor.node, None)
                    ancestors[ancestor.node] = ancestor
        return list(ancestors.values())

    def _targets(self, expression: ScopedNode) -> list[ScopedNode]:
        """Return what a name or attribute refers to directly."""
        match expression.node:
            case ast.Name(id=name):
                return self.bound_to(expression, name)
            case ast.Attribute(value=value, attr=name):
                owners = self.all(expression.sibling(value))
                return [member for owner in owners for member in self.member(owner, name)]
        return []

    def _look_up(self, use: ScopedNode, name: str) -> list[ScopedNode]:
        scope = use.scope
        line = use.line or None
        while scope:
            # A method does not see the names of its class.
            if scope is use.scope or not isinstance(scope.node, ast.ClassDef):
                found = self._in_scope(scope, name, line)
                if found:
                    return found
            if isinstance(scope.node, Function):
                line = None  # By the time that a function runs, the scopes around it are complete.
            scope = scope.scope
        if hasattr(builtins, name):
            return [use.sibling(ExternalName(f"builtins.{name}"))]
        return []

    def _in_scope(self, scope: ScopedNode, name: str, line: int | None) -> list[ScopedNode]:
        found = NameLookup(self.finder).in_body(scope, name, line)
        if found and (found[-1].node, name) in self.loop_values:
            return [self.loop_values[found[-1].node, name]]
        if not isinstance(scope.node, Function) or name not in all_parameters(scope.node):
            return found
        table = scope.module.bindings_of(scope.node)
        if any(binding.block_contains(line or 0) for binding in table.live(name, line)):
            return found
        return [_parameter_value(scope, scope.node, name), *found]

    def _class_member(self, cls: ScopedNode, name: str) -> list[ScopedNode]:
        for ancestor in self.lineage(cls):
            found = NameLookup(self.finder).in_body(ancestor, name)
            if found:
                return found
        return []

    def _instance_member(self, cls: ScopedNode, name: str) -> list[ScopedNode]:
        """Return the class's attribute, and whatever its own methods assign to `self.name`."""
        found = self._class_member(cls, name)
        for statement in getattr(cls.node, "body", []):
            if isinstance(statement, Function):
                method = ScopedNode.locate(cls.module, statement.body[0]).scope
                bindings = cls.module.bindings_of(statement).all(f"self.{name}")
                found += [ScopedNode(cls.module, binding.value, method) for binding in bindings]
        return found

    def _constructor_parameters(self, cls: ScopedNode) -> list[str]:
        for init in self.member(cls, "__init__"):
            if isinstance(init.node, Function):
                return positional_parameters(init.node)[1:]
        return [name for ancestor in reversed(self.lineage(cls)) for name in parameters(ancestor.node)]


def is_method(function: ScopedNode) -> bool:
    """Whether a function takes an instance or a class as its first argument."""
    if not isinstance(function.node, Function) or not function.scope:
        return False
    is_in_class = isinstance(function.scope.node, ast.ClassDef)
    return is_in_class and "staticmethod" not in decorator_names(function.node)


def _parameter_value(function: ScopedNode, node: Function, name: str) -> ScopedNode:
    if name in function.arguments.named:
        return function.arguments.named[name]
    default = parameters(node).get(name)
    if default and function.arguments.is_complete:
        return function.sibling(default)
    return function.child(all_parameters(node)[name])
