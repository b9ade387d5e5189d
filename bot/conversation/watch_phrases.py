"""The common ways of asking for a watch, for its end, and for an update. The patterns are for folded text."""

import re

from pipeline.values.intent import Intent, Situation

_PLEASE = r"(?:(?:please|pls|ok|okay|thanks|great|can you|could you)\W+|请|帮我|麻烦|以后)*"
_REPORT = r"(?:th(?:is|e|at) (?:report|answer|one)|this|it|that)"
_REPORT_ZH = r"(?:一下)?(?:这[份个]?)?(?:报告)?(?:一下|一次|一遍)?吧?"
_OFTEN = r"(?:daily|weekly|monthly|nightly|hourly|every|each|once an?|twice an?)\b"
_WATCH = re.compile(
    rf"{_PLEASE}(?:(?:watch|monitor|track|keep an eye on)(?: {_REPORT})?"
    rf"(?:\W*$|,| (?:{_OFTEN}|on |at |for (?:me|changes)|without |but |please))"
    rf"|(?:update|refresh|re-?check|check) {_REPORT}(?: for changes)? {_OFTEN}"
    rf"|keep (?:{_REPORT}|me|us) (?:up.to.date|updated|posted)"
    rf"|每[^,。?]{{1,16}}(?:更新|刷新|复查|关注|跟踪){_REPORT_ZH}(?:\W*$(?<!\?)|,)"
    rf"|(?:持续)?(?:关注|跟踪|追踪|监控|盯着){_REPORT_ZH}(?:\W*$|,))"
)
_UNWATCH = re.compile(
    rf"{_PLEASE}(?:unwatch(?: {_REPORT})?|stop (?:watching|monitoring|tracking)(?: {_REPORT})?"
    rf"|(?:stop|end|cancel) (?:the|this) watch"
    rf"|(?:取消|停止|结束|不再|不用再?|不要再?|别再?)(?:关注|跟踪|追踪|监控){_REPORT_ZH}了?)"
    r"(?:\W+(?:please|now|thanks))?\W*"
)
_NO_MORE_UPDATES = re.compile(
    rf"{_PLEASE}(?:(?:stop(?: the)?|no more) updates|stop updating(?: {_REPORT})?"
    rf"|(?:取消|停止|不再|不用再?|不要再|别再)更新{_REPORT_ZH}了?)(?:\W+(?:please|now|thanks))?\W*"
)
_RESCHEDULE = re.compile(
    rf"{_PLEASE}(?:(?:make it|(?:change|switch)(?: it| the watch| the schedule)? to) "
    r"(?:daily|weekly|monthly|every (?:day|week|month|\w+day))(?: (?:at|on) [\w: /]{1,30})?(?: instead)?"
    r"|改[成为到]每[天日周月][\d:一二三四五六七八九十两日天号底点半分早上中下午晚]{0,12}(?:更新)?(?:一次)?吧?)(?:\W+please)?\W*"
)
_UPDATE = re.compile(
    rf"{_PLEASE}(?:update(?: {_REPORT})?(?: with (?:the|these) changes)?"
    rf"|更新{_REPORT_ZH}|把报告更新一下)(?:\W+please)?\W*"
)
RENEW = re.compile(rf"{_PLEASE}(?:renew(?: it| th(?:e|is) watch)?|续期|继续关注)(?:\W+please)?\W*")
LOOK_NOW = re.compile(rf"{_PLEASE}(?:(?:look(?: again)?|run the watch) now|(?:立即|现在就?)查看)(?:\W+please)?\W*")


def watch_intent(plain: str, situation: Situation) -> Intent | None:
    """Before there is a report, "update it weekly" may be an answer or a revision."""
    if not situation.has_report or situation.outside_thread:
        return None
    # While an update is on offer or being written, "stop updating" means that one.
    is_at_rest = situation.watched and situation.state == "done"
    if _UNWATCH.fullmatch(plain) or (is_at_rest and _NO_MORE_UPDATES.fullmatch(plain)):
        return "unwatch"
    if situation.watched and _UPDATE.fullmatch(plain):
        return "update"
    of_the_watch = situation.watched and any(each.fullmatch(plain) for each in (RENEW, LOOK_NOW, _RESCHEDULE))
    return "watch" if of_the_watch or _WATCH.match(plain) else None
