"""The headings and labels that give a plan its structure. They are matched against masked text."""

import re

from mkdocs_factcheck.pages.layout import MASK

CHECKBOX = re.compile(r"\[[ xX~/-]?\](?: +|$)|[✅❌☐☑⬜✓✔]\ufe0f? *")
_NUMBER = r" +#?(?:\d[\w.]*+|[A-Z]\d*+\b)"
STEP = re.compile(rf"(?:Step|STEP){_NUMBER}(?: *\([^()]*\))? *(?:[:.)—–-]|(?<=\.) |$) *")
TASK = re.compile(rf"((?i:task|step|phase|milestone|stage|part|chunk){_NUMBER})[ :.)—–-]*|\d[\d.]*+\)? +")
FILES = re.compile(
    r"(?i)(?:(?:affected|changed|new|key) )?files?"
    r"(?: (?:map|structure|changes|changed|touched|to \w+))?(?::|$)"
)
CODE_OR_PATH = re.compile(rf"{MASK}|\w[./_]\w")

# What may follow the key word of a heading, as in "Problem statement" and "Background and motivation".
_HEADING_TAIL = (
    r"(?: (?:statement|notes?|items?|work|ideas|\w+ments|\w+tions|checklist))?"
    r"(?:(?: and| &| ?/|,|:| \(| [—–-]) ?.*)?"
)
NO_WORK_HEADING = re.compile(
    r"(?i)(?:(?:the|current|project|some|explicit|known|possible|potential) )?"
    r"(?:context|background|problems?|motivation|(?:open |unresolved )?questions"
    r"|(?:\w+ ){0,2}review (?:report|log|findings|comments)"
    r"|(?:(?:self|code|design|final|peer|eng|engineering|ceo|plan|spec|security|architecture)[ -])?reviews?"
    r"|out[ -]of[ -]scope|not in scope|non[ -]?goals?|won['’]t do|not (?:doing|planned)"
    r"|future(?: \w+)?|later|deferred|follow[ -]?ups?|nice[ -]to[ -]haves?|p[2-4])" + _HEADING_TAIL
)
BACKGROUND_HEADING = re.compile(
    r"(?i)(?:[\w-]+ ){0,2}(?:notes?|overview|summary|risks?|alternatives|references|constraints|conventions"
    r"|principles|rollback(?: plan)?|state|goals?|criteria|interfaces|examples?|rationale|assumptions|why"
    r"|usage|architecture|stack)" + _HEADING_TAIL
)
WORK_HEADING = re.compile(
    r"(?i)\b(?:steps|tasks|to[ -]?do|checklist|roadmap|work|deliverables|plan"
    r"|implementation|migration|changes)\b"
)
RESULTS_HEADING = re.compile(
    r"(?i)(?:\w+ )?(?:tests|test (?:plan|cases)|deliverables|changes)|(?:data[ -]model|schema)(?: changes)?"
)

POSTPONED = (
    r"(?:(?i:future(?: work)?|out[ -]of[ -]scope|non-goal|deferred|later|won['’]t do|optional)|P[2-4])"
)
EXCLUDED = re.compile(
    rf"^{POSTPONED} *[:—–]|^P[2-4] "  # Future: add it
    rf"|[(\[](?:(?i:priority):? )?{POSTPONED}(?:[)\],;:]| [—–-])"  # Add it (optional)
    rf"|(?:[—–:,]| -) {POSTPONED}\.?$"  # Add it — out of scope
    r"|\((?:only )?if "
    r"|\b(?i:is out of scope|(?:in|for|to) a (?:future|later) (?:release|version|PR))\b"
    r"|^(?i:decision (?:gate|point)|go ?/ ?no-go(?: \w+)?|checkpoint)s?(?:$|[:.]| [—–(-])"  # A pause.
    r"|^(?i:(?:no|nothing to|do not|don['’]t|skip the) commit|no (?:\w+ )?(?:commit|change))s?"
    r"(?:$|[.:]| [—–(-]| (?:is|are|needed|required|necessary|here|for)\b)"
)
STRUCK_THROUGH = re.compile(r"(?:\[.\] +)?\**~~[^~]*(?:~~\W*(?:$|[(—-])|$)")
# A condition on doing the work, unlike one in the behaviour: "Raise an error if the key is missing".
CONDITION = re.compile(
    r"(?i)\b(?:if|unless) (?:it|they|there|any|still|present|not already|(?:the|that|this) (?:file|page))\b"
    rf"|\bif {MASK}+ (?:still |already )?(?:lists|mentions|references|exists|has|contains|uses)\b"
    r"|\b(?:if|as|where|when) (?:needed|necessary|required|applicable|relevant|appropriate)\b"
    r"|^(?:possibly|maybe|optionally)\b"
)
