"""Bytes to text and back, and package manifests."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import decode
from mkdocs_factcheck.sources.documents import from_bytes
from mkdocs_factcheck.sources.git.repository import Repository
from mkdocs_factcheck.sources.package_metadata import read_package_metadata

STARTS = ["", "BMW ", "ID3 tags ", "%PDF- ", "\x1b[31m", "<meta charset=koi8-r>", "# coding: cp1252\n"]


@given(st.sampled_from(STARTS), st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_valid_utf_8_reads_as_utf_8(start, rest):
    assert decode((start + rest).encode()).text == start + rest


def test_a_page_that_declares_latin_1_may_hold_a_euro_sign():
    page = "<meta charset=iso-8859-1>5 €".encode("cp1252")
    assert from_bytes(page, "text/html").text == "5 €"


def test_a_late_character_counts_too():
    text = "a" * 300_000 + "é"
    assert decode(text.encode()).text == decode(text.encode("cp1252")).text == text


@pytest.mark.parametrize(
    ("encoding", "mark", "text"),
    [
        ("utf-8", "", "Plain text, until the edit"),
        *((encoding, "\ufeff", "Café costs 5") for encoding in ("utf-8", "utf-16-le", "utf-16-be")),
        *((encoding, "\ufeff", "Café costs 5") for encoding in ("utf-32-le", "utf-32-be")),
        ("utf-16-le", "", "Café costs 5"),
        ("utf-16-be", "", "Café costs 5"),
        ("cp1252", "", "Größe: 5 – “schön”"),
        ("cp1251", "", "Привет, мир. Это страница документации."),
        ("cp932", "", "これは日本語のテキストです。"),
        ("cp949", "", "이 문서는 한국어로 작성되었습니다."),
        ("gb18030", "", "这是一个用中文写的文档页面。"),
    ],
)
def test_an_edited_text_is_saved_as_the_file_was(encoding, mark, text):
    decoded = decode((mark + text).encode(encoding))
    assert decoded.text == text
    assert decoded.encode(f"{text} 6°") == f"{mark}{text} 6°".encode(encoding)


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(64), bytes(range(256))])
def test_a_binary_file_is_refused(data):
    with pytest.raises(SourceError, match="not text"):
        decode(data)


@pytest.mark.parametrize(
    ("file", "content", "fields"),
    [
        (
            "pyproject.toml",
            "[project]\nname = 'acme'\nversion = '1.2'\nclassifiers = ['A :: B']",
            ("acme", "1.2", ("A :: B",)),
        ),
        ("setup.py", "V = '1.2'\nsetup(name='acme', version=V, classifiers=['A'])", ("acme", "1.2", ("A",))),
        ("setup.cfg", "[metadata]\nname = acme\nversion = attr: v\nclassifiers =\n A", ("acme", "", ("A",))),
        ("package.json", '{"name": "@org/acme", "version": "1.2.0"}', ("@org/acme", "1.2.0", ())),
        ("go.mod", "module example.com/acme/v2\n", ("example.com/acme/v2", "", ())),
        (
            "Cargo.toml",
            "[package]\nname = 'acme'\nversion.workspace = true\n[workspace.package]\nversion = '1.2.0'",
            ("acme", "1.2.0", ()),
        ),
    ],
)
def test_a_manifest_gives_its_name_version_and_classifiers(tmp_path, file, content, fields):
    (tmp_path / file).write_text(content)
    [manifest] = read_package_metadata(tmp_path, Repository(tmp_path))
    assert manifest.name == "acme"
    assert (manifest.full_name, manifest.version, manifest.classifiers) == fields
