"""How a name that a plan spells out is found in a file."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from mkdocs_factcheck.plans.content import Content
from mkdocs_factcheck.plans.kinds import SECTION, Kind
from mkdocs_factcheck.plans.model import Name
from mkdocs_factcheck.plans.paths import is_prose, paths_in
from mkdocs_factcheck.plans.tokens import Phrase, phrase_of
from mkdocs_factcheck.plans.words import WORD, parts_of

_PLAIN = re.compile(r"(?:--?|[$@.])?\w[\w./:-]*")
_CALL = re.compile(r"([\w.:]+)\(.*\)(?: *->.*)?")
_RUNNER = re.compile(r"^(?:make|just|(?:npm|pnpm|yarn) run) (?=[\w:-]+$)")
_SYMBOL = re.compile(r"\.?\w[\w.-]*")
_METHODS = ("GET", "PUT", "POST", "PATCH", "DELETE")
_ROUTE = re.compile(rf"(?:({'|'.join(_METHODS)}) |(?=/\w))(/\S*)")
_PARAMETER = r"(?<=/)(?::\w+|\{[^{}/]+\}|<[^<>/]+>)"
_ENDS_THERE = r"(?![\w-]|/[\w:{<])"
_REQUEST = r"\b(?:(?:requests|httpx|axios|client)\.\w+\(|fetch\(|curl )"
_OTHER_SETTING = re.compile(r", *['\"]?(?!default|value|version)[\w-]+['\"]? *(?:=(?!=)|:)[^,]*")
_CONTEXT = 400
_MOST_CONTEXTS = 1_000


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


def is_route(name: Name) -> bool:
    return bool(_ROUTE.fullmatch(name.text))


def is_import(line: str) -> bool:
    return bool(re.match(r"\s*+(?:import |from [\w.]+ import |(?:const|let|var) [^=]*+= require\()", line))


def is_operand(value: str, line: str) -> bool:
    """`60 * 60` is not 60, though it may be the 60 minutes that a plan asks for."""
    number, sign = re.escape(value), r"(?: ?(?:\*\*?|<<) ?| [-+/] )"
    return value[0].isdigit() and bool(
        re.search(rf"(?<![\w.]){number}{sign}\d|\d{sign}{number}(?![\w.])", line)
    )


def is_within(text: str, other: str) -> bool:
    return bool(Content(other, is_prose=True).find(phrase_of(text)))


def words_of_name(name: Name) -> Phrase:
    """The words that a file with the name has. A route's parameters may be called otherwise."""
    route = _ROUTE.fullmatch(text := bare(name))
    return tuple(WORD.findall(re.sub(_PARAMETER, "", route[2]) if route else text))


def occurrences(name: Name, content: Content, *, by_its_end: bool = False) -> list[int]:
    """`Client.send` may be defined as `send` in a file with `Client`, or with `by_its_end` in any."""
    text = bare(name)
    if name.value:
        return _settings(name, content)
    if (route := _ROUTE.fullmatch(text)) and not content.is_prose:
        return _routes(route[1], route[2], content)
    if (found := whole(text, content)) or (name.gone and not is_plain(name)):
        return found
    if route:
        return whole(route[2], content)
    if text.startswith("--"):
        return _flags(text[2:], content)
    if not (words := WORD.findall(text)) or words == [text] or paths_in(text) or re.search("[-/=]", text):
        return []
    return content.find((words[-1],)) if by_its_end or all(content.find((word,)) for word in words) else []


def whole(text: str, content: Content) -> list[int]:
    """`--dry` is not in `--dry-run`, nor `lint` in `lint-staged`, nor `/health` in `/health/live`."""
    found = content.find(phrase_of(text))
    if found and WORD.fullmatch(text):
        return content.matching(found, rf"(?<![a-z]-)\b{text}\b(?!-[a-z])")
    if found and re.fullmatch(r"\w*+[/-][\w/-]*[\w-]", text):
        return content.matching(found, re.escape(text) + _ENDS_THERE)
    return found


def kind_in(name: Name, path: str) -> Kind | None:
    """The kind that the name is to have in a file. A page has only sections, and code has none."""
    if name.kind is None or is_prose(path) != (name.kind is SECTION):
        return None
    return name.kind if name.kind is SECTION or _SYMBOL.fullmatch(bare(name)) else None


def makings(name: Name, kind: Kind, path: str, content: Content) -> list[int]:
    """The lines that make a thing of this name and kind."""
    if kind.manifests and re.search(kind.manifests, path):
        return occurrences(name, content)
    return fitting(name, kind.made, content)


def fitting(name: Name, patterns: Sequence[str], content: Content) -> list[int]:
    """The lines at which the name stands as the `§` of one of the patterns."""
    text = bare(name).rpartition(".")[2]
    return [
        number
        for number, context in islice(_contexts(text, content), _MOST_CONTEXTS)
        if any(re.search(pattern, context, re.MULTILINE) for pattern in patterns)
    ]


def _contexts(text: str, content: Content) -> Iterator[tuple[int, str]]:
    """What stands around each occurrence, with `§` in its place."""
    for number in dict.fromkeys(whole(text, content)):
        line = content.lines[number - 1]
        above = "".join(f"{each[-_CONTEXT:]}\n" for each in content.lines[max(number - 12, 0) : number - 1])
        below = "".join(f"\n{each[:_CONTEXT]}" for each in content.lines[number : number + 12])
        for found in re.finditer(rf"(?<!\w){re.escape(text)}(?!\w)", line):
            before = above + line[max(found.start() - _CONTEXT, 0) : found.start()]
            after = line[found.end() : found.end() + _CONTEXT] + below
            yield number, f"{before[-_CONTEXT:]}§{after[:_CONTEXT]}"


def _flags(word: str, content: Content) -> list[int]:
    """Many parsers of arguments take a flag's name without its dashes."""
    name = re.escape(word)
    declared = content.matching(
        whole(word, content), rf"(?i)(?:flag|option|arg).*['\"]{name}['\"]|{name}:.*option"
    )
    return declared or (content.find((word.replace("-", "_"),)) if "-" in word else [])


def _routes(method: str | None, path: str, content: Content) -> list[int]:
    """The lines that serve a path, whatever they call its parameters, and do not just request it."""
    first, *rest = re.split(_PARAMETER, path)
    pattern = _PARAMETER.join(map(re.escape, (first, *rest))) + _ENDS_THERE
    found = content.matching(content.find(phrase_of(first)), pattern)
    served = set(found).difference(content.matching(found, _REQUEST))
    return [number for number in sorted(served) if not method or method in _methods_at(number, content)]


def route_ends(name: Name, content: Content) -> list[int]:
    """The lines with the last part of a route that no line spells whole. A prefix may be set elsewhere."""
    route = _ROUTE.fullmatch(name.text)
    if not route or not (words := words_of_name(name)) or _routes(None, route[2], content):
        return []
    return content.matching(content.find(words[-1:]), rf"['\"](?:/{words[-1]}['\"/]|{words[-1]}/)")


def _methods_at(number: int, content: Content) -> list[str]:
    """Those on the line, or else near it. Most frameworks take GET for granted."""
    near = " ".join(content.lines[max(number - 3, 0) : number + 2])
    return _methods_in(content.lines[number - 1]) or ["GET", *_methods_in(near)]


def _methods_in(code: str) -> list[str]:
    parts = parts_of(re.sub(r"/[\w-]+", "", code))
    return [method for method in _METHODS if method.lower() in parts]


def _settings(name: Name, content: Content) -> list[int]:
    """The lines that give the name its value. `retries` may mean `MAX_RETRIES` where nothing is so called."""
    *outer, key = bare(name).split(".")
    key = key or name.text
    exact = whole(key, content) if name.firm else []
    found = [
        number
        for number in dict.fromkeys(exact or content.lines_with(key))
        if _gives(content.lines[number - 1], key, name.value)
    ]
    if outer and content.find((outer[-1],)):
        return [number for number in found if content.is_under(number, outer[-1])]
    return found


def _gives(line: str, key: str, value: str) -> bool:
    """`2.1` is also met by `2.1.3`. `5` is met by `5.0`, and as a version by `5.2`."""
    named = re.search(rf"(?<![^\W_]){re.escape(key)}(?![^\W_])", line, re.IGNORECASE)
    if not named:
        return False
    own = _OTHER_SETTING.sub("", line[named.end() :])
    text = re.escape(value)
    rest = r"(?:\.\d+)*(?!\w)" if "." in value else r"(?:\.0+)*(?!\.?\d|_)"
    version = rf"(?:[~^v@]|[=>~]=){text}\.\d|(?<![\d.]){text}\.\d+\.\d"
    return bool(re.search(rf"(?<![\d.]){text}{rest}|{version}", own, re.IGNORECASE))
