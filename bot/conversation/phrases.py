"""Recognises messages that are nothing but a stock phrase. No model guesses at approval."""

import re
import unicodedata
from typing import Literal

Phrase = Literal["approval", "rejection", "stop", "resume", "skip", "help", "chatter", "unclear"]

_PHRASES: dict[Phrase, str] = {
    "approval": "approve, approved, i approve, ok, okay, lgtm, yes, yep, yeah, go, go ahead, go for it, looks good, "
    "looks good to me, sounds good, start, proceed, do it, lets go, ship it, "
    "好, 好的, 可以, 行, 开始, 開始, 开始研究, 同意, 批准, 通过, 确认, 没问题, 就这样, 是的",
    "rejection": "no, nope, nah, not, dont, not good, not quite, not really, not right, wrong, reject, rejected, "
    "i dont like it, i dont like this, revise, 不, 不要, 不对, 不满意, 不太满意, 不太好, 不是, 别, 修改, 改一下, 重来",
    "stop": "stop, stop it, stop now, stop research, stop the research, cancel, abort, pause, "
    "停, 停止, 停下, 停一下, 暂停, 取消, 停止研究",
    "resume": "resume, continue, go on, carry on, 继续, 恢复, 继续研究",
    "skip": "skip, skip it, skip them, skip questions, skip the questions, 跳过",
    "help": "help, hi, hello, hey, what can you do, 帮助, 你好, 怎么用",
    "chatter": "thanks, thank you, thx, ty, cheers, a lot, so much, many thanks, great, nice, cool, perfect, got it, "
    "wait, hold on, hang on, one moment, one sec, one second, just a moment, just a sec, a minute, a moment, hmm, "
    "brb, let me think, let me check, let me see, not yet, lol, "
    "谢谢, 谢谢你, 多谢, 感谢, 辛苦, 收到, 等一下, 等下, 等等, 稍等, 稍等一下, 先等等, 我看看, 我看一下, "
    "我想想, 嗯, 不错, 哈哈",
}
_COURTESY = "please, pls, 请, 吧, 了, 啊, 呀, 啦"
_MEANINGS: dict[str, Phrase | None] = {
    **dict.fromkeys(_COURTESY.split(", ")),
    **{words: phrase for phrase, listed in _PHRASES.items() for words in listed.split(", ")},
}
_KNOWN = re.compile(
    "|".join(
        rf"(?<![a-z]){words}(?![a-z])" if words.isascii() else words
        for words in sorted(_MEANINGS, key=len, reverse=True)
    )
)
_QUICK = re.compile(r"\s*[*_]?(?:quick|快速)[*_]?\s*[:：][*_]?\s*", re.IGNORECASE)
_HAN, _KANA_OR_HANGUL = re.compile(r"[\u4e00-\u9fff]"), re.compile(r"[\u3040-\u30ff\uac00-\ud7af]")


def phrase_of(text: str) -> Phrase | None:
    """None if the message says anything more, as "ok, but add pricing" does."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    struck = re.search(r"~\w+~", plain)
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r":[a-z0-9_+-]+:|['’]", "", plain)))
    if _KNOWN.sub("", words).strip():
        return None
    found = {_MEANINGS[match] for match in _KNOWN.findall(words)} - {None}
    if "rejection" in found:
        return "rejection"
    if "stop" in found:
        return "stop"
    if len(found) > 1 or ("approval" in found and ("?" in plain or struck)):
        return "unclear"
    return next(iter(found), None) or "chatter"


def without_quick(text: str) -> tuple[str, bool]:
    """The question, and whether it opened with `quick:`."""
    opening = _QUICK.match(text)
    return (text[opening.end() :], True) if opening else (text, False)


def language_of(text: str) -> str:
    """Which fixed wording to answer in. A Chinese name in an English sentence does not make it Chinese."""
    prose = re.sub(r"https?://[!-~]+", "", text)
    han = len(_HAN.findall(prose))
    return "zh" if han and han >= len(re.findall("[A-Za-z]+", prose)) and not _KANA_OR_HANGUL.search(prose) else "en"
