"""Traces each column of a query's result back to the tables, or to the query's own text.

Conditions, groupings and orderings only choose rows, so their literals are free. So are parameters such as the 2 of
`ROUND(x, 2)`. Any other literal makes what it flows into the query's own, unless `origins.py` allows it.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from sqlglot import TokenType, exp, parse_one, tokenize
from sqlglot.optimizer.qualify import qualify

from pipeline.queries import origins
from pipeline.queries.messages import BadQuery
from pipeline.queries.origins import COUNT, FLAG, NOTHING, WRITTEN, Kind, Origin
from pipeline.values.tables import Column, DataTable

_KEEPING = (
    exp.Alias, exp.Paren, exp.Neg, exp.Abs, exp.Window, exp.Filter, exp.Order, exp.Nullif, exp.Floor, exp.Ceil,
    exp.FirstValue, exp.LastValue, exp.NthValue, exp.TsOrDsToTimestamp, exp.Trim, exp.Lower, exp.Upper,
)  # fmt: skip
"""Their value is that of their first argument, whatever the others are."""
_RANKS = (exp.RowNumber, exp.Rank, exp.DenseRank, exp.Ntile)
_SEPARATOR = re.compile(r"[-/,;、，() ]*")
_DATE_FORMAT = re.compile(r"(?:%[A-Za-z]|[-/: W])+")
_DATE_MODIFIER = re.compile(r"start of \w+|weekday \d|-[67] days")


@dataclass(frozen=True)
class _Relation:
    columns: list[tuple[str, Origin]]
    countable: bool
    """Whether the data decides how many rows it has."""


@dataclass(frozen=True)
class _Scope:
    given: Collection[float | str]
    tables: Mapping[str, _Relation]
    sources: Mapping[str, _Relation] = field(default_factory=dict)
    countable: bool = False


def trace(sql: str, tables: Mapping[str, DataTable], given: Collection[float | str]) -> list[Origin]:
    """Raises `BadQuery`, also for a misspelt name in double quotes, which SQLite would take for a string."""
    schema: dict[str, object] = {name: {each.name: "TEXT" for each in it.columns} for name, it in tables.items()}
    known = {name: _Relation([(it.name, _stored(it)) for it in table.columns], True) for name, table in tables.items()}
    try:
        query = qualify(
            parse_one(_without_remainders_in_limits(sql), dialect="sqlite"), dialect="sqlite", schema=schema
        )
        return [origin for _, origin in _relation(query, _Scope(given, known)).columns]
    # The parser promises no particular exception for SQL that it does not know. What is not traced is no evidence.
    except Exception as error:
        raise BadQuery(str(error).partition("\n")[0]) from None


def _without_remainders_in_limits(sql: str) -> str:
    """The usual query for a median has `LIMIT 2 - n % 2`, whose sign the parser takes for a percentage."""
    in_limit = [False]
    for token in tokenize(sql, dialect="sqlite"):
        if token.token_type == TokenType.L_PAREN:
            in_limit.append(False)
        elif token.token_type == TokenType.R_PAREN:
            in_limit.pop()
        elif token.token_type == TokenType.LIMIT:
            in_limit[-1] = True
        elif token.token_type == TokenType.MOD and in_limit[-1]:
            sql = f"{sql[: token.start]}*{sql[token.end + 1 :]}"
    return sql


def _stored(column: Column) -> Origin:
    if column.unit == "%":
        return Origin(Kind.DATA, 100, whole=column.kind == "integer")
    is_text = column.kind in ("text", "date")
    return Origin(Kind.DATA, 1, column.unit, column.heading, column.kind == "integer", is_text=is_text)


def _relation(node: exp.Expr, scope: _Scope) -> _Relation:
    for common in node.ctes if isinstance(node, exp.Query) else []:
        found = _relation(common.this, scope)
        if names := common.alias_column_names:
            found = replace(found, columns=[(name, it) for name, (_, it) in zip(names, found.columns, strict=False)])
        scope = replace(scope, tables={**scope.tables, common.alias: found})
    match node:
        case exp.Table() if node.name in scope.tables:
            found = scope.tables[node.name]
        case exp.Subquery():
            found = _relation(node.this, scope)
        case exp.SetOperation():
            left, right = _relation(node.this, scope), _relation(node.expression, scope)
            pairs = zip(left.columns, right.columns, strict=False)
            columns = [(name, origins.one_of([one, other])) for (name, one), (_, other) in pairs]
            found = _Relation(columns, left.countable and right.countable)
        case exp.Select():
            clauses = filter(None, [node.args.get("from_"), *node.args.get("joins", [])])
            sources = {each.this.alias_or_name: _relation(each.this, scope) for each in clauses}
            countable = any(each.countable for each in sources.values())
            inner = replace(scope, sources={**scope.sources, **sources}, countable=countable)
            found = _Relation([(each.alias_or_name, _origin(each, inner)) for each in node.selects], countable)
        case _:
            raise BadQuery("Write one SELECT over the tables, with no VALUES and no table function.")
    return replace(found, countable=False) if node.args.get("limit") else found


def _origin(node: exp.Expr | None, scope: _Scope) -> Origin:
    match node:
        case None | exp.Null():
            return NOTHING
        case exp.Column():
            columns = scope.sources[node.table].columns if node.table in scope.sources else []
            return next((origin for name, origin in columns if name == node.name), WRITTEN)
        case exp.Literal():
            return _literal(node, scope)
        case exp.Subquery() | exp.Select():
            return _relation(node, scope).columns[0][1]
        case exp.Add() | exp.Sub() | exp.Mul() | exp.Div():
            return _arithmetic(node, scope)
        case exp.Predicate() | exp.Connector() | exp.Not():
            return FLAG if node.find(exp.Column) else WRITTEN
        case exp.Case():
            return _chosen([*(each.args["true"] for each in node.args["ifs"]), node.args.get("default")], scope)
        case exp.If():
            return _chosen([node.args["true"], node.args.get("false")], scope)
        case exp.Coalesce() | exp.Min() | exp.Max() | exp.Distinct():
            return origins.one_of([_origin(each, scope) for each in [node.this, *node.expressions]])
        case exp.Lag() | exp.Lead():
            return origins.one_of([_origin(node.this, scope), _origin(node.args.get("default"), scope)])
        case exp.Cast():
            cast = (_number if node.to.is_type(*exp.DataType.NUMERIC_TYPES) else _origin)(node.this, scope)
            return replace(cast, whole=node.to.is_type(*exp.DataType.INTEGER_TYPES))
        case exp.Round():
            return replace(_number(node.this, scope), whole=False)
    if isinstance(node, _KEEPING):
        return _origin(node.this, scope)
    return _aggregate(node, scope) or _function(node, scope)


def _number(node: exp.Expr, scope: _Scope) -> Origin:
    if (origin := _origin(node, scope)).is_text:
        raise BadQuery(
            f"{node.sql()} holds text or dates, which are no numbers. Take the digits out with substr or replace, "
            "and use julianday for the time between dates."
        )
    return origin


def _literal(node: exp.Literal, scope: _Scope) -> Origin:
    if node.is_string:
        return NOTHING if not node.name else Origin(Kind.GIVEN) if node.name in scope.given else WRITTEN
    return origins.of_number(float(node.name), node.is_int, float(node.name) in scope.given)


def _arithmetic(node: exp.Binary, scope: _Scope) -> Origin:
    if isinstance(node, exp.Sub | exp.Div) and node.left.unnest() == node.right.unnest():
        return WRITTEN
    left, right = _number(node.left, scope), _number(node.right, scope)
    if isinstance(node, exp.Add | exp.Sub):
        return origins.added(left, right)
    return origins.multiplied(left, right, dividing=isinstance(node, exp.Div))


def _chosen(branches: list[exp.Expr | None], scope: _Scope) -> Origin:
    chosen = origins.one_of([_origin(each, scope) for each in branches])
    return replace(chosen, kind=Kind.FLAG) if chosen.is_one else chosen


def _aggregate(node: exp.Expr, scope: _Scope) -> Origin | None:
    """Counting makes data of what is none, if the data decides what there is to count."""
    if isinstance(node, _RANKS):
        return COUNT if scope.sources else WRITTEN
    if isinstance(node, exp.Count):
        return COUNT if scope.countable else WRITTEN
    is_total = isinstance(node, exp.Anonymous) and node.name.lower() == "total"
    if not (is_total or isinstance(node, exp.Sum | exp.Avg)):
        return None
    each = _number(node.expressions[0] if is_total else node.this, scope)
    counts = each.is_one and scope.countable and (each.kind == Kind.FLAG or not isinstance(node, exp.Avg))
    if each.kind != Kind.DATA and not counts:
        return WRITTEN
    return replace(each, kind=Kind.DATA, whole=each.whole and isinstance(node, exp.Sum))


def _function(node: exp.Expr, scope: _Scope) -> Origin:
    """Its value is data if all of its arguments are, apart from its parameters."""
    arguments = [each for each in node.iter_expressions() if not _is_parameter(each, node)]
    found = [_origin(each, scope) for each in arguments]
    kinds = {each.kind for each in found}
    if kinds not in ({Kind.DATA}, {Kind.GIVEN}):
        return WRITTEN
    return Origin(kinds.pop(), truncated=any(each.truncated for each in found))


def _is_parameter(argument: exp.Expr, of: exp.Expr) -> bool:
    if argument is of.this:
        return False
    text = argument.name if argument.is_string else None
    match of:
        case exp.Substring() | exp.StrPosition():
            return True
        case exp.Replace() if argument is of.expression:
            return True
        case exp.Replace() | exp.GroupConcat() | exp.DPipe():
            return text is not None and bool(_SEPARATOR.fullmatch(text))
        case exp.TimeToStr():
            return bool(text and _DATE_FORMAT.fullmatch(text))
        case exp.Pow():
            return bool(re.fullmatch(r"\(?(?:2|0\.5|1\.0* / \d+(?:\.0*)?)\)?", argument.sql()))
    return bool(text and _DATE_MODIFIER.fullmatch(text))
