import asyncio
import gzip
import signal
import socket
import ssl
import struct
import threading
import time
import zlib

import pytest
import trustme

from mkdocs_factcheck.config.options import Options
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.sources.web.addresses import is_public, redact_url
from mkdocs_factcheck.sources.web.download import parse_url
from mkdocs_factcheck.sources.web.fetcher import fetch_all
from mkdocs_factcheck.sources.web.messages import WebRequest
from tests.support.server import Handler, Server


@pytest.fixture
def seats(site, web):
    """Declare a fact that the page and the baseline put at 8, and give a function that checks it."""

    def declare(page, fact=None, path="/plan", **options):
        url = web.serve(path, page)
        site.configure(facts={"seats": {"url": url, "regex": r"(\d+)", **(fact or {})}}, **options)
        site.baseline("seats", 8, url)
        site.page("8<!-- fact: seats -->")
        return lambda: site.check().facts[0]

    return declare


def test_each_url_is_fetched_once_and_then_cached(site, web):
    url = web.serve("/plan", "<b>1</b><i>2</i>")
    site.configure(
        facts={"a": {"url": url, "css": "b"}, "b": {"url": f"{url}#x", "css": "i"}}, allow_hosts="127.0.0.1"
    )
    site.page(f"1<!-- fact: a --> 2<!-- fact: b --> 2<!-- fact: id=c url={url} css=i -->")
    assert site.statuses() == site.statuses() == {"a": "NEW", "b": "NEW", "c": "NEW"}
    assert len(web.requests) == 1
    site.cli("check", "--refresh")
    assert len(web.requests) == 2


@pytest.mark.parametrize(
    ("sent", "asked"), [("ETag", "If-None-Match"), ("Last_Modified", "If-Modified-Since")]
)
def test_an_unchanged_page_is_not_sent_again(web, seats, sent, asked):
    def page(handler):
        handler.reply(status=304) if handler.headers[asked] == "v1" else handler.reply("8", **{sent: "v1"})

    check = seats(page, cache_ttl=0)
    assert check().status == check().status == "OK"
    assert [request.headers[asked] for request in web.requests] == [None, "v1"]


@pytest.mark.parametrize("failure", [404, 503, "<title>Just a moment...</title>5", "<p>No number."])
def test_a_failure_is_never_cached(web, seats, failure):
    check = seats(failure)
    assert check().status == "ERROR"
    web.serve("/plan", "8")
    assert check().status == "OK"


def test_a_retry_waits_as_long_as_the_server_asks(web, seats):
    times = []

    def page(handler):
        times.append(time.monotonic())
        handler.reply("8") if times[1:] else handler.reply(status=429, Retry_After=1)

    assert seats(page)().status == "OK"
    assert times[1] - times[0] >= 1


def stall(handler):
    handler.server.closing.wait(30)


def drip(handler):
    handler.reply(Content_Length=1000)
    while not handler.server.closing.wait(0.05):
        handler.wfile.write(b"8")


def drip_headers(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\n")
    while not handler.server.closing.wait(0.05):
        handler.wfile.write(b"X")


def drip_with_no_length(handler):
    """Only the end of the connection would end this body, so one that is cut looks whole."""
    handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n8")
    while not handler.server.closing.wait(0.05):
        handler.wfile.write(b" ")


def reset(handler):
    handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    handler.connection.close()


def gigabyte(handler):
    handler.reply(Content_Length=10**9)
    for _ in range(1000):
        handler.wfile.write(b"8" * 10**6)


@pytest.mark.parametrize(
    ("page", "timeout", "says"),
    [
        (stall, 0.5, "`timeout`"),
        (drip, 0.5, "`timeout`"),
        (drip_headers, 0.5, "`timeout`"),
        (drip_with_no_length, 0.5, "`timeout`"),
        (reset, 20, "cannot reach"),
        (gigabyte, 20, "larger than the limit"),
        (lambda handler: handler.reply("8", Content_Length=99), 20, "cannot reach"),
        (lambda handler: handler.reply(status=302, Location="/plan"), 20, "redirects more than"),
        (lambda handler: handler.reply(status=302, Location="file:///etc/passwd"), 20, "not a web address"),
        (
            lambda handler: handler.reply(status=302, Location="mailto:a", Set_Cookie="a=1"),
            20,
            "not a web address",
        ),
        (lambda handler: handler.reply(status=302, Location="//127.0.0.1:99999"), 20, "not a web address"),
        (lambda handler: handler.reply(status=302, Location="http://[::1"), 20, "not a web address"),
        (lambda handler: handler.reply(status=429, Retry_After=3600), 20, "429"),
        (
            lambda handler: handler.reply(gzip.compress(bytes(30 * 10**6)), Content_Encoding="gzip"),
            20,
            "limit",
        ),
        (lambda handler: handler.reply("8", Content_Encoding="gzip, gzip"), 20, "not asked for"),
        (401, 20, "`headers`"),
        ("<div id=root></div><noscript>Code 17</noscript><script src=a.js></script>", 20, "render: true"),
        ("<h1>Sign in</h1><p>3 tries left<input type=password>", 20, "login page"),
        ("<h1>Down for maintenance</h1><p>Back in 5 minutes", 20, "holding page"),
        ("<title>Down for maintenance | Acme</title><p>15" + "<p>A long footer." * 99, 20, "holding page"),
        ("<h1>Sign in</h1><p>3<input type=password>" + "<p>A long footer." * 99, 20, "login page"),
        ("Too many requests. Wait 15 minutes.", 20, "holding page"),
        ("<p>2026</p><div id=main></div><noscript></noscript><script src=a.js></script>", 20, "render: true"),
    ],
)
def test_a_bad_server_gives_an_error_and_no_baseline_changes(site, seats, page, timeout, says):
    seats(page, timeout=timeout)
    before = site.read("fact-drift-baseline/seats.json")
    result = site.cli("baseline", "--yes")
    assert result.exit_code == 1
    assert says in result.stderr
    assert site.read("fact-drift-baseline/seats.json") == before


@pytest.mark.parametrize("page", ["<nav>Log in</nav><p>8", "<p>It says Service Unavailable after 8 tries."])
def test_a_short_honest_page_is_read(seats, page):
    assert seats(page)().status == "OK"


def test_all_fetching_ends_at_the_deadline(seats):
    assert "`deadline`" in seats(stall, deadline=0.3)().reason


def test_time_without_end_can_be_allowed(seats):
    assert seats("8", timeout=10**10, deadline=10**10)().status == "OK"


def test_a_url_in_both_config_and_page_does_not_wait_for_slow_ones(site, web):
    url = web.serve("/plan", "8")
    site.configure(facts={"slow": {"url": web.serve("/slow", stall)}, "seats": {"url": url}}, deadline=2)
    site.page(f"8<!-- fact: id=spy url={url} -->")
    assert {fact.id: fact.current for fact in site.check().facts} == {"slow": None, "seats": "8", "spy": None}


@pytest.fixture
def interruptible():
    """A shell starts background jobs with SIGINT ignored."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.mark.usefixtures("interruptible")
def test_an_interrupt_ends_all_fetching(web):
    hung_up = threading.Event()

    def interrupt(handler):
        signal.raise_signal(signal.SIGINT)
        try:
            drip(handler)
        finally:
            hung_up.set()

    wanted = {WebRequest(web.serve(f"/{number}", interrupt), trusted=True): None for number in range(3)}
    with pytest.raises(KeyboardInterrupt):
        fetch_all(wanted, Options(host_concurrency=1), None)
    assert hung_up.wait(10)
    assert len(web.requests) == 1


def test_fetching_works_where_the_system_gives_no_threads(site, web, monkeypatch):
    start = threading.Thread.start

    def start_only_for_the_server(thread):
        if threading.current_thread() is threading.main_thread():
            raise RuntimeError("can't start new thread")
        start(thread)

    site.configure(facts={f"f{n}": {"url": web.serve(f"/{n}", "8")} for n in range(3)})
    monkeypatch.setattr(threading.Thread, "start", start_only_for_the_server)
    assert site.cli("baseline", "--yes").exit_code == 0
    assert len(web.requests) == 3


def test_fetching_works_within_the_callers_event_loop(seats):
    check = seats("8")

    async def notebook_cell():
        return check()

    assert asyncio.run(notebook_cell()).status == "OK"


def raw_deflate(data):
    return zlib.compress(data, wbits=-zlib.MAX_WBITS)


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        ("gzip", gzip.compress(b"10") + gzip.compress(b"00")),
        ("gzip", gzip.compress(b"1000") + bytes(8)),
        ("deflate", zlib.compress(b"1000")),
        ("deflate", raw_deflate(b"1000")),
        ("deflate", gzip.compress(b"1000")),
    ],
    ids=["two members", "padded", "zlib", "raw", "misnamed"],
)
def test_a_compressed_body_is_read_whole(seats, encoding, body):
    assert seats(lambda handler: handler.reply(body, Content_Encoding=encoding))().current == "1000"


@pytest.mark.parametrize(
    ("encoding", "body", "says"),
    [
        ("gzip", gzip.compress(b"10") + gzip.compress(b"00")[:-6], "cut short"),
        ("gzip", b"\x1f\x8b1000 and more", "damaged"),
        ("deflate", raw_deflate(bytes(30 * 10**6)), "limit"),
    ],
    ids=["cut", "damaged", "huge"],
)
def test_part_of_a_compressed_body_is_no_value(seats, encoding, body, says):
    assert says in seats(lambda handler: handler.reply(body, Content_Encoding=encoding))().reason


def test_a_cookie_lasts_through_its_redirects_and_no_longer(site, web):
    def page(handler):
        if handler.headers["Cookie"] == "seen=1":
            handler.reply("8")
        else:
            handler.reply(status=302, Location=handler.path, Set_Cookie="seen=1; Path=/")

    site.configure(facts={name: {"url": web.serve(f"/{name}", page)} for name in "ab"}, host_concurrency=1)
    assert [fact.current for fact in site.check().facts] == ["8", "8"]
    assert [request.headers["Cookie"] for request in web.requests] == [None, "seen=1", None, "seen=1"]


@pytest.mark.parametrize("headers", [{"Retry_After": 3600}, {"X_RateLimit_Remaining": 0}])
def test_a_403_for_too_many_requests_is_an_outage(seats, headers):
    fact = seats(lambda handler: handler.reply(status=403, **headers), grace_days=60)()
    assert fact.status == "UNCHECKED"
    assert "rate of requests" in fact.reason


@pytest.mark.parametrize(
    "name",
    ["pwd", "accessKey", "jwt", "db_passwd", "AWSAccessKeyId", "X-Amz-Credential", "api.key", "session_id"],
)
def test_a_secret_parameter_is_not_shown(name):
    assert redact_url(f"https://example.com/?{name}=hunter2&q=1") == f"https://example.com/?{name}=***&q=1"


def test_a_secret_in_a_url_is_not_logged(seats, caplog):
    caplog.set_level("DEBUG")
    assert seats("8", path="/plan?jwt=hunter2")().status == "OK"
    assert "hunter2" not in caplog.text


def test_a_login_follows_a_redirect_on_its_own_host(site, web):
    web.serve("/new", "8")
    url = web.serve("/old", lambda handler: handler.reply(status=301, Location="new"))
    site.configure(facts={"seats": {"url": url.replace("://", "://me:pw@"), "headers": {"X-Key": "k"}}})
    assert site.check().facts[0].current == "8"
    assert [web.requests[1].headers[name] for name in ("Authorization", "X-Key")] == ["Basic bWU6cHc=", "k"]


def test_a_login_in_a_url_goes_to_its_own_host_only(site, web):
    with Server() as other:
        elsewhere = other.serve("/plan", "8")
        url = web.serve("/plan", lambda handler: handler.reply(status=302, Location=elsewhere))
        site.configure(facts={"seats": {"url": url.replace("://", "://me:pw@")}})
        assert site.check().facts[0].current == "8"
    assert web.requests[0].headers["Authorization"] == "Basic bWU6cHc="
    assert other.requests[0].headers["Authorization"] is None


@pytest.mark.parametrize("url", ["http://", "http://[::1", "http://a:99999/", "http://a:-1/", "ftp://a/"])
def test_a_malformed_url_is_refused_before_any_request(url):
    with pytest.raises(SourceError, match="not a web address"):
        parse_url(url)


def test_a_failure_at_the_first_address_is_not_hidden_by_the_next(web, seats, monkeypatch):
    look_up = socket.getaddrinfo

    def with_ipv6(host, *rest, **named):
        hosts = ("::1", "127.0.0.1") if host == "localhost" else (host,)
        return [entry for each in hosts for entry in look_up(each, *rest, **named)]

    monkeypatch.setattr(socket, "getaddrinfo", with_ipv6)
    monkeypatch.setattr(Handler, "handle", lambda self: self.wfile.write(self.rfile.read1().hex().encode()))
    assert "SSL" in seats("8", {"url": f"https://localhost:{web.server_port}/plan"})().reason


def test_a_slow_page_costs_the_next_one_on_its_host_nothing(site, web):
    pages = {"slow": drip, "quick": "8"}
    facts = {name: {"url": web.serve(f"/{name}", page)} for name, page in pages.items()}
    site.configure(facts=facts, host_concurrency=1, timeout=1)
    assert [fact.current for fact in site.check().facts] == [None, "8"]


def test_a_connection_serves_several_requests(site, web):
    clients = set()

    def page(handler):
        clients.add(handler.client_address)
        handler.protocol_version = "HTTP/1.1"
        handler.reply("8", Connection="keep-alive")

    site.configure(facts={f"f{n}": {"url": web.serve(f"/{n}", page)} for n in range(5)}, host_concurrency=1)
    assert [fact.current for fact in site.check().facts] == ["8"] * 5
    assert len(clients) == 1


@pytest.mark.parametrize(
    ("name", "page", "says"),
    [
        ("localhost", "8", "value:  8"),
        ("other.example", "8", "certificate"),
        ("localhost", drip, "`timeout`"),
    ],
)
def test_https_compares_the_certificate_with_the_name(site, monkeypatch, tmp_path, name, page, says):
    authority, context, server = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), Server()
    authority.issue_cert(name).configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    server.socket = context.wrap_socket(server.socket, server_side=True)
    with server:
        server.serve("/plan", page)
        site.configure(facts={"seats": {"url": f"https://localhost:{server.server_port}/plan"}}, timeout=2)
        assert says in site.cli("get", "seats").output


def test_a_host_gets_only_so_many_requests_at_once(site, web):
    lock, active, peaks = threading.Lock(), [], []

    def page(handler):
        with lock:
            active.append(handler)
            peaks.append(len(active))
        time.sleep(0.1)
        active.remove(handler)
        handler.reply("8")

    site.configure(facts={f"f{n}": {"url": web.serve(f"/{n}", page)} for n in range(8)}, host_concurrency=2)
    assert [fact.current for fact in site.check().facts] == ["8"] * 8
    assert max(peaks) <= 2


@pytest.mark.parametrize(
    ("failure", "days", "status"), [(503, 60, "UNCHECKED"), (503, 7, "ERROR"), (404, 60, "ERROR")]
)
def test_grace_makes_a_short_outage_advice(seats, failure, days, status):
    assert seats(failure, grace_days=days)().status == status


def test_grace_also_counts_from_the_last_good_reading(web, seats):
    check = seats("8", grace_days=1, cache_ttl=0)
    assert check().status == "OK"
    web.serve("/plan", 503)
    assert check().status == "UNCHECKED"


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ("좌석 8".encode("euc-kr"), "text/html; charset=euc-kr"),
        ("<meta charset=euc-kr>좌석 8".encode("euc-kr"), "text/html"),
        ("좌석 8".encode(), "text/html; charset=iso-8859-1"),
        ("좌석 8".encode("utf-16"), "text/plain; charset=nonsense"),
    ],
)
def test_character_sets(seats, body, content_type):
    assert seats(lambda handler: handler.reply(body, Content_Type=content_type))().quote == "좌석 8"


@pytest.mark.parametrize(
    ("meta", "content_type"), [("<meta charset=iso-8859-2>", "text/html"), ("", "text/html; charset=latin2")]
)
def test_a_declared_character_set_is_used_where_a_guess_would_fail(seats, meta, content_type):
    body = f"{meta}Łódź 8".encode("iso-8859-2")
    assert seats(lambda handler: handler.reply(body, Content_Type=content_type))().quote == "Łódź 8"


def test_a_token_goes_to_its_own_host_only_and_is_never_kept(site, web, seats, monkeypatch, caplog):
    monkeypatch.setenv("TOKEN", "hunter2")
    caplog.set_level("DEBUG")
    with Server() as other:
        elsewhere = other.serve("/plan", "8")
        seats(
            lambda handler: handler.reply(status=302, Location=elsewhere),
            {"headers": {"X-Key": "a ${TOKEN}"}},
        )
        result = site.cli("baseline", "--yes", "--target", "seats")
    assert result.exit_code == 0
    assert (web.requests[0].headers["X-Key"], other.requests[0].headers["X-Key"]) == ("a hunter2", None)
    assert "hunter2" not in result.output + caplog.text
    assert not any(b"hunter2" in file.read_bytes() for file in site.root.rglob("*") if file.is_file())


def test_a_token_that_is_not_set_is_named(seats):
    assert "X-Key has no value" in seats("8", {"headers": {"X-Key": "${NO_SUCH_TOKEN}"}})().reason


def test_the_proxy_in_the_environment_is_used(site, web, monkeypatch):
    with Server() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        proxy.serve(f"{web.url}/plan", "8")
        assert "value:  8" in site.cli("get", f"url={web.url}/plan").stdout
    assert not web.requests


def test_a_url_in_a_page_reaches_no_private_host_unless_it_is_allowed(site, web):
    url = web.serve("/plan", "8")
    site.page(
        f"8<!-- fact: id=a url={url} --> 8<!-- fact: id=b url={url.replace('127.0.0.1', 'localhost')} -->"
    )
    assert all("allow_hosts" in fact.reason for fact in site.check().facts)
    assert not web.requests
    site.configure(allow_hosts=["127.0.0.1"])
    assert site.statuses() == {"a": "NEW", "b": "ERROR"}


def test_each_redirect_is_checked(site, web):
    with Server() as internal:
        url = web.serve("/plan", lambda handler: handler.reply(status=302, Location=internal.serve("/", "8")))
        site.configure(allow_hosts=[f"127.0.0.1:{web.server_port}"])
        site.page(f"8<!-- fact: id=a url={url} -->")
        assert "allow_hosts" in site.check().facts[0].reason
    assert not internal.requests


def test_a_page_cannot_read_what_the_config_put_in_the_cache(site, web, seats):
    assert seats("8")().status == "OK"
    site.page(f"8<!-- fact: seats --> 8<!-- fact: id=spy url={web.url}/plan -->")
    assert site.statuses() == {"seats": "OK", "spy": "ERROR"}


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.0.0.1", "172.16.0.1", "192.168.1.1", "169.254.169.254", "100.64.0.1", "0.0.0.0"),
        *(
            "224.0.0.1",
            "::1",
            "::",
            "fe80::1%eth0",
            "fd00::1",
            "::ffff:10.0.0.1",
            "64:ff9b::a00:1",
            "2002:a00:1::",
        ),
    ],
)
def test_private_ranges(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"])
def test_public_ranges(address):
    assert is_public(address)
