import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.sources.formulas import formulas_in

LOSS = r"L = \min(r A, \operatorname{clip}(r) A)"
ALIGNED = "\\begin{align*}\na &= b \\\\[2pt]\nc &= d\n\\end{align*}"


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        (f"The loss is $$ {LOSS} $$ for each token.", [LOSS]),
        (f"损失为：\r\n\r\n$$\r\n{LOSS}\r\n$$\r\n", [LOSS]),
        (f"The loss is\n$\n{LOSS}\n$\nfor each token.", [LOSS]),
        (rf"\[{LOSS}\] and \[ y = x + 1 \]", [LOSS, "y = x + 1"]),
        (f"\\begin{{equation}}\n{LOSS}\n\\end{{equation}}", [LOSS]),
        (ALIGNED, [ALIGNED]),
        (f"$$\n{ALIGNED}\n$$", [ALIGNED]),
        (r"$$c = \$5 \text{ if $n$ is odd}$$", [r"c = \$5 \text{ if $n$ is odd}"]),
        (f"Dinner is $$ there. Then $${LOSS}$$", [LOSS]),
        (f"```sh\necho $$\n```\n$${LOSS}$$", [LOSS]),
    ],
)
def test_a_display_formula_is_given_as_the_page_has_it(text, formulas):
    assert formulas_in(text) == formulas


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 to $9, or $x^2$ in all.",
        "Lunch is $$ and dinner $$$, or $$ with a voucher.",
        "Write `$$x^2$$` for a formula.",
        "```latex\n$$x^2$$\n```",
        "echo $$ > run.pid; kill $$",
        "CREATE FUNCTION f() AS $$ BEGIN n := n + 1; END $$",
        r"> \[!NOTE\] See \[1\], \[max_size\] and \[key=value\].",
        "$$ x^2\n\nA paragraph.\n\nAnother $$",
        "$$ $$",
    ],
)
def test_prices_code_and_escaped_brackets_are_no_formulas(text):
    assert formulas_in(text) == []


@given(st.lists(st.sampled_from(["$", "$$", "\\[", "\\]", "\\", "x^2", " ", "\n", "`", "```", ALIGNED])).map("".join))
def test_a_formula_is_always_the_texts_own(text):
    assert all(formula.strip() and formula in text for formula in formulas_in(text))
