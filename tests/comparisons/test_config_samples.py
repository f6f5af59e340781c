"""Samples of the project's configuration, and paths of its settings, compared with the code."""

import pytest

CONFIG = """
    package config

    type Config struct {
        Cache     Cache             `yaml:"cache"`
        LogLevel  string            `yaml:"logLevel" validate:"oneof=debug info"`
        Upstreams map[string]Target `yaml:"upstreams"`
        Mirrors   []Target          `yaml:"mirrors"`
        Extra     other.Options     `yaml:"extra"`
    }

    type Cache struct {
        MaxItems int    `yaml:"maxItems"`
        MinTime  string `yaml:"minTime"`
    }

    type Target struct {
        BaseURL string `yaml:"baseUrl"`
        Retries int    `yaml:"retries"`
    }

    type Lamp struct {
        metav1.TypeMeta `json:",inline"`
        Spec LampSpec `json:"spec"`
    }

    type LampSpec struct {
        Shade Shade `json:"shade"`
    }

    type Shade struct {
        Enabled bool `json:"enabled"`
    }
    """


@pytest.fixture
def acme(site):
    site.write("config/config.go", CONFIG)
    return site


def found(site, page):
    site.write("docs/index.md", page.encode())
    return [(finding.text, finding.advice) for finding in site.findings("unknown-setting", "wrong-choices")]


def fenced(language, code):
    return f"```{language}\n{code}\n```\n"


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("yaml", "cache:\n  minTime: 5m\n  maxItem: 100"),
        ("yaml", "minTime: 5m\n'maxItem': 100"),
        ("json", '{\n\t"cache": {"minTime": "5m", // Soon.\n"maxItem": 100}}'),
        ("json", '"cache": {"minTime": "5m", "maxItem": 100},'),
        ("toml", '[cache]\n# maxItem = 1\nminTime = "5m"\nmaxItem = 100'),
        ("toml", "[tool.acme]\ncache.maxItem = 100\n[tool.other.cache]\nminTimes = 1"),
        ("console", '$ acme config\n{"cache": {"minTime": "5m", "maxItem": 100}}'),
        ("sh", "cat > acme.yml <<EOF\ncache:\n  minTime: 5m\n  maxItem: 100\nEOF\nacme run"),
        ("python", 'ACME = {\n    "cache": {"minTime": minutes(5), "maxItem": 100},\n}'),
    ],
)
def test_a_misspelt_key_is_found_in_each_format(acme, language, code):
    assert found(acme, fenced(language, code)) == [("maxItem", "did you mean `maxItems`?")]


def test_a_near_key_that_generated_code_has_may_be_of_another_type(acme):
    acme.write(
        "pb/stats.go", '// Code generated. DO NOT EDIT.\ntype Stats struct { N int `json:"max_items"` }'
    )
    assert found(acme, fenced("json", '{"minTime": "5m", "max_items": 100}')) == []


def test_keys_are_followed_through_maps_and_lists(acme):
    sample = "upstreams:\n  any:\n    baseUrl: a\n    retrie: 1\nmirrors:\n  - baseUrl: b\n  - base_url: c"
    assert [text for text, _ in found(acme, fenced("yaml", sample))] == ["retrie", "base_url"]


def test_a_key_at_the_wrong_depth_is_told_where_it_belongs(acme):
    too_deep = fenced("yaml", "cache:\n  maxItems: 1\n  logLevel: info")
    too_shallow = fenced("yaml", "kind: Lamp\nspec:\n  enabled: true")
    assert found(acme, too_deep + too_shallow) == [
        ("logLevel", "it belongs beside `cache`"),
        ("enabled", "it belongs under `shade`"),
    ]


def test_any_unknown_key_of_the_projects_own_kubernetes_kind_is_reported(acme):
    sample = "apiVersion: acme.io/v1\nkind: {}\nspec:\n  shade:\n    colour: red"
    assert found(acme, fenced("yaml", sample.format("Lamp"))) == [("colour", "its keys are `enabled`")]
    assert found(acme, fenced("yaml", sample.format("Deployment"))) == []


def test_a_value_must_be_among_the_choices(acme):
    values = ["trace", "INFO", "<level>", "debug|info", "${LEVEL}", "infos"]
    page = "".join(fenced("yaml", f"cache: {{}}\nlogLevel: {value}") for value in values)
    assert found(acme, page) == [("trace", "use one of `debug`, `info`"), ("infos", "did you mean `info`?")]


@pytest.mark.parametrize(
    "page",
    [
        fenced("yaml", "services:\n  cache:\n    image: redis"),
        fenced("yaml", "cache:\n  key: a\n  paths: [b]\nretrie: 2"),
        fenced("yaml", "cache:\n  maxItems: 1\n  colour: red"),
        fenced("yaml", "cache:\n  maxItems: 1\n  mintime: 5m"),
        fenced("yaml", "logLevel: info\nextra:\n  anything: 1"),
        fenced("yaml", "kind: Lamp\nspec:\n  # ...\n  enabled: true"),
        fenced("yaml", "cache:\n  minTime: {{ time }}\n  maxItem: 1"),
        fenced("yaml", "a: &a [*a]\n" + "b: [" * 2_000),
        "The old format was:\n\n" + fenced("yaml", "cache:\n  minTime: 5m\n  maxItem: 100"),
        "Read `cache.maxItem` of the object, or `spec.shade.colour`.",
    ],
    ids=lambda page: page[:60],
)
def test_other_tools_samples_and_absence_alone_are_no_findings(acme, page):
    assert found(acme, page) == []


def test_a_path_in_prose_is_compared_and_has_a_fix(acme):
    acme.page("Set `spec.shade.enable: true`, and not `.spec.shade.enabled`.")
    report = acme.check()
    (finding,) = [finding for finding in report.findings if finding.rule == "unknown-setting"]
    assert (finding.problem, finding.column) == ("`spec.shade` has no key `enable`", 17)
    assert [edit.replacement for edit in finding.fix.edits] == ["enabled"]
    assert finding.evidence[0].quote.startswith("Enabled bool")
    assert "spec.shade.enabled" in [confirmation.span.text for confirmation in report.confirmations]


def test_dotted_names_in_the_code_are_nested_keys_in_a_sample(site):
    calls = "".join(f'    viper.SetDefault("scan.{key}", 1)\n' for key in ("skip-dirs", "skip-files"))
    site.write("main.go", f'package main\n\nimport "github.com/spf13/viper"\n\nfunc init() {{\n{calls}}}\n')
    page = fenced("yaml", "scan:\n  skip-dirs: 1\n  skip-file: 1") + "\nSet `scan.skip_dirs`.\n"
    assert [text for text, _ in found(site, page)] == ["skip-file", "skip_dirs"]


@pytest.mark.parametrize("sample", ["cache:\n  maxItems: 1\n  minTime: 5m", "minTime: 5m"])
def test_a_key_that_the_code_once_had_is_reported_with_its_commit(acme, sample):
    assert found(acme, fenced("yaml", sample)) == []
    acme.commit()
    acme.write("config/config.go", CONFIG.replace('MinTime  string `yaml:"minTime"`', ""))
    acme.commit(date="2026-02-10")
    ((text, advice),) = found(acme, fenced("yaml", sample))
    assert text == "minTime"
    assert advice.startswith("it was removed in ")


def test_a_lone_key_in_prose_is_reported_only_once_the_code_has_lost_it(acme):
    page = "Set `maxItems` and `minTime`, or annotate cache.acme.io/minTime. `otherName` is yours.\n"
    assert found(acme, page) == []
    acme.commit()
    acme.write("config/config.go", CONFIG.replace('MinTime  string `yaml:"minTime"`', ""))
    acme.write("config/flags.go", 'package config\n\nvar old = lookup("minTime")\n')
    acme.commit(date="2026-02-10")
    assert found(acme, page) == []
    acme.write("config/flags.go", "package config\n")
    assert [text for text, _ in found(acme, page)] == ["minTime", "minTime"]


@pytest.mark.parametrize(
    "page",
    ["Set `logLevel` to `trace`.", 'Use `logLevel = "trace"`.', "If `logLevel` is set to `trace`, look."],
)
def test_a_value_in_prose_must_be_allowed(acme, page):
    assert found(acme, page) == [("trace", "use one of `debug`, `info`")]
    assert found(acme, page.replace("trace", "debug")) == []


@pytest.mark.parametrize(
    "page",
    [
        "Set `cache.maxItmes`.",
        fenced("yaml", "cache:\n  maxItmes: 1"),
        fenced("toml", "[tool.acme]\nmaxItmes = 1"),
    ],
)
def test_a_typo_needs_few_other_keys(acme, page):
    assert found(acme, page) == [("maxItmes", "did you mean `maxItems`?")]


@pytest.mark.parametrize(
    "lines", ["  # How many. Defaults to {}.\n  maxItems: 1", "  maxItems: 1  # default: {}"]
)
def test_a_default_in_a_comment_is_compared(acme, lines):
    acme.write("config/config.go", CONFIG.replace('yaml:"maxItems"', 'yaml:"maxItems" default:"50"'))
    for stated, wrong in (("20", ["20"]), ("50", [])):
        acme.write("docs/index.md", fenced("yaml", f"cache:\n{lines.format(stated)}").encode())
        assert [finding.text for finding in acme.findings("wrong-default")] == wrong


def test_a_key_that_no_code_has_among_declared_siblings(acme):
    sample = "cache:\n  maxItems: 1\n  minTime: 5m\n  colour: red"
    assert found(acme, fenced("yaml", sample)) == [("colour", "its keys are `maxItems`, `minTime`")]


def test_a_removed_key_whose_word_lives_on(site):
    reads = 'def load(config):\n    config.get("max-items")\n    {}\n'
    site.write("acme/load.py", reads.format('config.get("turbo")'))
    site.page(fenced("toml", "[tool.acme.envs.lint]\nturbo = false"))
    site.commit()
    site.write("acme/load.py", reads.format('return config.get("engine") == "turbo"'))
    site.commit()
    assert [finding.text for finding in site.findings("unknown-setting")] == ["turbo"]
