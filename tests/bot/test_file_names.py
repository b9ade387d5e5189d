import pytest

from bot.exports import file_name
from tests.pipeline.report.render.samples import short


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("../Redis or\nSQLite?", "Redis-or-SQLite.pdf"),
        ("任务队列：怎么选？", "任务队列-怎么选.pdf"),
        ("Comparing " * 5 + "job queues for teams", "Comparing-" * 5 + "job-queues.pdf"),
        ("Comparing " * 5 + "two spreadsheets", "Comparing-" * 5 + "two.pdf"),
        ("队" * 100, "队" * 60 + ".pdf"),
        ("???", "report.pdf"),
    ],
)
def test_file_is_named_by_the_first_words_of_its_title(title, name):
    assert file_name(short().model_copy(update={"title": title}), "pdf") == name
