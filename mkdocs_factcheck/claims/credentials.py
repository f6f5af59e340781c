"""C2PA: signing a file, checking its signature, and reading an image's Content Credentials. All offline."""

import io
import json
import re
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mkdocs_factcheck.claims.records import Credentials
from mkdocs_factcheck.errors import FactcheckError, missing_extra
from mkdocs_factcheck.files import read_bytes, read_text
from mkdocs_factcheck.findings import relative

_JSON = "application/json"
_IMAGES = {
    rb"\xff\xd8\xff": "image/jpeg",
    rb"\x89PNG": "image/png",
    rb"GIF8[79]a": "image/gif",
    rb"RIFF....WEBP": "image/webp",
    rb"II\*\0|MM\0\*": "image/tiff",
    rb"....ftypavi[fs]": "image/avif",
    rb"....ftyp(?:hei[cx]|mif1)": "image/heic",
}
_AI_SOURCE = re.compile(r'"digitalSourceType": "[^"]*/(\w*(?:[tT]rainedAlgorithmic|compositeSynthetic)\w*)"')
_CREATED = {
    "action": "c2pa.created",
    "digitalSourceType": "http://cv.iptc.org/newscodes/digitalsourcetype/dataDrivenMedia",
}


def _require(purpose: str) -> None:
    if not (find_spec("c2pa") and find_spec("cryptography")):
        raise missing_extra(purpose, "c2pa")


def _context(trust: Path | None = None) -> Any:
    import c2pa

    # By default, the library fetches whatever URLs it finds in a file.
    settings: dict[str, object] = {"verify": {"remote_manifest_fetch": False, "ocsp_fetch": False}}
    if trust:
        settings["trust"] = {"trust_anchors": _certificates(trust)}
    return c2pa.Context.from_dict(settings)


def _certificates(file: Path) -> str:
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import Encoding

    try:
        chain = x509.load_pem_x509_certificates(read_text(file).encode())
    except ValueError:
        raise FactcheckError(f"{relative(file)} holds no certificate in PEM format") from None
    return "".join(certificate.public_bytes(Encoding.PEM).decode() for certificate in chain)


def _private_key(file: Path) -> tuple[bytes, bytes]:
    """The name of the key's algorithm, and the key in the one form that the library takes."""
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives import serialization as pem
    from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

    try:
        key = pem.load_pem_private_key(read_bytes(file), None)
    except (TypeError, ValueError, UnsupportedAlgorithm):
        raise FactcheckError(f"{relative(file)} holds no unencrypted private key in PEM format") from None
    if isinstance(key, ec.EllipticCurvePrivateKey):
        algorithm = f"es{min(key.key_size, 512)}"
    elif isinstance(key, rsa.RSAPrivateKey):
        algorithm = "ps256"
    elif isinstance(key, ed25519.Ed25519PrivateKey):
        algorithm = "ed25519"
    else:
        raise FactcheckError(f"{relative(file)}: C2PA signs with EC, RSA and Ed25519 keys only")
    secret = key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())
    return algorithm.encode(), secret


def sign(data: bytes, title: str, certificate: Path, key: Path) -> bytes:
    """A sidecar manifest for a JSON file."""
    _require("signing")
    import c2pa

    algorithm, secret = _private_key(key)
    identity = c2pa.C2paSignerInfo(algorithm, _certificates(certificate).encode(), secret, None)
    manifest = {
        "title": title,
        "claim_generator_info": [{"name": "mkdocs-factcheck"}],
        "assertions": [{"label": "c2pa.actions", "data": {"actions": [_CREATED]}}],
    }
    try:
        with (
            _context() as context,
            c2pa.Signer.from_info(identity) as signer,
            c2pa.Builder(manifest, context) as builder,
        ):
            builder.set_no_embed()
            sidecar: bytes = builder.sign(signer, _JSON, io.BytesIO(data), io.BytesIO())
        problems = read_signature(data, sidecar, None).problems
    except c2pa.C2paError as error:
        problems = (str(error),)
    if problems:
        raise FactcheckError(
            f"cannot sign with {relative(certificate)}: {problems[0]}; C2PA takes a current certificate that "
            "belongs to the key, was issued by another, and is meant for signing documents or e-mail"
        )
    return sidecar


def read_signature(data: bytes, sidecar: bytes, trust: Path | None) -> Credentials:
    _require("checking a signature")
    found = _read(_JSON, data, sidecar, trust)
    return Credentials(status="invalid", problems=("no manifest",)) if found.status == "absent" else found


def read_image(data: bytes, trust: Path | None) -> Credentials | None:
    """The image's Content Credentials, or None if this is no image."""
    for start, media_type in _IMAGES.items():
        if re.match(start, data, re.DOTALL):
            _require("reading an image's Content Credentials")
            return _read(media_type, data, None, trust)
    return None


def _read(media_type: str, data: bytes, sidecar: bytes | None, trust: Path | None) -> Credentials:
    import c2pa

    try:
        with (
            _context(trust) as context,
            c2pa.Reader(media_type, io.BytesIO(data), sidecar, context) as reader,
        ):
            store = json.loads(reader.json())
    except c2pa.C2paError as error:
        # Credentials that are only on the web are not fetched, so there are none to go by.
        if re.search(r"ManifestNotFound|no JUMBF|^Remote", str(error)):
            return Credentials(status="absent")
        return Credentials(status="invalid", problems=(str(error),))
    signer = ""
    with suppress(KeyError):
        signed = store["manifests"][store["active_manifest"]]["signature_info"]
        signer = ", ".join(dict.fromkeys(filter(None, (signed.get("common_name"), signed.get("issuer")))))
    codes = dict.fromkeys(each["code"] for each in store.get("validation_status", ()))
    state = store.get("validation_state")
    return Credentials(
        status="trusted" if state == "Trusted" else "valid" if state == "Valid" else "invalid",
        signer=signer,
        ai_use=tuple(dict.fromkeys(_AI_SOURCE.findall(json.dumps(store)))),
        problems=tuple(code for code in codes if code != "signingCredential.untrusted"),
    )
