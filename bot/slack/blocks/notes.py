"""The standing notes of a channel or DM."""

from bot.conversation.outgoing import NoteList
from bot.slack.blocks.elements import Message, context, section, sections
from bot.wording import Words, person


def notes_message(it: NoteList) -> Message:
    words = Words(it.language)
    lines = (words("notes.line", number=note.number, text=note.text, user=person(note.author)) for note in it.notes)
    hint = context(words("notes.hint", notes=it.max_notes, characters=it.max_characters))
    return Message(text=words(it.opening), blocks=[section(words(it.opening)), *sections(lines), hint])
