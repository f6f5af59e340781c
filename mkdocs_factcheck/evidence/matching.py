"""Decide whether a passage supports a statement."""

from dataclasses import replace

from mkdocs_factcheck.evidence.figures import counted_noun, counts_of_none
from mkdocs_factcheck.evidence.negation import is_denied
from mkdocs_factcheck.evidence.passages import EvidencePassage
from mkdocs_factcheck.evidence.statements import (
    DateStatement,
    ExperienceStatement,
    NumberStatement,
    StatementToSupport,
)
from mkdocs_factcheck.evidence.topics import Topic
from mkdocs_factcheck.mentions.bounds import bounds_of
from mkdocs_factcheck.values import Date, Number, Value, as_kind

# With no figure to compare, a passage must have this share of the statement's words.
_SHARE_FOR_EXPERIENCE = 0.6


def supports(passage: EvidencePassage, statement: StatementToSupport, *, is_linked: bool = False) -> bool:
    """Whether the passage supports the statement. `is_linked`: the statement links to the passage's page."""
    if isinstance(statement, ExperienceStatement):
        return _reports_experience(passage, statement.topic)
    if not _has_topic(passage, statement.topic, is_linked=is_linked):
        return False
    if isinstance(statement, DateStatement):
        return _has_date(passage, statement)
    if statement.number.amount == 0 and statement.noun & counts_of_none(passage.text):
        return not is_denied(statement.number, statement.sentence.text)
    figures = _figures_like(statement.number, statement, passage)
    numbers = [figure for figure in figures if isinstance(figure, Number)]
    return any(_is_same_quantity(number, passage, statement) for number in numbers)


def _figures_like(claimed: Value, statement: StatementToSupport, passage: EvidencePassage) -> list[Value]:
    """Return the figures that the passage asserts, or those that it denies if the statement is a denial."""
    is_denial = is_denied(claimed, statement.sentence.text)
    return [figure for figure in passage.figures if is_denied(figure, passage.text) == is_denial]


def _reports_experience(passage: EvidencePassage, topic: Topic) -> bool:
    shared = topic.shared_with(passage.topic, passage.context_topic)
    has_enough_words = len(shared) / len(topic.search_terms) >= _SHARE_FOR_EXPERIENCE
    return has_enough_words and topic.is_negated == passage.topic.is_negated


def _has_topic(passage: EvidencePassage, topic: Topic, *, is_linked: bool) -> bool:
    if topic.reverses(passage.topic):
        return False
    # A page that the author links to is taken to be on the topic, so one shared word is enough.
    if is_linked and (not topic.specific or topic.shared_with(passage.topic, passage.context_topic)):
        return True
    return topic.is_covered_by(passage.topic, passage.context_topic)


def _has_date(passage: EvidencePassage, statement: DateStatement) -> bool:
    for date in _dates_of(passage, statement):
        is_in_months = not statement.months or not date.month or date.month in statement.months
        is_precise_enough = set(statement.date.fields) <= {*date.fields, "Y"}
        if is_in_months and is_precise_enough and statement.date.matches(date):
            return True
    return False


def _dates_of(passage: EvidencePassage, statement: DateStatement) -> list[Date]:
    """Return a passage's dates. If it reports the event with no month, add the day it was written."""
    topic = statement.topic
    values = [as_kind(figure, "date") for figure in _figures_like(statement.date, statement, passage)]
    dates = [value for value in values if isinstance(value, Date)]
    if passage.written_on:
        dates = [replace(date, year=date.year or passage.written_on[0].year) for date in dates]
    reports_event = (
        passage.commit is not None
        or bool(topic.actions & passage.topic.actions)
        or len(topic.shared_with(passage.topic)) > 1
    )
    names_month = any(isinstance(figure, Date) and figure.month for figure in passage.figures)
    is_denial = is_denied(statement.date, statement.sentence.text)
    if reports_event and not names_month and not is_denial:
        dates += [Date.of(day) for day in passage.written_on]
    return dates


def _is_same_quantity(number: Number, passage: EvidencePassage, statement: NumberStatement) -> bool:
    """Return whether a passage's number counts the same thing as the statement's, within its bounds."""
    if not _has_same_unit(number, passage, statement.number):
        return False
    noun = counted_noun(number, passage.text)
    if statement.noun and noun and not statement.noun & noun:
        return False
    amount = float(number.amount)
    is_within_bounds = statement.bounds.overlaps(amount, amount)
    if number.amount == statement.number.amount:
        bounds = bounds_of(number, passage.text)
        stays_below = bounds.high < amount <= statement.bounds.low  # "Fewer than 85" denies 85.
        return (is_within_bounds and not stays_below) or statement.bounds == bounds
    # Any large number is "more than 3", so a bound is met only by a number that counts the same thing.
    nouns_nearby = noun or passage.topic.specific | passage.context_topic.specific
    return is_within_bounds and bool(statement.number.unit or statement.noun & nouns_nearby)


def _has_same_unit(number: Number, passage: EvidencePassage, claimed: Number) -> bool:
    if claimed.unit is None:
        return number.unit is None
    if number.unit:
        return number.unit.name == claimed.unit.name
    # In a table, the unit is in the header: "Median (ms)".
    return claimed.unit.text in passage.context.replace("(", " ").replace(")", " ").split()
