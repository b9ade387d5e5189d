"""The questions that come before the outline."""

from bot.slack.blocks.elements import Block, Message, Target, actions, button, context, option, plain, section
from bot.wording import Words, clip
from pipeline.values.brief import Question
from storage.session import Session


def questions_message(session: Session, key: str) -> Message:
    assert session.clarification
    words, target = Words(session.language), Target(thread=session.thread, message=key)
    questions = session.clarification.questions
    opening = words.to(
        session.owner,
        "questions.opening",
        kind=words(f"kind.{session.clarification.kind}"),
        count=len(questions),
    )
    blocks = [section(opening)]
    for at, question in enumerate(questions):
        blocks.append(section(words("questions.question", number=at + 1, text=question.text)))
        if question.suggestions:
            blocks.append(actions(_suggestions(question, at, target)))
    controls = actions(
        button("answer", words.plain("button.answer"), target, "primary"),
        button("skip", words.plain("button.skip"), target),
    )
    return Message(text=opening, blocks=[*blocks, controls, context(words("questions.hint"))])


def answered_message(session: Session) -> Message:
    """The questions with what was picked, in place of the suggestions."""
    assert session.clarification
    words, picks = Words(session.language), {pick.question: pick.answer for pick in session.picks}
    lines = []
    for number, question in enumerate(session.clarification.questions, 1):
        line: str = words("questions.question", number=number, text=question.text)
        if question.text in picks:
            line += "\n" + words("questions.picked", text=picks[question.text])
        elif question.assumption and not session.notes:
            line += "\n" + words("questions.assumed", text=question.assumption)
        lines.append(line)
    return Message(text=words("questions.title"), blocks=[section(line) for line in lines])


def _suggestions(question: Question, at: int, target: Target) -> Block:
    options = []
    for choice, suggestion in enumerate(question.suggestions[:10]):
        entry = option(suggestion.strip() or "…", target.model_copy(update={"choice": f"{at}:{choice}"}))
        if (shown := clip(suggestion, 75)) != suggestion:
            entry["description"] = plain("…" + suggestion[len(shown) - 1 :].strip(), 75)
        options.append(entry)
    return {"type": "radio_buttons", "action_id": f"pick-{at}", "options": options}
