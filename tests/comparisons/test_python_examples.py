import pytest

CLIENT = """
    from dataclasses import dataclass
    from typing import Literal, overload

    import pydantic
    from elsewhere import Base, magic

    class Response:
        def __init__(self, status_code):
            self.status_code = status_code

        def iter_lines(self): ...

        @property
        def text(self) -> str: ...

    class Client:
        def __init__(self, url, /, *, follow_redirects=False): ...

        def __enter__(self):
            return self

        def __call__(self, scope, receive, send): ...

        def get(self, path, *, params=None) -> "Response": ...

        @classmethod
        def from_file(cls, path): ...

        @overload
        def send(self, request): ...
        def send(self, request, stream=False): ...

    class RetryingClient(Client):
        def __init__(self, retries=3, **options):
            super().__init__("", **options)

    class Plugin(Base):
        def activate(self): ...

    class Handler:
        allowed_methods = ()

        def handle_request(self, request, context): ...

        def run(self) -> None:
            self.handle_request(1, 2)

    class Stream:
        def __init__(self, mode: Literal["text", "binary"] = "text"): ...

        async def __aenter__(self):
            return self

        async def read(self): ...

    @dataclass
    class Limits:
        connections: int
        idle: int = 5

    class Account(pydantic.BaseModel):
        user_name: str = pydantic.Field(alias="userName")

    @magic
    def wrapped(): ...

    def connect(url, timeout=5, **options): ...
"""


@pytest.fixture
def check(site):
    site.write("pyproject.toml", "[project]\nname = 'acme'\n")
    site.write("acme/__init__.py", "from .client import *\n")
    site.write("acme/client.py", CLIENT)
    site.write("acme/handlers.py", "from .client import Response\n")

    def check(*examples, language="python", lead_in=""):
        site.page(lead_in + "".join(f"\n\n```{language}\n{example}\n```\n" for example in examples))
        return site.findings("unknown-symbol", "wrong-call")

    return check


@pytest.mark.parametrize(
    ("example", "text", "says"),
    [
        ("from acme import Client, Session", "Session", "`acme` has no `Session`"),
        ("from acme.clinet import Client", "clinet", "did you mean `client`"),
        ("import acme.server", "server", "`acme` has no `server`"),
        ("import acme as a\nprint('é', a.Session)", "Session", "has no `Session`"),
        (">>> import acme\n>>> acme.Session()\n<Session>", "Session", "has no `Session`"),
        ("from acme import Session\nthis is <no Python>", "Session", "has no `Session`"),
        ("acme.Client('x').get('/').iter_line()", "iter_line", "did you mean `iter_lines`"),
        ("with acme.Client('x') as client:\n    client.post('/')", "post", "`Client` has no `post`"),
        ("acme.Plugin().activte()", "activte", "did you mean `activate`"),
        ("class Mine(acme.Handler):\n    allowed_method = ['GET']", "allowed_method", "`allowed_methods`"),
        ("class Mine(Handler):\n    def handle_reqest(self, a, b): ...", "handle_reqest", "to override"),
        ("make_handler().handle_reqest(1, 2)", "handle_reqest", "did you mean `handle_request`"),
        ("make_client(folow_redirects=True)", "folow_redirects", "did you mean `follow_redirects`"),
        ("RetryinClient()", "RetryinClient", "did you mean `RetryingClient`"),
        ("handlers.Respons(200)", "Respons", "did you mean `Response`"),
        ("CLIENT = 'acme.client.Session'", "Session", "`acme.client` has no `Session`"),
    ],
)
def test_an_unknown_symbol(check, example, text, says):
    [finding] = check(example)
    assert (finding.rule, finding.text) == ("unknown-symbol", text)
    assert says in finding.message


@pytest.mark.parametrize(
    ("example", "text", "says"),
    [
        ("acme.Client('x', allow_redirects=True)", "allow_redirects", "did you mean `follow_redirects`"),
        ("acme.Client(url='x')", "url", "takes no argument `url`"),
        ("acme.Client('x', True)", "Client", "at most 1 positional argument, but gets 2"),
        ("acme.Client('x').get()", "get", "without `path`"),
        ("app = acme.Client('x')\napp(receive, send)", "app", "without `send`"),
        ("acme.Client.from_file()", "from_file", "without `path`"),
        ("class Mine(acme.Response): ...\nMine.iter_lines()", "iter_lines", "needs an instance"),
        ("acme.RetryingClient(verify=False)", "verify", "takes no argument `verify`"),
        ("acme.Limits(idle=1)", "Limits", "without `connections`"),
        ("acme.Account(userName='a', age=3)", "age", "takes no argument `age`"),
        ("acme.Stream(mode='bytes')", "mode", "use `text` or `binary`"),
        ("with acme.Stream() as stream: ...", "Stream", "needs `async with`"),
        ("async with acme.Client('x'): ...", "Client", "needs `with`"),
        ("async def main():\n    data = acme.Stream().read()\n    data.strip()", "read", "is not awaited"),
        ("await acme.Handler().run()", "run", "not a coroutine function"),
        ("acme.Client('x').get('/').text()", "text", "is a property"),
        ("class Mine(acme.Handler):\n    def handle_request(self, r): ...", "handle_request", "takes fewer"),
        ("acme.connect('x', timeuot=1)", "timeuot", "did you mean `timeout`"),
    ],
)
def test_a_wrong_call(check, example, text, says):
    [finding] = check(example)
    assert (finding.rule, finding.text) == ("wrong-call", text)
    assert says in finding.message


@pytest.mark.parametrize(
    "example",
    [
        "from other import Client\nClient(anything=1).whatever()",
        "acme.connect('x', whatever=1)",
        "acme.wrapped(1, 2)",
        "client.connect()",
        "session = requests.Session()\nsession.send(request, folow_redirects=False)",
        "class Table:\n    class Meta(acme.Handler):\n        allowed_method = ()",
        "acme.Plugin(1).inherited()",
        "acme.RetryingClient(follow_redirects=True).send(request, stream=True)",
        "acme.Client(...)\nacme.Client(*arguments)\nacme.Client(\n    # the address\n)",
        "client = acme.Client('x')\nclient.label = 1\nprint(client.label, client.__class__)",
        "client = acme.Client('x')\nclient = wrap(client)\nclient.post()",
        "client = acme.Client('x')\n[client.post() for client in others]",
        "get = acme.Client('x').get\nget('/')",
        "class Mine(acme.Client):\n    def run(self):\n        self.defined_elsewhere()\nMine(1, 2)",
        "with pytest.raises(TypeError):\n    acme.Client()",
        "acme.Client()  # raises an error",
        "from acme._version import VERSION\nfrom acme import my_plugin",
        "async def main():\n    job = acme.Stream().read()\n    await gather(job, acme.Stream().read())",
        "asyncio.run(acme.Stream(mode='binary').read())",
        "class Mine(acme.Handler):\n    def handle_requests(self): ...\nMine().handle_requests()",
        "class Mine(acme.Handler):\n    def handle_request(self, *args): ...\n    def own_helper(self): ...",
        "import other\nthing = other.make()\nthing.handle_reqest(folow_redirects=True)",
        "logging.getLogger('acme.client.requests')",
    ],
)
def test_what_may_be_right_is_not_reported(check, example):
    assert check(example) == []


def test_an_import_holds_for_the_examples_below(check):
    [finding] = check("from acme import Limits as L", "L(1, 2, 3)")
    assert finding.text == "L"


def test_a_later_example_may_give_an_imported_name_another_meaning(check):
    assert check("from acme import Limits", "from other import Limits", "Limits(1, 2, 3)") == []
    assert check("from acme import Limits", "def Limits(*values): ...", "Limits(1, 2, 3)") == []


@pytest.mark.parametrize(
    "example", ["make_handler().on_start()", "class Mine(acme.Handler):\n    def on_start(self): ..."]
)
def test_a_method_that_was_renamed_after_the_example_was_written(site, check, example):
    site.write("acme/client.py", CLIENT.replace("def run(", "def on_start("))
    assert check(example) == []
    site.commit()
    site.write("acme/client.py", CLIENT)
    renamed = site.commit()
    [finding] = check(example)
    assert finding.text == "on_start"
    assert f"removed in {renamed[:8]}" in finding.message


def test_an_example_of_the_past_is_not_reported(check):
    assert check("from acme import Session", lead_in="This was removed in 2.0:") == []


def test_an_unlabelled_block_is_read_if_it_looks_like_python(check):
    assert [finding.text for finding in check("from acme import Session", language="")] == ["Session"]
    assert check("from acme import Session", language="js") == []


def test_a_lazy_module_offers_only_what_it_lists(site, check):
    site.write(
        "acme/lazy.py",
        """
        from typing import TYPE_CHECKING
        if TYPE_CHECKING:
            from acme.client import Client, Response
        __all__ = ["Client"]
        def __getattr__(name):
            return load(name) if name in __all__ else fail(name)
        """,
    )
    [finding] = check("from acme.lazy import Client, Response")
    assert finding.text == "Response"
    assert "type checkers only" in finding.message


@pytest.mark.parametrize("source", ["from elsewhere import *", "globals().update(load())", "def broken(:"])
def test_a_module_that_may_have_any_name(site, check, source):
    site.write("acme/open.py", source)
    assert check("from acme.open import Session") == []


def test_the_readers_own_module_is_not_the_repositorys(site, check):
    site.write("main.py", "def run(): ...")
    assert check("from main import app, run\nrun(1)") == []


def test_an_included_file_is_reported_at_its_own_line(site, check):
    site.configure({"markdown_extensions": ["pymdownx.snippets"]})
    site.write("examples/start.py", "import acme\n\nacme.Session()\n")
    [finding] = check('--8<-- "examples/start.py"')
    assert (finding.path, finding.line, finding.column) == ("examples/start.py", 3, 6)


def test_a_long_chain_of_calls_does_not_crash(check):
    assert [finding.text for finding in check("acme.Client('x')" + ".get('/')" * 2000, "acme.Session")][
        -1
    ] == "Session"
