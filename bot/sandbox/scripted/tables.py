"""The one query that the scripted model knows: the total of a column of numbers by a column of text."""

from bot.sandbox.calls import Json
from bot.sandbox.scripted.prompt import Prompt
from pipeline.sources.terms import terms


def compute(prompt: Prompt) -> Json:
    """The question must name the column of text. If it names no column of numbers, the last one is taken."""
    question = prompt.line("question").get("text") or prompt.question
    asked = set(terms(question))

    def is_named(column: Json) -> bool:
        return column["name"] in question.lower() or set(terms(column["name"].replace("_", " "))) <= asked

    queries = []
    for table in prompt.lines("tables"):
        groups = [each for each in table["columns"] if each.get("type") == "text" and is_named(each)]
        numbers = [each for each in table["columns"] if each.get("type") in ("integer", "decimal")]
        if groups and numbers:
            group, number = groups[0]["name"], next(filter(is_named, numbers), numbers[-1])["name"]
            total = f'ROUND(SUM("{number}"), 2) AS "{prompt.say("total", column=number)}"'
            queries.append(f'SELECT "{group}", {total} FROM "{table["table"]}" GROUP BY 1 ORDER BY 2 DESC')
    return {"sql": queries}
