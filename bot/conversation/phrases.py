"""Recognises messages that are nothing but stock phrases, which need no model."""

import re
import unicodedata
from typing import Literal

Phrase = Literal[
    "approval", "yes", "praise", "rejection", "stop", "wait", "resume", "skip", "status", "delete", "list_notes",
    "help", "chatter", "unclear",
]  # fmt: skip

_PHRASES: dict[Phrase, str] = {
    "approval": "approve, approved, i approve, ok, okay, lgtm, go, go ahead, go for it, looks good, looks good to me, "
    "sounds good, start, start it, run it, proceed, do it, lets go, ship it, sure, "
    "好, 好的, 可以, 行, 开始, 開始, 开始研究, 同意, 批准, 通过, 确认, 确定, 没问题, 就这样",
    "yes": "yes, yep, yeah, 是的",
    "praise": "great, looks great, nice, cool, perfect, fine, good, awesome, ja, oui, sí, はい, 不错, 很好",
    "rejection": "no, nope, nah, not, dont, do not, not good, not quite, not really, not right, wrong, reject, "
    "rejected, i dont like it, i dont like this, revise, "
    "不, 不要, 不对, 不满意, 不太满意, 不太好, 不是, 别, 修改, 改一下, 重来",
    "stop": "stop, stop it, stop this, stop that, stop research, stop researching, stop the research, cancel, "
    "cancel it, cancel this, abort, pause, never mind, nevermind, forget it, dont continue, do not continue, "
    "停, 停止, 停下, 停一下, 暂停, 取消, 停止研究, 算了, 不要继续, 别继续",
    "wait": "wait, hold on, hang on, one moment, one sec, one second, just a moment, just a sec, a minute, a moment, "
    "not yet, 等一下, 等下, 等等, 稍等, 稍等一下, 先等等",
    "resume": "resume, continue, go on, carry on, 继续, 恢复, 继续研究",
    "skip": "skip, skip it, skip them, skip questions, skip the questions, 跳过",
    "status": "status, progress, how is it going, hows it going, any update, any updates, "
    "进度, 状态, 进展如何, 怎么样了",
    "delete": "delete this session, delete the session, delete session, 删除会话, 删除这个会话, 删除本次会话",
    "list_notes": "notes, list notes, show notes, what do you remember, 备注, 查看备注",
    "help": "help, hi, hello, hey, what can you do, 帮助, 你好, 怎么用",
    "chatter": "thanks, thank you, thx, ty, cheers, a lot, so much, many thanks, got it, hmm, brb, let me think, "
    "let me check, let me see, lol, 谢谢, 谢谢你, 多谢, 感谢, 辛苦, 收到, 我看看, 我看一下, 我想想, 嗯, 哈哈",
}
_FILLERS = "please, pls, and, now, 请, 吧, 了, 啊, 呀, 啦"
_MEANINGS: dict[str, Phrase | None] = {
    **dict.fromkeys(_FILLERS.split(", ")),
    **{words: phrase for phrase, listed in _PHRASES.items() for words in listed.split(", ")},
}
_KNOWN = re.compile(
    "|".join(
        rf"(?<![a-z]){words}(?![a-z])" if words.isascii() else words
        for words in sorted(_MEANINGS, key=len, reverse=True)
    )
)
_EMOJI = re.compile(r":[a-z0-9_+-]+:|[\u2190-\u2bff\U0001f000-\U0001faff]")
_SKIN_TONE = re.compile(r":skin-tone-\d:|[\U0001f3fb-\U0001f3ff]")
_EMOJI_MEANINGS: dict[str, Phrase] = {
    **dict.fromkeys([*"👍👌✅🚀", ":+1:", ":thumbsup:", ":ok_hand:", ":white_check_mark:", ":rocket:"], "praise"),
    **dict.fromkeys([*"👎❌🚫", ":-1:", ":thumbsdown:", ":x:", ":no_entry_sign:"], "rejection"),
    **dict.fromkeys([*"🛑⏹", ":octagonal_sign:", ":black_square_for_stop:"], "stop"),
}
_NEGATED = re.compile(
    r"(?:\bdon['’]?t|\bnot)\s+(?:stop|cancel|abort|pause|delete|wait)|(?:不要?|别)(?:停|暂停|取消|删|等)"
)
_STOP_WORD = re.compile(r"\b(?:stop|cancel|abort|halt|pause)\b(?! \w+ing\b)|停|取消")
_QUICK = re.compile(r"\s*[*_]?(?:quick|快速)[*_]?\s*[:：][*_]?\s*", re.IGNORECASE)


def phrase_of(text: str) -> Phrase | None:
    """None if the message says anything more, as "ok, but add pricing" does."""
    plain = _SKIN_TONE.sub("", folded(text))
    words = " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", _EMOJI.sub(" ", plain))))
    if _KNOWN.sub("", words).strip() or _NEGATED.search(plain):
        return None
    emoji = {_EMOJI_MEANINGS.get(it, "chatter") for it in _EMOJI.findall(plain)}
    found = {phrase for match in _KNOWN.findall(words) if (phrase := _MEANINGS[match])} | emoji
    if "stop" in found:
        return "stop"
    if found & {"delete", "status", "list_notes"} and found & {"approval", "yes", "rejection"}:
        return None
    if "wait" in found:
        return "wait"
    if "rejection" in found:
        return None if "resume" in found else "rejection"
    if agreement := found & {"approval", "yes"}:
        if found - agreement - {"praise"} or re.search(r"\?|~[^~]+~|\.\.\.|:-?[(/]", plain):
            return "resume" if found - agreement == {"resume"} else "unclear"
        return "approval" if "approval" in agreement else "yes"
    meant = found - {"chatter", "praise"} or found - {"chatter"} or {"chatter"}
    return meant.pop() if len(meant) == 1 else None


def mentions_stopping(text: str) -> bool:
    return bool(_STOP_WORD.search(folded(text))) and not _NEGATED.search(folded(text))


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


def without_quick(text: str) -> tuple[str, bool]:
    """The question, and whether it opened with `quick:`."""
    opening = _QUICK.match(text)
    return (text[opening.end() :], True) if opening else (text, False)
