"""Turn a change to a region's text into edits of its file."""

import re

from mkdocs_factcheck.facts.citations.regions import Stretch, TextRegion, link_target
from mkdocs_factcheck.findings import Edit, Fix
from mkdocs_factcheck.values import fold
from mkdocs_factcheck.values.rewrite import Replacement, Rewrite

# Characters that would turn a source's text into markup once it is in a page.
_MARKUP = re.compile(r"[<>`\[\]{}|*\\\0-\x1f]|&#?\w+;")
# Inside a code span, only these can end the span, the cell or the line.
_MARKUP_IN_CODE = re.compile(r"[`|\0-\x1f]|\{[{%#]|<!--")


def fix_value(region: TextRegion, rewrite: Rewrite) -> Fix | None:
    """Return the edits for a rewritten value. If it is the text of a link, its target changes too."""
    edits: list[Edit] = []
    for replacement in rewrite.replacements:
        more = _edits_for(region, replacement)
        if more is None:
            return None
        edits += more
    if not edits:
        return None
    return _with_link_target(region, rewrite.replacements[0], Fix(tuple(edits), rewrite.is_safe))


def fix_text(region: TextRegion, place: Stretch, new: str) -> Fix | None:
    """Return a fix that replaces `place` with `new`, or None if that would add or break markup."""
    markup = _MARKUP_IN_CODE if _is_in_code_span(region, place) else _MARKUP
    if markup.search(new):
        return None
    return fix_value(region, Rewrite((Replacement(*place, new),), is_safe=True))


def _is_in_code_span(region: TextRegion, place: Stretch) -> bool:
    span = region.span(*place)
    source = region.file.source
    return source.endswith("`", 0, span.start) and source.startswith("`", span.end)


def _edits_for(region: TextRegion, replacement: Replacement) -> list[Edit] | None:
    """Return the edits for one replacement, or None if they would destroy markup."""
    edits = []
    for start, end, new in _word_by_word(region.text, replacement):
        old = region.text[start:end]
        if new == old:
            continue
        span = region.span(start, end)
        if fold(span.text) != fold(old):
            return None
        edits.append(Edit(span, new))
    return edits


def _word_by_word(text: str, replacement: Replacement) -> list[Replacement]:
    """Split a replacement into one per word if possible, to keep line breaks and markup between words."""
    old_words = list(re.compile(r"\S+").finditer(text, replacement.start, replacement.end))
    new_words = replacement.text.split()
    if len(old_words) != len(new_words):
        return [replacement]
    return [Replacement(*old.span(), new) for old, new in zip(old_words, new_words, strict=True)]


def _with_link_target(region: TextRegion, replacement: Replacement, fix: Fix) -> Fix:
    """Add the edit of the link's address, where that repeats the value of the link's text."""
    link = region.link_at(replacement.start)
    if link is None:
        return fix
    old = region.text[replacement.start : replacement.end].lstrip("v")
    old_value = re.compile(rf"(?<!\d)(?<!\d\.){re.escape(old)}(?!\.?\d)")
    if not old_value.search(link.url):
        # The address may spell the value in another way, as `#190` does 1.9.0.
        return Fix(fix.edits, safe=False) if re.search(r"\d", link.url) else fix
    target = link_target(region.file, link)
    if target is None:
        # The address is the text itself, or in an HTML tag, or defined elsewhere and perhaps shared.
        is_autolink = region.file.source.startswith(f"<{link.url}>", link.start)
        return fix if is_autolink else Fix(fix.edits, safe=False)
    new = replacement.text.lstrip("v")
    edits = [Edit(target.span(*match.span()), new) for match in old_value.finditer(target.text)]
    # A short number may be in an address by chance.
    is_certain = link.url.count(old) == len(edits) and (len(old) > 3 or "." in old)
    return Fix((*fix.edits, *edits), fix.safe and is_certain)
