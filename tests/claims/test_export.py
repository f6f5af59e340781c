"""Evidence packages: making, validating and signing them."""

import hashlib
import json
import re
import shutil

import pytest

from mkdocs_factcheck.claims.export.validation import validate_package
from tests.support.claims import answer, cite, listed_claims, review, verify
from tests.support.signing import Authority

SIFT, BUNDLE = "data/sift-manifest.json", "data/evidence-bundle.json"
PROVENANCE = "data/provenance-manifest.json"


@pytest.fixture(autouse=True)
def _verified(site, checker):
    site.page("Acme has 1 site. Acme has 2 vans. Acme has 3 ships. Acme has 4 jets. Acme has 5 cats.")
    quotes = {"127.0.0.1": "We have one site.", "localhost": "Sites of Acme: 1"}
    one, other = (
        answer("verified", cite(checker.source(quote, host), quote)) for host, quote in quotes.items()
    )
    checker.says("1 site", one, other)
    checker.refutes("2 vans")
    checker.says("4 jets", one, answer())
    checker.says("5 cats", one, checker.answers["2 vans"]["research"])
    verify(site)


def export(site, *options):
    return site.cli("export", "docs/index.md", "--out", "out", *options)


def read(site, name):
    return json.loads(site.read(f"out/{name}"))


def rewrite(site, name, change):
    """Change a file as another tool would have written it: with its hash in the provenance manifest."""
    document = read(site, name)
    change(document)
    data = site.write(f"out/{name}", document).read_bytes()
    provenance = read(site, PROVENANCE)
    for artifact in provenance["artifacts"]:
        if artifact["path"] == name:
            artifact["sha256"] = hashlib.sha256(data).hexdigest()
    site.write(f"out/{PROVENANCE}", provenance)


def test_a_package_stands_by_itself_and_exports_unreviewed_claims_as_such(site, tmp_path):
    review(site, "approve", listed_claims(site)[0]["id"])
    run = export(site)
    assert (run.exit_code, "Not ready to publish: 1 of 5 claims approved" in run.output) == (0, True)
    sift = read(site, SIFT)
    assert [claim["human_review"] for claim in sift["claims"]] == ["approved", *["unreviewed"] * 4]
    assert all(
        (item["claim_id"], item["claim_text"]) == (item["id"], item["text"]) for item in sift["claims"]
    )
    assert list(sift["summary"].values()) == [1, 1, 2, 1, 0, 5, 3]
    assert "null" not in site.read(f"out/{SIFT}") + site.read(f"out/{BUNDLE}")
    assert (site.read("out/draft.md"), read(site, PROVENANCE)["status"]) == (site.read(), "unsigned")

    moved = shutil.move(site.root / "out", tmp_path / "elsewhere")
    shutil.rmtree(site.root / "factcheck")
    assert site.cli("export", "--validate", moved).exit_code == 0
    copies = set(re.findall(r"\((sources/raw/.+?)\)", (moved / "review.md").read_text()))
    assert len(copies) == 3
    assert all((moved / copy).is_file() for copy in copies)


def test_the_hand_over_to_spotlight_has_its_own_verdicts(site):
    export(site, "--spotlight")
    claims = read(site, "data/fact-check.json")["claims"]
    assert [claim["verdict"] for claim in claims] == [
        "verified",
        "false",
        "unverified",
        "unverified",
        "disputed",
    ]
    assert claims[0]["grounding_assessment"]["confidence_cap"] == "high"
    assert export(site).exit_code == 2
    assert export(site, "--yes").exit_code == 0
    assert not (site.root / "out/data/fact-check.json").exists()


def test_a_missing_copy_is_refused_or_declared(site):
    for copy in (site.root / "factcheck/sources").glob("*.html"):
        copy.unlink()
    assert export(site, "--strict-provenance").exit_code == 2
    assert not (site.root / "out").exists()
    assert "Provenance is incomplete" in export(site).output
    assert "Provenance is incomplete" in site.read("out/review.md")
    assert read(site, PROVENANCE)["provenance"] == "incomplete"
    assert {claim["confidence"] for claim in read(site, SIFT)["claims"]} == {"low"}
    assert all(
        "provenance is incomplete" in problem for problem in validate_package(site.root / "out").problems
    )


def test_nothing_but_a_package_is_written_over(site):
    site.write("out/notes.txt", "Mine")
    assert "not part of a package" in export(site, "--yes").stderr
    assert "docs folder" in site.cli("export", "docs/index.md", "--out", "docs/out").stderr
    site.write("docs/new.md", "Acme has 9 lives.")
    assert "mkdocs-factcheck verify" in site.cli("export", "docs/new.md", "--out", "new").stderr


@pytest.mark.parametrize(
    ("name", "change", "problem"),
    [
        (SIFT, lambda sift: sift["claims"][0]["evidence_refs"].append("E-none"), "refers to E-none"),
        (SIFT, lambda sift: sift["claims"][1].update(evidence_refs=[]), "contradicted with no evidence"),
        (SIFT, lambda sift: sift["summary"].update(verified=2), "summary.verified is 2, but the count is 1"),
        (SIFT, lambda sift: sift["summary"].pop("mischaracterized"), "summary.mischaracterized is missing"),
        (SIFT, lambda sift: sift["summary"].update(total_sources=9), "total_sources is 9"),
        (SIFT, lambda sift: sift["claims"][1].update(confidence="high"), "above its cap of medium"),
        (
            SIFT,
            lambda sift: sift["claims"][1]["grounding"].update(confidence_cap="high"),
            "allows only medium",
        ),
        (
            SIFT,
            lambda sift: sift["claims"][4]["grounding"].update(confidence_cap="medium"),
            "allows only low",
        ),
        (SIFT, lambda sift: sift.update(publication_ready=True), "is unreviewed"),
        (
            SIFT,
            lambda sift: (sift.update(publication_ready=True), sift["claims"][1].update(speaker="A")),
            "of A",
        ),
        (SIFT, lambda sift: sift["claims"][0].update(verdict="true"), "claims.0.verdict"),
        (SIFT, lambda sift: sift["claims"][2].update(id=sift["claims"][0]["id"]), "is used 2 times"),
        (BUNDLE, lambda bundle: bundle["items"].append(bundle["items"][0]), "is used 2 times"),
        (BUNDLE, lambda bundle: bundle["items"][0].update(sha256="0" * 64), "does not match its SHA-256"),
        (BUNDLE, lambda bundle: bundle["items"][0].update(raw_path="../mkdocs.yml"), "outside the package"),
        (
            BUNDLE,
            lambda bundle: bundle["items"][0].update(access_method="abstract_only"),
            "allows only medium",
        ),
        (PROVENANCE, lambda manifest: manifest["claims"][1].update(verdict="verified"), "manifests differ"),
    ],
)
def test_validation_takes_nothing_on_trust(site, name, change, problem):
    export(site)
    rewrite(site, name, change)
    run = site.cli("export", "--validate", "out")
    assert (run.exit_code, problem in run.output) == (1, True), run.output


def test_one_changed_byte_in_any_file_of_a_signed_package_is_caught(site, authority):
    assert export(site, "--spotlight", "--cert", authority.cert, "--key", authority.key).exit_code == 0
    assert "valid; signed by Acme News (a name" in site.cli("export", "--validate", "out").output
    assert (
        "trusted; signed by Acme News."
        in site.cli("export", "--validate", "out", "--trust", authority.root).output
    )

    folder = site.root / "out"
    files = [file for file in folder.rglob("*") if file.is_file()]
    assert len(files) == 12
    for file in files:
        data = file.read_bytes()
        for at in {len(data) * step // 8 for step in range(8)} | {len(data) - 1}:
            file.write_bytes(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
            assert validate_package(folder).problems, (file.name, at)
        file.unlink()
        assert validate_package(folder).problems, file.name
        file.write_bytes(data)
    assert validate_package(folder).problems == []
    site.write("out/sources/raw/extra.html", "More")
    assert "not covered by the signature" in validate_package(folder).problems[0]


def test_a_signed_package_is_never_changed_and_hashes_cannot_be_patched(site, authority, tmp_path):
    export(site, "--cert", authority.cert, "--key", authority.key)
    assert "never changed" in export(site, "--yes").stderr
    stranger = Authority(tmp_path / "stranger")
    assert site.cli("export", "--validate", "out", "--trust", stranger.root).exit_code == 1
    rewrite(site, SIFT, lambda sift: sift["claims"][0].update(human_review="approved"))
    assert "the signature is invalid" in site.cli("export", "--validate", "out").output


def test_an_unsigned_package_fails_where_trust_is_asked_for(site, authority):
    export(site)
    assert "is missing" in site.cli("export", "--validate", "out", "--trust", authority.root).output


def test_each_kind_of_key_signs_and_a_wrong_one_writes_nothing(site, authority, tmp_path):
    from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

    keys = (
        ec.generate_private_key(ec.SECP384R1()),
        ed25519.Ed25519PrivateKey.generate(),
        rsa.generate_private_key(65537, 2048),
    )
    for number, key in enumerate(keys):
        other = Authority(tmp_path / str(number), key)
        assert export(site, "--cert", other.cert, "--key", other.key).exit_code == 0
        assert validate_package(site.root / "out", other.root).signature.status == "trusted"
        shutil.rmtree(site.root / "out")
    stranger = Authority(tmp_path / "stranger")
    assert "cannot sign with" in export(site, "--cert", authority.cert, "--key", stranger.key).stderr
    assert (
        "no unencrypted private key" in export(site, "--cert", authority.cert, "--key", authority.cert).stderr
    )
    assert "no certificate" in export(site, "--cert", authority.key, "--key", authority.key).stderr
    assert not (site.root / "out").exists()
