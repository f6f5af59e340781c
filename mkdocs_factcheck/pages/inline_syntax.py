"""The patterns and HTML tags of inline Markdown. No pattern backtracks far."""

import re

from mkdocs_factcheck.pages.layout import TextKind

# Each branch starts with one literal character, which lets `re` skip all other text quickly. With a
# space among them it would stop at every word, so only blocks with double spaces use the second pattern.
MARKUP_START = re.compile(r"\\|`|<|&|\*|_|\[|\]|\{|!\[|~~|==|\^\^|\$\$|:[a-z][\w+-]{1,60}:")
MARKUP_START_OR_SPACES = re.compile(f"{MARKUP_START.pattern}|  ")

SINGLE_BACKTICK_CODE = re.compile(r"`([^`]++)`(?!`)")
REPEATED_CHARACTER = re.compile(r"(.)\1*+")
ESCAPE = re.compile(r"\\[!-/:-@\[-`{-~]")
ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,31});")
ATTRIBUTE_LIST = re.compile(r"\{(?::| *+[.#][\w-]| *+[\w-]++=)[^{}]*+\}")
TEMPLATE_CLOSERS = {"{{": "}}", "{%": "%}", "{#": "#}"}
HUMAN_INPUT_COMMENT = re.compile(r"<!--\s*+(?i:human[_-]input)[^<>]*+>")

AUTOLINK = re.compile(r"<((?:https?|ftp|mailto):[^\s<>]++|[^\s<>@!]++@[^\s<>]++)>")
LINK_TEXT = re.compile(
    r"""
    \[ (
        (?> (?: [^\[\]`\\]++ | \\. | `[^`]{0,200}+` | ` | \[[^\[\]]*+\] ){0,200} )
    ) \]
    """,
    re.VERBOSE,
)
LINK_DESTINATION = re.compile(
    r"""
    \( \ *+
    (?: <(?P<bracketed>[^<>]*+)>
      | (?P<bare> (?> (?: [^()"'\ ]++ | \([^()]*+\) | (?<!\ )["'] | \ ++(?![)"']) ){0,200} ) )
    )
    (?: \ ++ (?: "[^"]*+" | '[^']*+' ) )?  # A title.
    \ *+ \)
    """,
    re.VERBOSE,
)
LINK_REFERENCE = re.compile(r"\[([^\[\]]*+)\]")

TAG = re.compile(
    r"""
    < (?P<slash>/?) (?P<name>[a-zA-Z][\w:-]*+)
    (?P<attributes> (?: [\s/] (?> (?: "[^"]*+" | '[^']{0,500}+' | [^<>] )* ) )? )
    >
    """,
    re.VERBOSE,
)
HREF = re.compile(r"""\bhref\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""", re.IGNORECASE)

NON_PROSE_TAGS = ("script", "style", "pre", "textarea", "template", "svg", "math")
CODE_TAGS = frozenset({"code", "kbd", "samp", "tt"})
CONTAINER_TAGS = frozenset({"details", "div", "dl", "figure", "ol", "section", "table", "ul"})
# The kind of block that each tag starts.
BLOCK_TAGS: dict[str, TextKind] = {
    **dict.fromkeys(CONTAINER_TAGS, "paragraph"),
    **dict.fromkeys(("article", "aside", "blockquote", "center", "dd", "dt", "hr", "li", "p"), "paragraph"),
    **dict.fromkeys(("caption", "figcaption", "summary"), "title"),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    **dict.fromkeys(("td", "th"), "cell"),
}
