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
_WORDS = {"web search": "web|internet|网", "attached file": "attach|附件", "the team's connected source": "wiki|知识库"}
_SOURCE = r"(?:web|internet|wiki|attachments?|attached \w+)\b(?: search)?"
_ZH_SOURCE = r"联网|上网|网络|网上|附件|知识库|wiki"
_SWITCH = re.compile(
    rf"\b(?:no|without|(?:don['’]?t|do not|never|stop) (?:use|using|search|searching)) (?:the )?(?P<off>{_SOURCE})"
    rf"|\b(?:(?:use|answer) only|only use|answer from)(?: from)? (?:the )?(?P<only>{_SOURCE})(?: only)?"
    rf"|\b(?:also )?(?:search|use) the (?P<on>{_SOURCE})"
    rf"|(?:不要|不用|别|不)再?[用查搜]?\s*(?P<zh_off>{_ZH_SOURCE})(?:搜索)?"
    rf"|[只仅](?:根据|用|看)\s*(?P<zh_only>{_ZH_SOURCE})(?:回答)?"
    rf"|(?:也|可以)[用查搜]?一?下?\s*(?P<zh_on>{_ZH_SOURCE})(?:搜索)?",
    re.IGNORECASE,
)


def without_wishes(text: str) -> str:
    return _SWITCH.sub("", _WISH.sub("", text))


def switches(messages: list[str], searchable: list[Json]) -> Json:
    """Which of the sources people turned off or on. The later wish holds."""
    wishes, now = list(_SWITCH.finditer("\n".join(messages))), {}
    for wish in wishes:
        word = (wish["on"] or wish["off"] or wish["only"] or wish["zh_on"] or wish["zh_off"] or wish["zh_only"]).lower()
        for line in searchable:
            is_meant = bool(re.search(_WORDS[line["kind"]], word))
            if wish["only"] or wish["zh_only"]:
                now[line["name"]] = is_meant
            elif is_meant:
                now[line["name"]] = bool(wish["on"] or wish["zh_on"])
    return {
        "wishes": [wish[0] for wish in wishes],
        "turn_on": [name for name, on in now.items() if on],
        "turn_off": [name for name, on in now.items() if not on],
    }


def filters(messages: list[str], current: Json, searchable: list[Json]) -> Json:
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
    return _with(switches(messages, searchable), found)


def _with(switched: Json, found: Json) -> Json:
    return {**found, **switched, "wishes": (switched["wishes"][-2:] + found["wishes"])[:4]}


def allowed(message: str, searchable: list[Json]) -> Json:
    wishes = [wish for wish in _WISH.finditer(message) if wish["allow"]][:4]
    sites = [site for wish in wishes for site in _sites(wish["allow"])]
    switched = switches([message], searchable)
    return _with(switched, {"wishes": [wish[0] for wish in wishes], "allowed_domains": sites})


def _sites(text: str | None) -> list[str]:
    return [_KNOWN.get(site, site) for site in re.findall(_SITE, (text or "").lower())]
