"""`unknown-name`: which mentions of a variable are read, and which reasons make a missing one a finding."""

import pytest

SETTINGS = """
    import os

    HOME = os.getenv("ACME_HOME")
    CACHE = os.getenv("ACME_CACHE_DIR")
    LEVEL = os.getenv("ACME_LOG_LEVEL")
    BASE = os.getenv("BASE_HREF")
    PROXY = os.getenv("HTTP_PROXY")
"""


@pytest.fixture
def acme(site):
    site.write("acme/settings.py", SETTINGS)
    site.commit()
    return site


def found(site, text):
    site.page(text)
    return [(finding.text, finding.expected) for finding in site.findings("unknown-name")]


@pytest.mark.parametrize(
    "form",
    [
        "Set `{}`.",
        "Set {} to a folder.",
        "## {}",
        "#### [`{}=<path>`](#cache)",
        "```sh\nexport {}=/tmp\n```",
        "```console\n$ {}=/tmp acme run\n```",
        "```sh\ndocker run -e {}=/tmp acme\n```",
        '```powershell\n$env:{} = "C:/tmp"\n```',
        "```env\n{}=/tmp\n```",
        "```dockerfile\nENV {}=/tmp\n```",
        "```yaml\nenvironment:\n  {}: /tmp\n```",
        "```yaml\nenvironment:\n  - {}=/tmp\n```",
        "```yaml\nenv:\n  - name: {}\n    value: /tmp\n```",
    ],
)
def test_a_variable_is_confirmed_or_reported_wherever_it_is(acme, form):
    assert found(acme, form.format("ACME_CAHCE_DIR")) == [("ACME_CAHCE_DIR", "ACME_CACHE_DIR")]
    acme.page(form.format("ACME_CACHE_DIR"))
    report = acme.check()
    assert report.findings == ()
    assert [(found.span.text, found.evidence.line) for found in report.confirmations] == [
        ("ACME_CACHE_DIR", 4)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Set any `ACME_DB_*`, `ACME_DB_<NAME>` or `ACME_MY_KEY`.",
        "See `ACME_NOTES.md`, `docs/ACME_NOTES` and `acme.ACME_LIMIT`.",
        "Store the token in the secret `ACME_DEPLOY_KEY`.",
        "Set `ACME_LAMPS`:\n\n```python\nimport os\n\nos.environ['ACME_LAMPS']\n```",
        "```sh\nexport ACME_VERSION=1\ncurl example.com/$ACME_VERSION\n```",
        "```python\nACME_LIMIT=3\n```",
        "Previously, you ran:\n\n```sh\nexport ACME_MODE=1\n```",
        "Set the environment variables `AWS_REGION` and `HTTPS_PROXY`.",
        "The constant `BASH_HREF` is a string.",
    ],
)
def test_what_is_not_offered_as_the_projects_variable_passes(acme, text):
    assert found(acme, text) == []


def test_a_typo_of_a_declared_name_needs_no_prefix(acme):
    assert found(acme, "Set the environment variable `BASH_HREF`.") == [("BASH_HREF", "BASE_HREF")]
    [finding] = acme.findings()
    assert [(edit.span.text, edit.replacement) for edit in finding.fix.edits] == [("BASH_HREF", "BASE_HREF")]
    assert finding.evidence[0].source == "acme/settings.py:6"


@pytest.mark.parametrize(
    "text",
    ["## Environment variables\n\nSet `BASH_HREF`.", "| Key | Env var |\n|-|-|\n| base | `BASH_HREF` |"],
)
def test_a_heading_or_a_column_may_say_that_a_name_is_a_variable(acme, text):
    assert found(acme, text) == [("BASH_HREF", "BASE_HREF")]


def test_a_variable_that_holds_a_secret_is_still_the_projects(acme):
    assert found(acme, "`ACME_SIGNING_KEY` is the secret that signs cookies.") == [("ACME_SIGNING_KEY", None)]


def test_with_two_candidates_there_is_no_fix(acme):
    acme.write("acme/more.py", "import os\nos.getenv('ACME_LOG_FILE')")
    assert found(acme, "Set `ACME_LOG`.") == [("ACME_LOG", None)]
    [finding] = acme.findings()
    assert (finding.fix, finding.advice) == (None, "did you mean ACME_LOG_FILE or ACME_LOG_LEVEL?")


def test_a_file_that_the_index_does_not_read_counts_but_not_a_comment(acme):
    acme.write("Main.java", 'System.getenv("ACME_HEAP"); // ACME_STACK is not read')
    acme.write("acme.conf.example", "#ACME_SOOT=1")
    assert found(acme, "Set `ACME_HEAP`, `ACME_STACK` and `ACME_SOOT`.") == [
        ("ACME_STACK", None),
        ("ACME_SOOT", None),
    ]


@pytest.mark.parametrize("name", ["ACME_RETRIES", "RETRY_LIMIT"])
def test_a_removed_variable_is_reported_with_its_commit(site, name):
    site.write("acme/jobs.py", f"import os\nos.getenv('{name}')\nos.getenv('JOB_COUNT')")
    site.page(f"Set the environment variable `{name}`.")
    site.commit()
    site.write("acme/jobs.py", "import os\nos.getenv('JOB_COUNT')")
    commit = site.commit("Drop retries", "2026-02-10")
    [finding] = site.findings()
    assert finding.problem == f"the code has no {name}: it was removed in {commit[:8]} on 2026-02-10"


def test_the_fields_of_a_settings_class_are_its_variables(site):
    site.write(
        "acme/config.py",
        """
        from pydantic_settings import BaseSettings, SettingsConfigDict

        class Settings(BaseSettings):
            model_config = SettingsConfigDict(env_prefix="ACME_")
            page_size: int = 50
        """,
    )
    site.commit()
    assert found(site, "Set `ACME_PAGE_SIZE`, not `ACME_PAGE_SIZES`.") == [
        ("ACME_PAGE_SIZES", "ACME_PAGE_SIZE")
    ]


def test_a_library_that_derives_names_leaves_them_unknown(acme):
    acme.write("acme/cli.py", "main(auto_envvar_prefix='ACME')")
    assert found(acme, "Set `ACME_PORT`.") == []


def test_when_most_documented_names_are_missing_the_code_was_not_understood(acme):
    names = [f"`ACME_{word}`" for word in ("PORT", "HOST", "USER", "ZONE", "POOL")]
    assert len(found(acme, f"Set {', '.join(names[:4])}.")) == 4
    assert found(acme, f"Set {', '.join(names)}.") == []


def test_a_warning_that_is_indented_too_far_still_retires_a_variable(site):
    site.write("acme/env.py", "import os\n" + "".join(f'os.getenv("ACME_{word}")\n' for word in "ABC"))
    page = "## `ACME_WORK_DIR`\n\n!!! warning\n\n        This option is {}.\n"
    for state, wrong in (("slow", ["ACME_WORK_DIR"]), ("deprecated", [])):
        site.write("docs/index.md", page.format(state).encode())
        assert [finding.text for finding in site.findings("unknown-name")] == wrong
