"""Reads a watch's schedule from the way that people say it, in English and Chinese."""

import re
from datetime import datetime, time
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from bot.conversation.phrases import folded
from storage.watch import LAST_DAY, Schedule

_BEFORE_A_WEEKDAY = r"周|星期|礼拜|[每逢]周.*[,、和与及到至]|周[一二三四五]+"
_WEEKDAYS = [
    re.compile(rf"\b{english}s?\b|(?:{_BEFORE_A_WEEKDAY})(?:{chinese}|{number}(?![\d:]))(?![次遍回点])")
    for number, (english, chinese) in enumerate([
        ("mon(?:day)?", "一(?!下)"), ("tue(?:sday)?", "二"), ("wed(?:nesday)?", "三"), ("thur?(?:sday)?", "四"),
        ("fri(?:day)?", "五"), ("sat(?:urday)?", "六"), ("sun(?:day)?", "日|天"),
    ], 1)
]  # fmt: skip
_DAILY = re.compile(
    r"\b(?:daily|nightly|everyday|(?:every|each|a|per) (?:day|morning|afternoon|evening|night)|every 24 hours)\b"
    r"|每一?[天日早晚]|天天|(?<![第后])一天"
)
_WEEKLY = re.compile(r"\bweekly\b|每个?(?:周|星期|礼拜)")
_MONTHLY = re.compile(r"\bmonth(?:ly)?\b|月")
_OTHER_PERIOD = re.compile(
    r"\b(?:hourly|(?:every|each|an?|per) (?:hour|minute|quarter|year)|quarterly|yearly|annually|twice|times an?"
    r"|(?:bi|semi)-?(?:weekly|monthly)|fortnight(?:ly)?|week ?(?:day|end)s?|(?:working|work|business) ?days?"
    r"|every (?!24 hours|7 days)(?:other|second|(?:\d+|two|three|four|five|six|ten|few|couple of) "
    r"(?:min|hour|day|week|month)\w*))\b"
    r"|小时|分钟|季度|每年|半年|半个?月|双周|隔[天日周月]|工作日|周末|(?:[两二三四五六十几]|[2-9])次"
    r"|每(?![7七]天)隔?(?:[两二三四五六十几]|\d+)个?(?:天|周|星期|礼拜|月)"
)
_NUMBER = r"\d{1,2}|[一二两三四五六七八九十零]{1,3}"
_DAY_OF_MONTH = re.compile(
    rf"\b(\d+)(?:st|nd|rd|th)\b|\b(?:on the|day) (\d+)\b|({_NUMBER}) ?[号日]|\b(fifteenth|tenth|twentieth)\b"
)
_IN_WORDS = {"tenth": 10, "fifteenth": 15, "twentieth": 20, "半": 30, "一刻": 15, "三刻": 45}
_MONTH_START = re.compile(r"\b(?:first|start|beginning)\b|月初|第一天")
_MONTH_END = re.compile(r"\b(?:last day|end)\b|月[底末]|最后一天")
_CLOCK = re.compile(
    r"(?<![\d:.])(?P<hour>\d{1,2})(?:[:.](?P<minute>\d\d))? ?(?P<half>[ap])\.?m\b"
    r"|(?<![\d:.])(?P<hour2>\d{1,2})(?::(?P<minute2>\d\d)| o.?clock)"
    r"|\bat (?P<hour3>\d{1,2})(?:\.?(?P<minute3>\d\d))?\b(?![:.]\d| ?[ap]\.?m\b)"
    rf"|(?P<hour4>{_NUMBER}) ?[点时](?P<minute4>半|[一三]刻|\d\d|\d(?=分)|[二三四五]?十五?)?"
)
_PARTS_OF_THE_DAY = {
    r"\bmidnight\b|午夜|凌晨": 0,
    r"\b(?:noon|midday)\b|中午": 12,
    r"\bafternoons?\b|下午": 14,
    r"\bevenings?\b|傍晚": 18,
    r"\bnight(?:ly|s)?\b|晚": 21,
}
_ZONES = {
    r"\b(?:utc|gmt)\b": "UTC",
    r"\b(?:beijing|china) time\b|北京时间": "Asia/Shanghai",
    r"\b(?:e[sd]?t|eastern|new york time)\b|美东|纽约时间": "America/New_York",
    r"\b(?:p[sd]?t|pacific(?!/))\b|美西": "America/Los_Angeles",
    r"\b(?:ces?t)\b": "Europe/Paris",
    r"\b(?:bst|(?:uk|london) time)\b|伦敦时间": "Europe/London",
}
_OFFSET = re.compile(r"\b(?:utc|gmt) ?([+-])(\d{1,2})(?::?(\d\d))?")


def read_schedule(text: str, zone: str, now: float) -> Schedule | None:
    """None for one that a watch cannot keep. What is left unsaid is weekly, today's day, nine o'clock and `zone`."""
    plain = folded(text).replace("週", "周").replace("點", "点")
    try:
        zone = _zone_named(plain) or known_zone(zone)
        plain = _OFFSET.sub(" ", plain)
        at = _time_of_day(plain)
    except ValueError:
        return None
    today = datetime.fromtimestamp(now, ZoneInfo(zone))
    weekdays = [day for day, named in enumerate(_WEEKDAYS) if named.search(plain)]
    daily, weekly = bool(_DAILY.search(plain)), len(weekdays) or bool(_WEEKLY.search(plain))
    monthly = bool(_MONTHLY.search(plain) or _DAY_OF_MONTH.search(plain))
    if _OTHER_PERIOD.search(plain) or daily + weekly + monthly > 1:
        return None
    if monthly:
        day = _day_of_month(plain, today.day)
        return Schedule(every="month", day=day, at=at, zone=zone) if 1 <= day <= LAST_DAY else None
    if daily:
        return Schedule(every="day", at=at, zone=zone)
    return Schedule(every="week", day=weekdays[0] if weekdays else today.weekday(), at=at, zone=zone)


def known_zone(name: str) -> str:
    return _zones().get(name.casefold(), "UTC")


@cache
def _zones() -> dict[str, str]:
    return {name.casefold(): name for name in available_timezones()}


def _zone_named(plain: str) -> str:
    if offset := _OFFSET.search(plain):
        # These zones' names have the sign the other way round.
        name = f"etc/gmt{'-' if offset[1] == '+' else '+'}{int(offset[2])}"
        if int(offset[3] or 0) or name not in _zones():
            raise ValueError(offset[0])
        return _zones()[name]
    named = [_zones()[name] for name in re.findall(r"[a-z]+(?:/[a-z_-]+)+", plain) if name in _zones()]
    return next(iter(named + [zone for said, zone in _ZONES.items() if re.search(said, plain, re.ASCII)]), "")


def _time_of_day(plain: str) -> time:
    usual = next((hour for part, hour in _PARTS_OF_THE_DAY.items() if re.search(part, plain)), 9)
    if (clock := _CLOCK.search(plain)) is None:
        return time(usual)
    given = {name.rstrip("234"): value for name, value in clock.groupdict().items() if value}
    hour, minute = _number(given["hour"]), _number(given.get("minute", "0"))
    if "half" in given and hour <= 12:
        hour = hour % 12 + 12 * (given["half"] == "p")
    elif hour == 12 and usual in (0, 21):
        hour = 0
    elif usual >= 12 and hour < (11 if usual == 12 else 12):
        hour += 12
    return time(hour, minute)


def _day_of_month(plain: str, today: int) -> int:
    if found := _DAY_OF_MONTH.search(plain):
        return _number(found[found.lastindex or 0])
    return LAST_DAY if _MONTH_END.search(plain) else 1 if _MONTH_START.search(plain) else today


def _number(written: str) -> int:
    if written in _IN_WORDS or written.isdecimal():
        return _IN_WORDS.get(written) or int(written)
    tens, ten, ones = written.replace("两", "二").rpartition("十")
    digit = "零一二三四五六七八九".find
    return (10 * (digit(tens[-1]) if tens else 1) if ten else 0) + (digit(ones[-1]) if ones else 0)
