"""The spellings that `rename_all` gives to fields and variants."""

import re

# As clap splits a name: `HTTPServer` is two words.
_CLAP_WORD = re.compile(r"[A-Z]+\d*(?![a-z])|[A-Z]?[a-z\d]+")
# As serde splits a name: each capital letter starts a word.
_SERDE_WORD = re.compile(r"[A-Z][a-z\d]*|[a-z\d]+")


def clap_name(name: str, style: str) -> str:
    """Return a name as clap spells it in a style such as `kebab-case`."""
    return _join(name, _CLAP_WORD.findall(name), style)


def serde_name(name: str, style: str) -> str:
    """Return a name as serde spells it in a style such as `camelCase`."""
    if style == "lowercase":
        return name.lower()
    if style == "UPPERCASE":
        return name.upper()
    return _join(name, _SERDE_WORD.findall(name), style)


def _join(name: str, words: list[str], style: str) -> str:
    pascal_case = "".join(word.capitalize() for word in words)
    spellings = {
        "kebab": "-".join(words).lower(),
        "snake": "_".join(words).lower(),
        "screamingkebab": "-".join(words).upper(),
        "screamingsnake": "_".join(words).upper(),
        "lower": "".join(words).lower(),
        "upper": "".join(words).upper(),
        "pascal": pascal_case,
        "camel": pascal_case[:1].lower() + pascal_case[1:],
    }
    return spellings.get(re.sub("[-_]", "", style).lower().removesuffix("case"), name)
