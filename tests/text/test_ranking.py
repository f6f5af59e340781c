from mkdocs_factcheck.text.ranking import TermIndex


def index_of(*texts):
    return TermIndex((text.split(), text) for text in texts)


def test_a_rare_term_outweighs_a_common_one_and_ties_keep_their_order():
    index = index_of("cache one", "cache two", "eviction three", "other")
    assert index.search(["cache", "eviction"], limit=5) == ["eviction three", "cache one", "cache two"]
    assert index.weight("eviction") > index.weight("cache") > index.weight("absent") == 0


def test_the_limit_and_the_least_number_of_shared_terms():
    index = index_of("a", "a b", "a b c")
    assert index.search("abc", limit=1) == ["a b c"]
    assert index.search("abc", limit=5, min_shared=2) == ["a b c", "a b"]
    assert index.search("xyz", limit=5) == []


def test_a_term_that_is_everywhere_still_ranks_and_finds():
    index = index_of("rare", *(f"common {number}" for number in range(1000)), "common rare")
    assert index.search(["common", "rare"], limit=2) == ["common rare", "rare"]
    assert index.search(["common"], limit=1) == ["common 0"]
