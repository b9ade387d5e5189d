from hypothesis import given
from hypothesis import strategies as st

from pipeline.sources.ranking import PageIndex, best_matches, passage_tokens, select
from pipeline.sources.terms import terms
from pipeline.sources.tokens import count_tokens
from tests.pipeline.sources.fixtures import filler, page, scrambled


def indexed(*texts):
    return [PageIndex(page(text, f"https://site{number}.example/")) for number, text in enumerate(texts)]


def text_of(passages):
    return "\n".join(passage.text for passage in passages)


def test_the_answer_at_the_end_of_a_2_mb_page_fits_a_small_context():
    text = f"{filler(6_000)}\n\n# Limits\nWren keeps failed jobs for nine days."
    assert len(text) > 2_000_000

    chosen = select(indexed(text), ["how long are failed jobs kept"], 4_000)

    assert "nine days" in text_of(chosen)
    assert sum(map(passage_tokens, chosen)) <= 4_000


def test_the_queries_of_one_language_do_not_crowd_out_the_others():
    indexes = indexed(filler(50), f"{filler(9, 'fern')}\n\n# 备份\n任务队列每晚备份一次。")

    assert "每晚备份" in text_of(select(indexes, ["garden plot beans", "quiet hedge", "队列备份"], 500))


def test_a_long_page_leaves_room_for_a_short_one_that_is_relevant_too():
    chosen = select(indexed(filler(50), "Our garden yields few beans.", "Tax law."), ["garden beans"], 300)

    assert "few beans" in text_of(chosen)


def test_a_page_that_fits_is_shown_whole_and_in_order_whatever_the_query():
    [index] = indexed(filler(5))

    assert select([index], ["完全无关"], 5_000) == index.passages


def test_a_passage_is_found_by_its_heading_or_its_tables_header():
    indexes = indexed(f"{filler(9)}\n\n# Pricing\nIt is free.\n\n# More\n| Tool | Latency |\n|-|-|\n| Wren | 8 |")

    assert best_matches(indexes, "pricing", 1)[0].text == "It is free."
    assert best_matches(indexes, "latency", 1)[0].text == "| Wren | 8 |"


def test_the_line_that_withdraws_a_design_is_found_with_the_design():
    design = "Wren reads its grammar with an Earley parser."
    asides = "\n\n".join(f"# Note {number}\nWren reads grammar file {number}." for number in range(5))
    for withdrawal in "The Earley parser has been replaced.", "Earley parser 已被新的实现取代。":
        indexes = indexed(
            f"{filler(3)}\n\n# Design\n{design}\n\n{asides}\n\n{filler(9, 'fern')}\n\n# News\n{withdrawal}"
        )

        assert {passage.text for passage in best_matches(indexes, design, 2)} == {design, withdrawal}


def test_the_opening_that_dates_a_page_comes_with_a_match_far_below():
    indexes = indexed(f"Published 4 May 2021\n\n# Beds\n{filler(30)}\n\n# Prize\nKim won the medal today.")

    assert "4 May 2021" in text_of(best_matches(indexes, "Kim won the medal that spring.", 2))


def test_nothing_matches_a_text_that_shares_no_term():
    assert best_matches(indexed(filler(3), ""), "quantum 纠缠", 5) == []
    assert select([], ["beans"], 100) == []


def test_terms_ignore_case_width_endings_and_link_targets():
    assert terms("The [Queues](https://a.example/x) are ＲＵＮＮＩＮＧ") == terms("queue runs")
    assert terms("用Redis做队列") == ["redi", "用", "做队", "队列"]


def test_chinese_takes_more_tokens_than_english_of_the_same_length():
    assert count_tokens("word " * 20) == 25
    assert count_tokens("队列" * 50) == 100


@given(st.lists(scrambled, max_size=3), scrambled, st.integers(0, 200))
def test_a_selection_never_passes_its_budget_or_repeats_a_passage(texts, query, budget):
    chosen = select(indexed(*texts), [query], budget)

    assert sum(map(passage_tokens, chosen)) <= budget
    assert len({passage.id for passage in chosen}) == len(chosen)
