import pytest


@pytest.fixture
def get(site):
    """A function that runs the `get` command, and returns the value or the error."""

    def get(keys):
        result = site.cli("get", keys)
        if result.exit_code:
            assert result.exit_code == 2
            assert "Traceback" not in result.stderr
            return result.stderr
        return result.stdout.splitlines()[0].removeprefix("value:  ")

    return get
