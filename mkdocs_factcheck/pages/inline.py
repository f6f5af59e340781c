"""Turn a block's inline Markdown into prose, and record its comments, code spans and links.

markdown-it's inline tokens carry no positions, and its inline pass costs as much as the rest of a check.
Prose needs no tree, only the markup taken out, so one scan does it here. No search for a closing
delimiter fails twice, which keeps the scan linear.
"""

import html
import re
from collections.abc import Callable

from mkdocs_factcheck.pages import inline_syntax as syntax
from mkdocs_factcheck.pages.layout import MASK, CodeSpan, Comment, Link, TextKind
from mkdocs_factcheck.pages.prose_builder import ProseBuilder, reference_key

_UNCLOSED_COMMENT_CHARACTERS = 60


def write_block(out: ProseBuilder, text: str, start: int, kind: TextKind, depth: int, label: str) -> None:
    """Append the block whose Markdown is `text`, which begins at `start` in the source."""
    text = text.replace("\n", " ").replace("\t", " ")
    _InlineScanner(out, text, start, kind, depth, label).run()


class _InlineScanner:
    """Scans one block, and copies the text between its pieces of markup.

    Each `on_…` handler gets the position of possible markup in `text`. It returns the position at which
    to go on, or None if there is no markup after all.
    """

    def __init__(
        self, out: ProseBuilder, text: str, start: int, kind: TextKind, depth: int, label: str
    ) -> None:
        self.out = out
        self.text = text
        self.source_start = start
        self.copied_until = 0
        self.missing_closers: set[str] = set()
        # The block that is being written. An HTML tag may end it and start another.
        self.kind = kind
        self.depth = depth
        self.label = label
        self.block_start = 0
        self.block_prose_start = out.length
        self.comments: list[Comment] = []
        # Markup that has been opened. Links are kept by the position of their closing bracket.
        self.emphasis_signs: set[str] = set()
        self.open_links: dict[int, Link] = {}
        self.open_anchor: Link | None = None
        self.open_code_start: int | None = None

    def run(self) -> None:
        pattern = syntax.MARKUP_START_OR_SPACES if "  " in self.text else syntax.MARKUP_START
        position = 0
        while markup := pattern.search(self.text, position):
            at = markup.start()
            handler = _HANDLERS[self.text[at]]
            position = handler(self, at) or at + 1
        self.drop(len(self.text), len(self.text))
        self.end_block(len(self.text))

    def drop(self, start: int, end: int, replacement: str = "") -> int:
        """Copy the text up to `start`, skip from there to `end`, and return `end`."""
        if start > self.copied_until:
            self.out.append(self.text[self.copied_until : start], self.source_start + self.copied_until)
        if replacement:
            self.out.append(replacement, self.source_start + start)
        self.copied_until = end
        return end

    def drop_keeping_notes(self, start: int, end: int, replacement: str = "") -> int:
        """Like `drop`, but record HUMAN_INPUT comments, as in `[a link](<!-- HUMAN_INPUT -->)`."""
        self.drop(start, end, replacement)
        for note in syntax.HUMAN_INPUT_COMMENT.finditer(self.text, start, end):
            self.add_comment(*note.span())
        return end

    def add_comment(self, start: int, end: int) -> None:
        self.comments.append(Comment(self.source_start + start, self.source_start + end, self.out.length))

    def end_block(self, end: int) -> None:
        has_prose = self.out.length > self.block_prose_start
        comments_are_alone = not has_prose and self.kind == "paragraph"
        self.out.layout.comments += [comment._replace(alone=comments_are_alone) for comment in self.comments]
        if has_prose or (self.comments and not comments_are_alone):
            start, end = self.source_start + self.block_start, self.source_start + end
            self.out.end_block(self.kind, start, end, self.block_prose_start, self.depth, self.label)
        self.comments = []
        self.block_prose_start = self.out.length
        self.open_code_start = None

    def find_end(self, closer: str, position: int) -> int | None:
        """Return the position just past the next match of the pattern `closer`."""
        if closer in self.missing_closers:
            return None
        match = re.compile(closer, re.IGNORECASE).search(self.text, position)
        if not match:
            self.missing_closers.add(closer)
            return None
        return match.end()

    def end_of_repeats(self, at: int) -> int:
        repeats = syntax.REPEATED_CHARACTER.match(self.text, at)
        return repeats.end() if repeats else at + 1

    def on_spaces(self, at: int) -> int:
        return self.drop(at, self.end_of_repeats(at), " ")

    def on_backslash(self, at: int) -> int | None:
        r"""Mask a formula in `\(…\)` or `\[…\]`, or unescape a character."""
        if self.text.startswith("\\(", at):
            formula_end = self.find_end(r"\\\)", at)
            if formula_end:
                return self.drop(at, formula_end, MASK)
        if at == 0 and self.text.startswith("\\[") and self.text.rstrip().endswith("\\]"):
            return self.drop(at, len(self.text), MASK)
        if syntax.ESCAPE.match(self.text, at):
            return self.drop(at, at + 1) + 1
        return None

    def on_formula(self, at: int) -> int | None:
        end = self.find_end(r"\$\$", at + 2)
        return self.drop(at, end, MASK) if end else None

    def on_emoji(self, at: int) -> int | None:
        end = self.text.index(":", at + 1) + 1
        touches_word = self.text[at - 1 : at].isalnum() or self.text[end : end + 1].isalnum()
        return None if touches_word else self.drop(at, end)

    def on_entity(self, at: int) -> int | None:
        entity = syntax.ENTITY.match(self.text, at)
        if not entity:
            return None
        return self.drop(at, entity.end(), re.sub(r"\s", " ", html.unescape(entity[0])))

    def on_backticks(self, at: int) -> int:
        content_start = self.end_of_repeats(at)
        ticks = content_start - at
        simple = syntax.SINGLE_BACKTICK_CODE.match(self.text, at)
        end = simple.end() if simple else self.find_end(f"(?<!`)`{{{ticks}}}(?!`)", content_start)
        if not end:
            return content_start
        content = self.text[content_start : end - ticks]
        padding = len(content) - len(content.lstrip())
        self.drop(at, end)
        prose_start = self.out.length
        self.out.append(content.strip(), self.source_start + content_start + padding)
        self.out.layout.code_spans.append(CodeSpan(prose_start, self.out.length))
        return end

    def on_emphasis(self, at: int) -> int:
        end = self.end_of_repeats(at)
        sign = self.text[at]
        before = self.text[at - 1 : at] or " "
        after = self.text[end : end + 1] or " "
        continues_word = sign in "_=" and before.isalnum()  # As in `max_size` or `a==b`.
        if continues_word and after.isalnum():
            return end
        is_closing = sign in self.emphasis_signs and before != " "
        if is_closing:
            return self.drop(at, end)
        is_opening = after != " " and not continues_word and self.find_end(re.escape(sign), end)
        if is_opening:
            self.emphasis_signs.add(sign)
            return self.drop(at, end)
        return end

    def on_brace(self, at: int) -> int | None:
        """Drop an attribute list or a template's statement or comment, and mask a template variable."""
        attributes = syntax.ATTRIBUTE_LIST.match(self.text, at)
        if attributes:
            return self.drop(at, attributes.end())
        closer = syntax.TEMPLATE_CLOSERS.get(self.text[at : at + 2])
        end = self.find_end(closer, at + 2) if closer else None
        if not end:
            return None
        return self.drop(at, end, MASK if closer == "}}" else "")

    def link_target(self, link_text: re.Match[str]) -> tuple[str, int] | None:
        """Return the URL of the link that starts with this text in brackets, and where its markup ends."""
        destination = syntax.LINK_DESTINATION.match(self.text, link_text.end())
        if destination:
            return destination["bracketed"] or destination["bare"] or "", destination.end()
        reference = syntax.LINK_REFERENCE.match(self.text, link_text.end())
        if reference:
            # A name that the page does not define may still be a link, by autorefs.
            key = reference_key(reference[1] or link_text[1])
            return self.out.references.get(key, ""), reference.end()
        url = self.out.references.get(reference_key(link_text[1]))
        return None if url is None else (url, link_text.end())

    def new_link(self, start: int, end: int, url: str) -> Link:
        """Return a link that has no prose yet."""
        return Link(self.out.length, self.out.length, self.source_start + start, self.source_start + end, url)

    def finish_link(self, link: Link) -> None:
        self.out.layout.links.append(link._replace(prose_end=self.out.length))

    def on_image(self, at: int) -> int | None:
        alt_text = syntax.LINK_TEXT.match(self.text, at + 1)
        target = self.link_target(alt_text) if alt_text else None
        if not target:
            return None
        _, end = target
        return self.drop_keeping_notes(at, end)

    def on_open_bracket(self, at: int) -> int | None:
        link_text = syntax.LINK_TEXT.match(self.text, at)
        if not link_text:
            return None
        if link_text[1].startswith("^"):  # A footnote.
            end = self.drop(at, link_text.end())
            self.finish_link(self.new_link(at, end, link_text[1]))
            return end
        target = self.link_target(link_text)
        if not target:
            return None
        url, end = target
        self.drop(at, at + 1)
        self.open_links[link_text.end() - 1] = self.new_link(at, end, url)
        return at + 1

    def on_close_bracket(self, at: int) -> int | None:
        link = self.open_links.pop(at, None)
        if not link:
            return None
        end = self.drop_keeping_notes(at, link.end - self.source_start)
        self.finish_link(link)
        return end

    def on_angle_bracket(self, at: int) -> int | None:
        if self.text.startswith("<!--", at):
            return self.on_comment(at)
        autolink = syntax.AUTOLINK.match(self.text, at)
        if autolink:
            self.drop(at, at + 1)
            link = self.new_link(at, autolink.end(), autolink[1])
            self.drop(autolink.end() - 1, autolink.end())
            self.finish_link(link)
            return autolink.end()
        tag = syntax.TAG.match(self.text, at)
        return self.read_tag(tag) if tag else None

    def on_comment(self, at: int) -> int:
        end = self.find_end("-->", at + 2)
        if end:
            self.drop(at, end)
            self.add_comment(at, end)
            return end
        # The start of an unclosed comment is recorded too, so that a broken marker can be reported.
        content_start = self.drop(at, at + len("<!--"))
        content = self.text[content_start : at + _UNCLOSED_COMMENT_CHARACTERS].partition("<!--")[0]
        self.add_comment(at, content_start + len(content))
        return content_start

    def read_tag(self, tag: re.Match[str]) -> int:
        name = tag["name"].lower()
        is_closing = bool(tag["slash"])
        if name in syntax.NON_PROSE_TAGS and not is_closing:
            element_end = self.find_end(rf"</{name}\s*>", tag.end())
            if element_end:
                return self.drop(tag.start(), element_end)
        self.drop_keeping_notes(tag.start(), tag.end(), " " if name == "br" else "")
        if name in syntax.BLOCK_TAGS:
            self.read_block_tag(tag, name, is_closing)
        elif name in syntax.CODE_TAGS:
            self.read_code_tag(is_closing)
        elif name == "a":
            self.read_anchor_tag(tag, is_closing)
        return tag.end()

    def read_block_tag(self, tag: re.Match[str], name: str, is_closing: bool) -> None:
        self.end_block(tag.start())
        self.block_start = tag.end()
        self.kind = "paragraph" if is_closing else syntax.BLOCK_TAGS[name]
        self.label = "#" * int(name[1]) if self.kind == "heading" else ""
        if name not in syntax.CONTAINER_TAGS:
            return
        if is_closing:
            del self.out.open_containers[-1:]
        elif tag.start() == 0:
            self.out.open_containers.append("markdown" not in tag["attributes"])

    def read_code_tag(self, is_closing: bool) -> None:
        if is_closing and self.open_code_start is not None:
            self.out.layout.code_spans.append(CodeSpan(self.open_code_start, self.out.length))
        self.open_code_start = None if is_closing else self.out.length

    def read_anchor_tag(self, tag: re.Match[str], is_closing: bool) -> None:
        if is_closing and self.open_anchor:
            self.finish_link(self.open_anchor._replace(end=self.source_start + tag.end()))
            self.open_anchor = None
            return
        href = syntax.HREF.search(tag["attributes"])
        if href:
            self.open_anchor = self.new_link(tag.start(), tag.end(), html.unescape(href[href.lastindex or 0]))


_HANDLERS: dict[str, Callable[[_InlineScanner, int], int | None]] = {
    " ": _InlineScanner.on_spaces,
    "\\": _InlineScanner.on_backslash,
    "$": _InlineScanner.on_formula,
    ":": _InlineScanner.on_emoji,
    "&": _InlineScanner.on_entity,
    "`": _InlineScanner.on_backticks,
    "{": _InlineScanner.on_brace,
    "!": _InlineScanner.on_image,
    "[": _InlineScanner.on_open_bracket,
    "]": _InlineScanner.on_close_bracket,
    "<": _InlineScanner.on_angle_bracket,
    **dict.fromkeys("*_~=^", _InlineScanner.on_emphasis),
}
