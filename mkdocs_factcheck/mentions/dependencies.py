"""Find where a page says which versions of another package the project needs."""

import re
from collections.abc import Iterator

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.mentions.masked_sentence import cites_fact
from mkdocs_factcheck.mentions.off_topic import why_off_topic
from mkdocs_factcheck.mentions.runtime_wordings import NUMBER, OR_LATER
from mkdocs_factcheck.mentions.subjects import OWN, Subjects
from mkdocs_factcheck.pages import Page, Sentence

_REQUIREMENTS_HEADING = re.compile(
    r"\W*(?:system )?(?:requirements|dependencies|prerequisites)\W*", re.IGNORECASE
)
_REQUIRES = re.compile(r" (?:\w+ )?(?:requires|needs|depends on|supports) ")
_CONDITION = re.compile(r"\b(?:if|when|unless|for|older|until|use)\b", re.IGNORECASE)


def find_lowest_versions(page: Page, package: str, subjects: Subjects) -> Iterator[Span]:
    """Yield the first version in "Django 4.2+", "django>=4.2" and "Django (4.2, 5.0)"."""
    words = re.split(r"[-_.]", package.lower())
    name = "[-_. ]".join(map(re.escape, words))
    pattern = re.compile(
        rf"(?<![\w.-]){name}:? ?\(?(?:versions? )?(?P<sign>>= ?|≥ ?)?v?(?P<version>{NUMBER})"
        rf"(?(sign)|(?:{OR_LATER}|(?:,| and| or) \d+\.))",
        re.IGNORECASE,
    )
    for sentence in page.sentences_with(words[0]):
        match = pattern.search(sentence.text)
        if not match or cites_fact(sentence) or not _states_requirement(sentence, subjects):
            continue
        span = sentence.span(*match.span("version"))
        if span.text == match["version"] and not why_off_topic(subjects, page, span.start):
            yield span


def _states_requirement(sentence: Sentence, subjects: Subjects) -> bool:
    """Whether the sentence is about the whole project. One feature may work with an older version."""
    if _CONDITION.search(sentence.masked_text):
        return False
    headings = sentence.page.headings_above(sentence.block)
    if headings and _REQUIREMENTS_HEADING.fullmatch(headings[-1]):
        return True
    own_names = [end for start, end, subject in subjects.mentions(sentence) if subject == OWN and start == 0]
    return any(_REQUIRES.match(sentence.text, end) for end in own_names)
