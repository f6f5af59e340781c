"""CSS selectors for XML, such as a feed or a `pom.xml`."""

from xml.parsers import expat

from selectolax.lexbor import LexborHTMLParser, LexborNode

from mkdocs_factcheck import limits
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.sources.html import SelectedText, select_nodes


class Xml:
    """A parsed document. Names keep their prefixes, so `dc\\:creator` selects `<dc:creator>`.

    An HTML parser would misread `<link>`, `<title>`, CDATA and empty tags. So expat parses, and its
    elements are put into an HTML tree, which has the selectors.
    """

    def __init__(self, source: str) -> None:
        self._tree = LexborHTMLParser("")
        assert self._tree.body
        self._open_elements: list[LexborNode] = [self._tree.body]
        self._line_by_node: dict[int, int] = {}

        # expat rejects whitespace before `<?xml`, which templates often leave there.
        document = source.lstrip()
        self._skipped_lines = source.count("\n", 0, len(source) - len(document))
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._open_element
        self._parser.EndElementHandler = lambda _name: self._open_elements.pop()
        self._parser.CharacterDataHandler = lambda text: self._open_elements[-1].insert_child(text)
        self._parser.EntityDeclHandler = _refuse_entity
        try:
            self._parser.Parse(document, True)
        except expat.ExpatError as error:
            line = self._skipped_lines + error.lineno
            raise SourceError(f"invalid XML at line {line}: {expat.ErrorString(error.code)}") from None

    def select(self, css: str) -> list[SelectedText]:
        """Return the text of the elements that match."""
        selected = []
        for node in select_nodes(self._tree, css):
            if node.mem_id in self._line_by_node:  # Skip the tree's own `html` and `body`.
                text = node.text().strip()
                selected.append(SelectedText(text, text, self._line_by_node[node.mem_id]))
        return selected

    def _open_element(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._open_elements) > limits.NESTING:
            raise SourceError(f"XML is nested deeper than the limit of {limits.NESTING} levels")
        parent = self._open_elements[-1]
        parent.insert_child(self._tree.create_node(name))
        element = parent.last_child  # What was inserted is a copy.
        assert element
        for attribute, value in attributes.items():
            element.attrs[attribute] = value
        self._line_by_node[element.mem_id] = self._skipped_lines + self._parser.CurrentLineNumber
        self._open_elements.append(element)


def _refuse_entity(name: str, *_details: object) -> None:
    raise SourceError(f"the XML defines the entity `{name}`, and entities can grow without limit")
