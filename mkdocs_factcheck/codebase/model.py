"""What a project offers its users, in the same terms for every language and library.

Declarations form trees: a command has options and subcommands, a settings class has keys, a module has
symbols. Each node that has members gives them a *scope*, an id that is unique in the repository, such as
`cmd/serve.go:serveCmd`. Members name it as their `parent`, so a tree may be spread over many files.
"""

import re
from dataclasses import dataclass
from enum import StrEnum

# The parent of a program, of an environment variable, and of a setting whose name is its whole path.
TOP_LEVEL = ""
# The name of a wildcard setting, which matches every key of a mapping.
ANY_KEY = "*"


class DeclarationKind(StrEnum):
    OPTION = "option"
    COMMAND = "command"
    ENV = "environment variable"
    SETTING = "setting"
    SYMBOL = "symbol"


@dataclass(frozen=True, slots=True)
class CodeLocation:
    """A line of code. `path` starts at the top of the repository, and `repo` names a related one."""

    path: str
    line: int
    quote: str
    repo: str | None = None


@dataclass(frozen=True, slots=True)
class Default:
    """A default value, and the line where it is written.

    `text` is `true`, `false`, `null`, a number, a string without its quotes, a duration with its unit
    (`45s`, `1h30m`), or a list with its items joined by `, `.
    """

    text: str
    location: CodeLocation


@dataclass(frozen=True, slots=True)
class Declaration:
    """An option, command, environment variable, setting or symbol.

    Attributes:
        names: What users type, the usual name first. Options have their dashes.
        parent: The scope that it is a member of.
        scope: The scope of its own members; empty if it has none. For a list, that of its items.
        default: None if it cannot be determined. If the code sets no default, its text is `null`.
        choices: The allowed values; None unless all of them are known.
        takes_value: Whether an option is followed by a value; None if that is not known.
        is_inherited: Whether an option also applies to the subcommands of its command.
        is_hidden: Whether the code hides it from users or marks it as deprecated.
    """

    kind: DeclarationKind
    names: tuple[str, ...]
    location: CodeLocation
    parent: str = TOP_LEVEL
    scope: str = ""
    default: Default | None = None
    choices: tuple[str, ...] | None = None
    takes_value: bool | None = None
    is_inherited: bool = False
    is_hidden: bool = False

    @property
    def name(self) -> str:
        return self.names[0]


@dataclass(frozen=True, slots=True)
class ScopeInclusion:
    """The scope `parent` also has the members of `included`, as with a base class or shared flags."""

    kind: DeclarationKind
    parent: str
    included: str


@dataclass(frozen=True, slots=True)
class UnknownNames:
    """Names that may be declared, though they cannot be listed: they are computed, or the file was not read.

    `pattern` is a regular expression for the names that could be meant. A `parent` of None is any scope.
    `is_inherited` is false for options that certainly do not apply to subcommands.
    """

    kind: DeclarationKind
    reason: str
    location: CodeLocation
    pattern: str = ".*"
    parent: str | None = None
    is_inherited: bool = True

    def could_be(self, name: str) -> bool:
        """Whether the name matches the pattern."""
        if self.pattern.isidentifier():  # Most are plain names, and too many for the cache of `re`.
            return self.pattern == name
        return re.fullmatch(self.pattern, name) is not None


IndexEntry = Declaration | ScopeInclusion | UnknownNames


@dataclass(frozen=True, slots=True)
class Lookup:
    """The result of a lookup: declarations were found, the name is certainly absent, or it is unknown."""

    found: tuple[Declaration, ...] = ()
    unknown: tuple[UnknownNames, ...] = ()

    @property
    def is_absent(self) -> bool:
        """Whether the code certainly has no such declaration."""
        return not self.found and not self.unknown

    @property
    def with_default(self) -> list[Declaration]:
        """One declaration for each different default."""
        by_default: dict[str, Declaration] = {}
        for declaration in self.found:
            if declaration.default:
                by_default.setdefault(declaration.default.text, declaration)
        return list(by_default.values())

    def named(self, name: str) -> "Lookup":
        """Return only the declarations of this name, and the `UnknownNames` that match it."""
        found = tuple(declaration for declaration in self.found if name in declaration.names)
        return Lookup(found, tuple(names for names in self.unknown if names.could_be(name)))
