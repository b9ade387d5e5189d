"""The questions, each with its answer worked out in plain Python from the clean records."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal
from statistics import median
from typing import NamedTuple, TypeVar

from benchmarks.tabular import data, files

Key = TypeVar("Key")
_FIGURE = re.compile(r"(\d[\d,]*(?:\.\d+)?) ?(万|亿|million)?")
_SCALES = {"": 1, "万": 10**4, "亿": 10**8, "million": 10**6}


class Question(NamedTuple):
    text: str
    files: list[str]
    answer: list[str | Decimal | int]
    """The names and the figures that a right answer holds."""

    def is_answered_by(self, text: str) -> bool:
        return all(it.lower() in text.lower() if isinstance(it, str) else _holds(text, it) for it in self.answer)


def _holds(text: str, value: Decimal | int) -> bool:
    """A figure may be rounded to the digits that it shows, but by no more than 0.2%."""
    for digits, scale in _FIGURE.findall(text):
        figure = Decimal(digits.replace(",", ""))
        half_a_digit = Decimal(10) ** -len(digits.partition(".")[2]) * _SCALES[scale] / 2
        if abs(figure * _SCALES[scale] - abs(value)) <= min(
            half_a_digit, max(abs(value) / Decimal(500), Decimal("0.05"))
        ):
            return True
    return False


def prepared() -> tuple[dict[str, bytes], list[Question]]:
    orders, (customers, invoices) = data.orders(50_000), data.invoices(6_000)
    sales, expenses, budgets, stock = data.sales(), data.expenses(), data.budgets(), data.stock()
    saved = {
        "orders.csv": files.orders_csv(orders),
        "billing.xlsx": files.billing_xlsx(customers, invoices),
        "销售明细.csv": files.sales_csv(sales),
        "expenses.csv": files.expenses_csv(expenses),
        "budget.xlsx": files.budget_xlsx(budgets),
        "库存.csv": files.stock_csv(stock),
    }
    asked = [*_on_orders(orders), *_on_invoices(invoices), *_on_sales(sales), *_on_spending(expenses, budgets)]
    return saved, [*asked, *_on_stock(stock)]


def _on_orders(orders: list[data.Order]) -> list[Question]:
    by_region, by_year = (
        _sums((it.region, it.amount) for it in orders),
        _sums((it.day.year, it.amount) for it in orders),
    )
    march = [it.amount or 0 for it in orders if (it.day.year, it.day.month, it.region) == (2025, 3, "West")]
    answers: dict[str, list[str | Decimal | int]] = {
        "What is the total amount by region?": [part for pair in by_region.items() for part in pair],
        "Which product sold the most units, and how many?": _top(_sums((it.product, it.units) for it in orders)),
        "What did the West's orders come to in March 2025?": [sum(march, Decimal())],
        "By what percentage did the total amount change from 2024 to 2025?": [
            (by_year[2025] / by_year[2024] - 1) * 100
        ],
        "Total Care Kit 的订单平均金额是多少？": [
            _mean([it.amount for it in orders if it.product == "Total Care Kit" and it.amount is not None])
        ],
    }
    return [Question(text, ["orders.csv"], answer) for text, answer in answers.items()]


def _on_invoices(invoices: list[data.Invoice]) -> list[Question]:
    unpaid = [it for it in invoices if not it.paid]
    answers: dict[str, list[str | Decimal | int]] = {
        "Which customer segment was billed the most, and how much?": _top(
            _sums((it.customer.segment, it.amount) for it in invoices)
        ),
        "Which customer owes us the most on open invoices, and how much?": _top(
            _sums((f"{it.customer.number:05}", it.amount) for it in unpaid)
        ),
        "What is the median invoice amount?": [median(it.amount for it in invoices)],
        "折扣不低于 10% 的发票占全部发票张数的百分之几？": [_mean([100 * (it.discount >= 10) for it in invoices])],
    }
    return [Question(text, ["billing.xlsx"], answer) for text, answer in answers.items()]


def _on_sales(sales: list[data.Sale]) -> list[Question]:
    by_area = _sums((it.area, it.yuan) for it in sales)
    month, most = max(_sums((it.day.month, it.yuan) for it in sales).items(), key=lambda pair: pair[1])
    answers: dict[str, list[str | Decimal | int]] = {
        "全年销售额一共是多少？": [sum(by_area.values())],
        "哪个区域的销售额最高，占全部销售额的百分之几？": [
            _top(by_area)[0],
            max(by_area.values()) / sum(by_area.values()) * 100,
        ],
        "第三季度空调一共卖了多少台？": [
            sum(it.units for it in sales if it.goods == "空调" and 7 <= it.day.month <= 9)
        ],
        "销售额最高的是哪个月，是多少？": [month, most],
    }
    return [Question(text, ["销售明细.csv"], answer) for text, answer in answers.items()]


def _on_spending(expenses: list[data.Expense], budgets: list[data.Budget]) -> list[Question]:
    net, refunds = _sums((it.department, it.amount) for it in expenses), [it.amount for it in expenses if it.amount < 0]
    planned = {it.department: sum(it.planned) for it in budgets}
    return [
        Question(
            "How many refunds were there, and what did they add up to?", ["expenses.csv"], [len(refunds), sum(refunds)]
        ),
        Question(
            "What did Marketing spend in February, net of refunds?",
            ["expenses.csv"],
            [sum(it.amount for it in expenses if (it.department, it.day.month) == ("Marketing", 2))],
        ),
        Question(
            "What did all departments spend over the whole year?",
            ["budget.xlsx"],
            [sum(sum(it.spent) for it in budgets)],
        ),
        Question(
            "Which department went furthest over its plan in H2, and by how much?",
            ["budget.xlsx"],
            _top(_sums((it.department, it.spent[1] - it.planned[1]) for it in budgets)),
        ),
        Question(
            "Whose net expenses in the ledger exceed its planned budget for the year by the most, and by how much?",
            ["expenses.csv", "budget.xlsx"],
            _top({name: net[name] - planned[name] for name in net}),
        ),
    ]


def _on_stock(stock: list[data.Stock]) -> list[Question]:
    worth = sum(it.units * it.price for it in stock if it.warehouse == "成都仓")
    return [
        Question("成都仓的库存总货值是多少？", ["库存.csv"], [worth]),
        Question(
            "三个仓库加起来，哪个商品的库存最多，有多少件？",
            ["库存.csv"],
            _top(_sums((f"{it.code:06}", it.units) for it in stock)),
        ),
    ]


def _sums(pairs: Iterable[tuple[Key, Decimal | int | None]]) -> dict[Key, Decimal]:
    sums: dict[Key, Decimal] = defaultdict(Decimal)
    for key, value in pairs:
        sums[key] += value or 0
    return sums


def _top(sums: Mapping[str, Decimal]) -> list[str | Decimal | int]:
    return list(max(sums.items(), key=lambda pair: pair[1]))


def _mean(values: list[Decimal] | list[int]) -> Decimal:
    return Decimal(sum(values)) / len(values)
