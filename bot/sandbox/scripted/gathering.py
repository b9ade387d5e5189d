"""Replies for the stages that find and weigh sources."""

import re

from bot.sandbox.calls import Json
from bot.sandbox.scripted import aspects
from bot.sandbox.scripted.prompt import Prompt
from bot.sandbox.scripted.questions import key_terms, keywords
from bot.sandbox.scripted.sentences import Sentence, in_own_language, relevant_sources, sentences_of
from pipeline.sources.terms import terms

_RIVALRY = re.compile(r"\bcompetes with\b|\bbeats\b|\bour (?:rival|competitor)|竞品|完胜", re.IGNORECASE)
_FORUM = re.compile(r"reddit|forum|stackoverflow|zhihu|v2ex")
_FALLBACK = 3


def search(prompt: Prompt) -> Json:
    return {"essentials": [prompt.line("subtopic")["topic"][:200]], "queries": _queries(prompt)}


def _queries(prompt: Prompt) -> list[str]:
    topic, subject = prompt.line("subtopic")["topic"], keywords(prompt.subject) or prompt.subject
    aspect = next((each for each in aspects.ALL if topic == each.name(prompt.language)), None)
    if topic == prompt.say("fact_topic"):
        return [subject, prompt.subject]
    queries = [
        f"{subject} {' '.join(aspect.words(prompt.language)[:3]) if aspect else topic}",
        f"{topic} {subject[:60]}",
    ]
    names = " ".join(re.findall(r"[A-Za-z][\w.+-]*", subject, re.ASCII))
    if prompt.language != "en" and names:
        return [*queries, f"{names} {aspect.words('en')[0] if aspect else 'overview'}"]
    return [*queries, subject]


def rate(prompt: Prompt) -> Json:
    wanted = key_terms(prompt.subject)
    relevant = relevant_sources(prompt, wanted)
    ratings = []
    for source in (line for line in prompt.lines("sources") if "source" in line):
        count = relevant.get(source["source"], 0)
        level = "low" if not count else "high" if 2 * count > len(wanted) else "medium"
        text = " ".join([source.get("title", ""), *(p.text for p in prompt.passages.values() if p.source is source)])
        site = source.get("site", "")
        standing = "competitor" if _RIVALRY.search(text) else "forum" if _FORUM.search(site) else "unknown"
        levels = dict.fromkeys(("match", "coverage", "novelty", "overall"), level)
        ratings.append({"source": source["source"], "publisher": site[:100], "standing": standing, **levels})
    return {"ratings": ratings}


def reflect(prompt: Prompt) -> Json:
    best: dict[str, Sentence] = {}
    for sentence in _on_subtopic(prompt):
        best.setdefault(sentence.passage.source["source"], sentence)
    noted = list(best.items())[:10]
    headings = {sentence.passage.heading or prompt.line("subtopic")["topic"]: label for label, sentence in noted}
    details = [{"source": label, "detail": prompt.say("detail", topic=name[:100])} for name, label in headings.items()]
    return {
        "sources": [
            {"source": label, "establishes": s.text[:200], "passages": [s.passage.label]} for label, s in noted
        ],
        "key_points": [{"point": sentence.text[:200], "why": prompt.say("why")} for _, sentence in noted[:3]],
        "missing": details[: prompt.line("limits")["missing"]],
    }


def dig(prompt: Prompt) -> Json:
    return {"queries": [f"{keywords(prompt.subject)} {line['detail']}" for line in prompt.lines("details")]}


def integrate(prompt: Prompt) -> Json:
    """A section for each source, and the last takes those that are left over."""
    limits = prompt.line("limits")
    chosen = _on_subtopic(prompt)[: limits["findings"]]
    labels = list(dict.fromkeys(each.passage.source["source"] for each in chosen))
    groups: dict[int, list[Sentence]] = {}
    for each in chosen:
        groups.setdefault(min(labels.index(each.passage.source["source"]), limits["sections"] - 1), []).append(each)
    new = {line["source"] for line in prompt.lines("sources") if "found_for" in line and "publisher" not in line}
    thin = [prompt.say("detail", topic=prompt.line("subtopic")["topic"].lower())] if len(chosen) < _FALLBACK else []
    return {
        "ratings": [rating for rating in rate(prompt)["ratings"] if rating["source"] in new.intersection(labels)],
        "sections": [_section(group, prompt) for group in groups.values()],
        "open_questions": thin,
    }


def _section(sentences: list[Sentence], prompt: Prompt) -> Json:
    """Its first finding also names any table of its sources whose header has a word of the subtopic."""
    sources, words = [each.passage.source for each in sentences], aspects.terms_of(prompt.line("subtopic")["topic"])
    findings = [{"point": each.worded(prompt), "passages": [each.passage.label]} for each in sentences[:6]]
    section: Json = {"subject": sources[0].get("title", "")[:200] or sources[0]["source"], "findings": findings}
    for each in prompt.passages.values():
        is_wanted = each.is_computed or words.intersection(terms(" ".join(each.rows[0])))
        if each.source in sources and each.form == "table" and is_wanted:
            section["findings"][0]["passages"].append(each.label)
            break
    return section


def screen(prompt: Prompt) -> Json:
    return {"subject": prompt.line("sources").get("title", "")}


def _on_subtopic(prompt: Prompt) -> list[Sentence]:
    """Best first. Each sentence belongs to the one subtopic that it fits best, so that subtopics do not repeat."""
    wanted, subtopic = key_terms(prompt.subject), prompt.line("subtopic")
    relevant = relevant_sources(prompt, wanted)
    passages = [passage for passage in prompt.passages.values() if passage.source["source"] in relevant]
    sentences = in_own_language(sentences_of(passages), prompt)
    sentences.sort(key=lambda each: (not each.passage.source.get("attached"), -each.worth(wanted)))
    topics = list(dict.fromkeys([*prompt.line("outline")["subtopics"], subtopic["topic"]]))
    if len(topics) == 1:
        return [each for each in sentences if wanted & each.terms]
    keys = {topic: aspects.terms_of(topic) for topic in topics}

    def fit(sentence: Sentence, topic: str) -> int:
        return len(keys[topic] & sentence.terms) + len(keys[topic].intersection(terms(sentence.passage.heading)))

    def home(sentence: Sentence) -> str:
        best = max(topics, key=lambda topic: fit(sentence, topic))
        return best if fit(sentence, best) or sentence.passage.source.get("attached") else ""

    if subtopic.get("explain") == prompt.say("added", topic=subtopic["topic"]):
        return [each for each in sentences if fit(each, subtopic["topic"])]
    homes = [home(each) for each in sentences]
    own = [each for each, topic in zip(sentences, homes, strict=True) if topic == subtopic["topic"]]
    spare = [each for each, topic in zip(sentences, homes, strict=True) if not topic]
    share = [each for each in spare if len(wanted & each.terms) > 1][topics.index(subtopic["topic"]) :: len(topics)]
    return own + share[: max(_FALLBACK - len(own), 0)] or sentences[:_FALLBACK]
