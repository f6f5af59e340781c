"""What the readers of command-line libraries share."""

from collections.abc import Iterator

from mkdocs_factcheck.codebase.model import (
    CodeLocation,
    Declaration,
    DeclarationKind,
    IndexEntry,
    ScopeInclusion,
    UnknownNames,
)

COMMAND_LINE_KINDS = (DeclarationKind.COMMAND, DeclarationKind.OPTION)


def include(parent: str, included: str) -> Iterator[IndexEntry]:
    """Yield the entries that add the options and subcommands of `included` to `parent`."""
    for kind in COMMAND_LINE_KINDS:
        yield ScopeInclusion(kind, parent, included)


def unknown_members(scope: str, reason: str, location: CodeLocation) -> Iterator[IndexEntry]:
    """Yield the entries that let a command have any option and any subcommand."""
    for kind in COMMAND_LINE_KINDS:
        yield UnknownNames(kind, reason, location, parent=scope)


def built_in_option(names: tuple[str, ...], scope: str, location: CodeLocation) -> Declaration:
    """Return a flag that the library adds by itself, such as `--help`. Docs need not list it."""
    return Declaration(
        DeclarationKind.OPTION, names, location, scope, takes_value=False, is_inherited=True, is_hidden=True
    )


def variables_of(option: Declaration, names: list[str]) -> Iterator[Declaration]:
    """Yield the environment variables that set an option, with its default and choices."""
    for name in names:
        yield Declaration(
            DeclarationKind.ENV,
            (name,),
            option.location,
            default=option.default,
            choices=option.choices,
            is_hidden=option.is_hidden,
        )


def split_switches(declarations: list[str]) -> tuple[list[str], list[str]]:
    """Split Click's `--shout/--no-shout` into the names that switch on and those that switch off."""
    on_names, off_names = [], []
    for declaration in declarations:
        on_name, _, off_name = declaration.partition("/")
        on_names.append(on_name.strip())
        off_names.append(off_name.strip())
    return _flags(on_names), _flags(off_names)


def long_first(names: list[str]) -> tuple[str, ...]:
    """Return the names with `--long` ones before `-s` ones."""
    return tuple(sorted(names, key=lambda name: not name.startswith("--")))


def _flags(names: list[str]) -> list[str]:
    return [name for name in names if name.startswith("-")]
