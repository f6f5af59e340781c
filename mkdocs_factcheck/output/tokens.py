"""The comment that stands in for a marker while its page is rendered."""

import re

from mkdocs_factcheck.files import digest

# Escaped, it is a marker that the site's Markdown extensions took for code.
_TOKEN = re.compile(r"(?:<|&lt;)!--fc:\w{12}--(?:>|&gt;)")


def token(marker: str) -> str:
    """Line ends, indentation and the signs of a quote may change on the way, so they do not count."""
    words = re.sub(r"[\s>]+", "", marker)
    return f"<!--fc:{digest(words)[:12]}-->"


def without_tokens(html: str) -> str:
    return _TOKEN.sub("", html) if "!--fc:" in html else html
