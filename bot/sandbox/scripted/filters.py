"""Finds wishes about sites and dates in what people wrote."""

import re
from datetime import date, timedelta

from bot.sandbox.calls import Json

_KNOWN = {"reddit": "reddit.com", "wikipedia": "wikipedia.org", "github": "github.com", "知乎": "zhihu.com"}
_SITE = rf"(?:[a-z0-9-]+\.)+[a-z]{{2,}}|{'|'.join(_KNOWN)}"
_SITES = rf"(?:{_SITE})(?:(?:,? and |,? or |, |\s*[、和]\s*)(?:{_SITE}))*"
_DAYS = {"week": 7, "month": 30, "year": 365, "周": 7, "月": 30, "年": 365}
_WISH = re.compile(
    rf"(?:\bonly (?:[a-z]+ ){{0,4}}|[只仅][看用查搜]\s*)(?P<include>{_SITES})"
    rf"|(?:\b(?:not|no|exclude|ignore|without|skip) (?:from |use )?|(?:不要|排除|不看|忽略)用?\s*)(?P<exclude>{_SITES})"
    r"|(?:(?:from |in |only )*(?:the )?\b(?:past|last) |(?:只看)?(?:最近|过去|近)一个?)"
    r"(?P<span>week|month|year|[周月年])"
    r"|(?:ignore anything before|nothing before|only since|only from) (?P<since>20\d\d)"
    r"|(?:忽略|不要|只看)\s*(?P<year>20\d\d)\s*年(?:之前|以前|以来|之后|以后)(?:的(?:内容|资料))?",
    re.IGNORECASE,
)


def without_wishes(text: str) -> str:
    return _WISH.sub("", text)


def filters(messages: list[str], current: Json) -> Json:
    wishes = list(_WISH.finditer("\n".join(messages)))[:4]
    found: Json = {"wishes": [wish[0] for wish in wishes], **{key: current[key] for key in current if key != "today"}}
    for wish in wishes:
        for side in ("include", "exclude"):
            sites = [_KNOWN.get(site, site) for site in re.findall(_SITE, (wish[side] or "").lower())]
            found[f"{side}_domains"] = found.get(f"{side}_domains", []) + sites
        if wish["span"]:
            found["start_date"] = str(date.fromisoformat(current["today"]) - timedelta(_DAYS[wish["span"].lower()]))
        if year := wish["since"] or wish["year"]:
            found["start_date"] = f"{year}-01-01"
    return found
