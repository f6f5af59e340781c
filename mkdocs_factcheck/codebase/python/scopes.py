"""A syntax node together with what it can see: the scopes around it, and the arguments of a call."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from mkdocs_factcheck.codebase.python.functions import Function, is_forwarded_unchanged, parameters
from mkdocs_factcheck.codebase.python.modules import PythonModule


@dataclass(frozen=True, slots=True)
class Arguments:
    """What a call passes. Unless it `is_complete`, the call may pass more, as `f(**options)` does."""

    positional: tuple[ScopedNode, ...] = ()
    named: Mapping[str, ScopedNode] = field(default_factory=dict)
    is_complete: bool = True

    def bound_to(self, names: Sequence[str]) -> Arguments:
        """Return the same arguments, with these names given to the first positional ones."""
        named = dict(zip(names, self.positional, strict=False))
        return Arguments(self.positional[len(names) :], {**named, **self.named}, self.is_complete)

    def may_pass(self, name: str) -> bool:
        """Whether the call passes this argument, or might through unpacking."""
        return name in self.named or not self.is_complete


UNKNOWN_ARGUMENTS = Arguments(is_complete=False)


@dataclass(frozen=True, slots=True)
class ScopedNode:
    """A module, class, function or expression.

    Attributes:
        scope: The module, class or function whose names it sees.
        arguments: For a class or function that was reached through a call, the arguments of that call.
    """

    module: PythonModule
    node: ast.AST
    scope: ScopedNode | None = None
    arguments: Arguments = Arguments()

    @classmethod
    def of_module(cls, module: PythonModule) -> ScopedNode:
        return cls(module, module.tree)

    @classmethod
    def locate(cls, module: PythonModule, node: ast.AST) -> ScopedNode:
        """Return a node of a module with its enclosing scopes, whose arguments are taken as unknown."""
        if node is module.tree:
            return cls.of_module(module)
        child, parent = node, module.parents[node]
        while not _is_in_body(child, parent):
            child, parent = parent, module.parents[parent]
        return cls.locate(module, parent).called_with(UNKNOWN_ARGUMENTS).child(node)

    @property
    def line(self) -> int:
        """The node's line, or 0 for a module or a synthetic node."""
        return getattr(self.node, "lineno", 0)

    def sibling(self, node: ast.AST) -> ScopedNode:
        """Return a node that sees the same names as this one, such as a part of this expression."""
        return ScopedNode(self.module, node, self.scope)

    def child(self, node: ast.AST) -> ScopedNode:
        """Return a node in the body of this module, class or function."""
        return ScopedNode(self.module, node, self)

    def called_with(self, arguments: Arguments) -> ScopedNode:
        return replace(self, arguments=arguments)

    def call_arguments(self) -> Arguments:
        """Return what this node passes, if it is a call."""
        if not isinstance(self.node, ast.Call):
            return Arguments()
        return (self.scope or self).arguments_of(self.node)

    def arguments_of(self, call: ast.Call) -> Arguments:
        """Return the arguments of a call in this function's body, with `*args` and `**kwargs` expanded."""
        positional: list[ScopedNode] = []
        named: dict[str, ScopedNode] = {}
        is_complete = True
        for argument in call.args:
            if not isinstance(argument, ast.Starred):
                positional.append(self.child(argument))
            elif self._forwards(argument.value):
                positional += self.arguments.positional
            else:
                is_complete = False
                break
        for keyword in call.keywords:
            if keyword.arg:
                named[keyword.arg] = self.child(keyword.value)
            elif self._forwards(keyword.value):
                declared = parameters(self.node)
                named |= {name: value for name, value in self.arguments.named.items() if name not in declared}
            else:
                is_complete = False
        return Arguments(tuple(positional), named, is_complete)

    def _forwards(self, unpacked: ast.expr) -> bool:
        return self.arguments.is_complete and is_forwarded_unchanged(unpacked, self.node)


def _is_in_body(child: ast.AST, parent: ast.AST) -> bool:
    """Whether `child` is a statement in the body of a module, class or function.

    Decorators, defaults and bases are not: they are evaluated in the enclosing scope.
    """
    return isinstance(parent, ast.Module | ast.ClassDef | Function) and isinstance(child, ast.stmt)
