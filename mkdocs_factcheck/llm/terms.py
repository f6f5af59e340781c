"""The fixed vocabulary of verdicts on claims."""

from typing import Literal

Category = Literal["quantitative", "citation", "scientific", "historical", "definitional"]
Confidence = Literal["low", "medium", "high"]
Element = Literal["actor", "action", "object", "time", "place", "amount", "relationship", "status"]
PassName = Literal["research", "verification"]
PassVerdict = Literal["verified", "refuted", "uncertain"]
PassSupport = Literal["direct", "indirect", "inferred"]
Role = Literal["primary", "secondary", "contextual"]
Stance = Literal["supports", "contradicts", "mischaracterized", "neutral"]

AGAINST: tuple[Stance, ...] = ("contradicts", "mischaracterized")
