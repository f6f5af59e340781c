"""The range of runtime versions that a manifest allows, in the notation of pip, Poetry, npm, Go or Cargo."""

import re
from dataclasses import dataclass

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion, Version

VersionNumbers = tuple[int, ...]

_CLAUSE = re.compile(
    r"(?P<operator>===?|!=|~=|[<>]=?|[=^~])?\s*v?(?P<version>\d{1,9}(?:\.\d{1,9})*)(?P<wildcard>\.[*xX])?"
)
_UPPER_OR_EXCLUDING = ("<", "<=", "!=")
# Appended to `3.8`, it gives a version that is later than all real releases of that series.
_LAST_PATCH = 9999


@dataclass(frozen=True, slots=True)
class VersionRange:
    """A range with a lowest version. Versions on a page stand for whole series: `3.8` for every 3.8.x.

    Attributes:
        excludes_floor: The range is written like `>3.8`. Authors differ on whether that means 3.8 or 3.9.
    """

    specifiers: SpecifierSet
    floor: VersionNumbers
    excludes_floor: bool

    def allows(self, series: VersionNumbers) -> bool:
        """Return whether any release of the series is in the range."""
        releases = [series, (*series, _LAST_PATCH)]
        if self.floor[: len(series)] == series:
            releases += [self.floor, (*self.floor, _LAST_PATCH)]
        return any(self.specifiers.contains(_dotted(release)) for release in releases)

    def starts_after(self, series: VersionNumbers) -> bool:
        """Return whether the series is older than the range's lowest version."""
        return _is_older(series, self.floor)

    def starts_before(self, series: VersionNumbers) -> bool:
        """Return whether the range's lowest version is older than the series."""
        return _is_older(_next_series(self.floor) if self.excludes_floor else self.floor, series)

    def floor_text(self, places: int) -> str:
        """Return the lowest version, shortened to `places` numbers if only zeros follow."""
        if any(self.floor[places:]):
            return _dotted(self.floor)
        return _dotted(self.floor[:places])


def version_numbers(version: str) -> VersionNumbers:
    return tuple(int(number) for number in version.split("."))


def parse_range(text: str, runtime: str) -> VersionRange | None:
    """Return the range that a manifest states, or None if it has no lowest version."""
    if runtime == "Python":
        try:
            return _range_of(SpecifierSet(text))
        except (InvalidSpecifier, InvalidVersion):
            pass  # It may be Poetry's notation, which is like npm's.

    ranges = []
    for alternative in filter(str.strip, text.split("|")):
        version_range = _range_of(_translate(alternative))
        if version_range is None:
            return None
        ranges.append(version_range)
    if len(ranges) <= 1:
        return next(iter(ranges), None)
    # Of `^20 || ^22`, only the lowest version is certain to be meant as a limit.
    lowest = min(ranges, key=lambda version_range: version_range.floor)
    return VersionRange(SpecifierSet(f">={_dotted(lowest.floor)}"), lowest.floor, lowest.excludes_floor)


def _range_of(specifiers: SpecifierSet) -> VersionRange | None:
    floors = []
    for specifier in specifiers:
        if specifier.operator not in _UPPER_OR_EXCLUDING:
            floor = Version(specifier.version.removesuffix(".*")).release
            floors.append((floor, specifier.operator == ">"))
    if not floors:
        return None
    floor, excludes_floor = max(floors)
    return VersionRange(specifiers, floor, excludes_floor)


def _translate(text: str) -> SpecifierSet:
    """Return a range in npm's notation as Python specifiers. `^20`, `~20` and `20.x` are only floors."""
    specifiers = []
    for clause in _CLAUSE.finditer(text.replace(" - ", " <=")):
        operator, version = clause["operator"], clause["version"]
        if operator in ("<", ">"):
            specifiers.append(f"{operator}{version}")
        elif operator == "<=":
            specifiers.append(f"<{_dotted(_next_series(version_numbers(version)))}")
        elif operator != "!=":
            specifiers.append(f">={version}")
        elif clause["wildcard"]:
            specifiers.append(f"!={version}.*")
    return SpecifierSet(",".join(specifiers))


def _is_older(first: VersionNumbers, second: VersionNumbers) -> bool:
    """Compare as far as both versions go, so that `3.8` is not older than `3.8.1`."""
    return first[: len(second)] < second[: len(first)]


def _next_series(series: VersionNumbers) -> VersionNumbers:
    return (*series[:-1], series[-1] + 1)


def _dotted(numbers: VersionNumbers) -> str:
    return ".".join(map(str, numbers))
