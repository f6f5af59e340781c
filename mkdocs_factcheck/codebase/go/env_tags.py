"""Environment variables in struct tags, as caarlos0/env, envconfig and cleanenv read them."""

import re
from collections.abc import Iterator

from mkdocs_factcheck.codebase.go import nodes
from mkdocs_factcheck.codebase.go.struct_fields import StructField, fields_of
from mkdocs_factcheck.codebase.go.values import GoEvaluator
from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, Default, IndexEntry, UnknownNames
from mkdocs_factcheck.codebase.syntax import SyntaxNode

CUE = r'env(?:config)?:"|envconfig\.'

_ENV = DeclarationKind.ENV
_DEFAULT_TAGS = ("envDefault", "env-default", "default")


def read(root: SyntaxNode) -> Iterator[IndexEntry]:
    """Yield the variables that a file's struct tags name, and a pattern for those that envconfig derives."""
    for struct in root.find("struct_type"):
        for field in fields_of(struct):
            yield from _read_field(field)
    for name, call in nodes.calls_in(root):
        if name in ("Process", "MustProcess") and call.text.startswith("envconfig."):
            arguments = nodes.arguments_of(call)
            prefix = GoEvaluator().string(arguments[0]) if arguments else None
            if prefix:
                pattern = re.escape(prefix.upper()) + "_.*"
                yield UnknownNames(_ENV, "envconfig derives names from fields", call.location, pattern)


def _read_field(field: StructField) -> Iterator[IndexEntry]:
    tag = field.tags.get("env") or field.tags.get("envconfig", "")
    name, _, options = tag.partition(",")
    if name in ("", "-"):
        return
    location = field.node.location
    texts = [field.tags[key] for key in _DEFAULT_TAGS if key in field.tags]
    texts += re.findall(r"\bdefault=(.*)", options)
    default = Default(texts[0], location) if texts else None
    yield Declaration(_ENV, (name,), location, default=default)
    yield UnknownNames(_ENV, "the name may be given a prefix", location, f".+_{re.escape(name)}")
