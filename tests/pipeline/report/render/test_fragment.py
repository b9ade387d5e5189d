from urllib.parse import unquote

import pytest

from pipeline.report.render.fragment import link_to
from tests.pipeline.report.render.samples import PAGE, short


def link(text, form="prose", **source):
    report = short(source=source, passage={"text": text, "form": form})
    return link_to(report.sources[0], report.passages["p"])


def terms(url):
    return [unquote(term) for term in url.partition(":~:text=")[2].split(",")]


def test_a_short_passage_is_one_term_with_the_directives_own_signs_escaped():
    assert link("A well-known R&D rule, yes") == f"{PAGE}#:~:text=A%20well%2Dknown%20R%26D%20rule%2C%20yes"


def test_a_long_passage_is_named_by_its_ends():
    words = [f"word{number:03}" for number in range(100)]
    assert terms(link(" ".join(words))) == [" ".join(words[:6]), " ".join(words[-7:])]


def test_a_term_holds_no_markdown_and_crosses_no_cell():
    assert terms(link("See **the** [guide](/g).")) == ["See the guide."]
    assert terms(link("| Heron | 4,200 |\n| Kestrel | 31,000 |", "table")) == ["Heron", "31,000"]


def test_an_excerpt_is_found_by_its_longest_fragment():
    assert terms(link("Sign in. Jobs are retried five times. Menu", excerpt_only=True)) == [
        "Jobs are retried five times"
    ]


@pytest.mark.parametrize(("ending", "kept"), [("#retries", "#retries"), ("#:~:text=old", "#")])
def test_an_anchor_is_kept_and_an_older_directive_is_not(ending, kept):
    assert link("Five", url=PAGE + ending) == f"{PAGE}{kept}:~:text=Five"


def test_a_file_has_no_link_and_a_passage_without_words_opens_the_page():
    assert link("Five", url="") == ""
    assert link("***") == PAGE
