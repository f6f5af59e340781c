"""`broken-example`: mistakes are found at their line, and what examples leave out on purpose is not."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_factcheck.mentions.example_syntax.blocks import find_mistakes
from mkdocs_factcheck.mentions.examples import Example
from mkdocs_factcheck.pages import Page


def mistakes(source):
    page = Page.parse(Path("a.md"), source)
    return [mistake for _, mistake in find_mistakes([Example(page, code) for code in page.code_blocks])]


def fenced(language, code):
    return f"```{language}\n{code}\n```\n"


@pytest.mark.parametrize(
    ("language", "code", "line", "problem"),
    [
        ("python", 'a = 1\nlamp.colour = "amber', 1, "unterminated string"),
        ("python", "lamps = [\n    Lamp(1)\n    Lamp(2),\n]", 1, "comma"),
        ("python", "class Lamp(Light)\n    pass", 0, "expected ':'"),
        ("python", "light(Lamp(1)\nprint(1)", 0, "never closed"),
        ("python", "light(Lamp(1)))", 0, "unmatched"),
        ("python", "send(from=me)", 0, "invalid syntax"),
        ("python", "def f():\n    a = 1\n        return a", 2, "unexpected indent"),
        ("python", "def f():\nreturn 1", 1, "indented block"),
        ("python", "name = “Ann”", 0, "invalid character"),
        ("python", 'type Id = int\nclass Box[T]:\n    name = "a', 2, "unterminated string"),
        ("pycon", '>>> 1\n1\n>>> light("on)\nTrue', 2, "unterminated string"),
        ("", 'from acme import light\nlight("on)', 1, "unterminated string"),
        ("python", 'login({user: "ann", password: "x"})', 0, "need quotes"),
        ("json", '{\n  "a": 1\n  "b": 2\n}', 1, "comma is missing"),
        ("json", '{\n  "a": 1,\n}', 1, "no comma after"),
        ("json", '"a": {\n  "b": "c\n}', 1, "not closed"),
        ("json", '{\n  "a": 1,\n  b: 2\n}', 2, "double quotes"),
        ("json", '{"a": True}', 0, "lower case"),
        ("json", '{\n  "a": [1\n}', 1, "brackets"),
        ("json", '{"a": 1, "b" 2}', 0, "colon"),
        ("yaml", "hosts:\n  - name: *.example.com", 1, "alias"),
        ("yaml", "rules:\n    - host: a\n    http: b", 2, "not aligned"),
        ("yaml", "kind: Lamp\n  size: 1", 1, "mapping values"),
        ("yaml", 'a: "one\nb: 2', 0, "quoted scalar"),
        ("toml", 'wicks = ["cotton" "hemp"]', 0, "comma"),
        ("toml", '[lamp]\n...\nshade = {"colour": "red"}', 2, "expected '='"),
        ("toml", '[lamp]\nname = "a\nlit = true', 1, "not closed"),
        ("toml", '[lamp]\nname = "a"\nlit = True', 2, "invalid value"),
        ("bash", '# Scan\nacme scan --only "*.txt .\nacme show "a"', 1, "quote"),
        ("console", "$ acme show\nIt's off\n$ acme name 'Ann\nDone", 2, "quote"),
        ("sh", "export ID=$(acme id", 0, "$("),
        ("sh", "curl \\\n  --url a\n  --data b", 1, "must end in"),
        ("sh", "curl \\ \n  --url a", 0, "must end in"),
    ],
)
def test_a_mistake_is_found_at_its_line(language, code, line, problem):
    (mistake,) = mistakes(fenced(language, code))
    assert mistake.line == line
    assert problem in mistake.problem


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "class Lamp(Light):"),
        ("python", "def light(lamp):\n    # Your code here\n\ndef dim(lamp):\n    pass"),
        ("python", "async def handle(request: Request) -> Response"),
        ("python", "light(lamp: Lamp, level: int = 1)"),
        ("python", "light(lamp[, level])"),
        ("python", "light(level=1, ...)"),
        ("python", "from acme.<module> import <name>"),
        ("python", "'lit': True,\n'size': 2,"),
        ("python", "LAMPS = [\n    'desk',"),
        ("python", "    lamp.on()\nelif dark:\n    lamp.off()"),
        ("python", "@cached"),
        ("python", "type Pair[T] = tuple[T, T]\ndef first[T: (int, str)](pair): ..."),
        ("python", 'print(f"{lamp["name"]}")'),
        ("python", 'query = t"select {name}"'),
        ("python", "try:\n    light()\nexcept OSError, ValueError:\n    pass"),
        ("python", ">>> lamp\n<Lamp 'desk'>\n>>> light(\n    lamp)\nIt's on"),
        ("python", "Traceback (most recent call last):\n  It didn't work"),
        ("python", "pip install acme"),
        ("python", "name = {{ lamp.name }} + 1 2"),
        ("python", '--8<-- "lamp.py"'),
        ("json", '"lamp": {"lit": true, ...}'),
        ("json", '"lamp": 1,\n"size": 2,'),
        ("json", '{"a": 1}\n{"a": 2}'),
        ("json", '{\n  // A comment\n  "a": 1,\n}'),
        ("json", '{"id": <id>, "size": number}'),
        ("json", '{"mode": "on" | "off"}'),
        ("json", '{\n  "a": 1\n  ...\n}'),
        ("json", "{'a': 1}"),
        ("json", '{"text": "one\n  two"}'),
        ("json", 'HTTP/1.1 200 OK\n{"a": 1 "b"}'),
        ("yaml", "{!examples/lamp.yaml!}"),
        ("yaml", "name: {{ lamp.name }}-{{ id }}\nsize: <your size>"),
        ("yaml", "name: lamp\nowner: [USER_NAME]@example.com"),
        ("yaml", "data:\n  {{- if .Values.lit }}\n  a: 1"),
        ("yaml", "password: ****"),
        ("yaml", "$ cat lamp.yaml\nlamp: 1"),
        ("yaml", "    lit: true\nlamps: []"),
        ("yaml", "- a\nb: 1"),
        ("yaml", "spec:\n  a: 1\n  ...\n      b: 2"),
        ("yaml", "---\ntitle: A\n---\nSome text: with: colons"),
        ("yaml", "a: !!python/name:acme.b\nb: *elsewhere\na: 2"),
        ("toml", "[tool.acme.<NAME>]\na = 1"),
        ("toml", "a = 1\n# or\na = 2"),
        ("toml", 'a = ["b", ...]'),
        ("toml", "[flake8]\nselect = E,W"),
        ("toml", "$ acme show"),
        ("toml", "a = {\n  b = 1,\n}"),
        ("bash", "acme show\nError: it can't be 'shown"),
        ("bash", "# Don't\nacme run <your lamp's name>"),
        ("bash", 'cat <<EOF\nsay "hi\nEOF'),
        ("bash", "acme say 'one\ntwo'"),
        ("bash", 'echo "$(acme name "it\'s")"'),
        ("console", '$ acme --help\n  --size  In inches (")'),
        ("", 'He said "hello'),
    ],
)
def test_fragments_blanks_output_and_newer_syntax_are_not_mistakes(language, code):
    assert mistakes(fenced(language, code)) == []


@pytest.mark.parametrize(
    "source",
    [
        "This is invalid:\n\n" + fenced("json", '{"a": 1,}'),
        "This won't work:\n\n" + fenced("yaml", "a: *.b"),
        fenced('toml title="Wrong"', 'a = "b'),
        fenced("python", 'a = "b  # SyntaxError'),
    ],
)
def test_an_example_may_be_wrong_on_purpose(source):
    assert mistakes(source) == []


@pytest.mark.parametrize(
    ("code", "meant"),
    [
        ("routes = [home]\napp = App(routes=route)", ["routes"]),
        ("def get(kwargs):\n    slug = kwargs['slug']\n    return find(slug=sug)", ["slug"]),
        ("response = get()\nprint(response.text, respnose.status)", ["response"]),
        ("for user in users:\n    notify()", []),
        ("user = first()\nprint(user, users)", []),
        ("def view(request):\n    return requests.get(url)", []),
        ("client = None\nother = Client()", []),
        ("lamp1 = a\nprint(lamp2)", []),
        ("point_x = 1\nprint(point_y)", []),
        ("header = 1\nprint(reader)", []),
        ("from acme import *\nroutes = []\nrun(route)", []),
    ],
)
def test_an_undefined_name_is_a_mistake_only_beside_the_name_that_was_meant(code, meant):
    assert [mistake.replacement for mistake in mistakes(fenced("python", code))] == meant


def test_another_example_of_the_page_may_define_the_name():
    assert mistakes(fenced("python", "route = 1") + fenced("python", "routes = []\nrun(route)")) == []


def test_findings_are_at_their_place_and_a_misspelt_name_has_a_fix(site):
    site.write("docs/lamp.toml", 'name = "a"\r\nwicks = ["a" "b"]\r\n')
    site.configure({"markdown_extensions": ["pymdownx.snippets"]})
    site.page(
        """
        - Start it:

            ```python
            routes = [home]
            App(route=route)
            ```

        ```toml
        --8<-- "docs/lamp.toml"
        ```

        Call `lamp.set("on)` or `lamp.set("off")`, with `print(` or `f(")")`.
        """
    )
    name, call, included = site.findings("broken-example")
    assert (name.text, name.column, name.level) == ("route", 15, "info")
    assert [edit.replacement for edit in name.fix.edits] == ["routes"]
    assert call.text == 'lamp.set("on)'
    assert (included.path, included.line, included.text) == ("docs/lamp.toml", 2, 'wicks = ["a" "b"]')


LANGUAGES = ["python", "json", "yaml", "toml", "bash"]
PIECES = [
    *"\n\t \"'\\[]{}(),:=#$-*\x0c\u2028\0é",
    "a",
    "a = ",
    '"a": ',
    "a: ",
    "...",
    ">>> ",
    "$ ",
    "\n  ",
    "def ",
]


@given(st.sampled_from(LANGUAGES), st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_mistakes_within_its_lines(language, code):
    assert all(0 <= mistake.line <= code.count("\n") for mistake in mistakes(fenced(language, code)))


@pytest.mark.parametrize("language", LANGUAGES)
def test_deep_nesting_is_no_crash(language):
    assert len(mistakes(fenced(language, "a = " * (language == "toml") + "[" * 5_000 + '{"a": 1'))) <= 1
