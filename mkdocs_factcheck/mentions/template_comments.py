"""Find the comments of the macros plugin, where a site has given it other delimiters than `{#` and `#}`."""

from bisect import bisect_right

from mkdocs_factcheck.config.site import Site
from mkdocs_factcheck.pages import Page

_DEFAULT_OPENER = "{#"
_DEFAULT_CLOSER = "#}"


class TemplateComments:
    """A page's comments, which readers never see. The page's parser knows only the default delimiters."""

    def __init__(self, site: Site, page: Page) -> None:
        options = site.plugin("macros") or {}
        opener = str(options.get("j2_comment_start_string") or _DEFAULT_OPENER)
        closer = str(options.get("j2_comment_end_string") or _DEFAULT_CLOSER)
        # The start and the end of each comment, in turn.
        self._edges: list[int] = []
        if (opener, closer) != (_DEFAULT_OPENER, _DEFAULT_CLOSER):
            self._edges = _find_edges(page.source, opener, closer)

    def contain(self, offset: int) -> bool:
        """Return whether an offset in the page's source is in a comment."""
        return bisect_right(self._edges, offset) % 2 == 1


def _find_edges(source: str, opener: str, closer: str) -> list[int]:
    edges = []
    start = source.find(opener)
    while start >= 0:
        closer_start = source.find(closer, start + len(opener))
        if closer_start < 0:
            break
        end = closer_start + len(closer)
        edges += [start, end]
        start = source.find(opener, end)
    return edges
