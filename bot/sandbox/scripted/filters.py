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
    rf"|(?:\b(?:not|no|never|exclude|ignore|without|skip) (?:from |use )?|(?:不要|排除|不看|忽略)用?\s*)"
    rf"(?P<exclude>{_SITES})"
    r"|(?P<any>\bany (?:site|source) is (?:fine|ok)|(?:任何|所有|什么)网站都(?:可以|行))"
    rf"|(?P<allow>{_SITES})(?: (?:is|are) (?:fine|ok)\b|\s*也?可以用)"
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
            found[f"{side}_domains"] = found.get(f"{side}_domains", []) + _sites(wish[side])
        if wish["any"]:
            found["include_domains"] = found["exclude_domains"] = []
        found["exclude_domains"] = [site for site in found["exclude_domains"] if site not in _sites(wish["allow"])]
        if wish["span"]:
            found["start_date"] = str(date.fromisoformat(current["today"]) - timedelta(_DAYS[wish["span"].lower()]))
        if year := wish["since"] or wish["year"]:
            found["start_date"] = f"{year}-01-01"
    return found


def allowed(message: str) -> Json:
    wishes = [wish for wish in _WISH.finditer(message) if wish["allow"]][:4]
    sites = [site for wish in wishes for site in _sites(wish["allow"])]
    return {"wishes": [wish[0] for wish in wishes], "allowed_domains": sites}


def _sites(text: str | None) -> list[str]:
    return [_KNOWN.get(site, site) for site in re.findall(_SITE, (text or "").lower())]
