import json

import pytest


@pytest.fixture
def cite(site):
    """Compare a page with one value, and give the text of each mismatch."""

    def cite(value, page, **options):
        site.write("app.json", {"value": value})
        site.configure(facts={"it": {"file": "app.json", "key": "value", **options}})
        site.page(page.replace("@", "<!-- fact: it -->"))
        return [finding.text for finding in site.findings("fact-mismatch", "fact-error")]

    return cite


MARKER = "<!-- fact: it -->"


@pytest.mark.parametrize(
    ("value", "page", "wrong"),
    [
        (3, "It tries 3 times and waits 60@ seconds.", ["60"]),
        (3, "It waits 60 seconds and tries three times.@ Then 5 more.", []),
        (3, "It tries 3 times. Really.@", [MARKER]),
        (3, "| 3 | none @ |\n|---|---|", [MARKER]),
        (30, "| `30`. In seconds. @ |\n|---|", []),
        (30, "Since v2.1.0 it is **30** as of March 2026@.", []),
        ("v2.1.0", "Get [2.1.0](https://example.com/v9.9.9) for 3 platforms@.", []),
        ("2026-03-14", "On 14 March 2026 we had 2000 users@.", []),
        ("10 GB", "You get 10@ MB.", ["10"]),
        (False, "It is `true` in 2 places@.", ["true"]),
        ("stable", "The `Stable` branch is the default@.", []),
        ("stable", "It is `unstable`@.", ["unstable"]),
        ("us-east-1", "It runs in eu-west-1@.", [MARKER]),
        ("1.10.0", "@\n```sh\npip install acme==1.10.0\n```", []),
        ("1.10.0", "@\n\n```sh\ndocker run -p 80 acme:1.9.0\n```\n\n1.10.0", ["1.9.0"]),
        (30, "@\n- 10 seconds\n- 30 seconds", []),
        (30, "It is 30.\n\n@", [MARKER]),
        (30, '@\n```py linenums="30"\ntimeout = 45\n```', ["45"]),
        (30, "It waits 30 seconds on HTTP/2.@", []),
        (["3.11", "3.12"], "It runs on 3.11, 3.12@, that is `3.11` and `3.12`, since 2.4@.", []),
        (["3.11", "3.12"], "It runs on 3.11 or 3.12@, and 3.13 is next.", []),
        (["3.11", "3.12"], "It runs on 3.10, 3.11, 3.12@.", ["3.10, 3.11, 3.12"]),
        (["3.11", "3.12"], "It runs on 3.11, 3.12, and 3.13@.", ["3.11, 3.12, and 3.13"]),
        (["3.11", "3.12"], "Since 2024, 3.11, 3.12 and 2 others@.", []),
        (["3.11", "3.12"], "It ran on 3.11, 3.12, but now on 3.12, 3.13@.", ["3.12, 3.13"]),
        (["3.11", "3.12"], "It runs on 3.12, 3.13@, not on 3.11, 3.12.", ["3.12, 3.13"]),
        (["3.11", "3.12"], "It runs on 3.11, 3.12, while 3.9, 3.10 are gone@.", []),
        (["3.11", "3.12"], "a " * 600 + "3.10, 3.11, 3.12@.", ["3.10, 3.11, 3.12"]),
        (["3.11", "3.12"], "3.10, 3.11, 3.12" + " a" * 495 + "@.", ["3.10, 3.11, 3.12"]),
        (["py311", "py312", "pypy3.9"], "Run py311 and py312@.", ["py311 and py312"]),
        ([80, 443], "@\n\nIt opens 22, 80, 443.", [MARKER]),
        ("json", "| `json` or `text`. Default: `text`@ |\n|---|", ["text"]),
        ("info", "One of `debug`, `info` or `error`; the default is `info`@, or else `error`.", []),
        ("info", "One of `debug`, `info` or `error`; the default is `debug`@.", ["debug"]),
        ("json", "It is `json` or `text`@.", []),
        ("fast", "Set `mode`; `fast` is the default of `mode`@.", []),
        ("/api", "It is `/api/v2`@.", ["/api/v2"]),
        ("/api", "It is `/api/`@, as in `curl localhost/api`@.", []),
        (",", "By default, it is `;`@.", [";"]),
        (",", 'By default, it is `","`@, and "," is the `delimiter`@.', []),
        ("*", "It is `*.md`@.", ["*.md"]),
        ("['a', 'b']", 'It is `["a", "b"]`@.', []),
        ("100 requests per minute", "100@ requests per second, or 100 calls a minute@.", ["100"]),
        ("$10/month", "It is $10@ per user per year.", ["10"]),
        ("$10/month", "It is $10@ per user per month. It is $10@/mo, for a year.", []),
        ("90s", "It waits 1 minute 30 seconds@.", []),
        ("90s", "It waits 1 minute and 30 seconds@.", []),
        ("3690s", "It waits 1 hour, 1 minute and 30 seconds@.", []),
        ("100s", "It waits 1 minute 30 seconds@.", ["30"]),
        ("8h", "Support: 5 days 8 hours@ a day.", []),
        ("2m", "@\n```\nkeepalive_timeout 2m 60s;\n```", []),
        (16, "The header is 16 bytes, starting with `0xCAFE`.@", []),
        ("0x1F", "| `0x1F` (5 bits) @ |\n|---|", []),
        (f"0x{'F' * 32}", f"`0x{'F' * 31}E`@", [f"0x{'F' * 31}E"]),
        ("0o022", "The umask is `022`@.", []),
        ("/metrics", "It serves `/metrics` and `/health`.@", []),
        ("/api", "Routes live under `/api`, for example `/api/users`@.", []),
        (",", 'Fields are split at `,`, as in `a,b,c`@. The default is `sep=","`@.', []),
        ("/api", "All routes match `/api/*`@.", []),
        (["*"], 'The default is `["*"]`@.', []),
        (".", "The default is `./`@.", []),
        ('"', "Use `'`@.", ["'"]),
        ("info", "It is `info`, so of `debug`, `info` and `error` it hides only `debug`@.", []),
        ("$10/month", "You pay $10@ monthly for a year. It is $10@ billed once a year.", []),
        ("5 GB per month", "You get 5 GB@ free for a year, and not 5 GB@ a year.", ["5"]),
        ("100/min", "The limit is 100@ and a second limit applies.", []),
        (["3.11", "3.12"], "As of version 2.0, 3.11, 3.12@ are supported.", []),
        (["3.11", "3.12"], "It runs on 3.11, 3.12, and 3.13 is next.@", []),
        ([502, 503, 504], "It retries on `502, 503, 504` and 3 attempts are made.@", []),
        (5, "It takes 5.000 s@.", []),
        ("30s", "It waits 1 minute, 30 seconds@ or 2 hours.", []),
        (255, "It is `0xFF`@, `0b11111111`@ or `0o377`@.", []),
        ("0o644", "It is `0644`@, `644`@ or `0o644`@, and not `0600`@.", ["0600"]),
        (10, "Up to 10.000@ rows.", ["10.000"]),
        ("2026-03-14", "Seit dem 15. Juli 2025@.", ["2025"]),
        ("2026-03-14", "On 15. March 2026@, or 14. March 2026@.", ["15. March 2026"]),
        ("Apache-2.0", "Apache 2.0@, that is `Apache-2.0`@, not MPL-2.0@.", ["2.0"]),
        ("python:3.12-slim", "Python 3.12@, as `python3.12`@.", []),
        ("python:3.12-slim", "`python:3.12-alpine`@", ["3.12"]),
        ("2.0.0", "`acme_2.0.0_amd64.deb`@", []),
        ("2026-03-14", "In 2026@. Le 15 juillet 2025@.", ["2025"]),
        ("2026-03-14 10:00:00+00:00", "On March 14, 2026@.", []),
        ("Sat, 14 Mar 2026 10:00:00 GMT", "On March 14, 2026@.", []),
    ],
)
def test_what_a_marker_cites(cite, value, page, wrong):
    assert cite(value, page) == wrong


@pytest.mark.parametrize(("value", "page"), [("2026-03-04", "On 03/04/2026@."), (1234, "Up to 1.234@ rows.")])
def test_an_ambiguous_spelling_is_named_and_never_fixed(site, cite, value, page):
    cite(value, page)
    [finding] = site.findings()
    assert "ambiguous" in finding.message
    assert finding.fix is None


def test_markers_in_an_endless_sentence_each_cite_their_own_value(cite):
    assert cite(1234, "1234@ and " * 3000 + "99@") == ["99"]


def test_a_fact_that_nothing_cites_is_reported_at_the_config_for_the_whole_site_only(site, cite):
    assert cite(3, "Nothing.") == ["it"]
    assert site.findings()[0].path == "mkdocs.yml"
    assert site.check("docs/index.md").findings == ()


def test_a_fact_in_place_keeps_its_id_when_it_moves(site):
    site.write("VERSION", "1.2.0\n")
    site.page("1.2.0<!-- fact: file=VERSION -->")
    before = site.statuses()
    site.page("Moved.\n\nNow 1.2.0<!-- fact: file='VERSION' -->, and 1.2.0<!-- fact: file=VERSION -->")
    assert site.statuses() == before
    assert list(before.values()) == ["OK"]


def test_a_fact_declared_in_one_page_is_cited_by_name_in_another(site):
    site.write("VERSION", "1.2.0")
    site.write("docs/z.md", "1.2.0<!-- fact: id=version file=VERSION -->")
    site.page("1.1.0<!-- fact: version -->")
    for paths in ((), ("docs/index.md",)):
        assert [(each.rule, each.text) for each in site.check(*paths).findings] == [
            ("fact-mismatch", "1.1.0")
        ]


@pytest.fixture
def disk(site, web):
    """A web fact whose source says 10 GB."""
    url = web.serve("/pricing", "<p>Free: <b>10 GB</b></p>")
    site.configure(facts={"disk": {"url": url, "css": "b"}})
    return url


@pytest.mark.parametrize(
    ("baseline", "page", "offline", "status", "rules"),
    [
        ("10 GB", "10 GB", False, "OK", []),
        (10, "10 GB", False, "OK", []),
        ("5 GB", "5 GB", False, "DRIFT", ["fact-drift"]),
        ("5 GB", "10 GB", False, "DRIFT", ["fact-drift"]),
        ("10 GB", "5 GB", False, "CONTENT_MISMATCH", ["fact-mismatch"]),
        (None, "5 GB", False, "CONTENT_MISMATCH", ["fact-mismatch"]),
        (None, "10 GB", False, "NEW", ["fact-new"]),
        (None, "10 GB", True, "NEW", ["fact-new"]),
        ("10 GB", "10 GB", True, "UNCHECKED", ["cannot-check"]),
        ("10 GB", "5 GB", True, "CONTENT_MISMATCH", ["fact-mismatch"]),
    ],
)
def test_statuses(site, web, disk, baseline, page, offline, status, rules):
    if baseline:
        site.baseline("disk", baseline, disk)
    site.page(f"{page}<!-- fact: disk -->")
    report = site.check(offline=offline)
    assert [fact.status for fact in report.facts] == [status]
    assert [finding.rule for finding in report.findings] == rules
    assert len(web.requests) == (not offline)


def test_a_drift_in_json(site, disk):
    site.baseline("disk", "5 GB", disk)
    site.page("# Plans\n\nIt holds 5 GB<!-- fact: disk -->.")
    result = site.cli("check", "--format", "json")
    assert result.exit_code == 1
    assert json.loads(result.stdout)["findings"] == [
        {
            "rule": "fact-drift",
            "level": "warn",
            "path": "docs/index.md",
            "text": "5",
            "expected": "10 GB",
            "line": 3,
            "column": 10,
            "end_line": 3,
            "end_column": 11,
            "message": "disk changed from 5 GB to 10 GB; run `mkdocs-factcheck apply`",
            "evidence": [{"source": disk, "quote": "Free: 10 GB"}],
        }
    ]


def test_when_pages_already_agree_only_the_baseline_needs_a_refresh(site, disk):
    site.baseline("disk", "5 GB", disk)
    site.page("10 GB<!-- fact: disk -->")
    assert "only the baseline needs a refresh" in site.findings()[0].message


@pytest.mark.parametrize(
    ("now", "status"), [("$10 a year", "DRIFT"), ("Only $10 a month", "OK"), ("$10", "OK")]
)
def test_the_same_number_of_another_thing_is_a_drift(site, web, now, status):
    site.configure(facts={"price": {"url": (url := web.serve("/", now))}})
    site.baseline("price", "$10 a month", url)
    site.page("$10<!-- fact: price -->")
    assert site.statuses() == {"price": status}


def test_an_old_value_beside_the_new_one_in_a_block_is_still_a_finding(site, disk):
    site.baseline("disk", "5 GB", disk)
    site.page("<!-- fact: disk -->\n| Free | 5 |\n|---|---|\n| Pro | 10 |")
    [finding] = site.findings()
    assert (finding.text, finding.fix.safe) == ("5", False)


@pytest.mark.parametrize(
    ("page", "status"), [("It takes 2 steps.", "CONTENT_MISMATCH"), ("Get Acme 2.", "OK")]
)
def test_in_a_scope_a_bare_number_is_a_version_only_behind_a_name(site, page, status):
    site.write("VERSION", "2.0.0")
    site.configure(facts={"version": {"file": "VERSION", "citation_files": "docs/index.md"}})
    site.page(page)
    assert site.statuses() == {"version": status}


def test_secrets_beside_a_value_stay_out_of_the_published_report(site, web):
    site.write(".gitignore", "local.json")
    site.write("local.json", '{"token": "hunter2", "n": 8}')
    web.serve("/n?api_key=hunter2", "8")
    facts = {"a": {"file": "local.json", "regex": r'n": (\d)'}, "b": {"url": f"{web.url}/n?api_key=hunter2"}}
    site.configure(facts=facts)
    site.page("9<!-- fact: a --> 8<!-- fact: b -->")
    site.cli("baseline", "--yes")
    assert site.statuses() == {"a": "CONTENT_MISMATCH", "b": "OK"}
    site.build()
    assert "hunter2" not in site.read("site/factcheck-report/index.html") + site.read(
        "fact-drift-baseline/b.json"
    )


def test_ci_fails_a_fact_that_went_unchecked(site, disk):
    site.baseline("disk", "10 GB", disk)
    site.page("10 GB<!-- fact: disk -->")
    assert site.check(offline=True).ok
    assert not site.check(offline=True, ci=True).ok


def test_a_baseline_from_another_url_is_none(site, disk):
    site.baseline("disk", "10 GB", disk + "-old")
    site.page("10 GB<!-- fact: disk -->")
    assert site.statuses() == {"disk": "NEW"}


@pytest.mark.parametrize("content", ["<<<<<<< HEAD", "[]", '{"value": ""}', b"\0\1\2\3\0\0\0\0"])
def test_a_damaged_baseline_is_an_error_and_the_rest_is_still_checked(site, disk, content):
    site.write("fact-drift-baseline/disk.json", content)
    site.page("10 GB<!-- fact: disk --> took a few days.")
    error, vague = site.findings()
    assert (error.rule, vague.rule) == ("fact-error", "vague")
    assert "disk.json" in error.message


def test_a_baseline_that_git_ignores_is_pointed_out(site, disk):
    site.write(".gitignore", "fact-drift-baseline/\n")
    site.baseline("disk", "10 GB", disk)
    site.page("10 GB<!-- fact: disk -->")
    assert "CI will see no baselines" in site.findings("cannot-check")[0].message


def test_a_counter_that_grows_within_its_bound_has_not_drifted(site, web):
    url = web.serve("/stats.json", '{"downloads": 41900000}')
    site.configure(facts={"count": {"url": url, "key": "downloads", "compare": "at-least"}})
    site.page("Over 40M<!-- fact: count --> downloads.")
    site.baseline("count", 41800000, url)
    assert site.statuses() == {"count": "OK"}
    site.baseline("count", 45000000, url)
    assert site.statuses() == {"count": "DRIFT"}


@pytest.mark.parametrize(
    ("scope", "status"),
    [
        ({"citation_files": ["docs/help/quota.md"]}, "OK"),
        ({"citation_files": ["app/limits.tsx"]}, "OK"),
        ({"citation_files": ["docs/index.md"], "doc_slug": "quota"}, "CONTENT_MISMATCH"),
        ({"citation_files": ["docs/gone.md"]}, "CONTENT_MISMATCH"),
        ({"citation_globs": ["docs/**/q*.md"]}, "OK"),
        ({"doc_slug": "quota"}, "OK"),
        ({"doc_slug": "docs/help/quota"}, "OK"),
        ({"doc_slug": "limits"}, "OK"),
        ({"doc_slug": "uota"}, "CONTENT_MISMATCH"),
    ],
)
def test_citation_scopes_in_a_facts_file(site, web, scope, status):
    url = web.serve("/limits", "<p>Limit: 60</p>")
    target = {"id": "limit", "url": url, "regex": r"Limit: (\d+)", "owner": "billing", **scope}
    site.write("rules.config.json", json.dumps({"$comment": "", "targets": [target]}), "utf-16")
    site.baseline("limit", 60, url)
    site.page("60. It is 600, since [1.60.2](/60). <!-- 60 -->")
    site.write("docs/help/quota.md", "You may send 60.")
    site.write("app/limits.tsx", "<b>60</b>")
    site.commit()
    assert site.statuses() == {"limit": status}


def test_a_citation_file_that_is_gone_is_named_while_another_holds_the_value(site):
    site.write("VERSION", "1.2.3")
    site.page("Version 1.2.3")
    site.configure(facts={"version": {"file": "VERSION", "citation_files": ["docs/index.md", "docs/old.md"]}})
    [finding] = site.findings()
    assert (finding.rule, finding.path) == ("cannot-check", "mkdocs.yml")
    assert "there is no file docs/old.md" in finding.message


@pytest.mark.parametrize("others", [0, 300])
def test_a_slip_in_a_name_gets_a_hint_among_any_number_of_facts(site, others):
    site.write("VERSION", "5")
    names = ["free-storage", *(f"fact{number}" for number in range(others))]
    site.configure(facts={name: {"file": "VERSION"} for name in names}, rules={"fact-mismatch": "ignore"})
    site.page("5<!-- fact: free-stoarge -->")
    assert "did you mean `free-storage`" in site.findings()[0].message


@pytest.mark.parametrize(
    ("name", "value", "page", "status"),
    [
        ("RETENTION_DAYS", 14, "2 weeks", "OK"),
        ("RETENTION_DAYS", 14, "14 weeks", "CONTENT_MISMATCH"),
        ("timeoutMs", 500, "0.5 seconds", "OK"),
        ("size-bytes", 65536, "64 KB", "OK"),
        ("size-bytes", 64000, "64 KB", "OK"),
        ("size-bytes", 64000, "64 KiB", "CONTENT_MISMATCH"),
        ("timeout", "120s", "two minutes", "OK"),
        ("timeout", 120, "2 minutes", "CONTENT_MISMATCH"),
        ("timeout unit=seconds", 120, "2 minutes", "OK"),
        ("timeout unit=seconds compare=at-most", 120, "3 minutes", "OK"),
        ("timeout", "30 days", "1 month", "CONTENT_MISMATCH"),
        ("WAIT_MIN", 5, "5 seconds", "OK"),
        ("MB_PER_SEC", 5, "5 MB", "OK"),
    ],
)
def test_units_of_time_and_size_are_converted(site, name, value, page, status):
    site.write("settings.json", {name.split()[0]: value})
    site.page(f"It is {page}<!-- fact: file=settings.json key={name} -->.")
    assert list(site.statuses().values()) == [status]


@pytest.mark.parametrize(
    ("name", "value", "page", "edit", "sure"),
    [
        ("RETENTION_DAYS", 21, "2 weeks", ["21", "days"], False),
        ("RETENTION_DAYS", 21, "14 days", ["21"], True),
        ("retention", 14, "2 weeks", ["14"], False),
        ("timeout", 30, "2 minutes", ["30"], False),
        ("timeout", 3, "2 minutes", ["3"], True),
        ("timeout", 20, "2 seconds", ["20"], True),
        ("timeout", 500, "30 seconds", ["500"], False),
    ],
)
def test_an_edit_waits_for_a_person_where_the_source_may_count_otherwise(site, name, value, page, edit, sure):
    site.write("settings.json", {name: value})
    site.page(f"It is {page}<!-- fact: file=settings.json key={name} -->.")
    [finding] = site.findings()
    assert ([each.replacement for each in finding.fix.edits], finding.fix.safe) == (edit, sure)


@pytest.mark.parametrize(
    ("page", "status"),
    [
        ("The mode is `safe`@ by default; set it to `fast` to skip checks.", "CONTENT_MISMATCH"),
        ("The mode is `fast`@ by default; set it to `safe` for checks.", "OK"),
        ("It is fast in `app.json`@.", "OK"),
    ],
)
def test_words_behind_the_marker_do_not_count_for_the_code_before_it(site, page, status):
    site.write("app.json", {"mode": "fast"})
    site.page(page.replace("@", "<!-- fact: file=app.json key=mode -->"))
    assert list(site.statuses().values()) == [status]


@pytest.mark.parametrize("label", ["fact-check:", "factcheck:", "fcat:", ""])
def test_the_keys_of_a_fact_behind_a_wrong_label_are_a_bad_marker(site, label):
    site.page(f"7<!-- {label} file=app.py symbol=RETRIES --> <!-- embed: file=app.py lines=3 -->")
    assert [finding.message for finding in site.findings()] == [
        "a marker that cites a fact starts with `fact:`"
    ]


def test_the_quote_of_a_key_with_dots_is_its_whole_entry(site):
    site.write("package.json", '{"needs":{"a":"1","lodash.get":"~4.4.2"}}')
    site.page("4.4.2<!-- fact: file=package.json key=needs.lodash.get -->")
    assert site.check().facts[0].quote == '"lodash.get":"~4.4.2"'


@pytest.mark.parametrize("struck", ["<del>{}</del>", "<i style='text-decoration: line-through'>{}</i>"])
def test_a_price_that_is_struck_through_is_never_the_value(site, struck):
    site.write("price.html", struck.format("<b class=price>5</b>") + " <b class=sale>4</b>")
    site.page("5<!-- fact: file=price.html css=.price -->")
    [fact] = site.check().facts
    assert fact.status == "ERROR"
    assert "struck through" in fact.reason


def test_after_a_drift_every_old_value_in_the_scope_is_a_finding(site, disk):
    site.configure(facts={"disk": {"url": disk, "css": "b", "citation_globs": "docs/*.md"}})
    site.baseline("disk", "5 GB", disk)
    site.page(
        "Now 10 GB, not 5 GB.\n\n5 days, 50 GB.\n\n```\nsize: 5\n```\n\nOnce 5 GB. <!-- factcheck: ignore -->"
    )
    assert [(finding.rule, finding.line) for finding in site.findings()] == [
        ("fact-drift", 1),
        ("fact-drift", 6),
    ]


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ('{"targets": [}', "invalid JSON at line 1"),
        ({"facts": []}, "targets"),
        ([{"url": "https://example.com"}], "target 1 has no `id`"),
        ([{"id": "a", "url": "https://example.com", "extarct": ""}], "did you mean `extract`"),
        ([{"id": "a", "file": "a"}] * 2, "declared twice"),
    ],
)
def test_a_bad_facts_file_is_one_clear_line(site, content, says):
    site.write("rules.config.json", content)
    result = site.cli("check")
    assert result.exit_code == 2
    [line] = result.stderr.splitlines()
    assert "rules.config.json" in line
    assert says in line


def test_target_checks_one_fact_and_nothing_else(site, web, disk):
    site.write("VERSION", "1.2.0")
    site.page("5 GB<!-- fact: disk --> in 1.2.0<!-- fact: id=version file=VERSION --> <!-- HUMAN_INPUT -->")
    assert site.cli("check", "--target", "version").exit_code == 0
    assert not web.requests
    assert "did you mean `disk`" in site.cli("check", "--target", "disc").stderr


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ("file=.env", "ignored by git"),
        ("file=build/token", "ignored by git"),
        ("file=../outside", "outside the repository"),
        ("file=link", "outside the repository"),
        ("file=.git/token", ".git"),
        ("file=app.py symbol=TOKEN", "ignored by git"),
    ],
)
@pytest.mark.parametrize("has_git", [True, False])
def test_a_page_cannot_read_secrets(site, keys, says, has_git):
    if not has_git:
        (site.root / ".git").rename(site.root.parent / "elsewhere")
    site.write(".gitignore", ".env\nbuild/\nlocal.py\n")
    for name in (".env", "build/token", "../outside", *([".git/token"] if has_git else [])):
        site.write(name, "hunter2")
    site.write("local.py", "TOKEN = 'hunter2'")
    site.write("app.py", "from local import TOKEN")
    (site.root / "link").symlink_to(site.root.parent / "outside")
    site.page(f"A<!-- fact: {keys} -->")
    result = site.cli("check", "--format", "json")
    assert result.exit_code == 1
    assert says in result.stdout
    assert "hunter2" not in result.output


def test_a_fact_in_a_related_repository(site):
    site.write("../backend/limits.toml", "rate = 600")
    site.write(
        "related-repos.json", {"repos": {"backend": {"path": "../backend"}, "gone": {"path": "../gone"}}}
    )
    site.configure(repos="related-repos.json")
    site.page(
        "600<!-- fact: id=a repo=backend file=limits.toml key=rate --> 1<!-- fact: id=b repo=gone file=x -->"
    )
    assert site.statuses() == {"a": "OK", "b": "ERROR"}


@pytest.mark.parametrize(("page", "wrong"), [("30@ months", ["30"]), ("30@ days", []), ("720@ hours", [])])
def test_days_are_no_months(cite, page, wrong):
    assert cite(30, page, unit="days") == wrong


def test_an_m_may_be_months(cite):
    assert cite(6, "`6m`@", unit="months") == []


def test_a_range_of_versions_comes_with_the_way_to_cite_one(site, cite):
    cite(">=3.9,<4", "It needs Python 3.9@ or later.")
    assert "`regex`" in site.findings()[0].message
    assert cite(">=3.9,<4", "It needs Python 3.9@ or later.", regex=r">=([\d.]+)") == []
