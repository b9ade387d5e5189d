import pytest

from pipeline.checking.quotes import foreign_quotations

EVIDENCE = [
    "We have **never** lost a [job](/jobs) in production, and don't plan to.",
    "我们在生产环境中从未丢失过任何任务。",
]


@pytest.mark.parametrize(
    ("marks", "words"),
    [
        ('""', "we have never lost a job in testing"),
        ("“”", "we have lost a job in production"),
        ("''", "we don't plan to lose any job"),
        ("„“", "wir haben noch nie einen Auftrag verloren"),
        ("「」", "我们在测试环境中从未丢失过任何任务"),
    ],
)
def test_a_quotation_that_the_evidence_does_not_hold_is_flagged(marks, words):
    assert foreign_quotations(f"They say {marks[0]}{words}{marks[1]}.", EVIDENCE) == [words]


@pytest.mark.parametrize(
    "text",
    [
        'They say "we have never lost a job in production."',
        "官方称“在生产环境中从未丢失过任何任务”。",
        'It promises "exactly once" delivery.',
        'See "A Short History of the Modern Job Queue".',
        "It's the users' queue, and the team's worry is that it isn't the makers' one.",
        'The 13" model is lighter by far than the older 15" model.',
    ],
)
def test_true_quotations_terms_titles_and_apostrophes_pass(text):
    assert foreign_quotations(text, EVIDENCE) == []
