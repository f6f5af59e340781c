"""`verify --judge local` with the real model."""

import os

import pytest

from tests.support.claims import results

pytestmark = pytest.mark.skipif(
    not os.environ.get("FACTCHECK_TEST_MODEL"), reason="it loads a model; set FACTCHECK_TEST_MODEL to run it"
)

SOURCE = """<html><body><h1>The Acme shipyard</h1>
<p>The Acme shipyard was founded in Bergen in 1962. Its first ship was a ferry.</p>
<p>Today the yard employs 340 people. Its software requires Python 3.10 or later.</p>
</body></html>"""


def test_the_model_confirms_what_the_cited_page_says_and_nothing_else(site, web):
    site.configure(allow_hosts=["127.0.0.1"])
    site.page(f"""
        # Acme

        Acme's shipyard was founded in 1962.[^1] The yard has 500 employees.[^1]
        Its software requires Python 3.1 or later.[^1] The shipyard was founded in Lisbon.[^1]

        [^1]: {web.serve("/about", SOURCE)}
        """)
    run = site.cli("verify", "docs", "--judge", "local")

    assert run.exit_code == 0, run.output
    assert [claim["verdict"] for claim in results(site)] == ["verified", *["uncertain"] * 3]
    confirmed = results(site)[0]
    assert (confirmed["single_pass"], confirmed["sift"]["confidence"]) == (True, "low")
    assert any("1962" in evidence["quote"] for evidence in confirmed["research"]["evidence"])
    assert len(site.findings("claim-unverified")) == 3
