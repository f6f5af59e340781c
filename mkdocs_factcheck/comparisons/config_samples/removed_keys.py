"""Lone keys in prose that the configuration once had.

A lone name could be anything, so only git can show that it is a key: the code once spelt it in quotes as a
setting, and has no such word today.
"""

import re
from collections.abc import Iterator, Sequence

from mkdocs_factcheck.codebase.model import DeclarationKind
from mkdocs_factcheck.comparisons.config_samples.trees import COMPOUND_NAME, SettingTrees
from mkdocs_factcheck.findings import Finding
from mkdocs_factcheck.mentions.off_topic import why_off_topic
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Page

_NAME = r"(?P<name>[A-Za-z][\w-]*+)"
_LONE_KEY = re.compile(rf"{_NAME}(?: ?[:=] ?[^=].*)?")
# A Kubernetes annotation or label, which the code often has without its domain: `acme.example.com/max-age`.
_ANNOTATION = re.compile(rf"(?<![\w./-])(?>(?:[a-z0-9-]++\.){{2,}})[a-z]++/{_NAME}(?!/|\.\w)")
_QUOTE = "[\"'`]"


def find_removed_keys(subjects: Subjects, pages: Sequence[Page], trees: SettingTrees) -> Iterator[Finding]:
    """Report removed keys on pages that also name at least one declared key."""
    project = subjects.project
    absent: list[tuple[Page, re.Match[str]]] = []
    for page in pages:
        mentions = _compound_names(page)
        undeclared = [mention for mention in mentions if not trees.scopes_with(mention["name"])]
        if len(undeclared) < len(mentions):  # The page is about settings.
            absent += [(page, mention) for mention in undeclared]
    names = [mention["name"] for _, mention in absent]
    removed = project.code_history.find_removed(DeclarationKind.SETTING, names) if names else {}
    gone = {
        name
        for name, old in removed.items()
        if re.search(_QUOTE + name, old.declaration.location.quote) and not trees.is_word_in_code(name)
    }
    for page, mention in absent:
        name = mention["name"]
        if name in gone:
            span = page.prose_span(*mention.span("name"))
            if not why_off_topic(subjects, page, span.start):
                problem = f"the configuration has no key `{name}`"
                old = removed[name]
                yield Finding(
                    "unknown-setting", span, problem, f"it was {old.summary}", evidence=(old.evidence,)
                )


def _compound_names(page: Page) -> list[re.Match[str]]:
    """Return the keys of several words that appear alone in a code span, or in an annotation."""
    prose = page.layout.prose
    found = [_LONE_KEY.fullmatch(prose, start, end) for start, end in page.layout.code_spans]
    found += _ANNOTATION.finditer(prose)
    return [mention for mention in found if mention and COMPOUND_NAME.search(mention["name"])]
