"""No false OK and no wrong edit: hard citations, and properties of seeded ones."""

import json
import random

MARKER = "§"

# The source's value and key, the page, its status, and the page after `apply --yes` if that edits it.
CITATIONS = [
    ("90m", "v", "It waits 1h 30m§.", "OK"),
    ("PT30S", "v", "It waits 30 seconds§.", "OK"),
    ("30m", "v", "It waits 1h 30m§.", "CONTENT_MISMATCH"),
    ("1h", "v", "It is kept for 12 hours§.", "CONTENT_MISMATCH", "It is kept for 1 hour§."),
    ("45s", "v", "Pass `--wait=30s`§.", "CONTENT_MISMATCH", "Pass `--wait=45s`§."),
    ("30s", "v", "Es wartet 30 Minuten§.", "UNCHECKED"),
    (30, "keep_days", "It keeps 30§ calendar days.", "OK"),
    (60, "timeout", "It waits 10 minutes§.", "CONTENT_MISMATCH"),
    ("10 GB", "v", "It holds 10 Gb§.", "CONTENT_MISMATCH"),
    ("100 Mbps", "v", "It runs at 100 Mb/s§.", "OK"),
    ("1Gi", "v", "It uses 1024Mi§.", "OK"),
    (32, "v", "It holds 2^32§.", "CONTENT_MISMATCH"),
    (216, "v", "It holds 2<sup>16</sup>§.", "UNCHECKED"),
    (2, "v", "It starts `2 * CPUS`§ workers.", "UNCHECKED"),
    (2, "v", "Es sind 2 Millionen§.", "UNCHECKED"),
    (0.25, "v", "It samples 10%§.", "CONTENT_MISMATCH"),
    (-2, "v", "Use `-1`§.", "CONTENT_MISMATCH", "Use `-2`§."),
    (1, "v", "It has 3§ items.", "CONTENT_MISMATCH"),
    ("12,000", "v", "Set `limit: 500`§.", "CONTENT_MISMATCH", "Set `limit: 12000`§."),
    (45, "v", "It is 30 ~~45~~§.", "CONTENT_MISMATCH"),
    (None, "v", "`None` for no limit. Default: `30`§", "CONTENT_MISMATCH"),
    (None, "v", "With `None` there is no limit, and the default is 30 retries§.", "CONTENT_MISMATCH"),
    (30, "v", "At most `30`; the default is `auto`§.", "CONTENT_MISMATCH"),
    (30, "v", "It waits 30 seconds before it raises `Timeout`§.", "OK"),
    (30, "v", "It waits 30 seconds unless that is disabled§.", "OK"),
    ("", "v", "It is empty§ by default.", "OK"),
    (False, "v", "It is not enabled§ by default.", "OK"),
    (True, "v", "Set `true` to use it; it is off by default§.", "CONTENT_MISMATCH"),
    ("22.1.0", "v", "Acme 2.0.1 needs Node 20§.", "CONTENT_MISMATCH", "Acme 2.0.1 needs Node 22.1§."),
    ("^19.0.0", "v", "Since 19.0, it needs React 18 or later§.", "CONTENT_MISMATCH"),
    ("<3.13", "v", "It needs Python 3.13 or later§.", "CONTENT_MISMATCH"),
    (">=3.10,<4", "v", "It needs `<4, >=3.10`§.", "OK"),
    ("1.0.0", "v", "Get 1.0.0-SNAPSHOT§.", "CONTENT_MISMATCH"),
    ("1.0.0", "v", "Get 1.0.0-jre§.", "UNCHECKED"),
    ("1.3.0", "v", "[1.2.0](https://x.org/v1.2.0)§", "CONTENT_MISMATCH", "[1.3.0](https://x.org/v1.3.0)§"),
    ("1.3.0", "v", "[1.2.0][a]§\n\n[a]: https://x.org/v1.2.0", "CONTENT_MISMATCH"),
    ("2026-03-14", "v", "Seit dem 15. Juli 2026§.", "UNCHECKED"),
    ("2026-03-14T10:00:00Z", "v", "At 2026-03-14T18:00:00Z§.", "CONTENT_MISMATCH"),
    ("gpt-4.1-mini", "v", "It uses `gpt-4.1`§.", "CONTENT_MISMATCH"),
    ("info", "v", "For more info, the default level is debug§.", "CONTENT_MISMATCH"),
    ("fast", "v", "Choose `fast` for speed, though we ship `safe`§.", "CONTENT_MISMATCH"),
    ("main", "v", "The main job tracks the `master` branch§.", "CONTENT_MISMATCH"),
    ("main", "v", "The main job tracks **master**§.", "CONTENT_MISMATCH"),
    ("sqlite", "v", "It uses PostgreSQL§ instead of SQLite.", "CONTENT_MISMATCH"),
    (True, "v", "It is no longer enabled§ by default.", "CONTENT_MISMATCH"),
    ("8m", "v", "It has a 5-minute§ window.", "CONTENT_MISMATCH"),
    ("9s", "v", "It has a 5 second§ delay.", "CONTENT_MISMATCH", "It has a 9 second§ delay."),
    ("2.4.1", "v", "Use `acme/setup@v2`§.", "CONTENT_MISMATCH"),
    ("2.4.0", "v", "Use `acme:2.4.0-alpine3.19`§.", "OK"),
    (["GET", "POST"], "v", "It allows GET/POST§.", "OK"),
    ("/api", "v", "It serves `/v1/api`§.", "CONTENT_MISMATCH"),
    (["json", "yaml"], "v", "By default, json and yaml§ are read.", "OK"),
    (["json", "yaml"], "v", 'Set `formats = ["json", "yaml"]`§.', "OK"),
    (["json", "yaml"], "v", "It reads xml, json and yaml§.", "CONTENT_MISMATCH"),
    (["json", "yaml"], "v", "§\n\n- `json`: the default\n- `yaml`", "OK"),
    (["json", "yaml"], "v", "§\n\n- `json`\n- `yaml`\n- `xml`", "CONTENT_MISMATCH"),
    ([80], "v", "It opens 443 and 80§.", "CONTENT_MISMATCH"),
    (60, "wait", "§\n```\nwait: 30\ntries: 60\n```", "CONTENT_MISMATCH", "§\n```\nwait: 60\ntries: 60\n```"),
    (60, "wait", "§\n```\nacme --workers 4 --wait auto\n```", "CONTENT_MISMATCH"),
    # A unit or a period in the name.
    (100, "max_mbps", "It is capped at 100 MB/s§.", "CONTENT_MISMATCH"),
    (100, "max_mbps", "It is capped at 100 Mbit/s§.", "OK"),
    (30, "DAYS_TO_KEEP", "It keeps them for 30 hours§.", "CONTENT_MISMATCH"),
    (256, "max_mb_per_file", "It takes 256 KB§.", "CONTENT_MISMATCH"),
    (2, "timeout_ms_default", "It waits 2 seconds§.", "CONTENT_MISMATCH"),
    (256, "key_bits", "A key has 256 bytes§.", "CONTENT_MISMATCH"),
    (100, "max_rps", "It allows 100§ requests per minute.", "CONTENT_MISMATCH"),
    (30, "wait_seconds", "Run `acme --wait 30 serve`§.", "OK"),
    # A part of the value that stands in words, or in signs around it.
    (">=3.12", "v", "It needs a Python newer than 3.12§.", "CONTENT_MISMATCH"),
    (">=3.9", "v", "Versions before 3.9§ are not supported.", "OK"),
    ("<3.13", "v", "It supports Python 3.13§.", "UNCHECKED"),
    ("<3.13", "v", "Python 3.13§ is not supported.", "OK"),
    ("09:00", "v", "It starts at 9:00 pm§.", "CONTENT_MISMATCH"),
    ("21:00", "v", "It starts at 9:00 pm§.", "OK"),
    ("redis:7.2.1", "v", "It runs `valkey:7.2.1`§.", "UNCHECKED"),
    ("app:1.2.3", "v", "It runs `ghcr.io/acme/app:1.2.3`§.", "OK"),
    ("release-1.2.3", "v", "Get `acme-1.2.3.zip`§.", "OK"),
    ("2h", "v", "It takes 2 hours and a half§.", "UNCHECKED"),
    (4, "v", "It starts `cpu_count() * 4`§.", "UNCHECKED"),
    (20, "v", "It holds `1 << 20`§.", "CONTENT_MISMATCH"),
    (1048576, "v", "It holds `1 << 20`§.", "OK"),
    (True, "v", "It is not turned on§ by default.", "CONTENT_MISMATCH"),
    ("json", "v", "The output is YAML§, and JSON is optional.", "CONTENT_MISMATCH"),
    ("json", "v", "The default format§ is JSON.", "OK"),
    # Words that deny the value.
    (30, "v", "The timeout is not 30§.", "UNCHECKED"),
    (30, "v", "It is no longer `30`§.", "UNCHECKED"),
    (30, "v", "§\n\nThe timeout is never 30.", "UNCHECKED"),
    (30, "v", "This means that timeouts are not 30§.", "UNCHECKED"),
    (True, "v", "It cannot be enabled§.", "UNCHECKED"),
    ("json", "v", "The format is not `json`§.", "UNCHECKED"),
    (45, "v", "The timeout is not 30§.", "CONTENT_MISMATCH"),
    # Limits, thresholds, and negations of something else.
    (30, "v", "Sessions idle for more than 30§ minutes expire.", "OK"),
    (30, "v", "Use 60 instead of 30§ on slow links.", "OK"),
    (30, "v", "If it is not 30§, a warning is logged.", "OK"),
    (".git", "v", "It does not index `.git`§.", "OK"),
    (30, "v", "It waits no more than 30§ seconds.", "OK"),
    (30, "v", "It cannot exceed 30§.", "OK"),
    (30, "v", "It never waits longer than 30§ seconds.", "OK"),
    (30, "v", "It needs at least 30§ characters.", "OK"),
    (30, "v", "It must be less than 30§.", "OK"),
    (30, "v", "Logs older than 30§ days are deleted.", "OK"),
    (30, "v", "It rejects files over 30 MB§.", "OK"),
    (30, "v", "If a job takes more than 30§ seconds, it fails.", "OK"),
    (30, "v", "It stops jobs that do not finish in 30§ seconds.", "OK"),
    (30, "v", "The load is averaged over 30§ seconds.", "OK"),
    (30, "v", "If not set it defaults to 30§.", "OK"),
    (30, "v", "It does not retry, and waits 30§ seconds.", "OK"),
    (30, "v", "Do not change the default of 30§.", "OK"),
    (30, "v", "Run `acme --not 30`§.", "OK"),
    (30, "v", "| not required | 30§ |\n|-|-|", "OK"),
    ("Over 30", "v", "It has over 30§ plugins.", "OK"),
    (">30", "v", "It has more than 30§ plugins.", "OK"),
    ("<3.13", "v", "It does not run on Python 3.13§.", "OK"),
    ("2.0.0", "v", "It was not added until 2.0.0§.", "OK"),
    ("https", "v", "It is served over HTTPS§.", "OK"),
    (False, "v", "It isn't enabled§ by default.", "OK"),
    (45, "v", "It waits no more than 30§ seconds.", "CONTENT_MISMATCH"),
    # The words around the value would have to change with it.
    (7200, "v", "It is 3600§ (1 hour).", "CONTENT_MISMATCH"),
    (7200, "v", "It is an hour (3600 seconds§).", "CONTENT_MISMATCH"),
    (7200, "ttl", "§\n```\nttl: 3600  # 1 hour\n```", "CONTENT_MISMATCH"),
    (45, "v", "It is 30§ (in seconds).", "CONTENT_MISMATCH", "It is 45§ (in seconds)."),
    ("24.04", "v", "It runs on Ubuntu 22.04§ (Jammy).", "CONTENT_MISMATCH"),
    (404, "v", "It answers `403 Forbidden`§.", "CONTENT_MISMATCH"),
    (True, "v", "It is `false`§, so nothing is logged.", "CONTENT_MISMATCH"),
    (5, "v", "It takes between 10 and 20§ items.", "CONTENT_MISMATCH"),
    ("2h", "v", "It takes 10 to 20 minutes§.", "CONTENT_MISMATCH"),
    ("3.14", "v", "Use Python 3.9§ to 3.13.", "CONTENT_MISMATCH"),
    ("3.10", "v", "Use Python 3.9§ to 3.13.", "CONTENT_MISMATCH", "Use Python 3.10§ to 3.13."),
    (1, "v", "Up to 3§ are kept.", "CONTENT_MISMATCH"),
    (-1, "v", "It keeps up to 30§ files.", "CONTENT_MISMATCH"),
    ("2.0.0", "v", "[1.9.0](https://x.org/changelog#190)§", "CONTENT_MISMATCH"),
    ("2.0.0", "v", '<a href="https://x.org/v1.9.0">1.9.0</a>§', "CONTENT_MISMATCH"),
    # The new value must fit its place.
    (1, "v", "It samples 10%§.", "CONTENT_MISMATCH"),
    (500, "v", "It waits 30 seconds§.", "CONTENT_MISMATCH"),
    (2.5, "v", "The 2nd§ try.", "CONTENT_MISMATCH"),
    ("3.12.1", "v", "Run `python3.11 -m venv`§.", "CONTENT_MISMATCH"),
    (1, "v", "It waits 5 milliseconds§.", "CONTENT_MISMATCH", "It waits 1 millisecond§."),
    ("5kbit", "v", "It is `1kbit`§.", "CONTENT_MISMATCH", "It is `5kbit`§."),
    ("2026-05-01", "v", "On Jan. 3, 2026§.", "CONTENT_MISMATCH", "On May 1, 2026§."),
]


def lay_out(site, citations):
    """Give each source's value, key and page a fact and a page of its own."""
    for number, (value, key, page, *_) in enumerate(citations):
        site.write(f"s{number}.json", json.dumps({key: value}))
        site.write(f"docs/p{number}.md", page.replace(MARKER, marker(number, key)))


def marker(number, key):
    return f"<!-- fact: id=f{number} file=s{number}.json key={key} -->"


def statuses(site, citations):
    by_id = site.statuses()
    return {(str(row[0]), row[2]): by_id[f"f{number}"] for number, row in enumerate(citations)}


def pages(site, citations):
    return [
        site.read(f"docs/p{number}.md").replace(marker(number, row[1]), MARKER)
        for number, row in enumerate(citations)
    ]


def test_hard_citations(site):
    lay_out(site, CITATIONS)
    assert statuses(site, CITATIONS) == {(str(row[0]), row[2]): row[3] for row in CITATIONS}
    site.cli("apply", "--yes")
    assert pages(site, CITATIONS) == [row[4] if row[4:] else row[2] for row in CITATIONS]


def test_the_part_that_was_not_understood_is_named_and_fails_ci(site):
    lay_out(site, [("30s", "v", "Es wartet 30 Minuten§.")])
    report = site.check()
    [finding] = report.findings
    assert (finding.rule, finding.text, finding.fact) == ("cannot-check", "30", "f0")
    assert "`Minuten`" in finding.message
    assert "`Minuten`" in report.facts[0].reason
    assert report.ok
    assert not site.check(ci=True).ok


def test_two_sources_that_disagree_about_one_value_edit_nothing(site):
    site.write("app.json", {"a": 30, "b": 45})
    page = "It is 30<!-- fact: file=app.json key=a --><!-- fact: file=app.json key=b -->."
    site.page(page)
    assert site.cli("apply", "--yes").exit_code == 1
    assert site.read() == page


# Each value is made of one choice for each of its parts.
PARTS = [
    (["", "-"], ["3", "30", "31", "2.5"], [" ms", " seconds", " hours", " MB", " Mb", " GiB", "%"]),
    (["1", "2"], ["h", "d"], ["15", "20"], ["m", "s"]),
    ([">=", "<", "!=", "^", "~"], ["1.2", "1.20", "3.2"], [".3", ".4"]),
    (["1.0", "1.10"], [".0", ".1"], ["", "-SNAPSHOT", "rc1", "rc2", "-jre"]),
    (["/api", "/v1/api", "api"], ["", "/v2", "/v3", "/users"]),
    (["python", "node"], [":3.12", ":3.13"], ["", "-slim", "-alpine"]),
    (["2025", "2026"], ["-03", "-04"], ["-14", "-15"]),
]
SENTENCES = [
    "It is `{}`§.",
    "It was `{other}`; the default is `{}`§.",
    "| a | {}§ |\n|-|-|",
    "Use **{}**§ now.",
]


def seeded_citations(seed, *, is_right):
    """Return citations that state the source's value, or that value with one part changed."""
    chooser = random.Random(seed)
    citations = []
    for _ in range(150):
        parts = chooser.choice(PARTS)
        chosen = [chooser.choice(choices) for choices in parts]
        source = "".join(chosen)
        if not is_right:
            position = chooser.randrange(len(parts))
            chosen[position] = chooser.choice([part for part in parts[position] if part != chosen[position]])
        citations.append((source, "v", chooser.choice(SENTENCES).format("".join(chosen), other=source)))
    return citations


def test_a_changed_part_is_never_ok_and_what_apply_edits_is_then_right(site):
    citations = seeded_citations(1, is_right=False)
    lay_out(site, citations)
    assert [key for key, status in statuses(site, citations).items() if status == "OK"] == []
    site.cli("apply", "--yes")
    after = statuses(site, citations)
    edited = [row for row, page in zip(citations, pages(site, citations), strict=True) if page != row[2]]
    assert len(edited) > 20
    assert [row for row in edited if after[row[0], row[2]] != "OK"] == []


# A unit, and how many of a smaller one it has.
UNITS = [("h", 60, "minutes"), ("s", 1000, "ms"), ("GiB", 1024, "MiB")]


def test_what_apply_writes_is_what_an_author_would_have_written(site):
    """The product does not judge its own edits here: the right page is made beside the stale one."""
    chooser = random.Random(3)
    spellings = [
        ("{}", "Up to {} rows"),
        ("-{}", "`-{}`"),
        ("{}s", "{} seconds"),
        ("{}ms", "`--wait={}ms`"),
        ("{}Mi", "**{} MiB**"),
        ("{}%", "{} %"),
        ("1.{}.1", "[v1.{0}.1](https://x.org/v1.{0}.1)"),
        (">=3.{}", "Python 3.{} or later"),
        ("2026-03-{:02}", "March {}, 2026"),
    ]
    citations, right_pages = [], []
    for _ in range(100):
        source, page = chooser.choice(spellings)
        old, new = chooser.sample(range(2, 29), 2)
        citations.append((source.format(new), "v", f"Note: {page.format(old)}§."))
        right_pages.append(f"Note: {page.format(new)}§.")
    lay_out(site, citations)
    site.cli("apply", "--yes")
    assert pages(site, citations) == right_pages


def test_a_page_that_is_right_in_other_words_is_never_edited(site):
    chooser = random.Random(4)
    citations = []
    for _ in range(15):
        amount = chooser.randrange(2, 40)
        symbol, factor, smaller = chooser.choice(UNITS)
        count = amount * 1000 + chooser.randrange(1, 50)
        lower_bound = chooser.choice(
            ["more than {:,}", "over {:,}", "{:,}+", "at least {:,}", "{:,} or more"]
        )
        estimate = chooser.choice(["about {:,}", "~{:,}", "nearly {:,}", "under {:,}"])
        citations += [
            (f"{amount}{symbol}", "v", f"It is {amount * factor} {smaller}§."),
            (amount, "v", f"It is {amount * factor} {smaller}§."),
            (amount / 100, "v", f"It is {amount}%§."),
            (count, "v", f"It has {lower_bound.format(amount * 1000)}§ rows."),
            (count, "v", f"It has {estimate.format((amount + 1) * 1000)}§ rows."),
            (count, "v", f"It has {amount}k§ rows."),
            (f"{count / 1000} MB", "v", f"It is {count / 1000:.1f} MB§."),
        ]
    lay_out(site, citations)
    site.cli("apply", "--yes")
    assert pages(site, citations) == [row[2] for row in citations]


def test_a_right_page_is_ok_and_never_edited(site):
    citations = seeded_citations(2, is_right=True)
    lay_out(site, citations)
    assert [key for key, status in statuses(site, citations).items() if status != "OK"] == []
    site.cli("apply", "--yes")
    assert pages(site, citations) == [row[2] for row in citations]
