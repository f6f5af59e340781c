"""Normalize text without moving any character, so that offsets into it stay valid."""

_UNUSUAL_SPACES = (
    *"\0\f\v\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000",
    *map(chr, range(0x2000, 0x200B)),
)


def normalize_spaces(text: str) -> str:
    """Return the text with only `\\n` as line end and only the ASCII space as space."""
    text = text.replace("\r\n", " \n").replace("\r", "\n")
    for space in _UNUSUAL_SPACES:
        text = text.replace(space, " ")
    return text


def lowercase(text: str) -> str:
    """Return the text in lower case. `str.lower` alone would turn `İ` into two characters."""
    return text.replace("İ", "i").lower()
