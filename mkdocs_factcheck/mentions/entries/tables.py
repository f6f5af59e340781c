"""Read the entries of a table. Its header says which column has the names, the defaults and the choices."""

import re
from collections.abc import Iterator, Mapping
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
_DEFAULT_TITLE = re.compile(r"defaults?(?: (?:value|setting)s?)?(?: \(if \w+\))?:?", re.IGNORECASE)
_CHOICES_TITLE = re.compile(r"(?:(?:allowed|accepted|valid|possible|supported) )?(?:values|choices)", re.I)
_PROPERTY_TITLE = re.compile(r"(?:\w+ )?type|required", re.IGNORECASE)
_PAST_TITLE = re.compile(
    r"\b(?:old|new|before|after|previous|deprecated|removed|legacy|replace\w*|v\d)\b", re.I
)


def table_groups(page: Page, table: Table) -> Iterator[EntryGroup]:
    """Yield a group for each column of names. The row's default and choices belong to each of them."""
    titles = table.column_titles
    if any(_PAST_TITLE.search(title) for title in titles):
        return
    for column, title in enumerate(titles):
        may_have_names = column == 0 or _NAME_TITLE.search(title)
        has_values = _DEFAULT_TITLE.fullmatch(title) or _CHOICES_TITLE.fullmatch(title)
        if has_values or not may_have_names:
            continue
        entries = [_read_row(page, row, column, titles) for row in table.rows]
        yield EntryGroup(page, "table", tuple(entry for entry in entries if entry))


def property_cells(page: Page, table: Table) -> dict[str, StatedText]:
    """Return the cells by their titles, if the table has a default and no names.

    Such a table describes the section's own entry, in one row or in one column.
    """
    titles = table.column_titles
    rows = [row for row in (table.header, *table.rows) if len(row.cells) == 2]
    if any(_is_default_label(row.cells[0].text) for row in rows[1:]):
        cells = {row.cells[0].text: _cell_text(page, row, 1) for row in rows}
    elif len(table.rows) == 1 and (_PROPERTY_TITLE.fullmatch(titles[0]) or _is_default_label(titles[0])):
        cells = {title: _cell_text(page, table.rows[0], column) for column, title in enumerate(titles)}
    else:
        return {}
    return {title: cell for title, cell in cells.items() if cell}


def _is_default_label(text: str) -> bool:
    """Whether the text is a label such as "Default". In lower case, it is the name of an entry."""
    return text[:1].isupper() and _DEFAULT_TITLE.fullmatch(text) is not None


def with_cells(entry: ReferenceEntry, cells: Mapping[str, StatedText]) -> ReferenceEntry:
    """Return the entry with the default and the choices that cells give, by their titles."""
    for title, cell in cells.items():
        default = default_in_cell(cell) if _DEFAULT_TITLE.fullmatch(title) else None
        if default:
            entry = replace(entry, defaults=(default,))
        if _CHOICES_TITLE.fullmatch(title):
            entry = replace(entry, choices=choices_in_cell(cell) or entry.choices)
    return entry


def _read_row(page: Page, row: Row, name_column: int, titles: list[str]) -> ReferenceEntry | None:
    name_cell = _cell_text(page, row, name_column)
    if not name_cell:
        return None
    names, _ = leading_names(page, name_cell.prose_start, name_cell.prose_end)
    if not names:
        return None
    cells = {title: _cell_text(page, row, column) for column, title in enumerate(titles)}
    described = describe_entry(page, names, row.blocks)
    return with_cells(described, {title: cell for title, cell in cells.items() if cell})


def _cell_text(page: Page, row: Row, column: int) -> StatedText | None:
    """Return the prose of a cell, unless it is missing or empty."""
    if column >= len(row.cells) or not row.cells[column].text:
        return None
    blocks = row.cells[column].blocks
    return StatedText(page, blocks[0].prose_start, blocks[-1].prose_end)
