"""Where inline marks land in the built HTML."""

import re

import markdown
import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from mkdocs_factcheck.output.anchoring import SourceLocator
from mkdocs_factcheck.output.rendered_html import RenderedHtml
from mkdocs_factcheck.pages import Page
from tests.support.built import built, marked, published, search_index, words

EXTENSIONS = [
    *("admonition", "attr_list", "def_list", "footnotes", "md_in_html", "smarty", "tables", "toc"),
    *("pymdownx.details", "pymdownx.highlight", "pymdownx.superfences", "pymdownx.tabbed"),
]
SETTINGS = {"pymdownx.tabbed": {"alternate_style": True}, "toc": {"permalink": True}}


def found(tmp_path, text):
    """The HTML with «» around what was found for the «» of the Markdown."""
    start, end = text.index("«"), text.index("»") - 1
    page = Page.parse(tmp_path / "a.md", re.sub("[«»]", "", text))
    html = markdown.markdown(page.source, extensions=EXTENSIONS, extension_configs=SETTINGS)
    first, last = SourceLocator(page).find(page.span(start, end), RenderedHtml(html), is_whole=True)
    return f"{html[:first]}«{html[first:last]}»{html[last:]}"


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("From 5 to «5», or 5.", "From 5 to «5», or 5."),
        ("It costs «$5.50» & more, not 550.", "costs «$5.50» &amp; more"),
        ('"Now" -- it\'s «<5%».', "«&lt;5%»."),
        ("Caf&eacute; «30» [30](30.md 'a > 30')", "Caf&eacute; «30» <a"),
        ("![30](a.png) holds «30»", "holds «30»"),
        ("«Many **happy** users» agree", "«Many <strong>happy</strong> users» agree"),
        ("# Version «2.0» {#v2}\n\nVersion 2.0", 'Version «2.0»<a class="headerlink"'),
        ("| a | b |\n|---|---|\n| 5 | 5 |\n| 5 | «5» |\n| 5 | 5 |", "<td>5</td>\n<td>«5»</td>\n</tr>\n<tr>"),
        ('=== "One"\n\n    Take 5.\n\n=== "«5»"\n\n    Take 5.', ">«5»</label>"),
        (
            '=== "One"\n\n    Take «5».\n\n=== "Two"\n\n    Take 5.',
            '«5».</p>\n</div>\n<div class="tabbed-block">',
        ),
        ('!!! note\n\n    Up to «5».\n\n??? tip "Up to 5"\n\n    Up to 5.', "«5».</p>\n</div>"),
        ("Wait[^1] 1 day.\n\n[^1]: Or «1» week.\n\nThen 1 more.", "Or «1» week"),
        ("Wait[^1] «1» day.\n\n[^1]: Or 1 week.", "</sup> «1» day"),
        ('```py linenums="1" title="2.py"\na = 1\nb = «2»\n```', '<span class="mi">«2»</span>'),
        ("Run:\n\n    pip install acme==«1.2»\n", "acme==«1.2»"),
        ("無料プランは«10»GBまでです。", "は«10»GB"),
        ("<script>let a = 30</script>\n\n«30»", "<p>«30»</p>"),
    ],
)
def test_the_very_words_are_found(tmp_path, text, html):
    assert html in found(tmp_path, text)


@given(
    st.lists(st.sampled_from(["5", "55", "**5**", "`5`", "[5](a.md)", "GB", "&amp;", "\n\n- 5", "\n\n## 5"])),
    st.lists(st.sampled_from(["5", "55", "*5*", "GB", "\n\n5"])),
)
def test_one_among_many_equal_values_is_found(tmp_path_factory, before, after):
    text = " ".join(["Up to", *before, "«5»", *after])
    html = LexborHTMLParser(found(tmp_path_factory.getbasetemp(), text)).text()
    assert "«5»" in html
    assert html.partition("«")[0].count("5") == text.partition("«")[0].count("5")


PAGE = """
    # Waits 30<!-- fact: timeout --> seconds

    Many users wait. It retries 3<!-- fact: retries --> times, for <!-- HUMAN_INPUT: how long --> in all.

    | Option | Default | Owner |
    |---|---|---|
    | wait | `30`<!-- fact: timeout --> | <!-- HUMAN_INPUT: who --> |

    <!-- fact: timeout -->
    ```py
    connect(timeout=30)
    ```
    """


def build(site, annotate):
    facts = {name: {"file": "limits.toml", "key": name} for name in ("timeout", "retries")}
    settings = {"theme": "material", "plugins": ["search"], "markdown_extensions": ["pymdownx.superfences"]}
    site.configure(settings, facts=facts, annotate=annotate)
    site.write("limits.toml", "timeout = 45\nretries = 3\n")
    site.page(PAGE)
    site.build()
    return built(site)


def test_a_preview_build_marks_findings_and_facts_and_changes_nothing_else(site):
    plain, index = build(site, "serve"), search_index(site)
    assert "fc-" not in published(site)
    page = build(site, "always")
    assert marked(page) == ["30", "Many users", "Fill in: how long", "30", "Fill in: who", "30"]
    assert marked(page, "mark.fc-quiet") == ["3"]
    assert search_index(site) == index
    for selector in ("title", "h1", "pre", ".md-nav"):
        assert page.css_first(selector).text() == plain.css_first(selector).text()
    assert page.css_first("h1").attributes == plain.css_first("h1").attributes


def test_a_card_says_what_is_wrong_and_what_to_do(site):
    page = build(site, "always")
    loud, quiet = (
        words(page.css_first(f"#{page.css_first(selector).attributes['aria-describedby']}"))
        for selector in (".fc-loud", ".fc-quiet")
    )
    for part in (
        "Warning",
        "fact-mismatch",
        "30 → 45",
        "timeout = 45",
        "limits.toml",
        "mkdocs-factcheck apply",
    ):
        assert part in loud
    for part in ("OK", "retries = 3", "limits.toml", "Checked 15 Jun 2026"):
        assert part in quiet


def test_a_wrong_value_whose_finding_is_silenced_gets_no_tick(site):
    site.configure(annotate="always", facts={"timeout": {"file": "limits.toml", "key": "timeout"}})
    site.write("limits.toml", "timeout = 45\n")
    site.page("""
        It waits 45<!-- fact: timeout --> s.

        <!-- factcheck: ignore fact-mismatch -->
        It waits 30<!-- fact: timeout --> s.
        """)
    site.build()
    assert marked(built(site), "mark.fc-ok") == ["45"]
    assert marked(built(site), "mark.fc-none") == ["30"]


def test_marks_that_overlap_nest(site):
    site.configure(annotate="always")
    site.write("limits.toml", "timeout = 45\n")
    site.page("See [TODO: is *30*<!-- fact: file=limits.toml key=timeout --> right] here.\n")
    site.build()
    page = built(site)
    assert marked(page) == ["[TODO: is 30 right]", "30"]
    assert words(page.css_first("[role=main] p")) == "See [TODO: is 30 right] here."
