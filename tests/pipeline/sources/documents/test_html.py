import pytest

from pipeline.report.render.passage import as_plain_text
from pipeline.sources.passages import cut
from tests.pipeline.sources.documents.files import read


def text_of(html):
    return read("page.html", html.encode()).text


def test_headings_paragraphs_and_lists_keep_their_shape():
    page = """<title>Wiki</title><main><h2>Rack <em>sizes</em></h2>Up to 10<sup>6</sup>
      <b>ro</b>ws&nbsp;&amp; <a href="https://a.example">more</a>.<br>Next line<p>Now <del>$100</del> $80
      <span style="text-decoration: line-through red">$90</span>
      <ol start=4><li><p>Drain</p><ul><li>the queue<li></ul><li>Stop</ol><div>12</div><div>34</div></main></html>Last"""

    assert text_of(page).split("\n\n") == [
        "# Wiki",
        "## Rack sizes",
        "Up to 10⁶ rows & more.\nNext line",
        "Now $80",
        *["4. Drain", "• the queue", "5. Stop", "12", "34", "Last"],
    ]


def test_a_table_of_data_is_found_within_one_that_lays_out_the_page():
    page = """<table><tr><td><h1>Sales</h1><tr><td><table><caption>In units</caption>
      <thead><tr><th rowspan=2>Region<th colspan=2>Sold<tr><th>Q1<th>Q2</thead>
      <tfoot><tr><td>All<td>27<td>30</tfoot>
      <tbody><tr><td rowspan=9><p>North</p><p>coast</p><td>12<td>14<tr><td>15<td>16</table></table>"""

    _, table = cut(read("sales.htm", page.encode()))

    assert table.headings == ["Sales"]
    assert as_plain_text(table).splitlines() == [
        "In units",
        "Region: North coast · Sold Q1: 12 · Sold Q2: 14",
        "Region: North coast · Sold Q1: 15 · Sold Q2: 16",
        "Region: All · Sold Q1: 27 · Sold Q2: 30",
    ]


def test_code_keeps_its_lines_and_its_language():
    page = b'<pre><code class="language-python"><span>if</span> a &lt; b:\r\n    go()<br>```</code></pre><p>After'

    code, after = cut(read("page.html", page))

    assert (code.form, code.language, code.text) == ("code", "python", "if a < b:\n    go()\n```")
    assert after.text == "After"


@pytest.mark.parametrize(
    "unseen",
    [
        "<script>document.write('<p>X')</script><style>X</style><!-- X --><template><p>X</template>",
        "<noscript>X</noscript><nav>X</nav><dialog>X</dialog><iframe src=other.html>X</iframe>",
        "<b hidden>X</b><b style='DISPLAY : None'>X</b><b style='visibility:hidden'>X</b>",
        "<b style='opacity:0.0'>X</b><b style='font-size:0px'>X<i>X</i>X</b>",
        "<style>p:odd {display:none} .a b, #c {display:none}</style><i class=a><b>X</b></i><i id=c>X</i>",
        "<style>@media screen {.a {display:none !important}}</style><i class=a style='display:inline'>X</i>",
    ],
)
def test_what_a_browser_does_not_show_is_not_read(unseen):
    assert text_of(f"<div>One {unseen} two</div>") == "One two"


def test_what_a_later_rule_shows_again_is_read():
    styles = """body, .tab, p::after {display:none} .tab.open {display:block} p {font-size:0.9em; opacity:.5}
      @media print {p {display:none}} @media (max-width: 600px) {p {display:none}}"""
    body = "<p class='tab open'>One<p class=tab>X</p><div style='font-size:0'><b style='font-size:9pt'>Two</b></div>"

    assert text_of(f"<style>{styles}</style>{body}") == "One\n\nTwo"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gbk"])
def test_a_page_is_read_in_the_encoding_that_it_was_saved_in(encoding):
    words = "华南地区的销售额在第二季度增长了百分之十二，主要来自新客户。"

    assert read("page.html", f'<meta charset="{encoding}"><p>{words}'.encode(encoding)).text == words


def test_tags_that_are_never_closed_lose_nothing_or_the_page_is_refused():
    assert text_of("<font>a " * 1_500 + "end").endswith("a end")
    assert read("page.html", b"<font>a " * 5_000) == "too_complex"


def test_a_page_without_text_is_refused_with_the_cause():
    assert read("app.html", b"<title>App</title><div id=root></div><script src=app.js></script>") == "page_shell"
    assert read("scan.html", b"<img src=scan.png>") == "pictures"
    assert read("blank.html", b"<p> </p>") == read("blank.html", b" ") == "empty"
