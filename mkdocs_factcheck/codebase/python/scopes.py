"""A piece of Python together with what it can see: the scopes around it, and the arguments of a call."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mkdocs_factcheck.codebase.python.bindings import is_handed_on, parameters


@dataclass(frozen=True, slots=True)
class Arguments:
    """What a call passes. Unless it `is_complete`, the call may pass more, as `f(**options)` does."""

    positional: tuple[Thing, ...] = ()
    named: Mapping[str, Thing] = field(default_factory=dict)
    is_complete: bool = True

    def bound_to(self, names: Sequence[str]) -> Arguments:
        """The first positional arguments get these names."""
        named = dict(zip(names, self.positional, strict=False))
        return Arguments(self.positional[len(names) :], {**named, **self.named}, self.is_complete)

    def may_hold(self, name: str) -> bool:
        return name in self.named or not self.is_complete


@dataclass(frozen=True, slots=True)
class Thing:
    """A module, class, function or expression.

    `scope` is the module, class or function whose names it sees. A class or function that is reached
    through a call has been `given` that call's arguments.
    """

    file: Path
    node: ast.AST
    scope: Thing | None = None
    given: Arguments = Arguments()

    @property
    def line(self) -> int:
        return getattr(self.node, "lineno", 0)

    def part(self, node: ast.AST) -> Thing:
        return Thing(self.file, node, self.scope)

    def child(self, node: ast.AST) -> Thing:
        return Thing(self.file, node, self)

    def called_with(self, given: Arguments) -> Thing:
        return replace(self, given=given)

    def passes(self, call: ast.Call) -> Arguments:
        """The arguments of a call in this scope, with its own `*args` and `**kwargs` spelt out."""
        positional: list[Thing] = []
        named: dict[str, Thing] = {}
        is_complete = True
        for argument in call.args:
            if not isinstance(argument, ast.Starred):
                positional.append(self.child(argument))
            elif self._hands_on(argument.value):
                positional += self.given.positional
            else:
                is_complete = False
                break
        for keyword in call.keywords:
            if keyword.arg:
                named[keyword.arg] = self.child(keyword.value)
            elif self._hands_on(keyword.value):
                taken = parameters(self.node)
                named |= {name: value for name, value in self.given.named.items() if name not in taken}
            else:
                is_complete = False
        return Arguments(tuple(positional), named, is_complete)

    def _hands_on(self, unpacked: ast.expr) -> bool:
        return self.given.is_complete and is_handed_on(unpacked, self.node)
