"""Each text file in a language's folder is one library's fixture. `listing` describes the format."""

from pathlib import Path

import pytest

from tests.codebase.listing import index_of, listing, read_fixture

FOLDERS = [Path(__file__).parent / language for language in ("go", "rust", "typescript", "schemas")]
FIXTURES = sorted(fixture for folder in FOLDERS for fixture in folder.glob("*.txt"))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda fixture: f"{fixture.parent.name}/{fixture.stem}")
def test_the_index_lists_what_the_fixture_declares(fixture, line_end):
    files, expected = read_fixture(fixture)
    index = index_of({path: text.replace("\n", line_end) for path, text in files.items()})
    assert expected
    assert {kind: listing(index, kind) for kind in expected} == expected
