"""How a name that a plan spells out is found in a file."""

import re

from .content import WORD, Content, phrase_of
from .model import Name
from .paths import paths_in

_PLAIN = re.compile(r"(?:--?|[$@.])?\w[\w./:-]*")
_CALL = re.compile(r"([\w.:]+)\(.*\)(?: *->.*)?")
_RUNNER = re.compile(r"^(?:make|just|(?:npm|pnpm|yarn) run) (?=[\w:-]+$)")
_ROUTE = re.compile(r"(GET|PUT|POST|PATCH|DELETE) (/\S*)")


def bare(name: Name) -> str:
    text = call[1] if (call := _CALL.fullmatch(name.text)) else name.text
    return _RUNNER.sub("", text).removeprefix("./")


def is_plain(name: Name) -> bool:
    """Whether it is spelt in the code just as in the plan, so that its absence means something."""
    return bool(_PLAIN.fullmatch(bare(name)))


def is_distinct(name: Name) -> bool:
    """Whether it is too peculiar to turn up by chance."""
    is_path = "/" in name.text or paths_in(name.text)
    return bool(re.search(r"\w_\w|[a-z][A-Z]|\w-\w|\(\)", name.text)) and not is_path


def is_import(line: str) -> bool:
    return bool(re.match(r"\s*+(?:import|from [\w.]+ import) ", line))


def is_use(name: Name, line: str, path: str) -> bool:
    """Whether the line only imports or calls it. A package's `__init__.py` exports by importing."""
    if is_import(line):
        return not path.endswith("__init__.py")
    call = rf"(?:[=(,.]|\b(?:return|await|new)) ?{re.escape(bare(name).rpartition('.')[2])}\("
    return bool(re.search(call, line)) and not re.search(r"\b(?:def|function)\b", line)


def is_within(text: str, other: str) -> bool:
    return bool(Content(other, is_prose=True).find(phrase_of(text)))


def occurrences(name: Name, content: Content, *, by_its_end: bool = False) -> list[int]:
    """`Client.send` may be defined as `send` in a file with `Client`, or with `by_its_end` in any."""
    text = bare(name)
    if name.value:
        return _settings(name, content)
    if (found := whole(text, content)) or (name.gone and not is_plain(name)):
        return found
    if route := _ROUTE.fullmatch(text):
        return _routes(route[1], route[2], content)
    if text.startswith("--"):
        return content.find((text[2:].replace("-", "_"),)) if "-" in text[2:] else []
    if not (words := WORD.findall(text)) or words == [text] or paths_in(text) or re.search("[-/=]", text):
        return []
    return content.find((words[-1],)) if by_its_end or all(content.find((word,)) for word in words) else []


def whole(text: str, content: Content) -> list[int]:
    """`--dry` is not in `--dry-run`, nor `lint` in `lint-staged`, nor `/health` in `/health/live`."""
    found = content.find(phrase_of(text))
    if WORD.fullmatch(text):
        alone = re.compile(rf"(?<![a-z]-)\b{text}\b(?!-[a-z])")
    elif re.fullmatch(r"[\w/-]*[/-][\w-]+", text):
        alone = re.compile(rf"{re.escape(text)}(?![\w-]|/\w)")
    else:
        return found
    return [number for number in found if alone.search(content.lines[number - 1])]


def _routes(method: str, path: str, content: Content) -> list[int]:
    """The method stands near the path. Most frameworks take GET for granted."""
    return [
        number
        for number in whole(path, content)
        if method == "GET" or method in " ".join(content.lines[max(number - 3, 0) : number + 2]).upper()
    ]


def _settings(name: Name, content: Content) -> list[int]:
    """The lines that give the name its value. `2.1` is also met by `2.1.3`, and `5` only by `5.0`."""
    *outer, key = bare(name).split(".")
    subject = re.escape(key or name.text)
    rest = r"(?:\.\d+)*(?!\w)" if "." in name.value else r"(?:\.0+)*(?!\.?\d|_)"
    named = re.compile(rf"(?<![^\W_]){subject}(?![^\W_])", re.IGNORECASE)
    valued = re.compile(rf"(?<![\d.]){re.escape(name.value)}{rest}", re.IGNORECASE)
    lines = enumerate(content.lines, 1)
    found = [number for number, line in lines if (at := named.search(line)) and valued.search(line, at.end())]
    if outer and content.find((outer[-1],)):
        return [number for number in found if content.is_under(number, outer[-1])]
    return found
