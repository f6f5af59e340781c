"""Search the text of the repository for variables.

The index knows the languages that it reads. A variable may also be read by a Makefile, a workflow, a
template or code in another language, so a name is absent only if no line outside comments has it.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.mentions.variables import NAME
from mkdocs_factcheck.sources.git.code_search import search_code

# These make a settings library derive a variable from each field, so the code never spells out its name.
# The index understands the first group of libraries, but not the second.
_INDEXED_LIBRARIES = ("env_prefix", "EnvPrefix", "envconfig.Process")
_OTHER_LIBRARIES = (
    "envvar_prefix",
    "EnvVarPrefix",
    "DefaultEnvars",
    "Environment::with_prefix",
    "::prefixed(",
)

# `#[arg(env = "X")]` and `#define X` are code.
_COMMENT = re.compile(r"(?:^|[ \t])(?:\#(?!\[|define|if)|//|/\*|<!--).*|^[ \t]*+\* .*")
_NAME = re.compile(NAME)
# `"ACME_" + key`, `f"ACME_DB_{key}"`
_START_OF_COMPUTED_NAME = re.compile(r"""\b([A-Z][A-Z0-9_]*+)(?<=_)["'{%$]""")
_MAX_CUES_PER_SEARCH = 1000


@dataclass(frozen=True, slots=True)
class VariablesInText:
    """What the lines of code say, without their comments.

    Attributes:
        computed_starts: The beginnings of names that the code puts together.
        has_indexed_library: A settings library that the index understands may derive variables.
        has_other_library: A library that the index does not understand may derive variables.
    """

    names: frozenset[str]
    computed_starts: frozenset[str]
    has_indexed_library: bool
    has_other_library: bool

    def has(self, name: str) -> bool:
        """Return whether the code spells the name out. Container images read `NAME_FILE` for any `NAME`."""
        return name in self.names or name.removesuffix("_FILE") in self.names


def search_variables(subjects: Subjects, cues: Iterable[str]) -> VariablesInText:
    """Read the lines that have one of the names or prefixes. Raises SourceError if some code is absent."""
    all_cues = [*sorted(cues), *_INDEXED_LIBRARIES, *_OTHER_LIBRARIES]
    lines = []
    for subject in subjects.all:
        for first in range(0, len(all_cues), _MAX_CUES_PER_SEARCH):
            lines += search_code(
                subjects.history(subject), all_cues[first : first + _MAX_CUES_PER_SEARCH], ".+"
            )
    code = "\n".join(_COMMENT.sub("", line) for line in lines)
    return VariablesInText(
        names=frozenset(_NAME.findall(code)),
        computed_starts=frozenset(_START_OF_COMPUTED_NAME.findall(code)),
        has_indexed_library=any(cue in code for cue in _INDEXED_LIBRARIES),
        has_other_library=any(cue in code for cue in _OTHER_LIBRARIES),
    )
