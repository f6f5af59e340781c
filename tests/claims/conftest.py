import pytest

from tests.support.claims import Checker
from tests.support.signing import Authority

HOSTS = ["127.0.0.1", "localhost"]


@pytest.fixture
def checker(site, claude, web):
    site.configure(allow_hosts=HOSTS)
    return Checker(claude, web)


@pytest.fixture
def authority(tmp_path):
    pytest.importorskip("c2pa")
    return Authority(tmp_path / "keys")
