"""A watch's confirmation, its card, and what it has to say of itself."""

from bot.conversation.outgoing import WatchCard, WatchNotice, WatchOffer
from bot.slack.blocks.elements import Message, Target, actions, button, context, section, sections
from bot.wording import Words
from bot.wording.watches import cost_text, failure_text, last_run_text, moment_text, schedule_text
from storage.budget import Cap
from storage.watch import RUNS, Terms


def offer_message(it: WatchOffer, key: str, cap: Cap) -> Message:
    words, target = Words(it.session.language), Target(thread=it.session.thread, message=key)
    opening = words("watch.offer_instead" if it.session.watch else "watch.offer")
    first = words("watch.first", text=moment_text(it.first, it.terms.schedule, words))
    blocks = [
        section(opening),
        *sections([*_terms(it.terms, cap, words), first]),
        actions(
            button("watch", words.plain("button.watch"), target, "primary"),
            button("not_now", words.plain("button.not_now"), target),
        ),
        context(words("watch.offer_hint", runs=RUNS)),
    ]
    return Message(text=opening, blocks=blocks)


def card_message(it: WatchCard, cap: Cap) -> Message:
    watch, words = it.watch, Words(it.session.language)
    target, schedule = Target(thread=it.session.thread, message=watch.card), watch.terms.schedule
    lines = _terms(watch.terms, cap, words)
    offered = ["renew"]
    if watch.due is not None and not it.ended:
        is_looking = watch.due <= it.now
        when = words.plain("watch.now") if is_looking else moment_text(watch.due, schedule, words)
        lines.append(words("watch.next", text=when, run=watch.runs + 1, runs=RUNS))
        offered = ["look_now"] * (not is_looking) + ["renew"] * (watch.runs > 0) + ["unwatch"]
    if watch.last:
        when = moment_text(watch.last.at, schedule, words)
        lines.append(words("watch.last", text=when, found=last_run_text(watch.last, words)))
    state = "ended" if it.ended else "ran_out" if watch.due is None else "active"
    title = words(f"watch.title.{state}", runs=RUNS)
    buttons = [button(action, words.plain(f"button.{action}"), target) for action in offered]
    blocks = [section(title), *sections(lines), actions(*buttons), context(words("watch.hint", runs=RUNS))]
    return Message(text=title, blocks=blocks)


def watch_notice(it: WatchNotice) -> Message:
    session, words = it.session, Words(it.session.language)
    values = {"runs": RUNS, "question": session.request.question[:200], "cause": failure_text(it.failure, words)}
    text = words.to(it.user, it.wording, **values)
    if not (it.renews and session.watch):
        return Message(text=text, blocks=[section(text)])
    renew = button("renew", words.plain("button.renew"), Target(thread=session.thread, message=session.watch.card))
    return Message(text=text, blocks=[section(text), actions(renew)])


def _terms(terms: Terms, cap: Cap, words: Words) -> list[str]:
    return [
        words("watch.schedule", text=schedule_text(terms.schedule, words)),
        words("watch.with_web" if terms.web else "watch.without_web"),
        words("watch.each_run", text=cost_text(terms.cost, cap, words)),
    ]
