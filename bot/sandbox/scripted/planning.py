"""Replies for the stages before research, and for routing a follow-up."""

import re

from bot.sandbox.calls import Json
from bot.sandbox.scripted import aspects
from bot.sandbox.scripted.filters import allowed, filters, without_wishes
from bot.sandbox.scripted.intents import RESHAPE
from bot.sandbox.scripted.language import of_text
from bot.sandbox.scripted.prompt import Prompt
from bot.sandbox.scripted.questions import count_asked, keywords, kind_of, number, options_in
from bot.sandbox.scripted.shapes import shape_in, without_shape

_PRIORITIES = ("high", "high", "medium", "medium", "low")
_USUAL_PARTS = 4
_ADD = re.compile(
    r"(?:\badd (?:an? |one |another )?(?:(?:part|section|note|subtopic|chapter) (?:on|about|for) )?"
    r"|\b(?:go|dig) deeper (?:on|into) |\bresearch more (?:on|about) |\balso cover "
    r"|(?:增加|加上|添加|补充|再加|加)一?[个节]?(?:关于)?|深入(?:研究|调研|了解)?一?下?)([^.,;!\n。，；！]+)",
    re.IGNORECASE,
)
_DROP = re.compile(
    r"\b(?:drop|remove|delete|cut) (?:the )?(?:(?:part|section|subtopic) (?:on |about )?)?"
    r"([^.,;!\n]+?)(?= and |[.,;!\n]|$)"
    r"|(?:去掉|删掉|删除|删去)([^。，；！\n]+)",
    re.IGNORECASE,
)
_POSITION = re.compile(r"第?\s*(\d+|one|two|three|four|five|[一二三四五六七八九十])\s*个?(?:部分|节|点|子主题)?")


def clarify(prompt: Prompt) -> Json:
    kind = kind_of(prompt.subject)
    questions = [
        {
            "text": prompt.say(f"{key}.text"),
            "suggestions": prompt.say(f"{key}.suggestions").split("|"),
            "assumption": prompt.say(f"{key}.assumption"),
        }
        for key in ("focus", "use")
    ]
    shape = shape_in([prompt.question], {}, prompt.say("verdicts"))
    return {"kind": kind, "language": prompt.language, "shape": shape, "questions": [] if kind == "fact" else questions}


def quick(prompt: Prompt) -> Json:
    queries = [keywords(prompt.subject) or prompt.subject, prompt.subject]
    wishes = filters([prompt.question], {"today": prompt.line("brief")["today"]}, prompt.lines("searchable"))
    return {"kind": kind_of(prompt.subject), "language": prompt.language, "queries": queries, **wishes}


def scope(prompt: Prompt) -> Json:
    messages = [line.get("text", "") for line in prompt.lines("messages")]
    return filters(messages, prompt.line("filters"), prompt.lines("searchable"))


def lift(prompt: Prompt) -> Json:
    return allowed(prompt.line("messages").get("text", ""), prompt.lines("searchable"))


def outline(prompt: Prompt) -> Json:
    brief, subject = prompt.line("brief"), prompt.subject
    kind = brief["kind"]
    count = count_asked(" ".join([prompt.question, *brief.get("replies", [])]))
    if kind == "fact" and not count:
        parts = [{"topic": prompt.say("fact_topic"), "explain": prompt.say("explain_fact"), "priority": "high"}]
    else:
        parts = _resized([], count or _USUAL_PARTS, prompt)
    options = options_in(subject) if kind in ("comparison", "decision") else []
    if kind == "comparison" and not options:
        options = [*keywords(subject).split(), "A", "B"][:2]
    asked = [prompt.say("research_question", topic=part["topic"].lower()) for part in parts[:3] if len(parts) > 1]
    return {
        "main_topic": subject[:150].rstrip(" .。"),
        "research_questions": [subject, *asked],
        "sub_topics": parts,
        "options": options,
        "criteria": [aspect.name(prompt.language) for aspect in aspects.ALL[:3]] if options else [],
        "queries": [keywords(subject) or subject, subject],
        "shape": shape_in(brief.get("replies", []), prompt.line("shape"), prompt.say("verdicts")),
    }


def scout(prompt: Prompt) -> Json:
    return {}


def revision_queries(prompt: Prompt) -> Json:
    wanted = [topic for line in prompt.lines("feedback") for topic in _additions(line.get("text", ""))]
    return {"queries": [f"{keywords(prompt.subject)} {topic}" for topic in wanted[:2]] or [prompt.subject]}


def revise(prompt: Prompt) -> Json:
    shown = [{"topic": part["topic"], "explain": "", "priority": part["priority"]} for part in prompt.lines("parts")]
    feedback, changes = [line.get("text", "") for line in prompt.lines("feedback")], []
    shape = shape_in(feedback, prompt.line("shape"), prompt.say("verdicts"))
    plan = {"options": [], "criteria": [], **prompt.line("outline"), "shape": shape}
    parts = list(shown)
    for text in (without_shape(without_wishes(each)) for each in feedback):
        dropped = [part for found in _DROP.finditer(text) for part in _meant(found[1] or found[2], shown)]
        for part in dropped:
            if part in parts and len(parts) > 1:
                parts.remove(part)
                changes.append(prompt.say("change.dropped", topic=part["topic"]))
        if count := None if dropped else count_asked(text):
            parts = _resized(parts, count, prompt)
            changes.append(prompt.say("change.resized", count=count))
        for topic in _additions(text):
            added = {"topic": topic, "explain": prompt.say("added", topic=topic), "priority": "medium"}
            parts = [*[part for part in parts if part["topic"] != topic][:9], added]
            changes.append(prompt.say("change.added", topic=topic))
    return {**plan, "sub_topics": parts, "changes": " ".join(changes)[:500] or prompt.say("change.none")}


def route(prompt: Prompt) -> Json:
    message = prompt.line("message").get("text", "")[:300]
    asks = message.rstrip().endswith(("?", "？"))
    wants_more = (_additions(message) or _DROP.match(message)) and (not asks or re.search("deeper|深入", message))
    reshapes = not asks and re.search(RESHAPE, message.lower())
    words = keywords(message) or message
    return {
        "wants": "research" if wants_more else "reshape" if reshapes else "answer",
        "question": message,
        "language": of_text(message),
        "queries": [words or prompt.subject, f"{words} {keywords(prompt.subject)}"],
    }


def _additions(text: str) -> list[str]:
    topics = (
        re.sub(r"(?:方面)?的?(?:部分|内容|章节|一节)$| please$|[?？]", "", found).strip()
        for found in _ADD.findall(text)
    )
    return [topic[0].upper() + topic[1:100] for topic in topics if topic]


def _meant(words: str, parts: list[Json]) -> list[Json]:
    if position := _POSITION.fullmatch(words.strip()):
        return parts[number(position[1]) - 1 :][:1]
    return [part for part in parts if aspects.terms_of(words) & aspects.terms_of(part["topic"])][:1]


def _resized(parts: list[Json], count: int, prompt: Prompt) -> list[Json]:
    language, taken = prompt.language, {part["topic"] for part in parts}
    spare = [each for each in aspects.for_kind(prompt.line("brief")["kind"]) if each.name(language) not in taken]
    comma = "、" if language == "zh" else ", "
    more = [
        {
            "topic": aspect.name(language),
            "explain": prompt.say("explain", words=comma.join(aspect.words(language)[:3])),
            "priority": _PRIORITIES[at % len(_PRIORITIES)],
        }
        for at, aspect in enumerate(spare, len(parts))
    ]
    return [*parts, *more][:count]
