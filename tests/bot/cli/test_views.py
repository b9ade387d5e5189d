"""What the terminal shows of values that are built by hand."""

from bot.cli.output import ERR
from bot.cli.terminal.progress import ProgressView
from bot.cli.terminal.views import answer_view, outline_view
from bot.conversation.outgoing import Researching
from bot.wording import Words
from bot.work.progress import JobProgress
from pipeline.values.progress import ChiefFinding, Progress
from pipeline.values.shape import Deliverable, Shape
from tests.bot.values import PARTS, outline, report, session, statement


def test_outline_shows_its_shape(capsys):
    shape = Shape(size=800, audience="董事会", deliverables=[Deliverable(name="价格表", form="table")])

    ERR.print(outline_view(session("zh"), outline(shape=shape)))

    assert "篇幅：约 800 字\n读者：董事会\n报告将包含：价格表\n" in capsys.readouterr().err


async def test_finding_is_printed_once_with_its_source(capsys):
    finding = ChiefFinding(text="It is fast.", site="lab.example", url="https://lab.example/a")
    view, part = ProgressView(Researching(session(), outline()), Words("en")), PARTS[0].id

    for stage in ("rewrite", "done"):
        await view.show(JobProgress({part: Progress(part=part, stage=stage, finding=finding)}))

    assert capsys.readouterr().err.count("↳ It is fast. (https://lab.example/a)") == 1


def test_answer_keeps_its_marks_and_names_a_single_publisher():
    answer = report(answer=[statement("A", inference=True, disputed=True)], main_publisher="Lab")

    text = "\n".join(line.plain for line in answer_view(answer, Words("en")))

    assert "A (analysis) (disputed) [1]" in text and "one publisher, Lab" in text
