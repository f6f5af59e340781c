"""The paths of the files in a package."""

DRAFT = "draft.md"
REVIEW = "review.md"
BUNDLE = "data/evidence-bundle.json"
SIFT = "data/sift-manifest.json"
PROVENANCE = "data/provenance-manifest.json"
SPOTLIGHT = "data/fact-check.json"
SIGNATURE = "data/provenance-manifest.c2pa"
# A C2PA sidecar has padding that its own signature does not cover, so its hash is written beside it.
SIGNATURE_HASH = f"{SIGNATURE}.sha256"
RAW_SOURCES = "sources/raw"
