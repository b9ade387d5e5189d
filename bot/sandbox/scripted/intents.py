"""The reply that says what a message asks for."""

import re

from bot.sandbox.calls import Json
from bot.sandbox.scripted.prompt import Prompt
from bot.sandbox.scripted.questions import key_terms

RESHAPE = r"\b(?:one page|as a checklist|shorter|rewrite it|in (?:chinese|english))\b|再写一份|一页|精简"
_QUESTION = r"[?？]$|^(?:what|why|how|which|compare|should|research)\b|对比|比较|调研|多少|什么"
_IN_ANY_STATE = {
    "list_notes": r"\b(?:what|which|list|show)\b.*\b(?:notes|remember)\b|(?:哪些|列出|查看).*备注",
    "remember": r"^(?:please )?remember\b|^from now on\b|记住",
    "forget": r"^(?:please )?forget (?!it\b)|忘掉|忘记",
    "other": r"^(?:(?:can|could) you |please )?(?:e-?mail|book|schedule|forward|post)\b|发邮件|转发给|帮我订",
    "unwatch": r"\bno more updates\b|不用再?更新",
    "watch": r"^(?:watch|keep an eye on) (?:this|it)\b|每[天周月].*更新",
    "check": r"^(?:(?:can|could) you |please )?(?:fact.?check|verify)\b|^is (?:this|that) (?:true|right)\b|核实",
    "delete": r"\b(?:delete|erase|wipe)\b.*\b(?:session|everything)\b|[删清].*(?:会话|记录)|(?:会话|记录).*[删清]",
    "stop": r"\b(?:kill|halt|scrap|call off|shut) (?:it|this|that)\b|别查了|不做了",
    "status": r"\b(?:how far along|much longer|are you done)\b|还要多久|到哪一步",
}
_BY_STATE = {
    "reviewing": {"approve": r"\b(?:fire away|works for me|happy with)\b|就按这个"},
    "researching": {"lift": r"\b(?:again|no longer|scratch|take back)\b|不用限制|不再限制|撤回"},
    "done": {"export": r"\b(?:download|as a file)\b|下载", "reshape": RESHAPE},
}
_USUAL = {"none": "research", "clarifying": "answer", "researching": "steer", "done": "follow_up"}
_USUAL |= dict.fromkeys(("checking", "checked"), "follow_up")


def intent(prompt: Prompt) -> Json:
    session, text = prompt.line("session"), prompt.line("message").get("text", "").strip().lower()
    state = session["state"]
    patterns = _IN_ANY_STATE | _BY_STATE.get("done" if state == "checking" and session.get("has_report") else state, {})
    if session.get("paused"):
        patterns["resume"] = r"\b(?:try again|keep going)\b|接着"
    if session.get("outside_thread"):
        patterns["research"] = _QUESTION
    elif state == "checked":
        patterns |= {"follow_up": r"\b(?:sentence|text|check)\b|句", "research": _QUESTION}
    elif session.get("has_report") or state == "researching":
        patterns |= {"deepen": r"\bgo deeper\b|深入研究", "follow_up": r"[?？]$"}
    found = next((name for name, pattern in patterns.items() if re.search(pattern, text)), _USUAL.get(state, "revise"))
    if found != "lift":
        return {"intent": found}
    steering = prompt.lines("steering")
    named = [line for line in steering if key_terms(line["instruction"]) & key_terms(text)]
    return {"intent": found, "lifts": [line["number"] for line in named or steering[-1:]]}
