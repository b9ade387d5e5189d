"""The one message that is edited while research runs."""

from collections.abc import Iterator, Mapping

from bot.slack.blocks.elements import Block, Message, Target, actions, button, context, section, sections
from bot.wording import Markup, Words, escape, link
from bot.work.progress import JobProgress
from pipeline.report.wording import usage_text
from pipeline.values.outline import Outline
from pipeline.values.progress import SUMMARY, Progress
from storage.session import Session

STEERING_SHOWN = 20
_MARKS = {"waiting": "▫️", "done": "✅", "gap": "⚠️"}


def progress_message(
    session: Session, outline: Outline, key: str, job: JobProgress | None = None, *, queued: bool = False
) -> Message:
    words, job = Words(session.language), job or JobProgress()
    title = words("progress.queued" if queued else "progress.title", topic=escape(outline.main_topic, 200))
    if session.quick and outline.version == 1 and not queued:
        latest = job.parts.get(SUMMARY) or job.parts.get(outline.sub_topics[0].id)
        blocks = [section(stage_line(words.plain("progress.quick"), latest, words))]
    else:
        names = {it.id: it.topic for it in outline.sub_topics} | {SUMMARY: words.plain("progress.summary")}
        blocks = [section(title), *sections(_lines(names, job, words))]
    blocks += spent_blocks(job, words)
    buttons = [button("stop", words.plain("button.stop"), Target(thread=session.thread, message=key), "danger")]
    if steering := list(enumerate(session.steering_in_force, 1))[-STEERING_SHOWN:]:
        listed = (words("progress.steer", number=number, text=escape(it.text, 200)) for number, it in steering)
        blocks += sections([words("progress.steering"), *listed])
    for number, steer in steering:
        target = Target(thread=session.thread, message=key, choice=steer.id)
        buttons.append(button(f"lift-{number}", words.plain("button.lift", number=number), target))
    blocks += [actions(*buttons), context(words("progress.queued_hint" if queued else "progress.hint"))]
    return Message(text=words("progress.notification"), blocks=blocks)


def spent_blocks(job: JobProgress, words: Words) -> list[Block]:
    if job.spent is None:
        return []
    minutes, seconds = divmod(job.seconds, 60)
    spent = usage_text(job.spent, words.language)
    return [context(words("progress.spent", minutes=minutes, seconds=seconds, spent=spent))]


def _lines(names: Mapping[str, str], job: JobProgress, words: Words) -> Iterator[Markup]:
    for part, name in names.items():
        progress = job.parts.get(part)
        yield stage_line(name, progress, words)
        if finding := progress and progress.finding:
            yield words("progress.finding", text=escape(finding.text, 1_500), source=link(finding.url, finding.site))


def stage_line(name: str, progress: Progress | None, words: Words) -> Markup:
    stage = progress.stage if progress else "waiting"
    doing = [words(f"stage.{stage}")]
    if progress and progress.sources:
        doing.append(words("progress.sources", count=progress.sources))
    return words("progress.line", mark=_MARKS.get(stage, "🔹"), name=escape(name, 150), doing=Markup(" · ".join(doing)))
