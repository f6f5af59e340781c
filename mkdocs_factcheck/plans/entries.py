"""The lines of a list of files, such as "Create: `a.py`, `b.py`"."""

import re

from mkdocs_factcheck.pages.page import Sentence
from mkdocs_factcheck.plans.clauses import words_of
from mkdocs_factcheck.plans.model import Action, FileClaim
from mkdocs_factcheck.plans.paths import paths_in
from mkdocs_factcheck.plans.steps import HEAD_LENGTH, Step
from mkdocs_factcheck.plans.verbs import VERBS
from mkdocs_factcheck.plans.words import single_spaced

_ACTIONS: dict[str, Action] = {
    **dict.fromkeys(["create", "new", "add"], "create"),
    **dict.fromkeys(["modify", "update", "edit", "change", "rewrite", "replace", "extend"], "modify"),
    **dict.fromkeys(["delete", "remove"], "delete"),
    **dict.fromkeys(["move", "rename"], "move"),
    **dict.fromkeys(["tests", "test"], "test"),
}
ENTRY = re.compile(rf"({'|'.join(_ACTIONS)})d?(?: files?|/\w+| or \w+)?(?: *\([^()]*\))? *:", re.IGNORECASE)
_NOTED = re.compile(r"(?:\(|[—–-] |\n)(create|new|add|delete|remove)d?(?: file)?\)?$", re.IGNORECASE)
_UNTOUCHED = re.compile(
    r"\((?:already exists|existing|unchanged|no changes?|read[ -]only|temp\b)|\bnot committed\b"
    r"|^(?:no changes?|unchanged|read|references?|keep|see|optional\b[^:]*|verify|inspect|run) *[:(]"
    r"|\b(?:only if|if needed|if necessary)\b",
    re.IGNORECASE,
)
_JOINS = (",", "and", "to", "→", "->")


def _text(step: Step) -> str:
    return step.page.layout.prose[step.first : min(step.head.prose_end, step.first + HEAD_LENGTH)].strip()


def is_untouched(step: Step) -> bool:
    """Whether the line lists a file that need not change, or that is not to be committed."""
    return bool(_UNTOUCHED.search(single_spaced(_text(step))))


def entries_of(step: Step) -> list[FileClaim]:
    text, prose = _text(step), step.page.layout.prose
    label = ENTRY.match(text)
    sentences = step.sentences_from(step.first + (label.end() if label else 0))
    paths = _leading_paths(sentences[0], is_labelled=bool(label)) if sentences else []
    cells = (prose[cell.prose_start : cell.prose_end] for cell in step.body if cell.kind == "cell")
    named = (
        label
        or _NOTED.search("\n".join([text, *cells]))
        or re.match(rf"({'|'.join(_ACTIONS)}) ", text.lower())
    )
    action = _ACTIONS[named[1].lower()] if named and named[1].isascii() else "modify"
    if action != "move":
        return [FileClaim(action, path) for path in paths]
    if len(paths) == 1:  # It is to go, and the line does not say where.
        return [FileClaim("delete", paths[0])]
    return [FileClaim("move", path, paths[-1]) for path in paths[:-1]]


def _leading_paths(sentence: Sentence, *, is_labelled: bool) -> list[str]:
    """The paths that the line starts with. What follows them describes them."""
    paths: list[str] = []
    depth, is_due = 0, True
    for word, is_code in words_of(sentence):
        if not is_code and word in ("(", ")"):
            depth = depth + 1 if word == "(" else max(depth - 1, 0)
        elif not depth:
            is_odd = re.search(r"[(=]|^-|^\w+ \w+$", word)
            found = paths_in(word, is_sure=is_due and is_code and (is_labelled or "/" in word) and not is_odd)
            is_lead = not (paths or is_labelled) and (word.lower() in VERBS or word == ":")
            if not found and (is_code or not (word in _JOINS or is_lead)):
                break
            paths += found
            is_due = not found
    return paths
