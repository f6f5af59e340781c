"""The parameters that a function or a class's constructor takes."""

import ast
import re
from dataclasses import dataclass, replace

from mkdocs_factcheck.codebase.python.functions import (
    Function,
    decorator_names,
    init_calls,
    last_name,
    parameters,
    positional_parameters,
)
from mkdocs_factcheck.codebase.python.imports import ExternalName
from mkdocs_factcheck.codebase.python.libraries.models import ModelField, fields_of, model_options
from mkdocs_factcheck.codebase.python.scopes import ScopedNode
from mkdocs_factcheck.codebase.python.source import PythonCode

# Any other decorator may change what a function takes.
_SIGNATURE_KEEPING_DECORATORS = {
    "abstractmethod",
    "asynccontextmanager",
    "cache",
    "classmethod",
    "contextmanager",
    "dataclass_transform",
    "deprecated",
    "final",
    "lru_cache",
    "no_type_check",
    "overload",
    "override",
    "staticmethod",
}
_BASES_WITHOUT_INIT = {"abc.ABC", "builtins.object", "typing.Generic", "typing.Protocol"}


@dataclass(frozen=True)
class Signature:
    """The parameters of a callable. `positional` can be passed in that order, and `keywords` by name."""

    definition: ScopedNode
    positional: tuple[str, ...]
    keywords: frozenset[str]
    required: tuple[str, ...]
    takes_any_positional: bool = False
    takes_any_keyword: bool = False

    @property
    def names(self) -> frozenset[str]:
        return self.keywords.union(self.positional)


def function_signatures(function: ScopedNode, is_bound: bool) -> list[Signature]:
    """Return a function's signature, without `self` if it `is_bound`. Empty if it is unknown."""
    node = function.node
    if not isinstance(node, Function) or not decorator_names(node) <= _SIGNATURE_KEEPING_DECORATORS:
        return []
    if "overload" in decorator_names(node):  # Its implementation is elsewhere.
        return []
    positional = positional_parameters(node)
    defaults = parameters(node)
    if is_bound and positional:
        del defaults[positional.pop(0)]
    positional_only = {parameter.arg for parameter in node.args.posonlyargs}
    signature = Signature(
        function,
        positional=tuple(positional),
        keywords=frozenset(defaults.keys() - positional_only),
        required=tuple(name for name, default in defaults.items() if default is None),
        takes_any_positional=node.args.vararg is not None,
        takes_any_keyword=node.args.kwarg is not None,
    )
    return [signature]


def constructor_signatures(cls: ScopedNode, code: PythonCode) -> list[Signature]:
    """Return one signature for each `__init__` that a class may have. Empty if they are unknown."""
    lineage = code.definitions.lineage(cls)
    if any(_customizes_creation(ancestor, code) for ancestor in lineage):
        return []
    return _inherited_signatures(lineage, code)


def _inherited_signatures(lineage: list[ScopedNode], code: PythonCode) -> list[Signature]:
    for position, ancestor in enumerate(lineage):
        node = ancestor.node
        if isinstance(node, ExternalName) and node.dotted_name in _BASES_WITHOUT_INIT:
            continue
        if not isinstance(node, ast.ClassDef):
            is_model = code.definitions.external_name(ancestor) == "pydantic.BaseModel"
            return [_model_signature(lineage, code)] if is_model else []
        bindings = ancestor.module.bindings_of(node).live("__init__")
        if bindings:
            found = [
                function_signatures(ancestor.child(binding.value), is_bound=True) for binding in bindings
            ]
            if not all(found):
                return []
            return [_with_forwarded(own, lineage[position + 1 :], code) for [own] in found]
        if "dataclass" in decorator_names(node):
            return _dataclass_signatures(lineage[position:], code)
        if node.decorator_list:
            return []
    return []


def _customizes_creation(cls: ScopedNode, code: PythonCode) -> bool:
    """Whether `__new__` or a metaclass may take arguments before `__init__` sees them."""
    if not isinstance(cls.node, ast.ClassDef):
        return False
    if "__new__" in cls.module.bindings_of(cls.node):
        return True
    for keyword in cls.node.keywords:
        if keyword.arg == "metaclass" and last_name(keyword.value) != "ABCMeta":
            metaclass = code.definitions.one(cls.sibling(keyword.value))
            if not isinstance(metaclass.node, ast.ClassDef) or code.definitions.member(metaclass, "__call__"):
                return True
    return False


def _with_forwarded(own: Signature, bases: list[ScopedNode], code: PythonCode) -> Signature:
    """Replace `**kwargs` by the base's parameters, if passing it to the base is its only use."""
    init = own.definition.node
    assert isinstance(init, Function)
    if init.args.kwarg is None:
        return own
    uses = [node for node in ast.walk(init) if isinstance(node, ast.Name) and node.id == init.args.kwarg.arg]
    super_calls = [call for base, call in init_calls(init) if base is None]
    forwarded = [keyword.value for call in super_calls for keyword in call.keywords if keyword.arg is None]
    inherited = _inherited_signatures(bases, code) if uses and uses == forwarded else []
    if len(inherited) != 1:
        return own
    base = inherited[0]
    return replace(own, keywords=own.keywords | base.keywords, takes_any_keyword=base.takes_any_keyword)


def _dataclass_signatures(lineage: list[ScopedNode], code: PythonCode) -> list[Signature]:
    classes = [cls for cls in lineage if isinstance(cls.node, ast.ClassDef)]
    are_bases_known = set(code.definitions.external_bases(lineage[0])) <= _BASES_WITHOUT_INIT
    decorators = [ast.unparse(node) for cls in classes for node in getattr(cls.node, "decorator_list", [])]
    if not are_bases_known or any("init=" in decorator for decorator in decorators):
        return []
    names = [name for cls in reversed(classes) for name in parameters(cls.node)]
    dataclasses = [cls for cls in classes if getattr(cls.node, "decorator_list", None)]
    fields = _fields(dataclasses, code)
    keywords = {*names, *(alias for field in fields for alias in field.aliases)}
    required = tuple(field.name for field in fields if _is_required(field) and not field.aliases)
    # The positions are exact only if every annotated name is an ordinary field.
    positional = tuple(dict.fromkeys(names))
    is_plain = tuple(field.name for field in fields) == positional
    return [Signature(lineage[0], positional, frozenset(keywords), required if is_plain else ())]


def _model_signature(lineage: list[ScopedNode], code: PythonCode) -> Signature:
    """Return the fields of a pydantic model. Validators may fill in fields, so none counts as required."""
    fields = _fields(lineage, code)
    keywords = {name for field in fields for name in (field.name, *field.aliases)}
    options = model_options(lineage[0], code)
    allows_extra = "extra" in options and "allow" in ast.unparse(options["extra"].node)
    has_validator = any(re.search(r"(?:model|root)_validator", cls.module.text) for cls in lineage)
    is_open = allows_extra or has_validator or "alias_generator" in options
    return Signature(lineage[0], (), frozenset(keywords), (), takes_any_keyword=is_open)


def _fields(lineage: list[ScopedNode], code: PythonCode) -> list[ModelField]:
    by_name = {field.name: field for cls in reversed(lineage) for field in fields_of(cls, code)}
    return list(by_name.values())


def _is_required(field: ModelField) -> bool:
    return field.options.keys().isdisjoint({"default", "default_factory", "factory"})
