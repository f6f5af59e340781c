"""Samples of the project's configuration, and paths of settings in prose, compared with the code."""

from collections.abc import Sequence

from mkdocs_factcheck.comparisons.config_samples.paths import compare_paths
from mkdocs_factcheck.comparisons.config_samples.removed_keys import find_removed_keys
from mkdocs_factcheck.comparisons.config_samples.results import SettingResults
from mkdocs_factcheck.comparisons.config_samples.samples import compare_sample
from mkdocs_factcheck.comparisons.config_samples.trees import SettingTrees
from mkdocs_factcheck.findings import Confirmation, Finding
from mkdocs_factcheck.mentions.examples import find_examples
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Page


def compare(subjects: Subjects, pages: Sequence[Page]) -> list[Finding | Confirmation]:
    """Check the keys and values in config samples, and the settings named in prose."""
    trees = SettingTrees(subjects.project)
    results = SettingResults(subjects, trees)
    for example in find_examples(subjects, pages):
        compare_sample(example, subjects, trees, results)
    for page in pages:
        compare_paths(page, subjects, trees, results)
    return [*results.outcomes(), *find_removed_keys(subjects, pages, trees)]
