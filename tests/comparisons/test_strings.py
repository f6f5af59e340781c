"""Words in code spans, compared with the strings of code whose libraries the index does not know."""

import pytest

PHASES = """
    package jobs

    const (
        Pending   Phase = "Pending"
        Running   Phase = "Running"
        // It ran to its end.
        Succeeded Phase = "Succeeded"
        Failed    Phase = "Failed"
        Skipped   Phase = "Skipped"
        Paused    Phase = "Paused"
    )

    func load(table Table) {
        content_type := table.Get("content-type")
        cancelled := table.Get("retry-limit")
        table.Get("keep-logs")
    }
"""
FIVE = "`Pending`, `Running`, `Succeeded`, `Failed`, `Skipped`"


@pytest.fixture
def acme(site):
    site.write("jobs/phases.go", PHASES)
    return site


def found(site, page):
    site.page(page)
    return [finding.message for finding in site.findings()]


@pytest.mark.parametrize(
    "page",
    [
        "A job is `Pending`, `Running`, `Aborted` or `Failed`.",
        "- `Pending`: a\n- `Running`: b\n- `Aborted`: c\n- `Failed`: d",
        "| Phase | Notes |\n|---|---|\n| `Pending` | |\n| `Running` | |\n| `Aborted` | |\n| `Failed` | |",
        "## `Pending`\n\n## `Running`\n\n## `Aborted`\n\n## `Failed`",
    ],
)
def test_a_word_that_the_code_lacks_among_those_of_an_enumeration(acme, page):
    assert found(acme, page) == [
        "the code's list of these names has no `Aborted`; it also has `Succeeded`, `Skipped`, `Paused`"
    ]


def test_a_word_that_lives_on_as_a_variable_needs_a_longer_list(acme):
    assert found(acme, "A job is `Pending`, `Running`, `Cancelled` or `Failed`.") == []
    assert len(found(acme, f"A job is {FIVE} or `Cancelled`.")) == 1


def test_a_name_that_the_code_lacks_among_the_strings_of_a_file(acme):
    [message] = found(acme, "- `content-type`\n- `retry-limit`\n- `keep-logs`\n- `keep-files`")
    assert message.startswith("the code has no `keep-files`")


def test_a_list_that_is_given_as_the_whole_must_be(acme):
    assert found(acme, f"The phase is one of {FIVE}.") == [
        "the code's list also has `Paused`; complete the list"
    ]
    assert found(acme, f"The possible phases include {FIVE}.") == []
    assert found(acme, f"The phase is one of {FIVE}. It may also be `Paused`.") == []


def test_a_member_of_a_listed_word_is_not_unknown(acme):
    assert found(acme, f"A job has {FIVE} and `Failed.reason`.") == []


def test_a_typo_of_a_string(acme):
    assert found(acme, "Wait for `build.Suceeded`, since `Succeeded` is final.") == [
        "the code has no `Suceeded`; did you mean `Succeeded`?"
    ]


def test_a_typo_that_is_shown_as_one_is_not_reported(acme):
    assert found(acme, "A misspelt header, such as `contnet-type`, is ignored.") == []


def test_a_word_is_not_a_typo_of_a_file_name(acme):
    acme.write("jobs/tls.go", 'package jobs\n\nconst keyFile = "server.key"\n')
    assert found(acme, "Store it as `server-key`.") == []


def test_a_typo_in_an_example_but_not_in_its_comments(acme):
    assert len(found(acme, "```sh\ncurl -H contnet-type\n```")) == 1
    assert found(acme, "```sh\ncurl  # contnet-type\n```") == []


def test_a_key_with_the_wrong_separator(acme):
    assert found(acme, "Set the `content_type` field, as in `content-type = 1`.") == [
        "the code has no `content_type`; did you mean `content-type`?"
    ]


@pytest.mark.parametrize(
    "page",
    [
        "A job is `Pending`, `Aborted` or `Lost`.",
        "A job was formerly `Pending`, `Running`, `Aborted` or `Failed`.",
        "Count the `retry-limits`.",
        "The variable `content_type` holds the `content-type`.",
    ],
)
def test_without_reason_enough_nothing_is_reported(acme, page):
    assert found(acme, page) == []


def test_a_name_is_reported_once(site):
    reads = "".join(f'os.getenv("ACME_{word}")\n' for word in ("HOME", "PORT", "USER"))
    site.write("acme/env.py", f"import os\n{reads}")
    assert len(found(site, "- `ACME_HOME`\n- `ACME_PORT`\n- `ACME_USER`\n- `ACME_COLOUR`")) == 1


def test_a_typo_of_a_flag_is_found_anywhere_and_reported_once(site):
    options = '@click.command()\n@click.option("--keep-logs")\ndef main(keep_logs): ...'
    site.write("acme/cli.py", f"import click\n{options}")
    assert len(found(site, "Pass `--keep-lgos`.")) == 1
    assert len(found(site, "```sh\n./start.sh --keep-lgos\n```")) == 1
