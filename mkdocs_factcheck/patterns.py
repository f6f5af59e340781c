"""Patterns that are compiled on first use. A run that finds its pages in the cache needs few of them."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self.flags = source, flags

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, method := getattr(re.compile(self.pattern, self.flags), name))
        return method


def lazy(source: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`."""
    return cast(re.Pattern[str], _Lazy(source, flags))
