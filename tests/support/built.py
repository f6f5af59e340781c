"""Read what a build wrote."""

import json

from selectolax.lexbor import LexborHTMLParser

REPORT = "factcheck-report"


def built(site, url=""):
    return LexborHTMLParser((site.root / "site" / url / "index.html").read_text(encoding="utf-8"))


def words(node):
    """What a reader sees of an element."""
    node = LexborHTMLParser(node.html)
    node.strip_tags(["script", "style"])
    return " ".join(node.text().split())


def report(site):
    return built(site, REPORT).css_first(".fc-report")


def marked(page, selector="mark.fc-loud"):
    """The words of each mark, in reading order, however many tags cut it."""
    marks = {}
    for piece in page.css(selector):
        name = piece.attributes["data-fc"]
        marks[name] = marks.get(name, "") + piece.text()
    return [" ".join(text.split()) for text in marks.values()]


def search_index(site):
    return json.loads(site.read("site/search/search_index.json"))["docs"]


def published(site):
    """The text of every page, index and feed but the report."""
    files = [file for file in (site.root / "site").rglob("*") if file.suffix in (".html", ".json", ".xml")]
    return "\n".join(file.read_text(encoding="utf-8") for file in files if REPORT not in file.parts)
