"""The placeholder comment that takes a marker's place while its page is rendered."""

import re

from mkdocs_factcheck.files import digest

# A token is escaped where the site's Markdown extensions took the marker for code.
_TOKEN = re.compile(r"(?:<|&lt;)!--fc:\w{12}--(?:>|&gt;)")


def token(marker: str) -> str:
    """Return a marker's token. Rendering may change white space and quote signs, so they are ignored."""
    words = re.sub(r"[\s>]+", "", marker)
    return f"<!--fc:{digest(words)[:12]}-->"


def without_tokens(html: str) -> str:
    """Return the text with all tokens removed."""
    if "!--fc:" not in html:
        return html
    return _TOKEN.sub("", html)
