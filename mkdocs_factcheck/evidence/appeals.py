"""The wordings of an appeal to experience, such as "our retrospective notes that…"."""

import re

_STUDY = (
    r"(?:retro(?:spective)?|post-?mortem|incident (?:report|review)|survey|interview|benchmark|measurement"
    r"|experiment|analysis|research|telemetry|analytics|feedback)s?"
)
_OUR_RECORDS = (
    rf"(?:our|my) (?:\w+ ){{0,2}}?(?:{_STUDY}|notes|logs|data|metrics|records|tests|testing|experience)"
)
_THE_STUDY = rf"(?:the (?:\w+ )?|(?:team|user|customer) ){_STUDY}"
_OCCASION = r"(?: (?:from|of|after|in|on)(?: [\w-]+){1,3}?)?"
_RECORDS = rf"(?:{_OUR_RECORDS}|{_THE_STUDY}){_OCCASION}"
_SHOWS = (
    r"(?:not(?:es?|ed)|show(?:s|ed|n)?|sa(?:ys?|id)|f(?:inds?|ound)|identifie[sd]"
    r"|(?:record|reveal|suggest|confirm|mention|report|highlight|flag|point)(?:s|g?ed)?"
    r"|(?:indicat|conclud|stat|prov|describ|demonstrat)e[sd]?"
    r"|t(?:ells?|old|aught) (?:us|me))"
)
_WE_HAVE = r"(?:we|i)(?: have|['’]ve)? (?:\w+ly |soon )?"
_USERS = r"(?:our )?(?:users|customers|people|teams) (?:have |often )?"

_WORDINGS = (
    rf"(?:as )?{_RECORDS} (?:has |have )?{_SHOWS}\b(?: that)?",
    rf"(?:according to|as (?:we )?(?:noted|recorded|described|discussed) in) {_RECORDS}",
    r"(?:in|from) (?:our|my) (?:own )?(?:experience|testing|tests)",
    rf"experience (?:has )?{_SHOWS}(?: that)?",
    rf"{_WE_HAVE}(?:found(?: out)?|saw|seen|measured) that",
    rf"{_WE_HAVE}(?:learn(?:ed|t)|noticed|observed|discovered|reali[sz]ed)(?: the hard way)?(?: that)?",
    rf"{_USERS}t(?:ell|old) (?:us|me)(?: that)?",
    rf"{_USERS}(?:report(?:ed)?|complain(?:ed)?|said) that",
)
APPEAL = re.compile(rf"\b(?:{'|'.join(_WORDINGS)})\b", re.IGNORECASE)
