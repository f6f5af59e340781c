"""Markdown to located prose, sentences and markers. Nothing here reads a file."""

from mkdocs_factcheck.pages.code_blocks import CodeBlock
from mkdocs_factcheck.pages.layout import Block, Comment, Link
from mkdocs_factcheck.pages.markers import Directive, FactMarker, HumanInput, Malformed, Marker
from mkdocs_factcheck.pages.page import Page, Sentence
from mkdocs_factcheck.pages.tables import Cell, Row, Table
from mkdocs_factcheck.pages.text_file import TextFile

__all__ = [
    "Block",
    "Cell",
    "CodeBlock",
    "Comment",
    "Directive",
    "FactMarker",
    "HumanInput",
    "Link",
    "Malformed",
    "Marker",
    "Page",
    "Row",
    "Sentence",
    "Table",
    "TextFile",
]
