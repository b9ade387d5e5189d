import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.checking.figures import unsupported_figures

EVIDENCE = ["The ratio is clipped at 1.2, and a seat costs $8 a month."]


def missing(text, *arithmetic):
    return unsupported_figures(text, EVIDENCE, arithmetic=arithmetic, example=True)


@pytest.mark.parametrize(
    ("text", "arithmetic"),
    [
        ("A team of 25 pays $200 a month.", ["25 * 8 = 200"]),
        ("A team of 25 pays $200 a month.", ["25 seats × $8/month = $200 per month"]),
        ("25人的团队每月付200美元。", ["人数 = 25", "人数 × 8美元 = 200美元"]),
        ("With 13 samples it takes 26 steps.", ["n = 13", "steps = 2 * n = 26"]),
        ("A ratio of 1.5 and an advantage of 2 give 2.4.", ["min(1.5 * 2, 1.2 * 2) = min(3, 2.4) = 2.4"]),
        ("A ratio of 1.5 is cut to 1.2.", ["ε = 0.2", "clip(1.5, 1 - ε, 1 + ε) = 1.2"]),
        ("The mean is 0.5, and a miss gets -1.", ["r = [1, 0, 0, 1]", "mean(r) = 0.5", "A_1 = (0 - 0.5) / 0.5 = −1"]),
        ("The gap is 17.", ["abs(-20 + 3) = 17", "|3 - 20| = 17"]),
        (
            "It comes to 1.41, 2.72, 0.69 and 11.",
            ["sqrt(2) ≈ 1.41", "exp(1) = 2.72", "log(2) = 0.69", "log2(2048) = 11"],
        ),
        ("$1,000 at 5% is $1,629 after 10 years.", ["1,000 * (1 + 5%)^10 = 1,629"]),
        ("The larger of 100 and 200 is taken.", ["max(100,200) = 200"]),
        ("From 40 to 50 is 25% more.", ["(50 - 40) / 40 = 0.25"]),
        ("From 40 to 50 is 25% more.", ["(50 - 40) / 40 * 100 = 25%"]),
        ("7 billion weights take 14 GB.", ["7e9 * 2 / 10^9 = 14"]),
        ("About 9.7 GB are left.", ["24 - 7 * 2 - 0.02 * 16 = 9.68"]),
        ("The step is 0.003.", ["3 * 1e-3 = 0.003"]),
    ],
)
def test_an_example_chooses_its_inputs_and_no_other_statement_may(text, arithmetic):
    assert missing(text, *arithmetic) == []
    assert unsupported_figures(text, EVIDENCE, arithmetic=arithmetic)


def test_a_result_may_be_rounded_a_little_and_an_input_not_at_all():
    assert missing("It takes 9.6 GB, or 1 GB each at 13 layers.", "n = 12.9", "4 * 2.42 = 9.68", "7 / 5 = 1.4") == [
        "9.6 GB",
        "1 GB",
        "13",
    ]


def test_the_mark_that_closes_a_made_up_id_is_no_inch():
    assert missing('It returns `{"order":"A1024"}` for a 27" screen.') == ['27"']


def test_a_figure_that_is_in_no_equation_still_needs_evidence():
    assert missing("Like 40% of teams, one of 25 pays $200 at $8.", "25 * 8 = 200") == ["40%"]


@pytest.mark.parametrize(
    "equation",
    [
        "25 * 8 = 210",
        "3 - 5 = 2",
        "5 - 3 = -2",
        "20% * 50 = 1000",
        "min(3, 2) = 3 = 3",
        "x = 2 + 2 = 5",
        "unknown * 2 = 6",
        "guess(3) = 99",
        "sqrt(-1) = 1",
        "1 / 0 = 1",
        "9 ^ 9 ^ 9 = 1",
        "__import__('os') = 1",
        "25",
    ],
)
def test_an_equation_that_is_wrong_or_cannot_be_evaluated_is_flagged_though_the_text_omits_it(equation):
    assert missing("It follows.", equation) == [equation]


def test_a_wrong_step_is_not_saved_by_being_the_input_of_the_next():
    assert missing("It is $2,520 a year.", "25 * 8 = 210", "210 * 12 = 2520") == ["25 * 8 = 210"]


def test_a_function_of_named_inputs_is_evaluated_and_is_no_name():
    assert missing("It follows.", "r = [1, 0]", "mean(r) = 0.7") == ["mean(r) = 0.7"]


PARTS = [
    "1",
    "0",
    ".5",
    "1.2.3",
    "e9",
    "n",
    "min",
    "(",
    ")",
    ",",
    "=",
    "-",
    "^",
    "/",
    "%",
    "万",
    " ",
    "|",
    "\0",
    "\ud800",
]


@given(st.lists(st.lists(st.sampled_from(PARTS), max_size=12).map("".join), max_size=3))
def test_no_equation_makes_the_check_fail_or_vouches_for_a_figure_that_it_lacks(arithmetic):
    assert "777" in missing("It is 777.", *arithmetic)
