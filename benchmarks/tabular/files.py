"""The records as people and their programs save them."""

import csv
import io
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import groupby

from openpyxl import Workbook

from benchmarks.tabular.data import Budget, Customer, Expense, Invoice, Order, Sale, Stock

_WIDE = str.maketrans("0123456789", "０１２３４５６７８９")


def orders_csv(orders: list[Order]) -> bytes:
    """From a German Excel: semicolons, `1.234,50`, a title, `n/a`, regions typed carelessly, and a total."""

    def amount(value: Decimal | None) -> str:
        return "n/a" if value is None else f"{value:,.2f}".translate(str.maketrans(",.", ".,"))

    def region(order: Order) -> str:
        return {0: order.region.upper(), 1: f"{order.region} "}.get(order.number % 37, order.region)

    rows = [[f"{it.day:%d.%m.%y}", region(it), it.product, it.units, amount(it.amount)] for it in orders]
    total = ["Total", "", "", sum(it.units for it in orders), amount(sum((it.amount or 0 for it in orders), Decimal()))]
    head = [["Order export"], [], ["Date", "Region", "Product", "Units", "Amount (EUR)"]]
    return _csv([*head, *rows, total], ";").encode("utf-8-sig")


def billing_xlsx(customers: list[Customer], invoices: list[Invoice]) -> bytes:
    """Three sheets. Ids are text in one and padded numbers in another, and some amounts and dates are text."""
    book = Workbook()
    book.active.title = "Read me"
    book.active.append(["Billing data for 2025. Amounts are after discount."])
    listed, sheet = book.create_sheet("Customers"), book.create_sheet("Invoices")
    for row in [["Customer ID", "Segment"], *([f"{it.number:05}", it.segment] for it in customers)]:
        listed.append(row)
    sheet.append(["Invoices 2025"])
    sheet.merge_cells("A1:F1")
    sheet.append(["Invoice", "Customer ID", "Issued", "Amount", "Discount", "Status"])
    for at, it in enumerate(invoices, 3):
        day = f"{it.day:%d %b %Y}" if at % 11 == 0 else it.day
        amount = f"${it.amount:,.2f}" if at % 7 == 0 else it.amount
        sheet.append([it.number, it.customer.number, day, amount, it.discount / 100, "Paid" if it.paid else "Open"])
        for column, number_format in ((2, "00000"), (4, '"$"#,##0.00'), (5, "0%")):
            sheet.cell(at, column).number_format = number_format
    sheet.append(["Grand total", None, None, sum(it.amount for it in invoices)])
    return _saved(book)


def sales_csv(sales: list[Sale]) -> bytes:
    """In GBK, with 万, full-width digits, two forms of date, a subtotal for each area and a signature."""
    rows: list[Sequence[object]] = [["2025年销售明细"], ["日期", "区域", "品类", "数量", "销售额"]]
    for area, group in groupby(sorted(sales, key=lambda it: it.area), lambda it: it.area):
        own = list(group)
        for at, it in enumerate(own):
            day = f"{it.day.year}年{it.day.month}月{it.day.day}日" if at % 2 else f"{it.day:%Y/%m/%d}"
            amounts = [f"{Decimal(it.yuan or 0) / 10_000}万", f"￥{it.yuan or 0:,}", f"{it.yuan}元".translate(_WIDE)]
            units = str(it.units).translate(_WIDE) if at % 5 == 0 else it.units
            rows.append([day, area, it.goods, units, amounts[at % 3] if it.yuan else "暂无"])
        rows.append(["", f"{area}小计", "", sum(it.units for it in own), sum(it.yuan or 0 for it in own)])
    rows += [["合计", "", "", sum(it.units for it in sales), sum(it.yuan or 0 for it in sales)], ["制表：财务部"]]
    return _csv(rows, ",").encode("gbk")


def expenses_csv(expenses: list[Expense]) -> bytes:
    """An American ledger: refunds in brackets, the month first, and the header again on every page."""
    header = ["Posted", "Department", "Amount"]
    rows: list[Sequence[object]] = []
    for at, it in enumerate(expenses):
        amount = f"${it.amount:,.2f}" if it.amount > 0 else f"(${-it.amount:,.2f})"
        rows += [header] * (at % 500 == 0) + [[f"{it.day.month}/{it.day.day}/{it.day.year}", it.department, amount]]
    return _csv(rows, ",").encode("cp1252")


def budget_xlsx(budgets: list[Budget]) -> bytes:
    """A header of two rows, with merged cells."""
    book = Workbook()
    sheet = book.active
    sheet.title = "Budget"
    sheet.append(["Budget against actual, 2025 (USD)"])
    sheet.append(["Department", "Planned", None, "Spent"])
    sheet.append([None, "H1", "H2", "H1", "H2"])
    for cells in ("A2:A3", "B2:C2", "D2:E2"):
        sheet.merge_cells(cells)
    for it in budgets:
        sheet.append([it.department, *it.planned, *it.spent])
    sheet.append(["Total", *map(sum, zip(*((*it.planned, *it.spent) for it in budgets), strict=True))])
    return _saved(book)


def stock_csv(stock: list[Stock]) -> bytes:
    """Merged cells as CSV keeps them, with each warehouse named once, in Excel's Unicode text."""
    rows = [[it.warehouse * (it.code == 1), f"{it.code:06}", f"{it.units}件", f"{it.price:.2f}"] for it in stock]
    return _csv([["仓库", "商品编码", "库存", "单价（元）"], *rows], "\t").encode("utf-16")


def _csv(rows: Iterable[Sequence[object]], delimiter: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def _saved(book: Workbook) -> bytes:
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
