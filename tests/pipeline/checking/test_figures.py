import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.checking.figures import builds_on, unsupported_figures
from tests.pipeline.sources.fixtures import scrambled

TIMINGS = "| Tool | Latency (ms) | Share % |\n|---|---|---|\n| Wren | 8 | 41 |"
SCORES = "| Model | Score | Runs |\n|---|---|---|\n| Wren | 95.5 | 200 |"


@pytest.mark.parametrize(
    ("statement", "evidence", "figure"),
    [
        ("Use grew by 21%.", "Use grew by 12%.", "21%"),
        ("A lookup takes 8 ms.", "A lookup takes 8 μs.", "8 ms"),
        ("It needs 8 GB.", "It needs 8 MB.", "8 GB"),
        ("It costs $20.", "It costs €20.", "$20"),
        ("It costs $20 a month.", "It costs $20 a year.", "$20"),
        ("It serves 1,200 req/s.", "It serves 1,200 req/min.", "1,200"),
        ("It has 3.5 billion users.", "It has 3.5 million users.", "3.5 billion"),
        ("它有35万用户。", "It has 3.5 million users.", "35万"),
        ("它有两百名员工。", "它有三百名员工。", "两百"),
        ("占百分之十二。", "占21%。", "百分之十二"),
        ("速度是原来的三倍。", "速度是原来的两倍。", "三倍"),
        ("它有1个节点。", "它有一些节点。", "1"),
        ("It rose by twelve percent.", "It rose by 21%.", "twelve percent"),
        ("It rose by 5 percentage points.", "It rose by 5%.", "5 percentage points"),
        ("It has 12 nodes.", "Load rose by 12%.", "12"),
        ("Load rose by 12%.", "It has 12 nodes.", "12%"),
        ("It has five nodes.", "It has three nodes.", "five"),
        ("It fields 4 players.", "The fourth card ends the game.", "4"),
        ("It lasts 30 years.", "It has 30 nodes.", "30 years"),
        ("It is 3x faster.", "It has 3 nodes.", "3x"),
        ("It waits 30 seconds.", "In the first second it started 30.", "30 seconds"),
        ("It seats 20.", "It opens at 8 p.m.", "20"),
        ("It needs Python 3.1.", "It needs Python 3.10.", "3.1"),
        ("It needs v2.1.0.", "It needs v2.1.1.", "2.1.0"),
        ("2Password did best.", "1Password did best.", "2"),
        ("It sends 100Kbps.", "It is fast.", "100"),
        ("It has 500Users.", "It is popular.", "500"),
        ("Use grew by 53%.", "نما الاستخدام بنسبة ٣٥٪", "53%"),
        ("Its cache is 4-bit.", "Its cache is INT8, on an A4.", "4-bit"),
        ("GPT-5 did best.", "GPT-4 did best.", "5"),
        ("It shipped on 6 March 2024.", "It shipped on 5 March 2024 to 6 people.", "6 March 2024"),
        ("它于2024年4月发布。", "Released 2024-03-05", "2024年4月"),
        ("Wren answers in 41 ms.", TIMINGS, "41 ms"),
        ("Wren scored 95.5%.", f"A large percentage of teams use these:\n{SCORES}", "95.5%"),
        ("Wren scored 95.5%.", f"Gains are in percentage points:\n{SCORES}", "95.5%"),
        ("Wren scored 200%.", f"All scores are percentages.\n{SCORES}", "200%"),
        ("Wren scored 95.5%.", "Scores:\n| Model | Mini | Large |\n| Wren | 95.5 | 91.5% |", "95.5%"),
        ("Wren has 12%.", "Shares are percentages:\n| Tool | Seats | Share |\n| Wren | 12 | 40% |", "12%"),
        ("It costs $55.", "The ratio is $110 / (1 * $2) = 55.", "$55"),
        ("It costs $55.", "$110 / 2 = 55 seats.", "$55"),
        ("It costs $55.", "$50 + €5 = 55", "$55"),
        ("It costs $55.", "It is $5 a seat, and 50 + 5 = 55.", "$55"),
        ("It costs €55.", "5,000 * $0.011 = 55", "€55"),
        ("It has 2019 users.", "See https://a.example/2019/notes", "2019"),
        ("It has about 1.2 million users.", "It has 1,234,567 users.", "1.2 million"),
    ],
)
def test_a_figure_that_the_evidence_lacks_is_named_as_written(statement, evidence, figure):
    assert unsupported_figures(statement, [evidence]) == [figure]


@pytest.mark.parametrize(
    ("statement", "evidence"),
    [
        ("350万用户", "3.5 million users"),
        ("95.5%", SCORES.replace("Score", "Percentage correct")),
        ("95.5%", SCORES.replace("Score", "答对百分比")),
        ("95.5%", f"All scores are percentages.\n{SCORES}"),
        ("95.5%", f"Table 2: Percent of questions solved\n\n{SCORES}"),
        ("95.5%", f"下表以百分比表示：\n{SCORES}"),
        ("约 55 美元", "It would cost `50,000 * (700 * 0.001 * $0.0015 + 25 * 0.001 * $0.002) = 55`, where"),
        ("€30", "€120 / 4 = 30"),
        ("3.5 million users", "三百五十万用户"),
        ("1.2 million", "1,200,000"),
        ("1亿2000万元", "120 million yuan"),
        ("两万五", "25,000"),
        ("１２％", "12 percent"),
        ("35%", "نما الاستخدام بنسبة ٣٥٪"),
        ("35%", "نما الاستخدام بنسبة ٪٣٥"),
        ("35%", "بنسبة ٣٥ في المئة"),
        ("12.5% of 1,200", "۱۲٫۵\u200f٪ از ۱٬۲۰۰"),
        ("twenty-one percent", "21%"),
        ("三成", "30%"),
        ("8 µs", "8 microseconds"),
        ("70亿参数", "7B parameters"),
        ("10,000 jobs per second", "10k jobs/s"),
        ("每月20美元", "$20/month"),
        ("from $5 million to $10 million", "$5-10 million"),
        ("the 2018-19 season", "2018–2019"),
        ("the 1904-1905 season", "1904-05"),
        ("2024年3月5日", "March 5, 2024"),
        ("在 2024 年的测试中", "2024-09-26"),
        ("始于 90 年代", "It began in the 1990s."),
        ("下午 2 点开始", "It starts at 14:00."),
        ("in March 2024", "2024-03-05"),
        ("on 9 June and 2 July", "NewsJune 9, and again 2 JulyShare this"),
        ("at 20:00", "at 8 p.m."),
        ("Das kostet 1.200 Euro, also 12,5 % mehr.", "It costs €1,200, which is 12.5% more."),
        ("Python 3.11", "Python 3.11.4"),
        ("HAuCl4", "HAuCl₄"),
        ("aged 34 years", "Kim, 34, agreed."),
        ("Wren answers in 8 ms and has 41%.", TIMINGS),
        ("$5 million", "Sales, in millions of dollars, were 5."),
        ("20 seconds", "timeout_seconds: 20"),
        ("port 8123", "Open http://localhost:8123/api"),
    ],
)
def test_one_figure_passes_in_any_spelling(statement, evidence):
    assert unsupported_figures(statement, [evidence]) == []


@pytest.mark.parametrize(
    "statement",
    [
        "1. Back it up. 2. Test the backup.",
        "Do (1) a backup and (2) a test.",
        "The three options differ, and one of them came first.",
        "What do 1Password and 23andMe charge for 2FA?",
        "1Password的价格是多少？",
        "It runs on S3 and K8s.",
        "这三个方案各有优劣，一些人十分满意。",
        "第一，先备份；第二，再测试。",
    ],
)
def test_markers_names_and_counts_of_the_reports_own_items_are_no_figures(statement):
    assert unsupported_figures(statement, ["Backups matter."]) == []


def test_a_figure_may_come_from_any_piece_of_the_evidence():
    assert (
        unsupported_figures("In 2025, 500万元 bought 12 flats.", ["12 flats", "2025-01-02", "500万元怎么做投资"]) == []
    )


@pytest.mark.parametrize(
    ("statement", "equation", "missing"),
    [
        ("It is 50% dearer.", "(120 - 80) / 80 * 100 = 50", []),
        ("It is $40 dearer.", "120 - 80 = 40", []),
        ("It is 1.5 times the price.", "120 ÷ 80 = 1.5", []),
        ("It is 33% cheaper.", "(120 - 80) / 120 = 33%", []),
        ("It is about 33% cheaper.", "(120 - 80) / 120 * 100 = 33.33", []),
        ("It is 0.67 times the price.", "80 / 120 = 0.667", []),
        ("It is 0.66 times the price.", "80 / 120 = 0.667", ["0.66 times"]),
        ("It is 2 times the price.", "120 / 80 = 1.5", ["2 times"]),
        ("It is about 33% cheaper.", "(120 - 80) / 120 * 100 = 33.4", ["33%"]),
        ("It comes to $960 a year.", "80 × 12 = 960", []),
        ("It is 60% dearer.", "(120 - 80) / 80 * 100 = 60", ["60%"]),
        ("It is $50 dearer.", "120 - 70 = 50", ["$50"]),
        ("It is $77 dearer.", "77 = 77", ["$77"]),
        ("It is €40 dearer.", "120 - 80 = 40", ["€40"]),
        ("It is $9 dearer.", "120 / (80 - 80) = 9", ["$9"]),
        ("It is $9 dearer.", "120 ** 120 ** 120 = 9", ["$9"]),
        ("It is $40 dearer.", "abs(120 - 80) = 40", ["$40"]),
    ],
)
def test_a_derived_figure_needs_right_arithmetic_on_figures_of_the_evidence(statement, equation, missing):
    evidence = ["Wren costs $80 and Finch costs $120."]

    assert unsupported_figures(statement, evidence)
    assert unsupported_figures(statement, evidence, arithmetic=[equation]) == missing


def test_the_name_of_a_number_type_gives_its_bits():
    assert unsupported_figures("It has 8-bit and 16 位 weights.", ["It has INT8 and bf16 weights."]) == []


def test_an_equation_may_use_the_result_of_an_earlier_one_in_its_list():
    evidence = ["| Team | Seats |\n|---|---|\n| Sales | 20 |\n| Support | 15 |", "A seat costs $4."]

    assert unsupported_figures("It costs $140.", evidence, arithmetic=["4 * 35 = 140"]) == ["$140"]
    assert unsupported_figures("It costs $140.", evidence, arithmetic=["20 + 15 = 35", "4 * 35 = 140"]) == []
    assert unsupported_figures("It costs $144.", evidence, arithmetic=["20 + 15 = 36", "4 * 36 = 144"]) == ["$144"]


@pytest.mark.parametrize(
    ("equation", "earlier", "builds"),
    [
        ("4 * 35 = 140", "20 + 15 = 35", True),
        ("$1,200×12 = 14400", "400 * 3 = 1200", True),
        ("80 * 0.25 = 20", "1 / 4 = 25%", True),
        ("4 * 20 = 80", "20 + 15 = 35", False),
        ("7 * 5 = 35", "20 + 15 = 35", False),
        ("4 * 35 = 140", "35", False),
    ],
)
def test_an_equation_builds_on_another_whose_result_is_its_operand(equation, earlier, builds):
    assert builds_on(equation, earlier) is builds


@pytest.mark.parametrize(
    ("advice", "missing"),
    [
        ("Hold 30% in bonds.", []),
        ("Hold 30% in bonds, because they returned 9%.", ["9%"]),
        ("建议配置30%债券，因为其收益率为9%。", ["9%"]),
        ("Upgrade to v4.2.1.", ["4.2.1"]),
    ],
)
def test_advice_may_propose_an_amount_but_not_invent_its_reasons(advice, missing):
    assert unsupported_figures(advice, ["Bonds returned 4%."], proposal=True) == missing


@given(st.integers(11, 10**9), st.integers(1, 999), st.sampled_from(["%", " ms", " GB", "美元", " nodes"]))
def test_separators_never_matter_and_the_value_always_does(number, change, unit):
    evidence = [f"The total is {number:,}{unit}."]

    assert not unsupported_figures(f"It is {number}{unit}.", evidence)
    assert unsupported_figures(f"It is {number + change}{unit}.", evidence)


@given(scrambled, scrambled)
def test_any_text_supports_itself_and_only_its_own_figures_are_named(text, other):
    assert unsupported_figures(text, [text]) == []
    assert all(figure in text for figure in unsupported_figures(text, [other], arithmetic=[f"{other} = {text}"]))
