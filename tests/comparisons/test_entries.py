"""Entries in tables, lists and sections, compared with the code."""

import pytest

CLI = """
    import click

    @click.command()
    @click.option("--port", "-p", default=8000)
    @click.option("--workers", default=4)
    @click.option("--log-level", type=click.Choice(["debug", "info", "error"]), default="info")
    @click.option("--cache-dir", default=None)
    @click.option("--keep-seconds", default=3600)
    def main(**options): ...
"""
SETTINGS = """
    from pydantic import BaseModel

    class Server(BaseModel):
        host: str = "localhost"
        timeout: int = 30
        page_size: int = 50
        use_gzip: bool = False

    class Worker(BaseModel):
        queue: str = "main"
        timeout: int = 600
"""


@pytest.fixture
def acme(site):
    site.write("acme/cli.py", CLI)
    site.write("acme/settings.py", SETTINGS)
    return site


def found(site, page):
    site.page(page)
    return [(finding.rule, finding.text) for finding in site.findings()]


@pytest.mark.parametrize(
    "page",
    [
        "| Option | Notes | Default |\n|---|---|---|\n| `--workers` | | {} |",
        "| Flag | Description |\n|---|---|\n| --workers | How many. (default {}) |",
        "| Name | Default |\n|---|---|\n| [page_size](#page_size) | `{}` |",
        "- `--workers N`: how many. Defaults to {}.",
        "- **`--workers`**\n    - Type: int\n    - Default: `{}`",
        "`--workers=<count>`\n\n:   How many.\n\n    The default value is `{}`.",
        "## page_size\n\nHow many rows.\n\n**Default:** {}",
        "### `-w`, `--workers`\n\nIf not set, it defaults to {}, which is plenty.",
        "- `--workers`: `{}` (default), or more.",
        "Mind that `--workers` defaults to {}.",
        "The `--workers` option says how many run, with the default being {}.",
        "The default value of `--workers` is {}.",
        "The default `page_size` is `{}`.",
        "By default, `--workers` is set to {}.",
        "`page_size` is {} by default.",
        "Use `--workers` ({} by default) for more.",
        "Use `--workers` to run more (default: {}).",
        "Use the `--workers` flag, which defaults to {}.",
        "Use `--workers` to run more. The default is {}.",
        "If `--workers` is not set, it defaults to {}.",
        "## Page size (`page_size`)\n\nDefault: {}",
        "## `page_size`\n\n| Type | Default |\n|---|---|\n| int | {} |",
        "## `page_size`\n\n| Type | int |\n|---|---|\n| Default | {} |",
    ],
)
def test_a_default_is_read_in_each_usual_form(acme, page):
    right = "50" if "page_size" in page else "4"
    assert found(acme, page.format(17)) == [("wrong-default", "17")]
    assert found(acme, page.format(right)) == []
    assert [each.span.text for each in acme.check().confirmations if each.kind == "default"] == [right]


@pytest.mark.parametrize(
    "page",
    [
        "- `--workers`: defaults to 2 on Windows.",
        "- `--workers`: defaults to the number of processors.",
        "- `--workers`: before 2.0, the default was 2.",
        "- `--workers`: see also `--retries`, which defaults to 2.",
        "- `--workers`: defaults to `$CPUS`.",
        "- `--cache-dir`: defaults to `~/.cache/acme`.",
        "Use `--workers` and `--retry-limit`. The default is 2.",
        "With `--workers`, the timeout defaults to 2.",
        "Unlike Gunicorn, where `--workers` defaults to 1, it needs no tuning.",
        "- `--keep-seconds`: defaults to 1 hour.",
        "- `timeout`: defaults to 5.",
        "## Upgrading from 1.x\n\n- `--workers`: defaults to 2.",
        "For a busy site, set `--workers` to 20.",
    ],
)
def test_what_is_no_plain_statement_of_the_default_is_left_alone(acme, page):
    assert found(acme, page) == []


def test_a_list_of_one_agrees_with_the_same_list(acme):
    acme.write(
        "acme/formats.py",
        "from pydantic import BaseModel\nclass Formats(BaseModel):\n    date_formats: list = ['iso']",
    )
    assert found(acme, "- `date_formats`: defaults to `['iso']`.") == []
    assert found(acme, "- `date_formats`: defaults to `['rfc']`.") == [("wrong-default", "['rfc']")]


def test_checking_a_source_file_checks_its_reference_page(reference):
    assert "wrong-default" in reference.cli("check", "acme/cli.py").stdout


def test_a_common_name_belongs_to_the_scope_of_its_siblings(acme):
    table = "| Key | Default |\n|---|---|\n| `{}` | |\n| `timeout` | 30 |"
    assert found(acme, table.format("host")) == []
    assert found(acme, table.format("queue")) == [("wrong-default", "30")]


def test_a_setting_that_is_declared_apart_from_its_siblings_may_be_a_namesake(acme):
    acme.write("acme/mail.py", "import pydantic\nclass Mail(pydantic.BaseModel):\n    max_size: int = 5")
    table = "| Key | Default |\n|---|---|\n{}| `max_size` | 7 |"
    assert found(acme, table.format("")) == [("wrong-default", "7")]
    assert found(acme, table.format("| `host` | |\n| `page_size` | |\n")) == []


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("One of `debug`, `info` or `error`.", []),
        ("One of `debug`, `info`, `trace` or `error`.", ["trace"]),
        ("Allowed values: debug, info.", ["debug, info"]),
        ('Valid values are "info" and "eror".', ["eror"]),
        ("One of `debug` or `info`. Servers also take `error`.", []),
        ("Possible values include `debug` and `info`.", []),
        ("It must be one of:\n\n- `debug`: all\n- `info`: some\n- `fatal`: little", ["fatal"]),
    ],
)
def test_choices(acme, text, wrong):
    assert found(acme, f"## `--log-level`\n\n{text}") == [("wrong-choices", value) for value in wrong]


def test_an_entry_is_unknown_only_among_declared_siblings(acme):
    rows = "| Key | Notes |\n|---|---|\n| `host` | |\n| `timeout` | |\n| `page_size` | |\n"
    acme.page(rows + "| `use-gzip` | |")
    [finding] = acme.findings()
    assert (finding.rule, finding.expected, finding.level) == ("unknown-setting", "use_gzip", "info")
    assert found(acme, "| Key | Notes |\n|---|---|\n| `host` | |\n| `use-gzip` | |\n| `ssl_mode` | |") == []


@pytest.mark.parametrize(("item", "count"), [("- `{}`\n", 1), ("- {}\n", 0), ("- [{}](other.md)\n", 0)])
def test_only_names_that_are_marked_up_are_unknown_in_a_list(acme, item, count):
    names = ("host", "timeout", "page_size", "use_gzip", "max_rows")
    assert len(found(acme, "".join(map(item.format, names)))) == count


def test_an_entry_that_the_page_calls_deprecated_is_not_unknown(acme):
    sections = "".join(f"## {name}\n\nText.\n\n" for name in ("host", "page_size", "use_gzip", "ssl_mode"))
    assert found(acme, sections) == [("unknown-setting", "ssl_mode")]
    assert found(acme, sections + "More text.\n\n!!! warning\n\n    This option has no effect.") == []


def test_a_list_of_parameters_belongs_to_the_class_in_its_heading(acme):
    acme.write("acme/cors.py", "class Cors:\n    def __init__(self, age=600): ...\n\ndef send(age=5): ...")
    page = "## {}\n\n### Arguments\n\n- `age` - How long. Defaults to `5`."
    assert found(acme, page.format("Cors")) == [("wrong-default", "5")]
    assert found(acme, page.format("`send()`")) == found(acme, page.format("Caching")) == []


def test_known_names_silences_a_name_everywhere(acme):
    acme.configure(known_names=["--plugin-*"])
    flags = [
        "--port",
        "--workers",
        "--log-level",
        "--cache-dir",
        "--keep-seconds",
        "--plugin-dir",
        "--nonsense",
    ]
    assert found(acme, "\n".join(f"- `{flag}`" for flag in flags)) == [("unknown-option", "--nonsense")]


REFERENCE = """
    | Option | Default |
    |---|---|
    | `--port` | 8080 |
    | `--workers` | one for each processor |
    | `--log-level` | `info` |
    | `--retries` | 3 |
    | `--cache-dir` | |
"""


@pytest.fixture
def reference(acme):
    acme.configure(references=[{"page": "docs/index.md", "source": "acme/cli.py"}])
    acme.page(REFERENCE)
    return acme


def test_a_reference_page_fails_and_lists_what_it_lacks_and_what_was_not_compared(reference):
    assert [(each.rule, each.level, each.text or each.expected) for each in reference.findings()] == [
        ("undocumented", "info", "--keep-seconds"),
        ("wrong-default", "warn", "8080"),
        ("cannot-check", "info", "one for each processor"),
        ("unknown-option", "warn", "--retries"),
    ]
    assert reference.build("--strict").returncode == 1


def test_apply_corrects_a_default(reference):
    reference.cli("apply", "--yes")
    assert "| `--port` | 8000 |" in reference.read()


def test_a_default_that_the_page_repeats_in_words_waits_for_a_person(acme):
    page = "- `--keep-seconds`: defaults to `120` (two minutes).\n"
    assert found(acme, page) == [("wrong-default", "120")]
    acme.cli("apply", "--yes")
    assert acme.read() == page


@pytest.mark.parametrize(
    ("option", "says"),
    [
        ({"page": "docs/gone.md", "source": "acme/cli.py"}, "no page at docs/gone.md"),
        ({"page": "docs/index.md", "source": "acme/gone.py"}, "no file at acme/gone.py"),
        ({"page": "docs/index.md", "source": "acme/settings.py"}, "no entry of docs/index.md"),
    ],
)
def test_a_reference_that_checks_nothing_fails(reference, option, says):
    reference.configure(references=[option])
    [finding] = [finding for finding in reference.findings() if finding.path == "mkdocs.yml"]
    assert (finding.level, says in finding.message) == ("warn", True)


def test_a_confirmed_default_counts_as_covered(acme):
    acme.page("- `--port`: defaults to 8000. We run 12 of them.")
    listed = acme.cli("check", "--uncited").stdout
    assert ("12" in listed, "8000" in listed) == (True, False)


def test_a_change_of_the_code_is_seen_through_the_cache(acme):
    acme.write("acme/limits.py", "PORT = 8000")
    acme.write(
        "acme/cli.py",
        CLI.replace("8000", "PORT").replace("import click", "import click; from acme.limits import PORT"),
    )
    assert found(acme, "- `--port`: defaults to 8000.") == []
    acme.write("acme/limits.py", "PORT = 9000")
    assert [finding.expected for finding in acme.findings()] == ["9000"]


@pytest.mark.parametrize(
    "page",
    [
        "`--log-level` can be `debug`, `info` or `trace`.",
        "The `--log-level` option accepts `debug` or `trace`.",
        "Valid values for `--log-level` are `debug`, `info` and `trace`.",
        "The supported levels for `--log-level` are:\n\n- `debug`\n- `trace`",
    ],
)
def test_choices_are_read_from_a_sentence(acme, page):
    assert found(acme, page) == [("wrong-choices", "trace")]


def test_a_short_flag_must_be_that_of_its_option(acme):
    page = "- `-P`, `--port`\n- `--workers`\n- `--log-level`"
    assert found(acme, page) == [("unknown-option", "-P")]
    assert found(acme, page.replace("-P", "-p")) == []


@pytest.mark.parametrize(
    "page", ["Pass `--cache-dri`.", "- `--port`\n- `--workers`\n- `--log-level`\n- `--cache-dri`"]
)
def test_an_unknown_option_is_worded_the_same_in_prose_and_in_a_list(acme, page):
    acme.page(page)
    [finding] = acme.findings()
    assert finding.message == "the code has no option `--cache-dri`; did you mean `--cache-dir`?"


@pytest.mark.parametrize(
    "entry", ["| Option | Default |\n|---|---|\n| `--workers` | 1 |", "- `--workers`: defaults to 1."]
)
def test_a_comparison_with_another_tool_may_give_that_tools_defaults(acme, entry):
    assert found(acme, f"## Coming from Rivet\n\n{entry}") == []
    assert found(acme, f"## Options\n\n{entry}") == [("wrong-default", "1")]
