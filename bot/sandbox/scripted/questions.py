"""What the stand-in makes of a question: its subject, its kind and its options."""

import re

from bot.sandbox.scripted.filters import without_wishes
from bot.sandbox.scripted.shapes import without_shape
from pipeline.sources.terms import terms

_COUNT = re.compile(
    r"(?:\b(?:in|with|make it|use) )?\b(\d+|two|three|four|five|six|ten) (?:subtopics?|parts?)\b"
    r"|(?:分成?|改成|改为)?\s*(\d+|[两二三四五六十])\s*个?(?:子主题|子课题|部分)",
    re.IGNORECASE,
)
_NUMBERS = {
    **dict(
        zip(["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], range(1, 11), strict=True)
    ),
    **dict(zip("一二三四五六七八九十", range(1, 11), strict=True)),
    "两": 2,
}
_FILLER = re.compile(
    r"https?://\S+|\b(?:compare|should|could|would|we|our|i|me|my|us|use|vs|versus|many|much|about|please|tell|look|get"
    r"|differ|choose|best|each|research|und|oder|für|welche[rs]?|wie|ist|sind|eine?|der|die|das)\b"
    r"|是多少|是什么|为什么|有哪些|有什么|要不要|怎么样|怎么|如何|哪些|哪个|什么|多少|应该|还是|对比|比较|可以|进行|一下|请问"
    r"|[的了吗呢和与在是有做让选]",
    re.IGNORECASE,
)
_DECISION = re.compile(r"\bshould\b|\bworth\b|\bchoose\b|应该|要不要|该不该|值得|还是|怎么做", re.IGNORECASE)
_FACT = re.compile(
    r"^(?:what|when|who|where|which|why|how (?:many|much|long|old|fast)|is|does|did)\b"
    r"|多少|[是了]?什么|哪[一年里个位]|谁|何时|支持哪些",
    re.IGNORECASE,
)
_LISTS = (
    r"(?:compare|between)\s+(.+?)(?:\s+(?:for|in|on|as)\s|[:?.]|$)",
    r"how do\s+(.+?)\s+(?:differ|compare)",
    r"\b(?:use|choose|pick|buy)\s+(.+?\sor\s.+?)(?:\s+(?:for|in|on|as)\s|[:?]|$)",
    r"(?:对比|比较)一?下?\s*(.+?)(?:[：:，,？?。的]|$)",
    r"(?:选择?|用)\s*([^，,]+?还是.+?)(?:[：:，,？?。]|$)",
    r"(\S+\s+(?:vs\.?|versus)\s+[^\s?]+)",
)
_BETWEEN = re.compile(r",\s*(?:and |or )?|\s(?:and|or|with|vs\.?|versus)\s|[、和与]|还是", re.IGNORECASE)


def number(written: str) -> int:
    return int(written) if written.isdigit() else _NUMBERS[written.lower()]


def count_asked(text: str) -> int | None:
    found = _COUNT.search(text)
    return min(max(number(found[1] or found[2]), 1), 10) if found else None


def subject_of(question: str, discussion: str = "") -> str:
    """The question without its instructions or, if it only points at a discussion, the discussion."""
    subject = " ".join(_COUNT.sub("", without_shape(without_wishes(question))).replace("()", "").split()).strip(
        " ,，;；"
    )
    if discussion and len(key_terms(subject)) < 2:
        subject = " ".join(discussion.split())
    return subject[:300] or question[:300]


def keywords(text: str) -> str:
    return " ".join(re.sub(r"[?？,，:：。、]", " ", _FILLER.sub(" ", text)).split())


def key_terms(text: str) -> set[str]:
    return {term for term in terms(keywords(text)) if not term.isdigit()}


def options_in(subject: str) -> list[str]:
    for pattern in _LISTS:
        if found := re.search(pattern, subject, re.IGNORECASE):
            options = list(dict.fromkeys(filter(None, (each.strip()[:60] for each in _BETWEEN.split(found[1])))))
            if len(options) > 1:
                return options[:6]
    return []


def kind_of(subject: str) -> str:
    if _DECISION.search(subject):
        return "decision"
    if options_in(subject):
        return "comparison"
    return "fact" if _FACT.search(subject) else "exploration"
