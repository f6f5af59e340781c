"""`unknown-name`: an environment variable with the project's prefix that the code does not have."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Confirmation, Finding, Span, skipped
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions.subjects import Subjects, words_of
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.code_search import search_code

_VARIABLE = re.compile(r"(?:export |\$\{?)?([A-Z][A-Z0-9]*+(?>(?:_++[A-Z0-9]++)+))(?:\}?$|[=:])")
_NOT_OURS_TODAY = re.compile(
    r"(?i)\b(?:deprecat\w+|removed|renamed|replac\w+|no longer|previous\w*|former\w*|old|legacy"
    r"|used to|instead of|was|were|secrets?|your own|named|called)\b"
)
_STAND_IN = re.compile(r"_(?:FOO|BAR|XXX+|X|N|MY|YOUR|EXAMPLE|SOME\w*)(?:_|$)")
# Settings libraries that make a variable of each field, so that no variable stands in the code.
_AUTOMATIC = ("env_prefix", "envvar_prefix", "EnvPrefix", "envconfig.Process", "Environment::with_prefix")
_MOST_HINTS = 100  # Each takes a pass over all the names in the code.


@dataclass(frozen=True, slots=True)
class _Mention:
    page: Page
    first: int
    name: str

    @property
    def span(self) -> Span:
        return self.page.prose_span(self.first, self.first + len(self.name))


def compare(subjects: Subjects, pages: Sequence[Page]) -> list[Finding | Confirmation]:
    return list(_findings(subjects, pages))


def _findings(subjects: Subjects, pages: Sequence[Page]) -> Iterator[Finding]:
    if not (mentions := subjects.find_in(pages, _mentions)):
        return
    prefixes = tuple(
        prefix for prefix in _prefixes(subjects) if any(each.name.startswith(prefix) for each in mentions)
    )
    mentions = [mention for mention in mentions if mention.name.startswith(prefixes)]
    if not (first := next((each for each in mentions if _is_current(each, subjects.project)), None)):
        return
    try:
        found = _in_code(subjects, prefixes)
    except SourceError as error:
        yield skipped(first.span, error)
        return
    known = {name for each in found if not (name := each.rstrip("\"'{%$")).endswith("_")}
    # `"ACME_" + key` or `f"ACME_DB_{key}"`: the code puts such names together.
    stems = tuple(each[:-1] for each in found if re.search(r"_\W$", each))
    in_use = tuple(prefix for prefix in prefixes if any(name.startswith(prefix) for name in known))
    unknown = [
        each
        for each in (mentions if found.isdisjoint(_AUTOMATIC) else ())
        if each.name.startswith(in_use) and not each.name.startswith(stems)
        if known.isdisjoint((each.name, each.name.removesuffix("_FILE")))
        and _is_current(each, subjects.project)
    ]
    names = list(dict.fromkeys(mention.name for mention in unknown))
    hints = {name: _nearest(name, known) for name in names[:_MOST_HINTS]}
    yield from (_finding(mention, hints.get(mention.name)) for mention in unknown)


def _in_code(subjects: Subjects, prefixes: Sequence[str]) -> set[str]:
    """The names with these prefixes, each with a quote or the like behind it, and any automatic settings."""
    pattern = "|".join([f"(?:{'|'.join(prefixes)})[A-Z0-9_]*[\"'{{%$]?", *map(re.escape, _AUTOMATIC)])
    histories = map(subjects.history, subjects.all)
    return {each for history in histories for each in search_code(history, [*prefixes, *_AUTOMATIC], pattern)}


def _mentions(page: Page, _subjects: Subjects) -> Iterator[_Mention]:
    prose = page.layout.prose
    for first, last in page.layout.code_spans:
        if match := _VARIABLE.match(prose, first, last):
            yield _Mention(page, match.start(1), match[1])


def _prefixes(subjects: Subjects) -> list[str]:
    """`Argo CD` gives ARGOCD_ and ARGO_CD_, and `paperless-ngx` also PAPERLESS_."""
    prefixes = set()
    for name in (*subjects.own_names, *subjects.project.related):
        words = [word.upper() for word in words_of(name) if word.isascii()]
        core = [
            word
            for word in words
            if word not in ("PY", "PYTHON", "JS", "GO", "RS", "NG", "NGX", "CLI", "APP")
        ]
        prefixes |= {f"{joint.join(each)}_" for each in (words, core) for joint in ("", "_") if each}
    return sorted(prefixes)


def _is_current(mention: _Mention, project: Project) -> bool:
    """Whether the page offers the variable as one that the project reads today."""
    page, name = mention.page, mention.name
    sentence = page.sentence_at(mention.first)
    context = sentence.masked_text_near(mention.first)
    if sentence.block.kind == "cell":
        start, end = page.line_range(at := page.source_offset(mention.first))
        context = page.source[max(start, at - 1000) : min(end, at + 1000)]
    elif sentence.block.kind == "heading":
        context += page.layout.prose[sentence.prose_end : sentence.prose_end + 200]
    if name in _readers_own(page) or _STAND_IN.search(name) or _NOT_OURS_TODAY.search(context):
        return False
    return not page_kinds.describes_past(project, page, sentence.block)


@lru_cache(1)
def _readers_own(page: Page) -> set[str]:
    """The names that the page both sets and reads, or shows as a blank to fill in."""
    assigned, read, blanks = (
        set(re.findall(form.format("([A-Z][A-Z0-9_]++)"), page.source))
        for form in (r"\b{}=", r"\$\{{?{}", "<{}>")
    )
    return assigned & read | blanks


def _nearest(name: str, known: set[str]) -> str | None:
    """A name with a word more or less, or else one that is spelled much the same."""
    import difflib

    words = set(name.split("_"))
    kin = [each for each in known if len(words ^ set(each.split("_"))) <= 1 and each.count("_") > 1]
    near = difflib.get_close_matches(name, known, 1, 0.85) or difflib.get_close_matches(name, kin, 1, 0.5)
    return next(iter(near), None)


def _finding(mention: _Mention, near: str | None) -> Finding:
    return Finding(
        "unknown-name",
        mention.span,
        f"the code has no {mention.name}",
        f"did you mean {near}?" if near else "check its spelling, or drop it if it was removed",
        expected=near,
    )
