"""The one place that decides what a message asks for: by code if it can, else by the model's reading of it."""

import re
from dataclasses import dataclass
from typing import assert_never

from bot.conversation.check_requests import asks_for_check
from bot.conversation.phrases import Phrase, folded, mentions_stopping, phrase_of, without_quick
from bot.conversation.watch_phrases import watch_intent
from pipeline.sources.wishes import only_rules_out_web
from pipeline.values.intent import FileFormat, Intent, Reading, Situation
from storage.session import Session

_FORMATS: dict[FileFormat, str] = {
    "pdf": "pdf",
    "html": "html",
    "docx": "word|docx",
    "md": "markdown|md",
    "json": "json",
}
_EXPORT = re.compile(
    r"(?:please |请)?(?:(?:send|give|export|download)(?: me| it| this)?(?: as| in| to)?(?: the| an?)? "
    r"|发我|给我|导出|下载)?"
    rf"(?:一份)? ?(?P<format>{'|'.join(_FORMATS.values())}) ?"
    r"(?:version|file|copy|版本?|文件|文档)?,? ?(?:please|pls)?\W*"
)
_LABELS: dict[Intent, re.Pattern[str]] = {
    "remember": re.compile(r"[*_]?(?:remember|记住)[*_]? ?:"),
    "forget": re.compile(r"(?:forget|忘记|忘掉) ?:"),
}
_NEW_QUESTION = re.compile(
    r"(?:what|why|how|which|who|when|where|should|compare|research|explain|look into)\b(?!.*\b(?:you|this thing)\b)"
    r"|对比|比较|调研|研究|[^你]*(?:什么|如何|哪些|多少|还是)[^你]*$"
)
_POINTS_AT_SOMETHING = re.compile(r"\b(?:(?:this|it)(?: work)?|s up)\W*$|^这")
"""Such a question may be about the bot itself."""
_CHANGE = re.compile(
    r"(?:(?:ok|okay|yes|好的?|可以)\W+)?(?:but |also |please |但是?|再|请)*"
    r"(?:(?:add|include|cover) (?!.*\b(?:to|in|into)\b)|(?:drop|remove|delete) (?:the )?(?:part|section)\b"
    r"|加上|增加|补充|(?:去掉|删掉|删除)第)"
)


@dataclass(frozen=True)
class Meaning:
    intent: Intent
    sure: bool = True
    """Code knew it, and the message holds no doubt. Nothing else may start research."""
    formats: tuple[FileFormat, ...] = ()
    lifts: tuple[str, ...] = ()


def situation_of(session: Session | None, *, outside_thread: bool = False) -> Situation:
    if session is None:
        return Situation()
    return Situation(
        state="checking" if session.check else "checked" if session.only_checks else session.state,
        paused=session.pause is not None,
        has_report=session.reported_version > 0,
        watched=session.watched,
        outside_thread=outside_thread,
        question="" if session.only_checks else session.request.question,
        steering={steer.id: steer.text for steer in session.steering_in_force},
    )


def decide(text: str, situation: Situation, reading: Reading | None) -> Meaning:
    """`reading` is None if the model was not needed, or gave no answer."""
    if meaning := known(text, situation):
        return meaning
    if reading:
        return Meaning(_fitted(reading.intent, situation), False, tuple(reading.formats), tuple(reading.lifts))
    if situation.state in ("researching", "checking") and not situation.paused and mentions_stopping(text):
        return Meaning("stop", sure=False)
    return Meaning(_usual(situation), sure=False)


def known(text: str, situation: Situation) -> Meaning | None:
    """What code can tell by itself. None if it takes the model."""
    if of_a_watch := watch_intent(folded(text), situation):
        return Meaning(of_a_watch)
    if asks_for_check(text):
        return Meaning("check")
    may_be_new = situation.state in ("none", "checked") or situation.outside_thread
    question, quick = without_quick(text)
    if phrase := phrase_of(question):
        return _of_phrase(phrase, situation) if question.strip() else Meaning("help")
    if quick:
        return Meaning("research" if may_be_new else _fitted("follow_up", situation))
    if only_rules_out_web(text) and not may_be_new:
        return Meaning(_usual(situation))
    plain = folded(text)
    for intent, label in _LABELS.items():
        if label.match(plain):
            return Meaning(intent)
    if (found := _EXPORT.fullmatch(plain)) and situation.state != "clarifying":
        return Meaning("export", formats=tuple(it for it in _FORMATS if re.fullmatch(_FORMATS[it], found["format"])))
    if situation.state == "none" and _NEW_QUESTION.match(plain) and not _POINTS_AT_SOMETHING.search(plain):
        return Meaning("research")
    if situation.state in ("outlining", "reviewing") and not may_be_new and _CHANGE.match(plain):
        return Meaning("revise")
    return None


def _of_phrase(phrase: Phrase, situation: Situation) -> Meaning | None:
    state = "paused" if situation.paused else situation.state
    match phrase:
        case "stop" | "resume" | "skip" | "status" | "delete" | "list_notes" | "help" | "chatter":
            return Meaning(phrase)
        case "wait":
            return Meaning("stop" if state == "researching" else "chatter", sure=False)
        case "rejection":
            return Meaning("answer" if state == "clarifying" else "reject")
        case "yes" if state == "clarifying":
            return Meaning("answer")
        case "unclear" if state == "clarifying":
            return None
        case "approval" | "yes" | "praise" | "unclear":
            return Meaning(_fitted("approve", situation), sure=phrase in ("approval", "yes") and state != "paused")
        case _:
            assert_never(phrase)


def _fitted(intent: Intent, situation: Situation) -> Intent:
    """What the intent comes to in this state. The same words revise an outline, but steer research."""
    state, usual = situation.state, _usual(situation)
    match intent:
        case "approve" if situation.paused:
            return "resume"
        case "approve" if state in ("clarifying", "done", "checked"):
            return "skip" if state == "clarifying" else "chatter"
        case "research" if situation.outside_thread or state == "checked":
            return intent
        case "deepen" | "reshape" if state == "checking" and situation.has_report:
            return intent
        case "follow_up" | "research" if situation.has_report or state == "researching":
            return "follow_up"
        case "deepen" | "revise" if state == "done":
            return "deepen"
        case "deepen" if state == "researching" or (state == "reviewing" and situation.has_report):
            return intent
        case "reshape" if state == "done":
            return intent
        case "update" if not situation.watched:
            return _fitted("deepen", situation)
        case "lift" if situation.steering:
            return intent
        case "research" | "answer" | "revise" | "steer" | "lift" | "follow_up" | "deepen" | "reshape":
            return usual
    return intent


def _usual(situation: Situation) -> Intent:
    match situation.state:
        case "none":
            return "research"
        case "clarifying":
            return "answer"
        case "outlining" | "reviewing":
            return "revise"
        case "researching":
            return "steer"
        case "done" | "checking" | "checked":
            return "follow_up"
        case _:
            assert_never(situation.state)
