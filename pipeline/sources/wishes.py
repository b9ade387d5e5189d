"""What code alone can tell of people's wishes about the web, in English and Chinese. A model reads the rest."""

import re
import unicodedata

from pipeline.sources.terms import UNSPACED

_THE_WEB = (
    r"(?:(?:the|any|a) )?(?:(?:open|public) )?"
    r"(?:(?:web|internet|online|external|outside) ?(?:search(?:es|ing)?|sources?|research|lookups?)"
    r"|web|internet|tavily)"
)
_OURS = r"(?:(?:the|this|these|my|our) )?(?:(?:attached|uploaded)(?: \w+){0,2}|attachments?)"
_REFUSAL = re.compile(
    r"(?:(?:and|but|please|just|so|with|also|from now on) )*(?:"
    rf"(?:no(?: more)?|without(?: using| searching)?|skip|stay off|turn off) {_THE_WEB}"
    r"|(?:don'?t|do not|never|stop) "
    rf"(?:(?:use|using|search|searching|touch|browse|do) {_THE_WEB}|(?:go|going|search|searching|look) online)"
    rf"|(?:use only|only use|answer only from) {_OURS}|(?:use|answer from) {_OURS} only"
    r")(?: (?:please|at all|any ?more|here|for this(?: one| question)?|this time|from now on))*"
    r"|(?:以后|接下来)?[请但也]?(?:(?:不要|不用|不许|不准|不得|别|勿|禁止|无需|不)再?(?:联网|上网|[搜查]索?网[络上页]|使?用(?:网络|互联网))"
    r"(?:搜索|搜|查询|查找|查|检索)?(?:资料)?了?|[只仅](?:根据|依据|用|看|使用)附件(?:内容)?(?:回答)?)"
)
_BETWEEN_CLAUSES = re.compile(rf"<?https?://[!-~]+|[.,;:!?()\n。、—–*_]| - |(?<=[{UNSPACED}]) ")
_COURTESIES = ("", "please", "thanks", "thank you", "from now on", "谢谢")
_WEB = re.compile(r"\bweb|internet|online|\bnet\b|google|tavily|网|ウェブ|ネット|웹|인터넷|интернет")
_PLACES = re.compile(r"search|brows|extern|outside|attach|upload|\bfiles?\b|\bwiki\b|[搜检]索|外部|附件|文件")
_LIMITING = re.compile(
    r"\b(?:no|not|never|without|only|alone|stop|skip|avoid|off|dont|ohne|kein\w*|nicht|sans|pas|sin|sem|без|не)\b"
    r"|n't|[不别勿禁无只仅]|ない|なし|せず|없이|말고"
)


def rules_out_web(text: str) -> bool:
    """Whether a whole clause says so. "How do I install it without internet?" does not."""
    return any(map(_REFUSAL.fullmatch, _clauses(text)))


def only_rules_out_web(text: str) -> bool:
    """Whether it says so and nothing else."""
    return rules_out_web(text) and all(_REFUSAL.fullmatch(each) or each in _COURTESIES for each in _clauses(text))


def may_limit_sources(text: str) -> bool:
    """A wide guess, which decides only whether a model is asked."""
    text = _plain(text)
    return (
        "offline" in text
        or "离线" in text
        or bool(_LIMITING.search(text) and (names_web(text) or _PLACES.search(text)))
    )


def names_web(text: str) -> bool:
    return bool(_WEB.search(_plain(text)))


def _clauses(text: str) -> list[str]:
    return [" ".join(clause.replace("-", " ").split()) for clause in _BETWEEN_CLAUSES.split(_plain(text))]


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
