"""The wordings with which pages state a required runtime. `masked_sentence` explains their placeholders.

Groups:
    runtime: The runtime's name.
    versions: One version, or a list or a range of them.
    needs: Set if the wording states a requirement, and not only what is supported.
    least, sign: Set if later versions work too.
"""

RUNTIME = r"(?P<runtime>c?python|node(?:\.?js)?|go(?:lang)?|rustc?)"
NUMBER = r"\d{1,3}(?:\.\d{1,3}){0,2}(?!\d|\.\d)"
OR_LATER = (
    r"(?: ?\+|,? \(?(?:or|and) (?:any )?(?:later|newer|higher|above|greater|up|more recent)\)?| onwards?)"
)

_VERSION = rf"v?{NUMBER}(?:\.x)?(?: LTS)?{OR_LATER}?"
_SEPARATOR = r"(?:,? (?:and|or|to|through|up to|&) |, | ?[-–/] ?)"
_VERSION_LIST = rf"(?P<versions>{_VERSION}(?:{_SEPARATOR}(?:(?P=runtime) )?{_VERSION}){{0,12}})"
_AT_LEAST = r"(?P<least>at least |a minimum of |a minimum version of |a minimum )"
_SIGN = r"(?P<sign>>= ?|≥ ?|from )"
# "at least Python 3.9", "Node.js (>= 18)", "Python versions 3.9, 3.10 and 3.11"
_RUNTIME_VERSIONS = (
    rf"(?:only |an? |all |any )?{_AT_LEAST}?{RUNTIME}:? ?\(?(?:versions? (?:of )?)?\(?"
    rf"{_SIGN}?{_VERSION_LIST}(?![\w%])"
)
# "Python 3.9+", but not "Python 3.9"
_OPEN_RANGE = rf"(?=\w+(?:\.js)? {NUMBER}{OR_LATER}){_RUNTIME_VERSIONS}"

_ADVERBS = r"(?:(?:currently|now|only|officially|also|still|itself) ){0,2}"
_REQUIRES = r"(?P<needs>requires|needs)"
_REQUIRES_OR_SUPPORTS = (
    r"(?:(?P<needs>requires|needs|depends on)|supports|targets|(?:runs|works) (?:on|with|under)"
    r"|is (?:compatible with|supported on|available (?:for|on)|(?:built|written) for"
    r"|tested (?:on|with|against))|has been tested (?:on|with|against)"
    r"|can be (?:installed|used|run) (?:on|with))"
)
_YOU_NEED = r"(?:you(?:'ll| will)? (?:need|must have)(?: to have)?|(?:make sure|ensure)(?: that)? you have)"
_TO_USE_IT = r"(?:to (?:install|use|run|build)|for|before (?:installing|using)) <who>"
_END_OF_CLAUSE = r"(?=[.,;:]|$)"
# "minimum supported Python version is 3.9"
_MINIMUM_IS = (
    rf"(?P<needs>minimum|minimal|oldest|lowest) (?:(?:supported|required) )?(?:version of )?{RUNTIME}"
    r"(?: version)?(?: \(msrv\))?(?: (?:supported|required))?(?: (?:for|by|of) <anyone>)?"
    rf"(?: is(?: currently| now)?|:) (?:(?P=runtime) )?{_VERSION_LIST}"
)

WITH_SUBJECT = (
    # "Acme requires Python 3.9"
    rf"<start><who> {_ADVERBS}{_REQUIRES_OR_SUPPORTS} {_RUNTIME_VERSIONS}",
    # "Acme is a linter, and runs on Python 3.9"
    rf"^\W*<who> (?:is|has|runs|uses) [^,;]{{1,80}}?,? and "
    rf"{_ADVERBS}{_REQUIRES_OR_SUPPORTS} {_RUNTIME_VERSIONS}",
    # "Installing Acme needs Python 3.9"
    rf"^(?:installing|running|using|building) <who> {_REQUIRES} {_RUNTIME_VERSIONS}",
    # "Acme requires git and Python 3.9."
    rf"<start><who> {_ADVERBS}{_REQUIRES} [\w.]+(?: {_VERSION})?,? and {_RUNTIME_VERSIONS}"
    r"(?=[.;!]?$|,? (?:to|installed)\b)",
    # "Acme is a Python 3.9+ library"
    rf"^<who> is (?=an? ){_RUNTIME_VERSIONS} (?:library|package|application|app|tool|framework|module)"
    r"(?=[.,;]| (?:for|that)\b)",
    # "Acme is a web framework for Python 3.9+", "Acme works on Linux with Python 3.9 or later"
    rf"^<who> (?:is (?:an?|written|built)|works on|runs on)\b[^;:]{{0,100}}? "
    rf"(?:for|with|in|on) {_OPEN_RANGE}",
    # "To install Acme, you need Python 3.9"
    rf"<start>{_TO_USE_IT},? (?P<needs>{_YOU_NEED}) {_RUNTIME_VERSIONS}",
    # "You need Python 3.9 to run Acme."
    rf"^(?P<needs>{_YOU_NEED}) {_RUNTIME_VERSIONS}(?: installed)? {_TO_USE_IT}{_END_OF_CLAUSE}",
    # "Python 3.9 is required to run Acme."
    rf"^{_RUNTIME_VERSIONS} is (?P<needs>required|needed) (?:by <anyone>|{_TO_USE_IT}){_END_OF_CLAUSE}",
    # "Acme's minimum Python version is 3.9"
    rf"<start><who>'s {_MINIMUM_IS}",
    # "The minimum Python version for Acme is 3.9"
    rf"^the (?=.* (?:for|by|of) <who> is){_MINIMUM_IS}",
    # "Acme's MSRV is 1.70"
    rf"<start><who>'s (?P<needs>(?P<runtime>msrv)) is (?:currently )?(?:rust )?{_VERSION_LIST}",
)

WITHOUT_SUBJECT = (
    # "Requires Python 3.9", "We support Python 3.9", "Requirements: Python 3.9"
    rf"^\W*(?:{_REQUIRES_OR_SUPPORTS}|{_YOU_NEED}|we (?:currently )?(?:support|require)"
    rf"|(?:requirements?|prerequisites?):) {_RUNTIME_VERSIONS}",
    # "Python 3.9 is required"
    rf"^(?:(?:currently|note|only)[,:]? )?{_RUNTIME_VERSIONS} (?:is|are) (?:required|needed|supported)",
    # "Make sure that Python 3.9 is installed"
    rf"^(?:first,? )?(?:make sure|ensure)(?: that)? {_RUNTIME_VERSIONS} is (?:installed|available)",
    # "A fast importer for Python 3.9+."
    rf"^an? [^;:]{{1,100}}? for {_OPEN_RANGE}\W*$",
    # "The minimum Python version is 3.9"
    rf"^\W*(?:the |our )?(?:current )?{_MINIMUM_IS}",
    # "MSRV: 1.70"
    rf"^\W*(?:the |our )?(?:current )?(?P<runtime>msrv)(?: is(?: currently)?|:) (?:rust )?{_VERSION_LIST}",
)

# After "or later", a remark in brackets changes nothing: "Python 3.9+ (3.12 is recommended)".
_REMARK = r"(?:(?:(?<=\+)|(?<=later)|(?<=newer)|(?<=higher)|(?<=above)) \([^()]*\))?"
# "Python 3.9+" and nothing else, as an item of a list. The line above the list says whose requirement it is.
BARE_ITEM = rf"^\W*{_RUNTIME_VERSIONS}{_REMARK}\W*$"

_THE_FOLLOWING = r"(?: the following(?: \w+)?)?(?: installed)?:$"
INTRODUCTION_WITH_SUBJECT = (
    rf"^<who> {_ADVERBS}(?:requires|needs|depends on){_THE_FOLLOWING}",
    rf"^{_TO_USE_IT},? {_YOU_NEED}{_THE_FOLLOWING}",
)
INTRODUCTION_WITHOUT_SUBJECT = rf"<start>{_YOU_NEED}{_THE_FOLLOWING}"
