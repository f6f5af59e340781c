"""Turn a block's inline Markdown into prose, and remember where each piece came from.

markdown-it's inline tokens carry no positions, and its inline pass costs as much as the rest of a check.
Prose needs no tree, only the markup taken out, so one scan does it here. No search for a closing
delimiter fails twice, which keeps the scan linear.
"""

import html
import re
from collections.abc import Callable, Mapping

from mkdocs_factcheck.pages.layout import MASK, Block, CodeSpan, Comment, Layout, Link, TextKind

# Each branch starts with one literal sign, which lets `re` skip all other text quickly. With a
# space among those signs it would stop at every word, so that is left to the few blocks that need it.
_SPECIAL = re.compile(r"\\|`|<|&|\*|_|\[|\]|\{|!\[|~~|==|\^\^|\$\$|:[a-z][\w+-]{1,60}:")
_SPECIAL_OR_SPACES = re.compile(f"{_SPECIAL.pattern}|  ")
_SIMPLE_CODE = re.compile(r"`([^`]++)`(?!`)")
_RUN = re.compile(r"(.)\1*+")
_ESCAPE = re.compile(r"\\[!-/:-@\[-`{-~]")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,31});")
_AUTOLINK = re.compile(r"<((?:https?|ftp|mailto):[^\s<>]++|[^\s<>@!]++@[^\s<>]++)>")
_TAG = re.compile(r"""<(/?)([a-zA-Z][\w:-]*+)((?:[\s/](?>(?:"[^"]*+"|'[^']{0,500}+'|[^<>])*))?)>""")
_HREF = re.compile(r"""\bhref\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""", re.IGNORECASE)
_BRACKETS = re.compile(r"\[((?>(?:[^\[\]`\\]++|\\.|`[^`]{0,200}+`|`|\[[^\[\]]*+\]){0,200}))\]")
_DESTINATION = re.compile(
    r"""\( *+(?:<([^<>]*+)>|((?>(?:[^()"' ]++|\([^()]*+\)|(?<! )["']| ++(?![)"'])){0,200})))"""
    r"""(?: ++(?:"[^"]*+"|'[^']*+'))? *+\)"""
)
_REFERENCE = re.compile(r"\[([^\[\]]*+)\]")
_ATTRIBUTES = re.compile(r"\{(?::| *+[.#][\w-]| *+[\w-]++=)[^{}]*+\}")
_TEMPLATE_ENDS = {"{{": "}}", "{%": "%}", "{#": "#}"}

GAP = re.compile(r"<!--\s*+(?i:human[_-]input)[^<>]*+>")
UNSEEN_TAGS = ("script", "style", "pre", "textarea", "template", "svg", "math")
_CODE_TAGS = frozenset({"code", "kbd", "samp", "tt"})
_WRAPPER_TAGS = frozenset({"details", "div", "dl", "figure", "ol", "section", "table", "ul"})
_BLOCK_TAGS: dict[str, TextKind] = {
    **dict.fromkeys(_WRAPPER_TAGS, "paragraph"),
    **dict.fromkeys(("article", "aside", "blockquote", "center", "dd", "dt", "hr", "li", "p"), "paragraph"),
    **dict.fromkeys(("caption", "figcaption", "summary"), "title"),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    **dict.fromkeys(("td", "th"), "cell"),
}


def reference_key(label: str) -> str:
    return " ".join(label.lower().split())


class ProseWriter:
    """Appends blocks of text to a layout."""

    def __init__(self, layout: Layout, references: Mapping[str, str]) -> None:
        self.layout = layout
        self.references = references
        self.pieces: list[str] = []
        self.length = 0
        # For each wrapper tag that is still open, whether its content is raw HTML rather than Markdown.
        self.wrappers: list[bool] = []

    def copy(self, text: str, origin: int) -> None:
        """Append text that stands at `origin`. No space starts a block or follows another."""
        if text[:1] == " " and (not self.pieces or self.pieces[-1][-1] in " \n"):
            words = text.lstrip(" ")
            text, origin = words, origin + len(text) - len(words)
        if text:
            self.layout.runs.append(self.length)
            self.layout.origins.append(origin)
            self.pieces.append(text)
            self.length += len(text)

    def end_block(self, kind: TextKind, start: int, end: int, first: int, depth: int, label: str) -> None:
        last = self.length - (self.length > first and self.pieces[-1][-1] == " ")
        self.layout.blocks.append(Block(kind, start, end, first, last, depth, label))
        self.pieces.append("\n")
        self.length += 1

    def write(self, text: str, start: int, kind: TextKind, depth: int, label: str = "") -> None:
        """Append the block whose Markdown is `text`, which stands at `start`."""
        text = text.replace("\n", " ").replace("\t", " ")
        if special := (_SPECIAL_OR_SPACES if "  " in text else _SPECIAL).search(text):
            _Scan(self, text, start, kind, depth, label).run(special)
        elif text.strip():
            first = self.length
            self.copy(text, start)
            self.end_block(kind, start, start + len(text), first, depth, label)


class _Scan:
    """One pass over one block. A handler gets the position of its markup and returns where to go on."""

    def __init__(self, out: ProseWriter, text: str, base: int, kind: TextKind, depth: int, label: str):
        self.out, self.text, self.base = out, text, base
        self.kind, self.depth, self.label = kind, depth, label
        self.block_start, self.block_first = 0, out.length
        self.comments: list[Comment] = []
        self.copied = 0
        self.absent: set[str] = set()
        self.emphases: set[str] = set()
        self.open_links: dict[int, Link] = {}
        self.open_anchor: Link | None = None
        self.open_code: int | None = None

    def run(self, special: re.Match[str] | None) -> None:
        while special:
            at = special.start()
            special = special.re.search(self.text, _HANDLERS[self.text[at]](self, at) or at + 1)
        self.drop(len(self.text), len(self.text))
        self.end_block(len(self.text))

    def drop(self, start: int, end: int, instead: str = "") -> int:
        """Keep the text up to `start`, and leave out what stands from there to `end`."""
        if start > self.copied:
            self.out.copy(self.text[self.copied : start], self.base + self.copied)
        if instead:
            self.out.copy(instead, self.base + start)
        self.copied = end
        return end

    def skip(self, start: int, end: int, instead: str = "") -> int:
        """Drop markup in which a value may still be missing, as in `[a link](<!-- HUMAN_INPUT -->)`."""
        position = self.drop(start, end, instead)
        for gap in GAP.finditer(self.text, start, end):
            self.comments.append(Comment(self.base + gap.start(), self.base + gap.end(), self.out.length))
        return position

    def end_block(self, end: int) -> None:
        out, first = self.out, self.block_first
        alone = out.length == first and self.kind == "paragraph"
        for comment in self.comments:
            out.layout.comments.append(comment._replace(alone=alone))
        if out.length > first or (self.comments and not alone):
            out.end_block(
                self.kind, self.base + self.block_start, self.base + end, first, self.depth, self.label
            )
        self.comments, self.block_first, self.open_code = [], out.length, None

    def after(self, closer: str, position: int) -> int | None:
        """The position just past the next match of the pattern `closer`."""
        if closer not in self.absent:
            if match := re.compile(closer, re.IGNORECASE).search(self.text, position):
                return match.end()
            self.absent.add(closer)
        return None

    def run_end(self, at: int) -> int:
        run = _RUN.match(self.text, at)
        return run.end() if run else at + 1

    def spaces(self, at: int) -> int:
        return self.drop(at, self.run_end(at), " ")

    def backslash(self, at: int) -> int | None:
        if self.text.startswith("\\(", at) and (end := self.after(r"\\\)", at)):
            return self.drop(at, end, MASK)
        if at == 0 and self.text.startswith("\\[") and self.text.rstrip().endswith("\\]"):
            return self.drop(at, len(self.text), MASK)
        return self.drop(at, at + 1) + 1 if _ESCAPE.match(self.text, at) else None

    def formula(self, at: int) -> int | None:
        end = self.after(r"\$\$", at + 2)
        return end and self.drop(at, end, MASK)

    def emoji(self, at: int) -> int | None:
        end = self.text.index(":", at + 1) + 1
        glued = self.text[at - 1 : at].isalnum() or self.text[end : end + 1].isalnum()
        return None if glued else self.drop(at, end)

    def entity(self, at: int) -> int | None:
        if not (entity := _ENTITY.match(self.text, at)):
            return None
        return self.drop(at, entity.end(), re.sub(r"\s", " ", html.unescape(entity[0])))

    def backticks(self, at: int) -> int:
        simple = _SIMPLE_CODE.match(self.text, at)
        inside = at + 1 if simple else self.run_end(at)
        ticks = inside - at
        if not (end := simple.end() if simple else self.after(f"(?<!`)`{{{ticks}}}(?!`)", inside)):
            return inside
        content = self.text[inside : end - ticks]
        self.drop(at, end)
        first = self.out.length
        self.out.copy(content.strip(), self.base + inside + len(content) - len(content.lstrip()))
        self.out.layout.code_spans.append(CodeSpan(first, self.out.length))
        return end

    def emphasis(self, at: int) -> int:
        end = self.run_end(at)
        sign, before, behind = self.text[at], self.text[at - 1 : at] or " ", self.text[end : end + 1] or " "
        if sign in "_=" and before.isalnum() and behind.isalnum():
            return end
        if sign in self.emphases and before != " ":
            return self.drop(at, end)
        if behind != " " and not (sign in "_=" and before.isalnum()) and self.after(re.escape(sign), end):
            self.emphases.add(sign)
            return self.drop(at, end)
        return end

    def brace(self, at: int) -> int | None:
        if attributes := _ATTRIBUTES.match(self.text, at):
            return self.drop(at, attributes.end())
        closer = _TEMPLATE_ENDS.get(self.text[at : at + 2])
        if closer and (end := self.after(closer, at + 2)):
            return self.drop(at, end, MASK if closer == "}}" else "")
        return None

    def target(self, brackets: re.Match[str]) -> tuple[str, int] | None:
        """Where the link that starts with these brackets leads, and where its markup ends."""
        if inline := _DESTINATION.match(self.text, brackets.end()):
            return inline[1] or inline[2] or "", inline.end()
        if reference := _REFERENCE.match(self.text, brackets.end()):
            # A name that the page does not define may still be a link, by autorefs.
            return self.out.references.get(reference_key(reference[1] or brackets[1]), ""), reference.end()
        url = self.out.references.get(reference_key(brackets[1]))
        return None if url is None else (url, brackets.end())

    def image(self, at: int) -> int | None:
        brackets = _BRACKETS.match(self.text, at + 1)
        target = brackets and self.target(brackets)
        return self.skip(at, target[1]) if target else None

    def open_bracket(self, at: int) -> int | None:
        if not (brackets := _BRACKETS.match(self.text, at)):
            return None
        is_footnote = brackets[1].startswith("^")
        if not (target := (brackets[1], brackets.end()) if is_footnote else self.target(brackets)):
            return None
        url, end = target
        self.drop(at, at + 1)
        link = Link(self.out.length, self.out.length, self.base + at, self.base + end, url)
        if is_footnote:
            self.out.layout.links.append(link)
            return self.drop(at, end)
        self.open_links[brackets.end() - 1] = link
        return at + 1

    def close_bracket(self, at: int) -> int | None:
        if not (link := self.open_links.pop(at, None)):
            return None
        end = self.skip(at, link.end - self.base)
        self.out.layout.links.append(link._replace(prose_end=self.out.length))
        return end

    def angle(self, at: int) -> int | None:
        if self.text.startswith("<!--", at):
            return self.comment(at)
        if autolink := _AUTOLINK.match(self.text, at):
            self.drop(at, at + 1)
            first, end = self.out.length, self.drop(autolink.end() - 1, autolink.end())
            self.out.layout.links.append(
                Link(first, self.out.length, self.base + at, self.base + end, autolink[1])
            )
            return end
        tag = _TAG.match(self.text, at)
        return self.tag(tag) if tag else None

    def comment(self, at: int) -> int:
        closed = self.after("-->", at + 2)
        # The start of an unclosed comment is kept too, so that a broken marker can be reported.
        end = closed or at + 4 + len(self.text[at + 4 : at + 60].partition("<!--")[0])
        position = self.drop(at, closed or at + 4)
        self.comments.append(Comment(self.base + at, self.base + end, self.out.length))
        return position

    def tag(self, tag: re.Match[str]) -> int:
        closing, name, attributes = bool(tag[1]), tag[2].lower(), tag[3]
        if name in UNSEEN_TAGS and not closing and (end := self.after(rf"</{name}\s*>", tag.end())):
            return self.drop(tag.start(), end)
        end = self.skip(*tag.span(), " " if name == "br" else "")
        if name in _BLOCK_TAGS:
            self.end_block(tag.start())
            self.block_start, self.kind = end, "paragraph" if closing else _BLOCK_TAGS[name]
            self.label = "#" * int(name[1]) if self.kind == "heading" else ""
            if name in _WRAPPER_TAGS and closing:
                del self.out.wrappers[-1:]
            elif name in _WRAPPER_TAGS and tag.start() == 0:
                self.out.wrappers.append("markdown" not in attributes)
        elif name in _CODE_TAGS:
            if closing and self.open_code is not None:
                self.out.layout.code_spans.append(CodeSpan(self.open_code, self.out.length))
            self.open_code = None if closing else self.out.length
        elif name == "a" and closing and (link := self.open_anchor):
            self.out.layout.links.append(link._replace(prose_end=self.out.length, end=self.base + end))
            self.open_anchor = None
        elif name == "a" and (href := _HREF.search(attributes)):
            url = html.unescape(href[href.lastindex or 0])
            self.open_anchor = Link(self.out.length, 0, self.base + tag.start(), 0, url)
        return end


_HANDLERS: dict[str, Callable[[_Scan, int], int | None]] = {
    " ": _Scan.spaces,
    "\\": _Scan.backslash,
    "$": _Scan.formula,
    ":": _Scan.emoji,
    "&": _Scan.entity,
    "`": _Scan.backticks,
    "{": _Scan.brace,
    "!": _Scan.image,
    "[": _Scan.open_bracket,
    "]": _Scan.close_bracket,
    "<": _Scan.angle,
    **dict.fromkeys("*_~=^", _Scan.emphasis),
}
