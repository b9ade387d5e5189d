"""What a visit found changed, with the old and new passages."""

from collections.abc import Iterator, Sequence
from itertools import product

from bot.conversation.outgoing import ChangesFound
from bot.slack.blocks.elements import DIVIDER, Block, Message, Target, actions, button, context, plain_section, section
from bot.wording import Markup, Words, escape, link
from bot.wording.gist import gist
from pipeline.report.wording import usage_text
from pipeline.sources.versions import likeness
from pipeline.values.watch import Change, Excerpt, Watched

PASSAGE_CHARACTERS = 600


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
    about = " ".join(f"{each.about} {each.text}" for each in [*change.was[:1], *filter(None, [change.now])])
    before, after = _most_telling(change, about)
    for side, excerpt, other in (("before", before, after), ("after" if change.was else "source", after, before)):
        if excerpt:
            yield context(words(f"watch.{side}", text=_source(excerpt, words)))
            text = gist(excerpt.passage, other.passage if other else None, about)
            yield plain_section(words.plain("evidence.passage", text=text), PASSAGE_CHARACTERS)


def _most_telling(change: Change, about: str) -> tuple[Excerpt | None, Excerpt | None]:
    """One old and one new passage, however many the statements rest on: like each other, and like what is said."""

    def score(pair: tuple[Excerpt | None, Excerpt | None]) -> float:
        old, new = (each.passage.text if each else "" for each in pair)
        return likeness(old, new) + likeness(old, about) + likeness(new, about)

    sides: list[Sequence[Excerpt | None]] = [change.before, change.after]
    return max(product(sides[0] or [None], sides[1] or [None]), key=score)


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
