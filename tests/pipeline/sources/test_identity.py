import pytest
from hypothesis import given

from pipeline.sources.identity import canonical_url, distinct, publisher, site, source_id
from tests.pipeline.sources.fixtures import filler, page, scrambled

ADDRESS = "https://news.example/story?id=7"
CHINESE = "".join(f"第{number}号队列在夜间处理全部积压任务，并把结果写回数据库。" for number in range(20))


@pytest.mark.parametrize(
    "url",
    [
        "https://news.example/story?id=7&utm_source=x",
        "https://news.example/story?fbclid=abc&id=7#top",
        "http://WWW.News.example:80/story/?id=7",
        "https://m.news.example/story/amp?id=7&spm=1.2",
        " https://news.example/%73tory/index.html?id=7 ",
    ],
)
def test_every_address_of_a_page_is_one_source(url):
    assert canonical_url(url) == ADDRESS
    assert source_id(page("a", url)) == source_id(page("b", ADDRESS))


@pytest.mark.parametrize(
    "url",
    [
        "https://news.example/story?id=8",
        "https://news.example/Story?id=7",
        "https://news.example:8443/story?id=7",
        "https://news.example/story?id=7#/settings",
    ],
)
def test_another_page_is_another_source(url):
    assert canonical_url(url) != ADDRESS


@pytest.mark.parametrize("article", [filler(12), CHINESE], ids=["en", "zh"])
def test_an_article_its_tracked_links_and_its_mirror_are_one_source(article):
    first = page(article, ADDRESS)
    mirror = page(f"# Reposted\n\n[Home](/)\n\n{article}\n\nSubscribe to our letter.", "https://mirror.example/p/1")

    assert distinct([first, page("", f"{ADDRESS}&utm_source=x"), page("", f"{ADDRESS}#top"), mirror]) == [first]


def test_pages_that_share_a_template_or_a_quotation_stay_apart():
    template = filler(20, "menu")
    pages = [
        page(f"{template}\n\n{filler(3, 'herb')}", "https://a.example/1"),
        page(f"{template}\n\n{filler(3, 'rose')}", "https://a.example/2"),
        page(f"{filler(3, 'herb')}\n\n{filler(20, 'fern')}", "https://b.example/review"),
    ]

    assert distinct(pages) == pages


def test_the_full_text_takes_the_place_of_an_excerpt():
    other, full = page("Other.", "https://b.example/"), page(filler(3), ADDRESS)

    assert distinct([page("A fragment.", ADDRESS, excerpt_only=True), other, full]) == [full, other]


def test_only_web_pages_and_files_are_sources():
    file = page("Budget.", "", "budget.xlsx")

    assert distinct([page("a", "javascript:alert(1)"), page("b", "https://a.example:port/"), file]) == [file]
    assert site(file) == publisher(file) == "budget.xlsx"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("https://docs.wren.example/a", "https://blog.wren.example/b", True),
        ("https://github.com/wren/queue", "https://wren.github.io/queue", True),
        ("https://github.com/wren/queue", "https://raw.githubusercontent.com/wren/queue/main/README.md", True),
        ("https://github.com/wren/queue", "https://github.com/finch/queue", False),
        ("https://wren.readthedocs.io/", "https://finch.readthedocs.io/", False),
        ("https://wren.substack.com/", "https://finch.substack.com/", False),
        ("https://www.economie.gouv.fr/", "https://www.interieur.gouv.fr/", False),
        ("https://www.economie.gouv.fr/", "https://presse.economie.gouv.fr/", True),
        ("http://192.0.2.1/", "http://198.51.2.1/", False),
        ("https://wren.co.uk/", "https://finch.co.uk/", False),
        ("https://news.wren.com.cn/", "https://www.wren.com.cn/", True),
    ],
)
def test_a_publisher_is_an_organisation_or_an_account(one, other, same):
    assert (publisher(page("", one)) == publisher(page("", other))) is same


@given(scrambled)
def test_a_fragment_or_a_tracking_parameter_never_makes_a_new_source(path):
    url = f"https://a.example/{path}end"

    assert canonical_url(f"{url}?utm_medium=chat#top") == canonical_url(url)
