"""What a visit found changed, with the old and new passages."""

from collections.abc import Iterator

from bot.conversation.outgoing import ChangesFound
from bot.slack.blocks.elements import DIVIDER, Block, Message, Target, actions, button, context, plain, section
from bot.wording import Markup, Words, escape, link
from pipeline.report.render.passage import as_plain_text
from pipeline.report.wording import usage_text
from pipeline.values.watch import Change, Excerpt, Watched

PASSAGES_A_SIDE = 2
PASSAGE_CHARACTERS = 1_200


def changes_message(it: ChangesFound, key: str) -> Message:
    session, changes, words = it.session, it.visit.changes, Words(it.session.language)
    opening = words("watch.found_more") if it.part.start else words.to(it.user, "watch.found", count=len(changes))
    blocks = [section(opening), *(block for at in it.part for block in _change(changes[at], at + 1, words))]
    if it.part.stop == len(changes):
        blocks += [DIVIDER, context(words("watch.used", text=usage_text(it.visit.usage, session.language)))]
        if not (session.quick and session.reported_version == 1):
            target = Target(thread=session.thread, message=key)
            blocks.append(actions(button("update", words.plain("button.update"), target, "primary")))
    return Message(text=opening, blocks=blocks)


def _change(change: Change, number: int, words: Words) -> Iterator[Block]:
    lines: list[str] = [words(f"watch.kind.{change.kind}", number=number)]
    if change.now:
        lines.append(_statement(change.now, words))
    if change.was:
        others = [words("watch.others", count=len(change.was) - 1)] if change.was[1:] else []
        lines.append(" ".join([words("watch.was", text=_statement(change.was[0], words)), *others]))
    yield from (DIVIDER, section("\n".join(lines)))
    for side, excerpts in (("before", change.before), ("after" if change.was else "source", change.after)):
        for excerpt in excerpts[:PASSAGES_A_SIDE]:
            yield context(words(f"watch.{side}", text=_source(excerpt, words)))
            # Plain text, since mrkdwn would take the page's own asterisks and underscores for emphasis.
            quoted = words.plain("evidence.passage", text=as_plain_text(excerpt.passage))
            yield {"type": "section", "text": plain(quoted, PASSAGE_CHARACTERS)}


def _statement(statement: Watched, words: Words) -> Markup:
    text = words.plain("report.plain_lead", lead=statement.about, text=statement.text) if statement.about else None
    marks = [words("report.analysis")] if statement.inference else []
    return Markup(" ".join([escape(text or statement.text, 1_200), *marks]))


def _source(excerpt: Excerpt, words: Words) -> Markup:
    source = excerpt.source
    about = [
        link(source.url, source.site),
        escape(source.title, 150),
        str(source.dated or ""),
        words("evidence.excerpt_only") if source.excerpt_only else "",
    ]
    return Markup(" · ".join(filter(None, about)))
