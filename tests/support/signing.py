"""A certificate authority of the test's own, and images with Content Credentials."""

import io
import struct
import zlib
from datetime import UTC, datetime, timedelta


def png():
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(b"\0\0")) + chunk(b"IEND", b"")


class Authority:
    """`root`, `cert` and `key` are PEM files. The certificate names Acme News."""

    def __init__(self, folder, key=None):
        from cryptography.hazmat.primitives import serialization as pem
        from cryptography.hazmat.primitives.asymmetric import ec

        root_key, key = (
            ec.generate_private_key(ec.SECP256R1()),
            key or ec.generate_private_key(ec.SECP256R1()),
        )
        folder.mkdir()
        self.root, self.cert, self.key = folder / "root.pem", folder / "cert.pem", folder / "key.pem"
        self.root.write_bytes(_certificate("Acme Root", root_key, root_key).public_bytes(pem.Encoding.PEM))
        self.cert.write_bytes(_certificate("Acme News", key, root_key).public_bytes(pem.Encoding.PEM))
        self.key.write_bytes(key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption()))

    def image(self, source_type="digitalCapture", remote=None):
        """A signed PNG. With `remote`, it holds only that address of its manifest."""
        import c2pa

        made = f"http://cv.iptc.org/newscodes/digitalsourcetype/{source_type}"
        actions = {"actions": [{"action": "c2pa.created", "digitalSourceType": made}]}
        identity = c2pa.C2paSignerInfo(b"es256", self.cert.read_bytes(), self.key.read_bytes(), None)
        settings = {"builder": {"thumbnail": {"enabled": False}}, "verify": {"remote_manifest_fetch": False}}
        manifest, signed = {"assertions": [{"label": "c2pa.actions", "data": actions}]}, io.BytesIO()
        with (
            c2pa.Context.from_dict(settings) as context,
            c2pa.Signer.from_info(identity) as signer,
            c2pa.Builder(manifest, context) as builder,
        ):
            if remote:
                builder.set_no_embed()
                builder.set_remote_url(remote)
            builder.sign(signer, "image/png", io.BytesIO(png()), signed)
        return signed.getvalue()


def _certificate(name, key, root_key):
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes

    now, is_root = datetime.now(UTC), key is root_key
    builder = (
        x509.CertificateBuilder(
            issuer_name=x509.Name.from_rfc4514_string("CN=Acme Root,O=Acme Root"),
            subject_name=x509.Name.from_rfc4514_string(f"CN={name},O={name}"),
            public_key=key.public_key(),
            serial_number=x509.random_serial_number(),
            not_valid_before=now - timedelta(days=1),
            not_valid_after=now + timedelta(days=1),
        )
        .add_extension(x509.BasicConstraints(is_root, None), critical=True)
        .add_extension(x509.KeyUsage(True, *[False] * 4, is_root, is_root, False, False), critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .add_extension(
            x509.AuthorityKeyIdentifier.from_issuer_public_key(root_key.public_key()), critical=False
        )
    )
    if not is_root:
        usage = x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.EMAIL_PROTECTION])
        builder = builder.add_extension(usage, critical=False)
    return builder.sign(root_key, hashes.SHA256())
