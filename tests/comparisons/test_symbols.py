import pytest

CLIENT = """
    class Client:
        retries = 3

        def __init__(self, url, *, timeout=5):
            self.base_url = url
            self.sub_title = ""

        def stream_lines(self, size=1): ...

        def close(self): ...

    class RetryPolicy: ...

    class Environment: ...

    def get_limits(): ...

    def load_default_limits(): ...

    def use_sha256(): ...
"""
MEMBERS = "## `Client`\n\n* `.base_url`\n* `.retries`\n* `def .close()`\n"


@pytest.fixture
def check(site):
    site.write("pyproject.toml", "[project]\nname = 'acme'\noptional-dependencies.http2 = []\n")
    site.write("acme/__init__.py", "from .client import *\n")
    site.write("acme/client.py", CLIENT)

    def check(page):
        site.page(page)
        return site.findings("unknown-symbol", "wrong-call")

    return check


@pytest.mark.parametrize(
    ("page", "text", "fix"),
    [
        ("Read it with `Client.stream_line()`.", "stream_line", "stream_lines"),
        ("See `acme.client.Session`.", "Session", None),
        ("Decorate it with `@acme.clinet.get_limits`.", "clinet", "client"),
        ("Pass a `RetyPolicy`.", "RetyPolicy", "RetryPolicy"),
        ("Pass a `RETRYPolicy`.", "RETRYPolicy", "RetryPolicy"),
        ("Call `get_limit()`.", "get_limit", "get_limits"),
        ("Call `load_limits_default()`.", "load_limits_default", "load_default_limits"),
        ("Make an `Enivornment`.", "Enivornment", "Environment"),
        ("It accepts a `frozonset`.", "frozonset", "frozenset"),
        ("Set `sub_title`. At first, `sub-title` is empty.", "sub-title", "sub_title"),
        ("Set `sub_title`.\n\nAt first, `sub-title` is empty.", "sub-title", "sub_title"),
        ("Call `acme.Client(url, verify=False)`.", "verify", None),
        (MEMBERS + "* `.protocol`", "protocol", None),
        (MEMBERS + "* `def .stream_lines([size], [decode])`", "decode", None),
        ("## Client options\n\n|Name|\n|-|\n|`url`|\n|`timeout`|\n|`retries`|\n|`proxies`|", "proxies", None),
        ("# Client\n\n## `close()`\n\n## `retries`\n\n## `base_url`\n\n## `reopen()`", "reopen", None),
        ("::: acme.client.Session", "Session", None),
        ("See [the session][acme.client.Session].", "Session", None),
        ("::: acme.Client\n    options:\n      members:\n        - close\n        - open", "open", None),
        ("```sh\npip install 'acme[http2,socks]'\n```", "socks", None),
    ],
)
def test_an_unknown_symbol(check, page, text, fix):
    [finding] = check(page)
    assert (finding.rule, finding.text) == ("unknown-symbol", text)
    assert (finding.fix and finding.fix.edits[0].replacement) == fix


@pytest.mark.parametrize(
    "page",
    [
        "Two `RetryPolicy`s, several `Clients`, a `retry_policy` or `my_client_name`.",
        "Write `set_limits()` and `use_sha512()`.",
        "Edit `acme.toml`, visit `acme.org`, and tune the logger `acme.client.requests`.",
        "`Client.stream_line()` was removed in 2.0.",
        "`requests.Client.mount()` and `Session.mount()` are not ours.",
        "Define a `RetyPolicy`:\n\n```python\nclass RetyPolicy: ...\n```",
        "## `Client`\n\n* `.red`\n* `.green`\n* `.blue`\n* `.retries`",
        "```md\n::: acme.client.Session\n```",
        "Run `pip install other[socks] acme[HTTP2]`.",
    ],
)
def test_what_may_be_right_is_not_reported(check, page):
    assert check(page) == []


@pytest.mark.parametrize(
    ("page", "wrong"),
    [
        ("**Signature:** `Client(url, timeout=10)`", ["10"]),
        ("### `acme.Client(url: str, timeout: int = 10)`", ["10"]),
        (MEMBERS + "* `def __init__(url, timeout=None)`", ["None"]),
        ("**Signature:** `Client(url, timeout=5.0)`", []),
        ("To wait longer, use `Client(url, timeout=10)`.", []),
    ],
)
def test_the_defaults_of_a_signature(site, check, page, wrong):
    check(page)
    assert [(finding.text, finding.expected) for finding in site.findings("wrong-default")] == [
        (text, "5") for text in wrong
    ]


def test_a_near_name_that_another_file_has_is_no_typo(site, check):
    site.write("templates/page.html", "{{ RetyPolicy }}")
    site.commit()
    assert check("Pass a `RetyPolicy`.") == []


@pytest.fixture
def removed(site, check):
    site.write("acme/jobs.py", "def prepare_batch(): ...\n")
    site.page("Call `prepare_batch()` first.\n")
    site.commit()
    site.write("acme/jobs.py", "")
    return site.commit(date="2026-02-10")


def test_a_removed_name_is_reported_with_its_commit(check, removed):
    [finding] = check("Call `prepare_batch()` first.\n\nYour tool may call it `wait_a_bit()`.\n")
    assert finding.text == "prepare_batch"
    assert f"removed in {removed[:8]} on 2026-02-10" in finding.message


def test_a_removed_name_may_live_on_in_a_project_that_the_page_links_to(check, removed):
    assert (
        check("Call `prepare_batch()` first.\n\nSee [Jobs](https://jobs.example) on `prepare_batch`.\n") == []
    )


def test_a_removed_name_may_have_moved_to_a_page_that_is_named_after_it(check, removed):
    assert check("Call `prepare_batch()` first.\n\nSee [this](https://jobs.example/prepare_batch).\n") == []


def test_a_line_written_after_the_removal_means_something_else(check, removed):
    assert check("Install the batches package for `prepare_batch()`.\n") == []
