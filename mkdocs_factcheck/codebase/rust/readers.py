"""The readers of Rust code."""

from functools import partial

from mkdocs_factcheck.codebase.model import DeclarationKind
from mkdocs_factcheck.codebase.quoted_names import quoted_names_reader
from mkdocs_factcheck.codebase.rust import clap_builder, clap_derive, environment, serde, symbols
from mkdocs_factcheck.codebase.rust.nodes import RUST
from mkdocs_factcheck.codebase.syntax import syntax_reader

_PATHS = r"\.rs$"
_CLAP_KINDS = [DeclarationKind.OPTION, DeclarationKind.COMMAND, DeclarationKind.ENV]

_reader = partial(syntax_reader, grammar=RUST, paths=_PATHS)

READERS = [
    _reader("rust.clap-derive", kinds=_CLAP_KINDS, cue=clap_derive.CUE, read=clap_derive.read),
    _reader("rust.clap-builder", kinds=_CLAP_KINDS, cue=clap_builder.CUE, read=clap_builder.read),
    _reader("rust.environment", kinds=[DeclarationKind.ENV], cue=environment.CUE, read=environment.read),
    quoted_names_reader("rust.quoted-names", _PATHS),
    _reader("rust.serde", kinds=[DeclarationKind.SETTING], cue=serde.CUE, read=serde.read),
    _reader("rust.symbols", kinds=[DeclarationKind.SYMBOL], cue=r"\w", read=symbols.read),
]
