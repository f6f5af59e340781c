"""C2PA: sign a file, check its signature, and read an image's Content Credentials, all offline.

The libraries come from the optional extra `c2pa`, so each function imports what it needs.
"""

import io
import json
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from mkdocs_factcheck.claims.records import ContentCredentials
from mkdocs_factcheck.errors import FactcheckError, missing_extra
from mkdocs_factcheck.files import read_bytes, read_text
from mkdocs_factcheck.findings import relative

_JSON = "application/json"
_IMAGE_TYPE_BY_FIRST_BYTES = {
    rb"\xff\xd8\xff": "image/jpeg",
    rb"\x89PNG": "image/png",
    rb"GIF8[79]a": "image/gif",
    rb"RIFF....WEBP": "image/webp",
    rb"II\*\0|MM\0\*": "image/tiff",
    rb"....ftypavi[fs]": "image/avif",
    rb"....ftyp(?:hei[cx]|mif1)": "image/heic",
}
_STATUS_BY_VALIDATION_STATE: dict[str, Literal["trusted", "valid"]] = {"Trusted": "trusted", "Valid": "valid"}
_AI_SOURCE_TYPE = re.compile(
    r'"digitalSourceType": "[^"]*/(\w*(?:[tT]rainedAlgorithmic|compositeSynthetic)\w*)"'
)
# Credentials that are only on the web are not fetched, so they count as absent.
_NO_CREDENTIALS_ERROR = re.compile(r"ManifestNotFound|no JUMBF|^Remote")
_CREATED_ACTION = {
    "action": "c2pa.created",
    "digitalSourceType": "http://cv.iptc.org/newscodes/digitalsourcetype/dataDrivenMedia",
}


def sign(data: bytes, title: str, certificate_file: Path, key_file: Path) -> bytes:
    """Return a signature for a JSON file, as a C2PA sidecar."""
    _require_extra("signing")
    import c2pa

    algorithm, private_key = _load_private_key(key_file)
    certificates = _load_certificates(certificate_file)
    signer_info = c2pa.C2paSignerInfo(algorithm.encode(), certificates.encode(), private_key, None)
    definition = {
        "title": title,
        "claim_generator_info": [{"name": "mkdocs-factcheck"}],
        "assertions": [{"label": "c2pa.actions", "data": {"actions": [_CREATED_ACTION]}}],
    }
    try:
        with (
            _offline_context() as context,
            c2pa.Signer.from_info(signer_info) as signer,
            c2pa.Builder(definition, context) as builder,
        ):
            builder.set_no_embed()
            sidecar: bytes = builder.sign(signer, _JSON, io.BytesIO(data), io.BytesIO())
        problems = read_signature(data, sidecar, None).problems
    except c2pa.C2paError as error:
        problems = (str(error),)
    if problems:
        raise FactcheckError(
            f"cannot sign with {relative(certificate_file)}: {problems[0]}; C2PA takes a current certificate "
            "that belongs to the key, was issued by another, and is meant for signing documents or e-mail"
        )
    return sidecar


def read_signature(data: bytes, sidecar: bytes, trust: Path | None) -> ContentCredentials:
    """Verify a JSON file against its sidecar. `trust` is a file of trusted certificates."""
    _require_extra("checking a signature")
    credentials = _read_credentials(_JSON, data, sidecar, trust)
    if credentials.status == "absent":
        return ContentCredentials(status="invalid", problems=("no manifest",))
    return credentials


def read_image_credentials(data: bytes, trust: Path | None) -> ContentCredentials | None:
    """Return an image's Content Credentials, or None if the data is not an image."""
    for first_bytes, media_type in _IMAGE_TYPE_BY_FIRST_BYTES.items():
        if re.match(first_bytes, data, re.DOTALL):
            _require_extra("reading an image's Content Credentials")
            return _read_credentials(media_type, data, None, trust)
    return None


def _read_credentials(
    media_type: str, data: bytes, sidecar: bytes | None, trust: Path | None
) -> ContentCredentials:
    import c2pa

    try:
        with (
            _offline_context(trust) as context,
            c2pa.Reader(media_type, io.BytesIO(data), sidecar, context) as reader,
        ):
            report = json.loads(reader.json())
    except c2pa.C2paError as error:
        if _NO_CREDENTIALS_ERROR.search(str(error)):
            return ContentCredentials(status="absent")
        return ContentCredentials(status="invalid", problems=(str(error),))

    codes = dict.fromkeys(status["code"] for status in report.get("validation_status", ()))
    return ContentCredentials(
        status=_STATUS_BY_VALIDATION_STATE.get(report.get("validation_state"), "invalid"),
        signer=_signer_name(report),
        ai_use=tuple(dict.fromkeys(_AI_SOURCE_TYPE.findall(json.dumps(report)))),
        problems=tuple(code for code in codes if code != "signingCredential.untrusted"),
    )


def _signer_name(report: dict[str, Any]) -> str:
    try:
        signature = report["manifests"][report["active_manifest"]]["signature_info"]
    except KeyError:
        return ""
    names = [signature.get("common_name"), signature.get("issuer")]
    return ", ".join(dict.fromkeys(name for name in names if name))


def _require_extra(purpose: str) -> None:
    if not (find_spec("c2pa") and find_spec("cryptography")):
        raise missing_extra(purpose, "c2pa")


def _offline_context(trust: Path | None = None) -> Any:
    """Return a c2pa context that never uses the network. By default it fetches URLs found in a file."""
    import c2pa

    settings: dict[str, object] = {"verify": {"remote_manifest_fetch": False, "ocsp_fetch": False}}
    if trust:
        settings["trust"] = {"trust_anchors": _load_certificates(trust)}
    return c2pa.Context.from_dict(settings)


def _load_certificates(file: Path) -> str:
    """Return the file's certificates as clean PEM text."""
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import Encoding

    try:
        chain = x509.load_pem_x509_certificates(read_text(file).encode())
    except ValueError:
        raise FactcheckError(f"{relative(file)} holds no certificate in PEM format") from None
    return "".join(certificate.public_bytes(Encoding.PEM).decode() for certificate in chain)


def _load_private_key(file: Path) -> tuple[str, bytes]:
    """Return the key's algorithm name, and the key as PKCS #8, the only form that the library takes."""
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives import serialization as pem
    from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

    try:
        key = pem.load_pem_private_key(read_bytes(file), None)
    except (TypeError, ValueError, UnsupportedAlgorithm):
        raise FactcheckError(f"{relative(file)} holds no unencrypted private key in PEM format") from None
    if isinstance(key, ec.EllipticCurvePrivateKey):
        algorithm = f"es{min(key.key_size, 512)}"  # ES512 uses a key of 521 bits.
    elif isinstance(key, rsa.RSAPrivateKey):
        algorithm = "ps256"
    elif isinstance(key, ed25519.Ed25519PrivateKey):
        algorithm = "ed25519"
    else:
        raise FactcheckError(f"{relative(file)}: C2PA signs with EC, RSA and Ed25519 keys only")
    return algorithm, key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())
