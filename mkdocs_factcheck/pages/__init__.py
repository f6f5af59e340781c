"""Markdown to located prose, sentences and markers. Nothing here reads a file."""

from .layout import Block, Comment, Link
from .markers import Directive, FactMarker, HumanInput, Malformed, Marker
from .page import Page, Sentence
from .text import Text

__all__ = [
    "Block",
    "Comment",
    "Directive",
    "FactMarker",
    "HumanInput",
    "Link",
    "Malformed",
    "Marker",
    "Page",
    "Sentence",
    "Text",
]
