"""Find the known name that a misspelt one was meant to be."""

from collections.abc import Collection

from rapidfuzz import process
from rapidfuzz.distance import OSA

# Unrelated short names are often only an edit apart, so fewer edits are allowed for them.
_MIN_LENGTH_FOR_ONE_EDIT = 4
_MIN_LENGTH_FOR_TWO_EDITS = 12


def near_names(name: str, known: Collection[str]) -> list[str]:
    """Return the known names that are closest to this one: they differ in case, separators or a typo."""
    letters = normalize_name(name)
    allowed_edits = 0
    if len(letters) >= _MIN_LENGTH_FOR_TWO_EDITS:
        allowed_edits = 2
    elif len(letters) >= _MIN_LENGTH_FOR_ONE_EDIT:
        allowed_edits = 1
    matches = process.extract(
        name,
        list(known),
        scorer=OSA.distance,
        processor=normalize_name,
        score_cutoff=allowed_edits,
        limit=None,
    )
    edits_by_name = {}
    for other, edits, _ in matches:
        # If a letter differs, case and separators count too, or `--no-deps` would be near `--nodes`.
        if other != name and (edits == 0 or OSA.distance(name, other) <= allowed_edits):
            edits_by_name[other] = edits
    fewest = min(edits_by_name.values(), default=0)
    return sorted(other for other, edits in edits_by_name.items() if edits == fewest)


def normalize_name(name: str) -> str:
    """Return the same for `dry-run`, `dry_run` and `DryRun`."""
    return name.replace("-", "").replace("_", "").lower()
