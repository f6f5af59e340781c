"""Sources and selectors, tried as a user does: with `get`."""

import pytest

from mkdocs_factcheck.config.fact_spec import FactSpec
from mkdocs_factcheck.sources import documents, selectors


def test_get_prints_a_marker_that_works(site):
    site.write("notes.txt", "web on port 8080\n")
    value, quote, marker = site.cli("get", "file=notes.txt", r"regex=port (\d+)").stdout.splitlines()
    assert (value, quote) == ("value:  8080", "quote:  web on port 8080")
    site.page("Port 8080" + marker.removeprefix("marker: "))
    assert list(site.statuses().values()) == ["OK"]


POM = "css='a > artifactId'"
FEED = """<?xml version="1.0"?>
<rss xmlns:dc="http://purl.org/dc/elements/1.1/"><title>News</title>
<item><title><![CDATA[Acme <2>]]></title><link>https://example.com/2</link><dc:creator>Ann</dc:creator></item>
</rss>"""


@pytest.mark.parametrize(
    ("name", "content", "keys", "value"),
    [
        ("a.json", '{"a": {"b": [1, 3.10]}}', "key=a.b[1]", "3.10"),
        ("a.json", '{"a": [1, 2, 3]}', "key=a.-1", "3"),
        ("a.json", '{"a": [{}, {}]}', "key=a count=true", "2"),
        ("a.json", '{"a": [{"n": "x", "p": 1.50}, {"n": "y"}]}', "key=$.a[?@.n=='x'].p", "1.50"),
        ("a.json", '{\n\xa0\xa0"a": true}', "key=a", "true"),
        ("a.toml", "[project]\nrequires-python = '>=3.10'", "key=project.requires-python", ">=3.10"),
        ("a.json", '// A note\n{"a": "//,]", /* b */}', "key=a", "//,]"),
        ("a.txt", "port\0 80", r"regex=\d+", "80"),
        ("a.toml", "a = 3.10", "key=a", "3.10"),
        ("a.yml", "a: 3.10", "key=a", "3.10"),
        ("a.yml", "on: {mode: 0755}", "key=on.mode", "0755"),
        ("a.yml", "base: &b {a: no}\nown: {<<: *b}", "key=own.a", "no"),
        ("a.yml", "a: 1\n---\nk8s.io/name: !Ref web", "key=k8s.io/name", "web"),
        ("a.yml", "image: acme:1.2.3", r"key=image regex=:(.+)", "1.2.3"),
        ("settings", '{"a": 1}', "key=a", "1"),
        ("a.txt", "port 80\nport 80", r"regex='port (\d+)'", "80"),
        ("a.txt", "port 80\r\nport 90\r\n", r"regex='^port (\d+)$' nth=2", "90"),
        ("a.yml", "ends: {3.1: old, 3.10: new}", "key=ends.3.1", "old"),
        ("a.yml", "a: &a {on: 1}\nb: {<<: *a}", "key=$.b.on", "1"),
        ("a.html", "<p>1<i hidden>2</i><script>3</script>", r"regex=\d", "1"),
        ("a.html", "<div hidden><p>5</p></div><p><del>9</del> 10<sup>1</sup>", "css=p", "10 1"),
        ("a.toml", "a = 2026-03-14T10:00:00Z", "key=a kind=date", "2026-03-14 10:00:00+00:00"),
        ("a.html", "<ul><li>a<li>b</ul>", "css=li count=true", "2"),
        ("a.html", "<b>$12<sup>.99</sup></b>", "css=b", "$12.99"),
        ("a.html", "<b>$<i>12</i><sup>99</sup></b>", "css=b", "$12.99"),
        ("a.html", "<b>$12<sup><a href=#n>14</a></sup></b>", "css=b", "$12 14"),
        ("a.html", "<b>2<sup>32</sup></b>", "css=b", "2 32"),
        ("a.html", "<b>the 21<sup>st</sup></b>", "css=b", "the 21st"),
        ("a.html", "<b>$1,349.50</b><b>$1349.5</b>", "css=b", "$1,349.50"),
        ("a.toml", "limits = {\n  wait = 45,\n}", "key=limits.wait", "45"),
        ("a.json", '{"a": ""}', "key=a", '""'),
        ("a.json", '{"a": []}', "key=a", "[]"),
        ("feed.xml", FEED, "css='item > title'", "Acme <2>"),
        ("feed.xml", FEED, "css='item > link'", "https://example.com/2"),
        ("feed.xml", f"\n  {FEED}", "css='item > link'", "https://example.com/2"),
        ("feed.html", f"\r\n{FEED}", "css='item > link'", "https://example.com/2"),
        ("feed.xml", FEED, r"css='item > dc\:creator'", "Ann"),
        ("feed.xml", FEED, "regex='<title>(News)'", "News"),
        ("a.csproj", "<Project><Empty/><Version Kind='x'>1.10</Version></Project>", "css=[Kind=x]", "1.10"),
        ("pom.xml", "<a><parent><artifactId>x</artifactId></parent><artifactId>y</artifactId></a>", POM, "y"),
    ],
)
def test_values_are_read_as_written(site, get, name, content, keys, value):
    site.write(name, content)
    assert get(f"file={name} {keys}") == value


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("name", "content", "keys", "says"),
    [
        ("a.json", '{"timeout": 1}', "key=timout", "did you mean `timeout`"),
        ("a.json", '{"a": {"b": 1}}', "key=a", "add one of: b"),
        ("a.json", "{", "key=a", "invalid JSON"),
        ("a.json", "[" * 100_000, "key=a", "nested too deeply"),
        ("a.json", "{}", "key=$.[", "not valid JSONPath"),
        ("a.yml", LAUGHS, "key=a0", "limit"),
        ("a.yml", "[" * 150 + "]" * 150, "key=a", "limit"),
        ("a.txt", "port 80\nport 90", r"regex='port (\d+)'", "different values (80, 90)"),
        ("a.txt", "port 80", r"regex=\d+ nth=2", "only 80"),
        ("a.txt", "port", "regex=(?R)", "may not call itself"),
        ("a.txt", "port", "regex=(", "not a valid pattern"),
        ("a.txt", "port", "regex=((a{999}){999}){999}", "limit"),
        ("a.txt", "a" * 60 + "!", "regex=(a|aa)+$", "limit of 2 s"),
        ("a.txt", "two\nlines", "", "whole text"),
        ("a.txt", "text", "css=p", "needs an HTML page"),
        ("a.txt", "soon", "kind=date", "not one date"),
        ("a.html", "<b>3.1</b><b>3.10</b>", "css=b", "different values"),
        ("a.html", "<b>30</b><b>30 ms</b>", "css=b", "different values"),
        ("a.html", "<b>$30</b><b>€30</b>", "css=b", "different values"),
        ("a.xml", "<a>\n<b></a>", "css=b", "invalid XML at line 2"),
        ("a.xml", '\r\n\r\n<?xml version="1.0"?><a>\n<b></a>', "css=b", "invalid XML at line 4"),
        ("a.json", '["x"]', "key=$[?match(@,'x')]", "narrow them with `regex`"),
        ("a.json", '["x"]', "key=$[?!search(@,'x')]", "`search()` is not supported"),
        ("a.json", '["x"]', "key=$[?find(@,'match(')]", "not valid JSONPath"),
        ("a.xml", "<a>" * 150, "css=a", "limit"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY x "1">]><a>&x;</a>', "css=a", "entity `x`"),
        ("a.html", "<p>1", "css=p[", "not a valid CSS selector"),
    ],
    ids=lambda value: value[:20],
)
def test_a_selector_that_fails_says_why(site, get, name, content, keys, says):
    site.write(name, content)
    assert says in get(f"file={name} {keys}")


@pytest.mark.parametrize(
    ("name", "content", "keys", "line"),
    [
        ("a.toml", "# Limits\n\nwait = 45\n", {"key": "wait"}, 3),
        ("a.yml", "a: 1\nimage: acme:45\n", {"key": "image", "regex": r":(\d+)"}, 2),
        ("a.txt", "\r\n\r\nport 80\r\n\r\nport 45\r\n", {"regex": r"\d+", "nth": 2}, 5),
        ("a.xml", "<a>\n<b>45</b></a>", {"css": "b"}, 2),
        ("a.xml", '\n<?xml version="1.0"?>\n<a>\n<b>45</b></a>', {"css": "b"}, 4),
        ("a.html", "<p>\n\n45", {"regex": r"\d+"}, None),
    ],
)
def test_a_match_has_its_line_where_that_is_known(name, content, keys, line):
    spec = FactSpec(file=name, **keys)
    matches = selectors.select(documents.from_bytes(content.encode(), name=name), spec)
    if spec.regex:
        matches = selectors.narrow(matches, spec.regex)
    match = selectors.choose(matches, spec)
    assert (match.value, match.line) == ("45", line)


@pytest.fixture
def package(site):
    site.write("src/acme/__init__.py", "from .config import *")
    site.write(
        "src/acme/config.py",
        """
        from dataclasses import dataclass, field
        WAIT = 5.0
        SIZE = 10 * 1024
        PYTHON = 3.10
        LEVELS = {"low": 1}
        A = B
        B = A
        if WINDOWS:
            SHELL = "cmd"
        else:
            SHELL = "sh"
        DOUBLE = BASE * 2
        GRACE = timedelta(minutes=5)
        LEVELS["high"] = 3
        STEP = 30
        def walk(step=STEP): ...
        STEP = 60
        TOTAL = 1
        TOTAL += 1

        class Pool:
            def __init__(self, size, idle=8): ...

        POOL = Pool(40)

        @dataclass
        class Base:
            depth: int = field(default=4)
        """,
    )
    site.write(
        "src/acme/client.py",
        """
        raise SystemExit("never run")
        import logging
        import acme.config as settings
        from acme import WAIT as PAUSE
        from .config import POOL, Base, SIZE

        class Client(Base):
            SIZE = SIZE
            def __init__(self, host, wait=PAUSE, *, pool=POOL, size=settings.SIZE, level=logging.INFO):
                self.wait = wait
                self.retries = -1
        """,
    )


@pytest.mark.parametrize(
    ("module", "symbol", "value"),
    [
        ("config", "PYTHON", "3.10"),
        ("config", "LEVELS.low", "1"),
        ("config", "LEVELS.high", "3"),
        ("config", "GRACE", "5 minutes"),
        ("config", "walk.step", "30"),
        ("config", "POOL.size", "40"),
        ("config", "POOL.idle", "8"),
        ("config", "Base.__init__.depth", "4"),
        ("client", "Client.__init__.wait", "5.0"),
        ("client", "Client.__init__.pool.size", "40"),
        ("client", "Client.__init__.size", "10240"),
        ("client", "Client.__init__.level", "logging.INFO"),
        ("client", "Client.wait", "5.0"),
        ("client", "Client.retries", "-1"),
        ("client", "Client.depth", "4"),
        ("client", "Client.SIZE", "10240"),
    ],
)
def test_a_symbol_is_followed_and_never_run(get, package, module, symbol, value):
    assert get(f"file=src/acme/{module}.py symbol={symbol}") == value


@pytest.mark.parametrize(
    ("symbol", "says"),
    [
        ("WAITS", "did you mean `WAIT`"),
        ("Pool.__init__.size", "no `size` with a value"),
        ("Pool", "is not a value"),
        ("SHELL", "different values (cmd, sh)"),
        ("TOTAL", "computed"),
        ("DOUBLE", "without running it"),
        ("A", "circular"),
    ],
)
def test_a_symbol_without_one_value_says_why(get, package, symbol, says):
    assert says in get(f"file=src/acme/config.py symbol={symbol}")


@pytest.mark.parametrize(
    ("settings", "local", "says"),
    [
        ("WAIT = 30\nfrom local import *", "WAIT = 60", "60"),
        ("from local import *\nWAIT = 30", "WAIT = 60", "30"),
        ("WAIT = 30\nfrom local import *", "OTHER = 60", "30"),
        ("WAIT = 30\nfrom local import *", "from deep import *", "90"),
        ("WAIT = 30\nfrom local import *", "from settings import *", "30"),
        ("WAIT = 30\nfrom local import *", "__all__ = ['OTHER']\nWAIT = 60", "30"),
        ("WAIT = 30\nfrom local import *", "__all__ = []\n__all__.append('WAIT')\nWAIT = 60", "60"),
        ("WAIT = 30\nfrom local import *", "if DEBUG:\n    WAIT = 60", "different values (30, 60)"),
        ("WAIT = 30\nfrom math import *", "", "30"),
        ("WAIT = 30\nif DEBUG:\n    from local import *", "WAIT = 60", "different values (30, 60)"),
        ("from deep import WAIT\nfrom local import *", "WAIT = 60", "60"),
        ("from deep import *\nfrom local import *", "WAIT = 60", "60"),
        ("BASE = 30\nfrom local import *\nWAIT = BASE", "BASE = 60", "60"),
        ("BASE = 30\nWAIT = BASE\nfrom local import *", "BASE = 60", "30"),
        ("_BASE = 30\nfrom local import *\nWAIT = _BASE", "_BASE = 60", "30"),
    ],
)
def test_a_star_import_binds_names_where_it_stands(site, get, settings, local, says):
    site.write("settings.py", settings)
    site.write("local.py", local)
    site.write("deep.py", "WAIT = 90")
    answer = get("file=settings.py symbol=WAIT")
    assert answer == says if says.isalnum() else says in answer


@pytest.mark.parametrize("anew", ["LIMITS = {'rows': 60}", "from local import *"])
def test_an_item_is_forgotten_when_its_owner_is_bound_anew(site, get, anew):
    site.write("settings.py", f"LIMITS = {{}}\nLIMITS['rows'] = 30\n{anew}")
    site.write("local.py", "LIMITS = {'rows': 60}")
    assert get("file=settings.py symbol=LIMITS.rows") == "60"


BASES = """
class Base:
    def __init__(self, wait=30, size=1):
        self.wait = wait
        self.room = size * 2

class Renames:
    wait = 30
    def __init__(self, pause=30):
        self.wait = pause

class Forwards(Base):
    def __init__(self, *args, **kwargs):
        self.name = kwargs.pop("name", None)
        super().__init__(*args, **kwargs)

class Bare(Base): ...

class Mixin:
    def __init__(self):
        super().__init__(wait=60)

@dataclass
class Named:
    name: str

@dataclass
class Fields(Named):
    wait: int = 30
"""


@pytest.mark.parametrize(
    ("bases", "takes", "does", "says"),
    [
        ("Base", "", "super().__init__(wait=60)", "60"),
        ("Base", "", "super().__init__(60)", "60"),
        ("Base", "", "super(Sub, self).__init__(60)", "60"),
        ("Base", "", "Base.__init__(self, 60)", "60"),
        ("Base", "", "super().__init__(size=60)", "30"),
        ("Base", "pause=60", "super().__init__(wait=pause)", "60"),
        ("Base", "wait=10", "super().__init__(wait=wait * 6)", "60"),
        ("Base", "wait=10", "super().__init__(wait)", "10"),
        ("Base", "wait=10", "pass", "10"),
        ("Base", "wait=None", "wait = wait or guess()\n        super().__init__(wait)", "None"),
        ("Base", "wait=10", "wait *= 6\n        super().__init__(wait)", "is computed"),
        ("Base", "wait=10", "wait = 60\n        super().__init__(wait)", "60"),
        (
            "Base",
            "wait=10",
            "if FAST: wait = 60\n        super().__init__(wait)",
            "different values (10, 60)",
        ),
        ("Base", "", "super().__init__(60); self.wait = 10", "10"),
        ("Base", "", "self.wait = 10\n        super().__init__(60)", "60"),
        ("Base", "**more", "super().__init__(**more)", "30"),
        ("Base", "**more", "more.setdefault('wait', 60); super().__init__(**more)", "without running it"),
        ("Base", "", "super().__init__(**OPTIONS)", "without running it"),
        ("Base", "", "super().__init__(60) if FAST else super().__init__()", "without running it"),
        ("Renames", "", "super().__init__(pause=60)", "60"),
        ("Forwards", "", "super().__init__(wait=60)", "60"),
        ("Forwards", "", "super().__init__(60)", "60"),
        ("Bare", "", "super().__init__(60)", "60"),
        ("Mixin, Base", "", "super().__init__()", "60"),
        ("Fields", "", "super().__init__('a', 60)", "60"),
        ("Fields", "", "super().__init__('a')", "30"),
    ],
)
def test_an_attribute_is_what_the_subclass_passes_up(site, get, bases, takes, does, says):
    site.write("app.py", f"{BASES}\nclass Sub({bases}):\n    def __init__(self, {takes}):\n        {does}\n")
    answer = get("file=app.py symbol=Sub.wait")
    assert answer == says if says.isalnum() else says in answer


@pytest.mark.parametrize(
    ("call", "name", "value"),
    [("Base(size=4)", "room", "8"), ("Renames(60)", "wait", "60"), ("Fields('a', 60)", "wait", "60")],
)
def test_an_attribute_is_what_the_call_makes_it(site, get, call, name, value):
    site.write("app.py", f"{BASES}\nMADE = {call}\n")
    assert get(f"file=app.py symbol=MADE.{name}") == value
