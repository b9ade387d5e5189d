"""What the sample report cites. `t` picks the English or the Chinese wording."""

from datetime import date

from pipeline.values.report import CitedSource
from pipeline.values.source import Locator, Passage

PAGE = "https://docs.heron.example/guide/delivery"


def sources(t):
    listed = [
        ("heron", PAGE, "Delivery and retries", "first_party", None),
        ("lab", "https://queuelab.example/2026/queues_(round_2)?a=1&b=2", "Queues under load", "independent", 1),
        ("plan", "", t("capacity-plan.pdf", "容量规划.pdf"), "unknown", None),
        ("kestrel", "https://kestrel.example/durability", "Durability in Kestrel", "first_party", None),
        ("plover", "https://plover.example/价格", t("Plover Cloud pricing", "Plover Cloud 价格"), "first_party", 2),
        ("sheet", "", t("budget.xlsx", "预算.xlsx"), "unknown", None),
        ("forum", "https://forum.example/t/8812", t("Lost jobs after a failover", "故障切换后任务丢失"), "forum", 2),
    ]
    return [
        CitedSource(
            id=key,
            number=number,
            url=url,
            title=title,
            site=url.split("/")[2] if url else title,
            standing=standing,
            published=month and date(2026, month, 14),
            excerpt_only=key == "forum",
        )
        for number, (key, url, title, standing, month) in enumerate(listed, 1)
    ]


def passages(t):
    def passage(key, source, text, **more):
        return Passage(id=key, source=source, text=text, **more)

    commit = "Jobs are rows in a **PostgreSQL** table. A job exists only if the [transaction](/tx) around it commits."
    retry = "A failed job is tried five more times; set `max_attempts` on the queue to change that. It may run twice."
    bench = "On one machine, with empty jobs, Heron sustained 4,200 jobs a second and Kestrel 31,000."
    code = "```python\nwith db.transaction():\n    order = orders.create(cart)\n    heron.put(receipt, order.id)\n```"
    peak = t("The busiest hour averaged 420 jobs a second.", "最繁忙的一小时平均每秒 420 个任务。")
    price = t("We host your jobs for $490 a month.", "任务由我们托管，每月 490 美元。")
    lost = t("We lost 40 jobs when the replica took over.", "副本接管时，我们丢了 40 个任务。")
    rows = "| Heron | 4,200 | 38 ms |\n| Kestrel | 31,000 | 4 ms |"
    budget = {"form": "table", "header": "| Item | Monthly |", "locator": Locator(unit="sheet", name="Q2")}
    return [
        passage("commit", "heron", commit, headings=["Delivery", "Transactions"]),
        passage("retry", "heron", retry, headings=["Delivery", "Retries"]),
        passage("code", "heron", code, form="code"),
        passage("bench", "lab", bench, headings=["Results"]),
        passage("table", "lab", rows, form="table", header="| Queue | Jobs a second | p99 wait |"),
        passage("peak", "plan", peak, locator=Locator(unit="page", name="4")),
        passage("durable", "kestrel", "Jobs live in memory and in a log on disk. No accepted job is ever lost."),
        passage("price", "plover", price),
        passage("budget", "sheet", "| Larger database for Heron | $180 |", **budget),
        passage("lost", "forum", lost),
    ]
