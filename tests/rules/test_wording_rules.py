import pytest


def flagged(site, page, rule):
    site.page(page)
    return [finding.text for finding in site.findings(rule)]


@pytest.mark.parametrize(
    ("sentence", "phrase"),
    [
        ("The migration took a few\nweeks.", "a few\nweeks"),
        ("A sync needs *several* minutes.", "several* minutes"),
        ("It costs $5 and takes a couple of days.", "a couple of days"),
        ("Memory use dropped significantly.", "dropped significantly"),
        ("Python 3.12 makes it dramatically faster.", "dramatically faster"),
        ("We saw a huge performance boost.", "huge performance boost"),
        ("Many happy customers rely on it.", "Many happy customers"),
        ("Few errors remain.", "Few errors"),
        ("Thanks to the cache, imports are much faster.", "much faster"),
        ("Imports are much faster. They use port 8080.", "much faster"),
        ("Imports are much faster.\n\nExports take 3 s.", "much faster"),
        ("A sync takes a few minutes. It polls every 3 seconds.", "a few minutes"),
    ],
)
def test_vague_flags_a_claim_with_no_figure(site, sentence, phrase):
    assert flagged(site, sentence, "vague") == [phrase]


@pytest.mark.parametrize(
    "sentence",
    [
        "Choose how many users to invite, and add as many people as you like.",
        "Tags form a many-to-many relation.",
        "There are several ways to install it. Here are a few examples.",
        "It is significantly faster: 0.4 s, down from 2.1 s.",
        "The import took a few days (3, to be exact).",
        "If you have many users, shard the table.",
        "This greatly improves readability.",
        "There is no noticeable speedup.",
        'Avoid phrases like "a few weeks".',
        "Run `sleep a few days`.",
        "It took a few days <!-- HUMAN_INPUT: how many -->.",
        "Imports are much faster. A large one now takes 4 s.",
        "A sync takes a few minutes. Ours needs 4 minutes.",
        "Builds use 3 GB less. Memory use dropped significantly.",
        "It is much faster:\n\n- reads by 40%\n- writes by 10%",
        "Retries increase the waiting time considerably, from seconds to minutes.",
        "The first load takes several seconds or minutes.",
        "It takes a few minutes, depending on the network.",
        "Indexing takes several hours if the repository is large.",
        "It is much faster:\n\n```\nbefore 4.1s\nafter 0.9s\n```",
        "We appreciate the many people who tested it.",
        "For large tables, an index is much faster.",
        "An index can significantly reduce the time of your queries.",
        "Thank you to the many people who tested it.",
        "## Acknowledgements\n\nMany people tested it.",
        "A few years ago, builds were manual.",
        "Over the past several months, the web has changed.",
        "Many developers prefer tabs.",
        "Set it to a number of seconds.",
    ],
)
def test_vague_leaves_harmless_uses_alone(site, sentence):
    assert flagged(site, sentence, "vague") == []


def test_a_site_adds_and_allows_phrases(site):
    site.configure(vague={"phrases": ["Blazing fast"], "allow": ["a few seconds"]})
    page = "It is blazing\nfast, starts in a few seconds and stops in a few minutes."
    assert flagged(site, page, "vague") == ["blazing\nfast", "a few minutes"]


def test_a_template_comment_in_the_sites_own_delimiters_is_not_read(site):
    page = "[# It took a few days.\n\nTODO: measure #] It took a few hours. [# It took a few weeks."
    assert flagged(site, page, "vague") == ["a few days", "a few hours", "a few weeks"]
    macros = {"j2_comment_start_string": "[#", "j2_comment_end_string": "#]"}
    site.configure({"plugins": [{"macros": macros}]})
    assert [finding.text for finding in site.findings()] == ["a few hours", "a few weeks"]


def test_strict_vague_flags_every_many_and_few(site):
    site.configure(vague={"strict": True})
    assert flagged(site, "It has many options, a few flags and many modes.", "vague") == [
        "many",
        "a few",
        "many",
    ]


@pytest.mark.parametrize(
    ("page", "found"),
    [
        ("[TODO: link it]", ["[TODO: link it]"]),
        ("## TODO", ["TODO"]),
        ("| A |\n|---|\n| tbd |", ["tbd"]),
        ("Done. FIXME: the rest.", ["FIXME:"]),
        ("Release date: TBD", ["TBD"]),
        ("Give it a TODO tag. Our todo app is an example.", []),
        ("## Todo\n\nWrite `TODO: x`. <!-- TODO: hidden -->", []),
    ],
)
def test_placeholder(site, page, found):
    assert flagged(site, page, "placeholder") == found


def test_human_input_fails_and_repeats_its_note(site):
    site.page("It took <!-- HUMAN_INPUT: measured\nminutes --> minutes.")
    [finding] = site.findings()
    assert (finding.rule, finding.level, finding.line, finding.column) == ("human-input", "warn", 1, 9)
    assert "measured minutes" in finding.message


@pytest.mark.parametrize(
    ("page", "says"),
    [
        ("Fine. <!-- factcheck: ignore vage -->", "did you mean `vague`"),
        ("30<!-- fact: timout -->", "did you mean `timeout`"),
        ("30<!-- fact: file=app.json kye=timeout -->", "did you mean `key`"),
        ("30<!-- fact: key=timeout -->", "exactly one of"),
        ("30<!-- fact: url=https://example.com css=p -->", "needs an `id`"),
        ("30<!-- fact: id=../x file=app.json key=timeout -->", "names its baseline file"),
        ("30<!-- fact: id=timeout file=other.json key=a -->", "already belongs"),
        ("30<!-- fact: id=a url=https://example.com render=true -->", "only in the config"),
        ("30<!-- fact: id=a url=https://example.com extract=price -->", "only in the config"),
        ("---\nfactcheck: {ignroe: [vague]}\n---\n", "did you mean `ignore`"),
    ],
)
def test_a_bad_marker_says_what_is_wrong(site, page, says):
    site.configure(facts={"timeout": {"file": "app.json", "key": "timeout"}})
    site.page(page)
    [finding] = site.findings("bad-marker")
    assert says in finding.message


def test_silencing_by_line_cell_block_and_region(site):
    site.page("""
        - **One** took a few days. <!-- factcheck: ignore vague -->
        - Two took a few days. <!-- factcheck: ignore placeholder -->

        Three took a few
        days. <!-- factcheck: ignore -->
        Four took a few days.

        | a few days <!-- factcheck: ignore --> | a few hours |
        |---|---|

        <!-- factcheck: ignore -->
        - Five took a few days.
        - Six took a few days.

        <!-- factcheck: off -->

        Seven took <!-- HUMAN_INPUT --> days.

        <!-- factcheck: on -->

        Eight took a few days.
    """)
    assert [finding.line for finding in site.findings()] == [2, 6, 8, 21]


@pytest.mark.parametrize(("option", "left"), [("false", []), ("{ignore: [vague]}", ["placeholder"])])
def test_front_matter_silences_a_page(site, option, left):
    site.page(f"---\nfactcheck: {option}\n---\n\nIt took a few days.\n\nTBD\n")
    assert [finding.rule for finding in site.findings()] == left


def test_a_mistyped_on_ends_the_region_and_is_reported(site):
    site.page("<!-- factcheck: off -->\n\nTBD\n\n<!-- factcheck: onn -->\n\n<!-- HUMAN_INPUT -->")
    assert [finding.rule for finding in site.findings()] == ["bad-marker", "human-input"]


@pytest.mark.parametrize("page", ["---\ntitle: @\n---\n", "![@](a.png)", "[a](@)", '<a href="@">a</a>'])
def test_human_input_is_found_in_markup_too(site, page):
    marker = "<!-- HUMAN_INPUT: it -->"
    assert flagged(site, page.replace("@", marker), "human-input") == [marker]


@pytest.mark.parametrize(
    ("note", "wanted"),
    [
        ("[HUMAN_INPUT: the bill]", "the bill"),
        ("(HUMAN_INPUT the bill)", "the bill"),
        ("[HUMAN_INPUT]", "a value"),
        ("&lt;!-- HUMAN_INPUT: the bill --&gt;", "the bill"),
        ("HUMAN_INPUT: the bill", "the bill"),
    ],
)
def test_a_human_input_note_that_readers_can_see(site, note, wanted):
    site.page(f"It costs {note}.")
    [finding] = site.findings()
    assert (finding.rule, finding.text) == ("human-input", note)
    assert finding.problem.endswith(f": {wanted}")


def test_speaking_of_human_input_notes_is_no_note(site):
    assert flagged(site, "Leave a HUMAN_INPUT marker, such as `[HUMAN_INPUT: what]`.", "human-input") == []


def test_levels_decide_what_fails(site):
    site.page("It took a few days.\n\n<!-- HUMAN_INPUT -->")
    site.configure(rules={"human-input": "ignore"})
    assert site.check().ok
    site.configure(rules={"human-input": "ignore", "vague": "error"})
    assert [(finding.rule, finding.level) for finding in site.findings()] == [("vague", "error")]


@pytest.mark.parametrize(
    ("fragment", "is_there"),
    [
        ("kept%20for%2030%20days", True),
        ("backups%20are,two%20regions", True),
        ("kept%20for-,30,-days", True),
        ("two%20regions,backups", False),
        ("kept%20for%203", False),
        ("stored-,30", False),
        ("backups&text=tapes", False),
    ],
)
def test_a_highlighted_quote_must_still_be_in_its_page(site, web, fragment, is_there):
    url = web.serve("/terms", "<p>Backups are kept for\n <em>30</em>&nbsp;days, in two regions.</p>")
    site.configure(allow_hosts=["127.0.0.1"])
    site.page(f"[Terms]({url}#:~:text={fragment}), <{url}#:~:text=backups> and [more]({web.url}/other).")
    assert [finding.rule for finding in site.findings()] == ([] if is_there else ["quote-missing"])
    assert [request.path for request in web.requests] == ["/terms"]


@pytest.mark.parametrize(
    ("words", "is_there"),
    [
        ("the%2021st%20at", True),
        ("cafe", True),
        ("CAF%C3%89", True),
        ("3.10.2", True),
        ("runs%203.10", False),
        ("10.2", False),
        ("200%20seats", False),
        ("It%20can", False),
    ],
)
def test_a_highlight_is_matched_as_a_browser_does(site, web, words, is_there):
    text = "<p>On the 21<sup>st</sup> at the café, it runs 3.10.2. It can't fill 1,200 seats.</p>"
    site.configure(allow_hosts=["127.0.0.1"])
    site.page(f"[News]({web.serve('/news', text)}#:~:text={words})")
    assert [finding.rule for finding in site.findings()] == ([] if is_there else ["quote-missing"])


def test_an_unreachable_quote_is_unchecked_not_missing(site, web):
    site.configure(allow_hosts=["127.0.0.1"])
    site.page(f"[Terms]({web.url}/gone#:~:text=backups)")
    [finding] = site.findings()
    assert (finding.rule, finding.level) == ("cannot-check", "info")
    assert "404" in finding.message
