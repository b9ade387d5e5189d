"""Reports to render. The products, sites and figures are made up."""

from datetime import date

from pipeline.values.report import (
    Chapter,
    Chart,
    CitedSource,
    Correction,
    Counts,
    DroppedSource,
    Formula,
    Gap,
    Listing,
    Paragraph,
    Quotation,
    Report,
    Row,
    Section,
    Series,
    Statement,
    Summary,
    Table,
)
from pipeline.values.source import Passage
from pipeline.values.usage import Usage
from tests.pipeline.report.render.sample_sources import PAGE, passages, sources

AMOUNTS = [f"{1_234_567.89 + 100_000 * month:,.2f}" for month in range(13)]


def short(text="Heron retries a job five times.", language="en", *, source=None, passage=None, **changes):
    """A summary alone, of one statement. `source` and `passage` are changes to the one of each."""
    cited = {"id": "s", "number": 1, "url": PAGE, "title": "Delivery", "site": "docs.heron.example"}
    quoted = {"id": "p", "source": "s", "text": "A job is retried five times."}
    fields = {
        "title": "Retries",
        "question": "How often does Heron retry?",
        "kind": "fact",
        "language": language,
        "written_on": date(2026, 3, 9),
        "models": ["scripted"],
        "summary": Summary(answer=[Statement(text=text, passages=["p"])]),
        "counts": Counts(checked=1),
        "usage": Usage(input_tokens=900, output_tokens=100, searches=1, cost=0.004),
        "sources": [CitedSource(**cited | (source or {}))],
        "passages": {"p": Passage(**quoted | (passage or {}))},
    }
    return Report(**fields | changes)


def says(text, **marks):
    return Statement(text=text, passages=["p"], **marks)


def holding(*blocks, role="finding", **changes):
    """A short report whose summary goes on with these blocks."""
    sections = [Section(role=role, blocks=list(blocks))]
    return short(summary=Summary(answer=[says("It holds.")], sections=sections), **changes)


def wide(language="en"):
    """It quotes a table of 14 columns."""
    header = f"| Item | {' | '.join(f'Month {number}' for number in range(13))} |"
    table = {"form": "table", "header": header, "text": f"| Servers | {' | '.join(AMOUNTS)} |"}
    return holding(Quotation(passage="p"), language=language, passage=table | {"lead_in": "What the year cost:"})


def rich(language="en"):
    """A decision that has every part that a report can have."""

    def t(english, chinese):
        return chinese if language == "zh" else english

    def cites(passages, english, chinese, **marks):
        return Statement(text=t(english, chinese), passages=passages.split(), **marks)

    def paragraph(*entries):
        return Paragraph(entries=list(entries))

    def row(english, chinese, *cells):
        return Row(label=t(english, chinese), cells=list(cells))

    advice = cites(
        "commit bench peak",
        "Choose Heron: it saves a job in the same transaction as the order, and handles ten times your peak.",
        "建议选择 Heron：它把任务和订单写入同一个事务，吞吐量也达到你们峰值的十倍。",
        inference=True,
    )
    commit = cites(
        "commit",
        "Heron keeps jobs in a PostgreSQL table, so a job exists only if the transaction that made it commits.",
        "Heron 把任务存放在 PostgreSQL 表中，只有创建任务的事务提交后，任务才会存在。",
    )
    retries = cites(
        "retry",
        "A failed job is tried five more times, which `max_attempts` changes for each queue.",
        "失败的任务会再重试五次，可通过 `max_attempts` 按队列调整。",
    )
    speed = cites(
        "bench",
        "In January 2026 an independent test measured 4,200 jobs a second for Heron and 31,000 for Kestrel.",
        "2026 年 1 月的一项独立测试测得 Heron 每秒处理 4,200 个任务，Kestrel 为 31,000 个。",
    )
    peak = cites("peak", "Your busiest hour averaged 420 jobs a second.", "你们最繁忙的一小时平均每秒 420 个任务。")
    loss = cites(
        "durable lost",
        "Kestrel’s makers say that no accepted job is lost, but one user reports losing 40 in a failover.",
        "Kestrel 官方称已接收的任务不会丢失，但有用户报告在一次故障切换中丢失了 40 个。",
        disputed=True,
    )
    comparison = Table(
        columns=["Heron", "Kestrel", "Plover Cloud"],
        rows=[
            row(
                "Where jobs are kept",
                "任务存放位置",
                cites("commit", "In your PostgreSQL database", "你们自己的 PostgreSQL"),
                cites("durable", "In memory, with a log on disk", "内存，另写磁盘日志"),
                cites("price", "With the vendor", "由厂商托管"),
            ),
            row(
                "Jobs a second",
                "每秒任务数",
                cites("bench", "4,200", "4,200"),
                cites("bench", "31,000", "31,000"),
                Gap(reason="not_found"),
            ),
            row(
                "Monthly cost",
                "每月费用",
                cites("budget", "$180 for a larger database", "数据库扩容 180 美元"),
                Gap(reason="unconfirmed"),
                cites("price", "$490 (February 2026)", "490 美元（2026 年 2 月）"),
            ),
        ],
    )
    trial = cites(
        "bench peak",
        "Move the email jobs first, and look again if the peak passes 2,000 jobs a second.",
        "先迁移邮件任务；若峰值超过每秒 2,000 个，再重新评估。",
        inference=True,
    )
    insights = [
        cites(
            "commit durable",
            "Only Heron rules out an order that is saved while its job is not.",
            "只有 Heron 能避免“订单已保存、任务却丢失”的情况。",
            lead=t("One transaction removes a kind of bug", "同一事务消除了一类故障"),
            inference=True,
        ),
        cites(
            "retry",
            "A job may run twice, so a handler must be safe to repeat.",
            "任务可能执行两次，处理程序必须可以安全地重复运行。",
            lead=t("Retries have a price", "重试有代价"),
        ),
    ]
    delivery = [
        Section(
            heading=t("Heron commits a job with the data that caused it", "Heron 让任务与业务数据一同提交"),
            subsections=[
                Section(heading=t("Enqueueing", "入队"), blocks=[paragraph(commit), Quotation(passage="code")]),
                Section(heading=t("Retries", "重试"), blocks=[paragraph(retries), Quotation(passage="retry")]),
            ],
        ),
        Section(heading=t("Kestrel’s durability is contested", "Kestrel 的持久性存在争议"), blocks=[paragraph(loss)]),
        Section(role="insights", blocks=[Listing(items=[[insight] for insight in insights])]),
        Section(role="outlook", blocks=[Listing(items=[[trial]], ordered=True)]),
    ]
    unmeasured = Gap(
        reason="not_found",
        subject=t("Plover Cloud’s throughput", "Plover Cloud 的吞吐量"),
        searched=["Plover Cloud benchmark", "Plover Cloud jobs per second"],
    )
    rate = t("Jobs a second", "每秒任务数")
    rates = Table(
        caption=t("Sustained rate with empty jobs", "空任务下的持续速率"),
        corner=t("Queue", "队列"),
        columns=[rate],
        rows=[row(name, name, cites("bench", n, n)) for name, n in (("Heron", "4,200"), ("Kestrel", "31,000"))],
    )
    chart = Chart(
        kind="bar",
        title=rates.caption,
        unit=t("jobs/s", "个/秒"),
        labels=["Heron", "Kestrel"],
        series=[Series(name=rate, values=[4200, 31000])],
        passages=["bench"],
    )
    load = Formula(latex=r"\rho = \frac{\lambda}{\mu}", passage="bench")
    example = cites(
        "bench",
        r"With 2,100 jobs a second, Heron’s load $\rho$ is 0.5.",
        r"若每秒有 2,100 个任务，Heron 的负载 $\rho$ 为 0.5。",
        example=True,
    )
    capacity = Section(
        heading=t("Both queues that were measured far exceed your peak", "两款实测队列都远超你们的峰值"),
        blocks=[paragraph(speed, peak, unmeasured), Quotation(passage="table"), rates, chart, load, paragraph(example)],
    )
    return Report(
        title=t("Choosing a job queue for the order service", "订单服务的任务队列选型"),
        question=t(
            "Should we run our background jobs on Heron, Kestrel or Plover Cloud?",
            "我们的后台任务应该用 Heron、Kestrel 还是 Plover Cloud？",
        ),
        kind="decision",
        language=language,
        written_on=date(2026, 3, 9),
        models=["scripted-reasoning", "scripted-fast"],
        assumptions=[
            t("The team already runs PostgreSQL.", "团队已在使用 PostgreSQL。"),
            t("Losing a job is worse than running it late.", "任务丢失比任务延迟更严重。"),
        ],
        summary=Summary(
            answer=[advice, speed],
            caveat=cites(
                "bench",
                "The only independent test used one machine and jobs that did no work.",
                "唯一的独立测试只用了一台机器，且任务本身不做任何工作。",
            ),
            sections=[
                Section(role="comparison", blocks=[comparison]),
                Section(role="risks", blocks=[Listing(items=[[loss], [insights[1]]])]),
                Section(role="recommendation", blocks=[paragraph(trial)]),
            ],
        ),
        chapters=[
            Chapter(topic=t("Delivery guarantees", "投递保证"), sections=delivery),
            Chapter(topic=t("Throughput", "吞吐量"), sections=[capacity]),
            Chapter(topic=t("Support contracts", "支持合同"), gap=Gap(reason="failed")),
        ],
        open_questions=[unmeasured],
        dropped=[DroppedSource(url="https://news.example/outage", title=t("A week of outages", "故障频发的一周"))],
        corrections=[
            Correction(
                topic=t("Throughput", "吞吐量"),
                original=t("Heron handles 42,000 jobs a second.", "Heron 每秒处理 42,000 个任务。"),
                reason=t("The passage gives 4,200, not 42,000.", "原文是 4,200，而非 42,000。"),
                rewritten=speed.text,
            ),
            Correction(
                topic="",
                original=t("Most large shops have left Kestrel.", "多数大型电商已弃用 Kestrel。"),
                reason=t("No passage says who uses Kestrel.", "没有段落提到谁在使用 Kestrel。"),
                rewritten=None,
            ),
        ],
        counts=Counts(checked=21, rewritten=1, removed=1),
        usage=Usage(input_tokens=182_400, output_tokens=21_300, searches=14, cost=0.31),
        sources=sources(t),
        passages={passage.id: passage for passage in passages(t)},
    )
