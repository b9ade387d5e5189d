"""Clean records, drawn from a fixed seed. Answers are worked out from these, and never from the files."""

from datetime import date, timedelta
from decimal import Decimal
from random import Random
from typing import NamedTuple

REGIONS = ["North", "South", "East", "West", "Central"]
PRODUCTS = ["Pump", "Valve", "Hose", "Filter", "Total Care Kit", "Gasket"]
SEGMENTS = ["Retail", "Wholesale", "Public sector"]
AREAS = ["华东", "华北", "华南", "西南"]
GOODS = ["空调", "冰箱", "洗衣机", "电视", "热水器"]
DEPARTMENTS = ["Engineering", "Marketing", "Sales", "Support", "Finance"]
WAREHOUSES = ["上海仓", "成都仓", "广州仓"]


class Order(NamedTuple):
    number: int
    day: date
    region: str
    product: str
    units: int
    amount: Decimal | None


class Customer(NamedTuple):
    number: int
    segment: str


class Invoice(NamedTuple):
    number: int
    customer: Customer
    day: date
    amount: Decimal
    discount: int
    paid: bool


class Sale(NamedTuple):
    day: date
    area: str
    goods: str
    units: int
    yuan: int | None


class Expense(NamedTuple):
    day: date
    department: str
    amount: Decimal


class Budget(NamedTuple):
    department: str
    planned: tuple[int, int]
    spent: tuple[int, int]


class Stock(NamedTuple):
    warehouse: str
    code: int
    units: int
    price: Decimal


def orders(count: int) -> list[Order]:
    draw = Random(1)
    return [
        Order(
            number,
            _day(draw, 2024, 731),
            draw.choices(REGIONS, [5, 4, 3, 2, 2])[0],
            draw.choice(PRODUCTS),
            draw.randint(1, 40),
            None if draw.random() < 0.004 else _money(draw, 5, 9_000),
        )
        for number in range(1, count + 1)
    ]


def invoices(count: int) -> tuple[list[Customer], list[Invoice]]:
    draw = Random(2)
    customers = [Customer(number, draw.choice(SEGMENTS)) for number in range(1, 401)]
    return customers, [
        Invoice(
            10_000 + number,
            draw.choice(customers),
            _day(draw, 2025, 365),
            _money(draw, 50, 20_000),
            draw.choice([0, 0, 5, 10, 15]),
            draw.random() < 0.8,
        )
        for number in range(count)
    ]


def sales() -> list[Sale]:
    draw = Random(3)
    return [
        Sale(
            _day(draw, 2025, 365),
            draw.choice(AREAS),
            draw.choice(GOODS),
            draw.randint(1, 60),
            None if draw.random() < 0.01 else 100 * draw.randint(8, 900),
        )
        for _ in range(3_000)
    ]


def expenses() -> list[Expense]:
    """One in ten is a refund."""
    draw = Random(4)
    return [
        Expense(_day(draw, 2025, 365), draw.choice(DEPARTMENTS), _money(draw, 3, 4_000) * draw.choice([-1] + [1] * 9))
        for _ in range(2_000)
    ]


def budgets() -> list[Budget]:
    draw = Random(5)

    def halves() -> tuple[int, int]:
        return draw.randint(40_000, 90_000), draw.randint(40_000, 90_000)

    return [Budget(department, halves(), halves()) for department in DEPARTMENTS]


def stock() -> list[Stock]:
    draw = Random(6)
    return [Stock(at, code, draw.randint(1, 900), _money(draw, 2, 300)) for at in WAREHOUSES for code in range(1, 301)]


def _day(draw: Random, year: int, days: int) -> date:
    return date(year, 1, 1) + timedelta(draw.randrange(days))


def _money(draw: Random, least: int, most: int) -> Decimal:
    return Decimal(draw.randint(100 * least, 100 * most)) / 100
