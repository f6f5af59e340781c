"""The prefixes of a project's variables, and whether all variables with one of them are known."""

from collections import Counter
from collections.abc import Collection

from mkdocs_factcheck.comparisons.variables.code_text import VariablesInText
from mkdocs_factcheck.mentions.subjects import Subjects, words_of

# The words of a project's name that its variables often leave out.
_OPTIONAL_WORDS = frozenset({"PY", "PYTHON", "JS", "GO", "RS", "NG", "NGX", "CLI", "APP"})
# This many declared names with a prefix show that the index understands how the project reads variables.
_FEWEST_DECLARED = 3
# If this many documented names are missing, the code probably derives names in a way that is not indexed.
_MANY_MISSING = 5
_LARGE_SHARE_MISSING = 1 / 3


def own_prefixes(subjects: Subjects, declared: Collection[str]) -> set[str]:
    """Return the prefixes that name the project: ARGOCD_ and ARGO_CD_ for `Argo CD`.

    One word of the name, as ARGO_ is of `Argo Workflows`, counts if no other prefix is declared as often.
    """
    first_words = Counter(name.partition("_")[0] for name in declared)
    usual_words = [word for word, count in first_words.most_common(1) if count >= _FEWEST_DECLARED]
    prefixes = set()
    for name in (*subjects.own_names, *subjects.project.related):
        words = [word.upper() for word in words_of(name) if word.isascii()]
        core_words = [word for word in words if word not in _OPTIONAL_WORDS]
        usual_word = [word for word in usual_words if word in words]
        for spelling in (words, core_words, usual_word):
            if spelling:
                prefixes |= {"".join(spelling) + "_", "_".join(spelling) + "_"}
    return prefixes


def missing_with_prefix(
    prefix: str,
    suspects: Collection[str],
    confirmed: Collection[str],
    declared: Collection[str],
    text: VariablesInText,
) -> set[str]:
    """Return the suspect names with the prefix that the code certainly lacks.

    Args:
        suspects: Names on the pages that are not declared.
        confirmed: Names on the pages that are declared.
        declared: All names in the index.
    """
    own_declared = _with_prefix(prefix, declared)
    if not own_declared and not _with_prefix(prefix, text.names):
        return set()  # The variables are read by code that is kept elsewhere.

    has_derived_names = not own_declared <= text.names
    is_understood = len(own_declared) >= _FEWEST_DECLARED or has_derived_names
    if text.has_other_library or (text.has_indexed_library and not is_understood):
        return set()
    # If the index understands the code, it already covers names that are computed from the bare prefix.
    computed_starts = text.computed_starts - {prefix} if is_understood else text.computed_starts

    own_suspects = _with_prefix(prefix, suspects)
    missing = {
        name for name in own_suspects if not text.has(name) and not name.startswith(tuple(computed_starts))
    }
    documented = len(own_suspects) + len(_with_prefix(prefix, confirmed))
    if len(missing) >= _MANY_MISSING and len(missing) > _LARGE_SHARE_MISSING * documented:
        return set()
    return missing


def _with_prefix(prefix: str, names: Collection[str]) -> set[str]:
    return {name for name in names if name.startswith(prefix)}
