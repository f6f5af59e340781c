"""Find the lines that declare a command-line flag or serve an HTTP route."""

import re

from mkdocs_factcheck.codebase.text_search.source_text import WORD, SourceText, tokenize, word_parts

_METHODS = ("GET", "PUT", "POST", "PATCH", "DELETE")
ROUTE = re.compile(rf"(?:(?P<method>{'|'.join(_METHODS)}) |(?=/\w))(?P<path>/\S*)")
# A parameter in a route: `:id`, `{id}` or `<int:id>`.
_PARAMETER = r"(?<=/)(?::\w+|\{[^{}/]+\}|<[^<>/]+>)"
_PATH_END = r"(?![\w-]|/[\w:{<])"
_CLIENT_CALL = r"\b(?:(?:requests|httpx|axios|client)\.\w+\(|fetch\(|curl )"


def find_flag(source: SourceText, flag: str) -> list[int]:
    """Return the lines that declare a flag without its dashes, as many argument parsers do."""
    word = flag.removeprefix("--")
    declaration = rf"(?i)(?:flag|option|arg).*['\"]{re.escape(word)}['\"]|{re.escape(word)}:.*option"
    declared = source.matching(source.find_name(word), declaration)
    if declared or "-" not in word:
        return declared
    return source.find(word.replace("-", "_"))


def route_words(path: str) -> list[str]:
    """Return the words of a route without its parameters, which the code may name differently."""
    return WORD.findall(re.sub(_PARAMETER, "", path))


def find_route(source: SourceText, path: str, method: str | None = None) -> list[int]:
    """Return the lines that serve a path. Lines that request it, as a client, are left out."""
    literal_parts = re.split(_PARAMETER, path)
    pattern = _PARAMETER.join(map(re.escape, literal_parts)) + _PATH_END
    found = source.matching(source.find(*tokenize(literal_parts[0])), pattern)
    served = sorted(set(found).difference(source.matching(found, _CLIENT_CALL)))
    return [number for number in served if not method or method in _methods_at(source, number)]


def find_route_end(source: SourceText, path: str) -> list[int]:
    """Return the lines with the last segment of a route, if no line has the whole route.

    The code may mount the route under a prefix.
    """
    words = route_words(path)
    if not words or find_route(source, path):
        return []
    last = words[-1]
    return source.matching(source.find(last), rf"['\"](?:/{last}['\"/]|{last}/)")


def _methods_at(source: SourceText, number: int) -> list[str]:
    """Return the methods named on the line, or else near it. Most frameworks assume GET."""
    nearby = " ".join(source.lines[max(number - 3, 0) : number + 2])
    return _methods_in(source.line(number)) or ["GET", *_methods_in(nearby)]


def _methods_in(code: str) -> list[str]:
    words = word_parts(re.sub(r"/[\w-]+", "", code))
    return [method for method in _METHODS if method.lower() in words]
