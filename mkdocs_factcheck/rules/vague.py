"""`vague`: a duration, a change or a number of people that is claimed without a figure."""

from collections.abc import Iterator

from mkdocs_factcheck.config.options import VagueOptions
from mkdocs_factcheck.findings import Finding, Level
from mkdocs_factcheck.mentions.template_comments import TemplateComments
from mkdocs_factcheck.mentions.vague_claims import CUES, VaguePhrase, find_many_and_few, find_vague_claims
from mkdocs_factcheck.pages import HumanInput, Page, Sentence
from mkdocs_factcheck.rules import Context, Rule
from mkdocs_factcheck.values.phrases import find_phrase


def check(context: Context) -> Iterator[Finding]:
    options = context.project.options.vague
    longest_words = [max(phrase.lower().split(), key=len) for phrase in options.phrases if phrase.strip()]
    for page in context.pages:
        awaiting_figure = _sentences_with_human_input(page)
        comments = TemplateComments(context.project.site, page)
        for sentence in page.sentences_with(*CUES, *longest_words):
            if sentence in awaiting_figure:
                continue
            for start, end, question in _phrases(sentence, options):
                span = sentence.span(start, end)
                if comments.contain(span.start):
                    continue
                yield Finding(
                    "vague",
                    span,
                    f'"{sentence.text[start:end]}" does not say {question}',
                    f"give a number, or leave a <!-- HUMAN_INPUT: {question} --> marker",
                )


def _sentences_with_human_input(page: Page) -> set[Sentence]:
    comments = [marker.comment for marker in page.markers if isinstance(marker, HumanInput)]
    return {page.sentence_before(comment) for comment in comments if not comment.alone}


def _phrases(sentence: Sentence, options: VagueOptions) -> Iterator[VaguePhrase]:
    """Yield the vague phrases that the site does not allow. Of two that overlap, the first counts."""
    text = sentence.masked_text
    phrases = []
    for own_phrase in options.phrases:
        phrases += [VaguePhrase(start, end, "how much") for start, end in find_phrase(text, own_phrase)]
    phrases += find_vague_claims(sentence)
    if options.strict:
        phrases += find_many_and_few(sentence)

    allowed: list[tuple[int, int]] = []
    for allowed_phrase in options.allow:
        allowed += find_phrase(text, allowed_phrase)

    previous_end = 0
    for phrase in sorted(phrases, key=lambda phrase: (phrase.start, -phrase.end)):
        is_allowed = any(start < phrase.end and phrase.start < end for start, end in allowed)
        if phrase.start >= previous_end and not is_allowed:
            yield phrase
            previous_end = phrase.end


RULE = Rule(
    id="vague",
    level=Level.INFO,
    summary="A duration, improvement or number of people is claimed without a figure",
    check=check,
    cacheable=True,
)
