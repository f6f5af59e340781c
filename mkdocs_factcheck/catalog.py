"""The table of rules."""

from dataclasses import dataclass

from .findings import Level


@dataclass(frozen=True, slots=True)
class Rule:
    """`module` has the function `check(project, pages)`. It is imported only when the rule is on."""

    id: str
    level: Level
    module: str
    summary: str


_INFO, _WARN = Level.INFO, Level.WARN

_TABLE = (
    Rule("human-input", _WARN, "rules.human_input", "A HUMAN_INPUT marker is still in the page"),
    Rule("placeholder", _INFO, "rules.placeholder", "A TODO, TBD or FIXME is visible to readers"),
    Rule("vague", _INFO, "rules.vague", "A duration, improvement or crowd is claimed without a figure"),
    Rule("bad-marker", _WARN, "rules.bad_marker", "A marker is malformed or names an unknown fact or rule"),
    Rule("fact-drift", _WARN, "facts.check", "A fact's source no longer matches its baseline"),
    Rule("fact-mismatch", _WARN, "facts.check", "The page does not say what the source says"),
    Rule("fact-new", _WARN, "facts.check", "A web fact has no baseline"),
    Rule("fact-error", _WARN, "facts.check", "A fact's source could not be read, or holds no such value"),
    Rule("quote-missing", _WARN, "rules.quote_missing", "The quote that a link highlights is gone"),
    Rule("release-date", _WARN, "rules.release_date", "A release is dated otherwise than its tag"),
    Rule("timeline", _WARN, "rules.timeline", "Git history contradicts a start date, count or stage"),
    Rule("runtime-version", _WARN, "rules.runtime_version", "A required runtime differs from the manifest"),
    Rule("unsupported", _WARN, "rules.unsupported", "A number, date or experience has no evidence"),
    Rule("stale-path", _INFO, "rules.stale_path", "A path was deleted or moved"),
    Rule("unknown-name", _INFO, "rules.unknown_name", "The code has no such environment variable"),
    Rule("list-count", _INFO, "rules.list_count", "A count differs from the list below it"),
    Rule("expired-promise", _INFO, "rules.expired_promise", "A promised date has passed"),
    Rule("claim-refuted", _WARN, "claims.check", "Verification refuted a sentence"),
    Rule("claim-unverified", _INFO, "claims.check", "Verification did not confirm a sentence"),
    Rule("claim-unreviewed", _WARN, "claims.check", "A claim in a page ready to publish is not approved"),
    Rule("plan-drift", _WARN, "plans.check", "The diff does not deliver an item of a plan"),
    Rule("cannot-check", _INFO, "rules.idle_options", "A check was skipped"),
)

RULES = {rule.id: rule for rule in _TABLE}

# These read nothing but the pages, the config, the date and the repositories, so their findings are
# remembered until one of those changes. They run side by side, and the slowest start first.
LOCAL = (
    *("stale-path", "unknown-name", "vague", "release-date", "timeline", "runtime-version"),
    *("placeholder", "list-count", "expired-promise"),
)
