"""The readers of Go code."""

from functools import partial

from mkdocs_factcheck.codebase.go import (
    cobra,
    env_tags,
    environment,
    flag_helpers,
    flag_structs,
    flags,
    kingpin,
    settings,
    symbols,
    urfave,
    viper,
)
from mkdocs_factcheck.codebase.go.nodes import GO
from mkdocs_factcheck.codebase.model import DeclarationKind
from mkdocs_factcheck.codebase.quoted_names import quoted_names_reader
from mkdocs_factcheck.codebase.syntax import syntax_reader

_PATHS = r"\.go$"
_ENV = [DeclarationKind.ENV]
_SETTINGS = [DeclarationKind.SETTING]
_COMMAND_LINE = [DeclarationKind.OPTION, DeclarationKind.COMMAND]

_reader = partial(syntax_reader, grammar=GO, paths=_PATHS)

READERS = [
    _reader("go.flags", kinds=_COMMAND_LINE, cue=flags.CUE, read=flags.read),
    _reader("go.flag-helpers", kinds=_COMMAND_LINE, cue=flag_helpers.CUE, read=flag_helpers.read),
    _reader(
        "go.flag-structs",
        kinds=[DeclarationKind.OPTION, *_ENV, *_SETTINGS],
        cue=flag_structs.CUE,
        read=flag_structs.read,
    ),
    _reader("go.cobra", kinds=_COMMAND_LINE, cue=cobra.CUE, read=cobra.read),
    _reader("go.urfave", kinds=_COMMAND_LINE, cue=urfave.CUE, read=urfave.read),
    _reader("go.kingpin", kinds=_COMMAND_LINE + _ENV, cue=kingpin.CUE, read=kingpin.read),
    _reader("go.environment", kinds=_ENV, cue=environment.CUE, read=environment.read),
    _reader("go.env-tags", kinds=_ENV, cue=env_tags.CUE, read=env_tags.read),
    quoted_names_reader("go.quoted-names", _PATHS),
    _reader("go.viper", kinds=_SETTINGS + _ENV, cue=viper.CUE, read=viper.read),
    _reader("go.settings", kinds=_SETTINGS, cue=settings.CUE, read=settings.read),
    _reader(
        "go.symbols", kinds=[DeclarationKind.SYMBOL], cue=r"\b(?:func|type|var|const)\b", read=symbols.read
    ),
]
