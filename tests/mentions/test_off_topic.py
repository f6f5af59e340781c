import pytest

from mkdocs_factcheck.config.options import Options
from mkdocs_factcheck.config.site import Site
from mkdocs_factcheck.mentions.off_topic import OffTopic, is_placeholder_name, why_off_topic
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project


@pytest.fixture
def reason(tmp_path):
    """Why the name `--turbo` is off topic in a text."""
    settings = {
        "site_name": "Acme",
        "site_url": "https://acme.example/",
        "repo_url": "https://git.example/acme",
    }
    subjects = Subjects(Project(Site(tmp_path, Options(), settings=settings)))

    def reason(text):
        return why_off_topic(subjects, Page.parse(tmp_path / "index.md", text), text.index("--turbo"))

    return reason


@pytest.mark.parametrize(
    "text",
    [
        "Pass `--turbo`.",
        "`--turbo` is used to skip the files that were read.",
        "With `--turbo`, old files are removed.",
        "The API is deprecated. Pass `--turbo`.",
        "Acme's `--turbo` is quick.",
        "The command's `--turbo` is quick.",
        "Pass `--turbo` to speed up your build on Windows.",
        "Pass [`--turbo`](https://acme.example/cli) or [read more](https://other.example).",
        "| Flag | |\n|-|-|\n| `--slow` | Deprecated |\n| `--turbo` | Used to go fast |",
        "## `--turbo`\n\nGoes fast.\n\n## `--slow`\n\nDeprecated.",
        "Run:\n\n```sh\nacme --turbo\n```",
        "```sh\nacme --turbo\n```",
    ],
)
def test_a_name_that_is_offered_today(reason, text):
    assert reason(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "`--turbo` was dropped.",
        "The **deprecated** `--turbo` flag.",
        "Use `--fast` instead of `--turbo`.",
        "Before v2.1, pass `--turbo`.",
        "There is no `--turbo`.",
        "| Flag | |\n|-|-|\n| `--turbo` | Removed |",
        "## `--turbo`\n\nThis flag is no longer read.",
        "Previously, you ran:\n\n```sh\nacme --turbo\n```",
        '=== "Before"\n\n    ```sh\n    acme --turbo\n    ```',
    ],
)
def test_the_past(reason, text):
    assert reason(text) is OffTopic.PAST


@pytest.mark.parametrize(
    "text",
    [
        "This is like pip's `--turbo`.",
        "Pass the Docker flag `--turbo`.",
        "Unlike Poetry, it needs no `--turbo`.",
        "See [the flag `--turbo`](https://other.example/cli).",
        "## Comparison with others\n\nPass `--turbo`.",
    ],
)
def test_another_tool(reason, text):
    assert reason(text) is OffTopic.OTHER_TOOL


@pytest.mark.parametrize(
    "text",
    [
        "Add an option named `--turbo`.",
        "Pass your own flags, such as `--turbo`.",
        "Suppose that a plugin adds a flag:\n\n```sh\nacme --turbo\n```",
    ],
)
def test_the_readers_own_names(reason, text):
    assert reason(text) is OffTopic.READERS_OWN


def test_placeholder_names():
    assert all(map(is_placeholder_name, ["my_field", "--foo", "ACME_YOUR_KEY"]))
    assert not any(map(is_placeholder_name, ["mypy", "--footer", "ACME_SIDEBAR", "--progress-bar"]))
