"""A value that has a marker is left to its fact."""

CLI = """
    import click

    @click.command()
    @click.option("--workers", default=4)
    def main(workers): ...
"""
PAGE = "- `--workers`: how many. Defaults to 8<!-- fact: file=deploy.toml key=workers -->.\n"


def test_a_marker_names_the_only_source_of_its_value(site):
    site.write("acme/cli.py", CLI)
    site.write("deploy.toml", "workers = 8")
    site.page(PAGE)
    assert site.findings() == []
    assert site.cli("apply", "--yes").exit_code == 0
    assert site.read() == PAGE

    site.write("deploy.toml", "workers = 6")
    assert [finding.rule for finding in site.findings()] == ["fact-mismatch"]
