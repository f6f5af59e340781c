"""The wordings with which pages state a project's start, size and stage.

`masked_sentence` explains their placeholders.
"""

from mkdocs_factcheck.mentions.bounds import QUALIFIER
from mkdocs_factcheck.values.spelling import ONES

_BEGAN = (
    r"(?:first |originally |officially |all )?(?:started|began|kicked off|got its start)(?: out| life| off)?"
)
_WAS_BEGUN = (
    rf"(?:{_BEGAN}|was (?:first |originally )?"
    r"(?:started|begun|created|born|committed|founded|initiated|initiali[sz]ed))"
)
_AS_OR_BY = r"(?: (?:as an?|by) (?:[\w.@-]+ ){0,3}?[\w-]+){0,2}"
# A date with a time of day is that of a job or an event, and not of a project.
_ON_DATE = rf"{_AS_OR_BY} (?:back )?(?:in|on|around) <date>(?!,? at \d)"
_WORK = r"(?:the )?(?:development|work)"
_BUILDING = r"(?:work(?:ing)? on|building|developing|writing|development of)"
_WE_BEGAN_IT = rf"(?:we|i) (?:{_BEGAN}|created)(?: {_BUILDING})? <who>"
_FIRST_COMMIT = r"(?:first|initial) commit"
_WAS_MADE_ON = (
    r"(?:was(?: made| pushed| created)?|landed|came|dates(?: back)?|is dated) (?:in |on |from |to )?<date>"
)
_ITS_LOG = r"(?:our|<who>'s|the) (?:git|commit) (?:history|log)"

START = (
    rf"<start><who>(?:, which)? {_WAS_BEGUN}{_ON_DATE}",
    rf"<start>(?:we|i)(?: have|'ve) been {_BUILDING} <who> since <date>",
    rf"<start>{_ITS_LOG} (?:goes|dates|reaches) back to <date>",
    rf"<start>{_WORK} (?:of|on) <who> {_BEGAN}{_ON_DATE}",
    rf"<start><who>(?:'s)? development {_BEGAN}{_ON_DATE}",
    rf"^(?:active |initial )?development {_BEGAN}{_ON_DATE}",
    rf"\b{_WE_BEGAN_IT}{_ON_DATE}",
    rf"^(?:back )?(?:in|on) <date>,? {_WE_BEGAN_IT}(?=[.,;!]| (?:as|to|with|because|and)\b)",
    rf"^(?:back )?(?:in|on) <date>,? (?:{_WORK} (?:of|on) )?<who> {_WAS_BEGUN}(?=[.,;!]| as\b)",
    r"^(?:started|begun|created) (?:in|on) <date>, <who> (?:is|has|was)\b",
    r"<start><who> has been (?:(?:in|under) (?:active )?development|developed|around|going) since <date>",
    r"^since its (?:start|inception|creation) in <date>, <who> (?:is|has)\b",
    r"<start><who> dates back to <date>",
    r"\bsince <who>'s (?:start|inception|creation) in <date>",
    rf"<start>(?:<who>'s|our) {_FIRST_COMMIT} {_WAS_MADE_ON}",
    rf"<start>the {_FIRST_COMMIT}(?: (?:to|of|in|on) <who>)? {_WAS_MADE_ON}",
)

_NOW = r"(?:(?:now|currently|already|today|since|also) )?"
_ROUGHLY = rf"(?:(?:{QUALIFIER}) ?)?"
_GAINED = r"(?:had|seen|received|accumulated|reached|grown to|attracted|shipped|published|made)"
_CONTAINS = r"(?:contains|holds|counts|consists of|comprises|is at|spans)"
_HAS = rf"{_NOW}(?:(?:has|had) {_NOW}(?:{_GAINED} )?|{_CONTAINS} )"

# Each of these ends where the first count begins.
BEFORE_COUNTS = (
    # "Acme now has…"
    rf"<start><who> {_HAS}(?={_ROUGHLY}[\w~])",
    # "Acme started in 2020, and has…"
    rf"<start><who> {_WAS_BEGUN}{_ON_DATE},? and {_HAS}",
    rf"^(?:our|<who>'s) (?:git |commit )?(?:history|log) {_HAS}",
    rf"^the (?:git |commit )?(?:history|log) of <who> {_HAS}",
    r"^<who> is an? (?:[\w-]+ ){1,2}with ",
    r"<start><who> (?:is|was|has been) (?:built|written|developed|made) (?:by|in) ",
    # "We have made 400 commits so far"
    rf"<start>we(?: have|'ve) {_NOW}(?:made|shipped|published|had) (?=.* (?:so far|to date|in total)\b)",
    rf"^we {_NOW}have {_NOW}(?={_ROUGHLY}\S+ contributors\b)",
    # "With 400 commits, Acme is…"
    r"^with (?=[^,]+, <who> (?:is|has)\b)",
    # "There are 400 commits in Acme."
    rf"<start>there (?:are|have been) {_NOW}(?=.* (?:in|to|of) <who>(?:'s history)?(?: so far)?[.!]?$)",
)
BETWEEN_COUNTS = rf"(?:,? (?:and|from|by|across) |, )?{_ROUGHLY}"
COUNTED_NOUN = (
    r"(?:\+|-plus| or more)? (?:(?:total|git|unique|different|individual|tagged) )?"
    r"(?P<noun>commit|contributor|release)s?\b"
)

# "2 commits and 3 merges pending": what narrows the second count narrows the first too.
_NARROWING = (
    r"pending|waiting|queued|planned|left|remaining|ahead|behind|since|this|last|per|each|every"
    r"|an? (?:day|week|month|year)"
)
_AND = rf"and(?! {_ROUGHLY}\d\S*(?: \w+){{1,2}} (?:{_NARROWING})\b)"
_IN_ALL = (
    r"worldwide|on git(?:hub|lab)|on (?:main|master)|so far|to date|in total|in all"
    r"|today|now|as of|at the time"
)
# What may follow a total. Anything else narrows the count: "40 commits since May", "3 releases a year".
AFTER_TOTAL = (
    rf" ?(?:[.;!)–—]|,(?! \w+ and \w+\.)|$|(?:{_AND}|{_IN_ALL})\b"
    r"|since (?:its (?:start|inception|creation)|it (?:began|started))|(?:in|to) its (?:history|name)"
    r"|(?:in|to|of) <anyone>)"
)

_PEOPLE_HAVE_CONTRIBUTED = (
    r"(?:people|contributors|developers) have (?:(?:contributed|committed)(?: code)? to|worked on)"
)
_COMMITS_HAVE_LANDED = r"(?P<commits>commits) have (?:been (?:made|pushed) to|landed in|gone into)"
# "So far, 12 people have contributed to Acme."
COUNT_FIRST = (
    rf"^(?:(?:so far|to date|in total),? )?{_ROUGHLY}[\w,.]+\+? "
    rf"(?:{_PEOPLE_HAVE_CONTRIBUTED}|{_COMMITS_HAVE_LANDED}) <who>(?: so far)?[.!]?$"
)

_STAGE_NUMBER = rf"\d{{1,3}}|{'|'.join(ONES[:11])}|[iv]{{1,3}}"
NUMBERED_STAGE = rf"(?P<noun>stage|phase|milestone)[ _-]?(?P<number>{_STAGE_NUMBER})\b"
_CURRENTLY = r"(?:currently |now |still |presently |already )?"
_ENTERED = r"(?:reached|entered|moved (?:on )?(?:in)?to)"
# A noun after it makes it another thing's stage: "Phase 3 trials".
_NO_NOUN_FOLLOWS = r"(?! (?!(?:of|and|but|so|with|which|where|now|today|as|at|since|in|after|right)\b)\w)"
_WE_ARE_AT = (
    rf"we(?: are|'re) {_CURRENTLY}(?:at|in)|we(?: have|'ve) {_CURRENTLY}{_ENTERED}"
    rf"|development is {_CURRENTLY}(?:at|in)"
)
_OF_THE_PROJECT = r" of (?:<who>|(?:the|our) roadmap|development)"

STAGE = (
    rf"<start><who> (?:is {_CURRENTLY}(?:at|in|on)|has {_CURRENTLY}{_ENTERED}) "
    rf"{NUMBERED_STAGE}{_NO_NOUN_FOLLOWS}",
    rf"^(?:{_WE_ARE_AT}) {NUMBERED_STAGE}(?:{_OF_THE_PROJECT}|(?! of){_NO_NOUN_FOLLOWS})",
    rf"^(?:current|project) (?:status|stage|phase): {NUMBERED_STAGE}",
    r"^(?:the |our |<who>'s )?current (?P<noun>stage|phase|milestone)(?::| is) (?P<number>\d{1,3})\b",
)

# "When the repository has 1,000 commits" is said of any repository.
CONDITION = (
    r"\b(?:when|whenever|where|whether|(?:sure|ensure|check|verify|confirm|hope|expect|requires?)(?: that)?)"
    r" <anyone> (?:\w+ )?(?:has|is|contains|holds)\b"
)
AS_OF_DATE = (r"\b(?:as of|by(?: the end of)?) <date>", r"^(?:in|on) <date>,")
AT_UNSTATED_TIME = (r"<anyone> (?:\w+ (?<!has ))?had\b", r"\b(?:as of|at the time|back then)\b(?!.*writing)")
