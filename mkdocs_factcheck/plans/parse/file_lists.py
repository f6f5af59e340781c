"""Read the lines of a list of files, such as "Create: `a.py`, `b.py`"."""

import re

from mkdocs_factcheck.pages import Sentence
from mkdocs_factcheck.plans.model import FileAction, FileChange
from mkdocs_factcheck.plans.parse.clauses import words_of
from mkdocs_factcheck.plans.parse.steps import HEAD_LENGTH, PlanStep
from mkdocs_factcheck.plans.parse.verbs import VERBS
from mkdocs_factcheck.plans.paths import paths_in
from mkdocs_factcheck.plans.words import single_spaced

_ACTIONS: dict[str, FileAction] = {
    **dict.fromkeys(["create", "new", "add"], "create"),
    **dict.fromkeys(["modify", "update", "edit", "change", "rewrite", "replace", "extend"], "modify"),
    **dict.fromkeys(["delete", "remove"], "delete"),
    **dict.fromkeys(["move", "rename"], "move"),
    **dict.fromkeys(["tests", "test"], "test"),
}
_ACTION = f"({'|'.join(_ACTIONS)})"
# "Create:", "Modified files:", "Create/modify (optional):"
ACTION_LABEL = re.compile(rf"(?i){_ACTION}d?(?: files?|/\w+| or \w+)?(?: *\([^()]*\))? *:")
_TRAILING_ACTION = re.compile(r"(?i)(?:\(|[—–-] |\n)(create|new|add|delete|remove)d?(?: file)?\)?$")
_NEED_NOT_CHANGE = re.compile(
    r"(?i)\((?:already exists|existing|unchanged|no changes?|read[ -]only|temp\b)"
    r"|^(?:no changes?|unchanged|read|references?|keep|see|optional\b[^:]*|verify|inspect|run) *[:(]"
    r"|\b(?:not committed|only if|if needed|if necessary)\b"
)


def need_not_change(line: PlanStep) -> bool:
    return bool(_NEED_NOT_CHANGE.search(single_spaced(_text(line))))


def listed_files(line: PlanStep) -> list[FileChange]:
    """Return the files that the line names, each with its action. The default action is `modify`."""
    text = _text(line)
    label = ACTION_LABEL.match(text)
    sentences = line.sentences_from(line.start + (label.end() if label else 0))
    paths = _leading_paths(sentences[0], has_label=bool(label)) if sentences else []
    cells = [line.page.text_of(cell) for cell in line.body if cell.kind == "cell"]
    named = label or _TRAILING_ACTION.search("\n".join([text, *cells])) or re.match(f"(?i){_ACTION} ", text)
    action = _ACTIONS.get(named[1].lower(), "modify") if named else "modify"
    if action != "move":
        return [FileChange(action, path) for path in paths]
    if len(paths) == 1:  # The line does not say where the file goes.
        return [FileChange("delete", paths[0])]
    return [FileChange("move", path, paths[-1]) for path in paths[:-1]]


def _text(line: PlanStep) -> str:
    return line.page.layout.prose[line.start : min(line.head.prose_end, line.start + HEAD_LENGTH)].strip()


def _leading_paths(sentence: Sentence, *, has_label: bool) -> list[str]:
    """Return the paths that the line starts with. What follows them describes them."""
    paths: list[str] = []
    open_brackets = 0
    expects_path = True
    for word, is_code in words_of(sentence):
        if not is_code and word in ("(", ")"):
            open_brackets = max(open_brackets + (1 if word == "(" else -1), 0)
        elif not open_brackets:
            looks_like_code = re.search(r"[(=]|^-|^\w+ \w+$", word)
            is_path = expects_path and is_code and (has_label or "/" in word) and not looks_like_code
            found = paths_in(word, is_path=is_path)
            is_opening = not paths and not has_label and (word.lower() in VERBS or word == ":")
            is_filler = not is_code and (is_opening or word in (",", "and", "to", "→", "->"))
            if not found and not is_filler:
                break
            paths += found
            expects_path = not found
    return paths
