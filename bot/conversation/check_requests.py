"""Tells a request for a check from the text that is to be checked, so that the text is never taken for a wish."""

import re
from dataclasses import dataclass

from pipeline.check import words_in
from pipeline.checking.links import urls_in
from pipeline.sources.wishes import may_limit_sources, rules_out_web
from storage.session import Attachment

REMARK_WORDS = 30
"""Beside a file or a link, so few words are a remark on the text and not the text itself."""

_COURTESY = r"hey|hi|please|pls|thanks|(?:can|could|would) you|for me|for (?:accuracy|errors)|请|麻烦你?|帮我|帮忙|谢谢"
_THE_WEB = r"(?:the )?(?:web|internet)(?: search(?:es)?)?"
_WEB_OFF = (
    rf"(?:(?:but|and) )?(?:no[ -]|without (?:using )?|(?:don['’]?t|do not) (?:use|search) ){_THE_WEB}|offline"
    r"|(?:不要?|不用|别|无需)(?:联网|上网|(?:使用|用|搜索|搜)?(?:网络|互联网))(?:搜索)?|离线"
)
_WEB_ON = rf"(?:with|using|on|(?:also )?(?:use|search)) {_THE_WEB}|(?:可以)?联网"
_VERB = r"(?:fact[- ]?)?check|(?:事实)?(?:核查|核实)(?:一?下)?"
_NOUN = (
    r"(?:text|draft|message|file|link|page|article|(?:blog )?post|paragraph|doc|document|report|pdf|claim|statement"
    r"|(?:slide )?deck|slides?|presentation|spreadsheet|workbook|e-?mail|memo|essay|summary|paper|press release)"
)
_OBJECT = (
    rf"(?:this|these|(?:the )?(?:following|attached|above))(?: {_NOUN})?|my {_NOUN}|the {_NOUN} (?:above|below)"
    r"|[^\s:/]{1,80}\.[a-z]{2,4}(?= against )"
    r"|(?:这|以下|下面|上面|上述|附件)[这一段个篇条份句封的里中]{0,4}"
    r"(?:话|文字|内容|文章|消息|文件|链接|草稿|报告|说法|文档|幻灯片|演示文稿| ?ppt|表格|邮件|稿子|稿件)?"
)
_AGAINST = r"(?:only )?(?:against|using) (?:[^:：,，.?!\n]|\.(?=\w)|:(?=//)){1,100}|只?对照[^:：,，。\n]{1,40}?"
_GAP = r"[ ,，.。()（）]{0,4}"
_EMOJI = r":[a-z][a-z_0-9-]{1,30}:(?!\S)|[\^👆👇☝🙏]\ufe0f?"
_TERMS = rf"(?:{_GAP}(?:{_COURTESY}|{_WEB_OFF}|{_WEB_ON}|{_EMOJI})){{0,5}}[)）]?"
_SOURCES = rf"(?:[ ,，]{{0,2}}(?:{_AGAINST}){_TERMS})?"
_END = (
    r"[*_`]?[ \t]{0,9}(?:(?P<colon>[:：])(?:[*_`](?=\s))?|[.?!]{0,9}[ \t]{0,9}(?:\n|\Z)"
    r"|[.?!,] |[。？！]|[-–—] |(?=[\"“「]|https?://))"
)
_ASKING = rf"\s*+[*_`]?{_TERMS}{_GAP}(?P<verb>{_VERB})(?P<object> ?(?:{_OBJECT}))?{_TERMS}"
_REQUEST = re.compile(_ASKING + _SOURCES + _END, re.IGNORECASE)
_UNMARKED_REQUEST = re.compile(rf"{_ASKING}(?: that| whether| if)?[ ，]", re.IGNORECASE)
_ONLY_TERMS = re.compile(rf"\W{{0,9}}(?:{_OBJECT})?{_TERMS}{_SOURCES}\W{{0,9}}", re.IGNORECASE)
_LABEL = re.compile(r"\s*+[*_`]?(?:check|核查)[*_`]?\s*[:：][*_`]?", re.IGNORECASE)
_BREAK = re.compile(r"(?<!\d):(?!//)|：|\n|[?？](?=\s*[\"“「])")
_ASKS = re.compile(r"check|verify|true|right|correct|accura|核|查|对不对|属实|准确|真", re.IGNORECASE)
_LIMITS = re.compile(r"\b(?:against|using|only|not|never|since|after|before)\b|对照|[只不别]", re.IGNORECASE)
_POINTS = re.compile(
    rf"\b(?:this|that|it|these|above)\b(?:,? (?:{_NOUN}s?|is|true|right|correct|accurate|{_COURTESY}))*\W*$"
    r"|(?:这|那|上面|上述)[^，,。]{0,12}$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Asking:
    request: str
    """The words that are addressed to the bot."""
    text: str
    """What was typed to be checked. Empty if the text is a file, a link or another message."""

    @property
    def is_label(self) -> bool:
        return bool(_LABEL.fullmatch(self.request))

    @property
    def web(self) -> bool | None:
        """None if the request does not say."""
        if re.search(_WEB_OFF, self.request, re.IGNORECASE) or rules_out_web(self.request):
            return False
        allows = re.search(_WEB_ON, self.request, re.IGNORECASE) and not may_limit_sources(self.request)
        return True if allows else None

    @property
    def wishes(self) -> list[str]:
        """The request, if a model should look in it for wishes about sources. A link in it is no such wish."""
        request = without_links(self.request)
        doubtful = self.web is None and may_limit_sources(request)
        return [request] if doubtful or (self.web is not False and _LIMITS.search(request)) else []

    @property
    def names_sources(self) -> bool:
        return bool(re.search("against|对照", self.request, re.IGNORECASE))


def asks_for_check(message: str) -> bool:
    """By code alone. "check https://…" and "check, the price is off" may as well be feedback on an outline."""
    if not (found := _REQUEST.match(message)):
        return False
    plain_verb = found["verb"].lower() == "check"
    return bool(found["colon"] or found["object"]) or not plain_verb or not message[found.end() :].strip()


def sets_web(message: str) -> bool:
    """Whether a reply to an offer turns the web off or on."""
    if asks_for_check(message):
        return False
    return rules_out_web(message) or (Asking(message, "").web is not None and bool(_ONLY_TERMS.fullmatch(message)))


def split(message: str, attachments: list[Attachment]) -> Asking:
    """For a message that code or the model takes to ask for a check."""
    if found := _REQUEST.match(message):
        request, text, marked = found[0], message[found.end() :].strip(), bool(found["colon"])
    elif (gap := _BREAK.search(message, 0, 200)) and _ASKS.search(message[: gap.start()]):
        request, text, marked = message[: gap.end()], message[gap.end() :].strip(), gap[0] != "\n"
    elif words_in(message) <= REMARK_WORDS and (attachments or _POINTS.search(message)):
        return Asking(message, "")
    elif found := _UNMARKED_REQUEST.match(message):
        request, text, marked = found[0], message[found.end() :].strip(), False
    else:
        return Asking("", message)
    asking, unlinked = Asking(request, text), without_links(text)
    has_document = text.startswith(("http://", "https://")) or any(it.kind == "file" for it in attachments)
    is_remark = has_document and not (marked or asking.names_sources) and words_in(unlinked) <= REMARK_WORDS
    return Asking(message, "") if is_remark or _ONLY_TERMS.fullmatch(unlinked) else asking


def without_links(text: str) -> str:
    kept, at = [], 0
    for start, url in urls_in(text):
        kept.append(text[at:start])
        at = start + len(url)
    return "".join([*kept, text[at:]])
