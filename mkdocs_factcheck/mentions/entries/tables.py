"""Read the entries of a table. Its header says which column has the names, the defaults and the choices."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mkdocs_factcheck.mentions.entries.choices import choices_in_cell
from mkdocs_factcheck.mentions.entries.defaults import default_in_cell
from mkdocs_factcheck.mentions.entries.descriptions import describe_entry
from mkdocs_factcheck.mentions.entries.model import EntryGroup, ReferenceEntry, StatedText
from mkdocs_factcheck.mentions.entries.names import leading_names
from mkdocs_factcheck.pages import Page, Row, Table

_NAME_TITLE = re.compile(
    r"\b(?:names?|options?|flags?|arg(?:ument)?s?|param(?:eter)?s?|keys?|settings?|var(?:iable)?s?|env"
    r"|config(?:uration)?|propert(?:y|ies)|fields?|attributes?)\b",
    re.IGNORECASE,
)
_DEFAULT_TITLE = re.compile(r"defaults?(?: (?:value|setting)s?)?:?", re.IGNORECASE)
_CHOICES_TITLE = re.compile(r"(?:(?:allowed|accepted|valid|possible|supported) )?(?:values|choices)", re.I)
_PAST_TITLE = re.compile(
    r"\b(?:old|new|before|after|previous|deprecated|removed|legacy|replace\w*|v\d)\b", re.I
)


def table_groups(page: Page, table: Table) -> Iterator[EntryGroup]:
    """Yield a group for each column of names. The row's default and choices belong to each of them."""
    titles = table.column_titles
    if any(_PAST_TITLE.search(title) for title in titles):
        return
    default_column = _column(titles, _DEFAULT_TITLE)
    choices_column = _column(titles, _CHOICES_TITLE)
    name_columns = [
        column
        for column, title in enumerate(titles)
        if (column == 0 or _NAME_TITLE.search(title)) and column not in (default_column, choices_column)
    ]
    for name_column in name_columns:
        entries = [_read_row(page, row, name_column, default_column, choices_column) for row in table.rows]
        yield EntryGroup(page, "table", tuple(entry for entry in entries if entry))


def _column(titles: list[str], pattern: re.Pattern[str]) -> int | None:
    for column, title in enumerate(titles):
        if pattern.fullmatch(title):
            return column
    return None


def _read_row(
    page: Page, row: Row, name_column: int, default_column: int | None, choices_column: int | None
) -> ReferenceEntry | None:
    name_cell = _cell_text(page, row, name_column)
    if not name_cell:
        return None
    names, _ = leading_names(page, name_cell.prose_start, name_cell.prose_end)
    if not names:
        return None
    described = describe_entry(page, names, row.blocks)
    defaults, choices = described.defaults, described.choices

    default_cell = _cell_text(page, row, default_column)
    default = default_in_cell(default_cell) if default_cell else None
    if default:
        defaults = (default,)
    choices_cell = _cell_text(page, row, choices_column)
    if choices_cell:
        choices = choices_in_cell(choices_cell) or choices
    return replace(described, defaults=defaults, choices=choices)


def _cell_text(page: Page, row: Row, column: int | None) -> StatedText | None:
    """Return the prose of a cell, unless it is missing or empty."""
    if column is None or column >= len(row.cells) or not row.cells[column].text:
        return None
    blocks = row.cells[column].blocks
    return StatedText(page, blocks[0].prose_start, blocks[-1].prose_end)
