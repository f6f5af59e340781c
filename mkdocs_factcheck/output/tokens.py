"""The placeholder comment that takes a marker's place while its page is rendered."""

import re

from mkdocs_factcheck.files import digest

# A token is escaped where the site's Markdown extensions treated the marker as code.
_TOKEN = re.compile(r"(?:<|&lt;)!--fc:\w{12}--(?:>|&gt;)")


def token(marker: str) -> str:
    """Return a marker's token. Whitespace and blockquote `>` are ignored, since rendering may change them."""
    words = re.sub(r"[\s>]+", "", marker)
    return f"<!--fc:{digest(words)[:12]}-->"


def without_tokens(html: str) -> str:
    """Return the text with all tokens removed."""
    if "!--fc:" not in html:
        return html
    return _TOKEN.sub("", html)
