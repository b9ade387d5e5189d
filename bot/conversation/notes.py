"""Remembers, lists and forgets the standing notes of a channel or DM."""

import re
from typing import Literal, assert_never

from bot.conversation.events import Said
from bot.conversation.outgoing import NoteList, Person
from bot.conversation.phrases import folded
from bot.conversation.turn import Turn
from storage.notes import StandingNote

MAX_NOTES = 10
MAX_CHARACTERS = 250

_REMEMBER = re.compile(
    r"^\s*[*_]?(?:please |请)?(?:remember(?![a-z])(?: that\b)?|记住)[*_]?\s*(?:[:：,，][*_]?)?", re.I
)
_FORGET = re.compile(r"(?:please |请)?(?:forget|忘记|忘掉) ?:? ?(?P<what>.*?)[.。!]*", re.DOTALL)
_NUMBER = re.compile(r"(?:note |备注|第|#)? ?(\d{1,9}) ?(?:条(?:备注)?)?")
_ALL = ("all", "all notes", "全部", "全部备注", "所有备注")


def on_notes(turn: Turn, said: Said, intent: Literal["remember", "forget", "list_notes"], language: str) -> None:
    if turn.origin != "slack":
        turn.say("notes.not_kept", language)
    elif said.from_app:
        turn.say("notes.people_only", language)
    else:
        match intent:
            case "remember":
                _remember(turn, said, language)
            case "forget":
                _forget(turn, said, language)
            case "list_notes":
                _list(turn, "notes.listed", language)
            case _:
                assert_never(intent)


def _remember(turn: Turn, said: Said, language: str) -> None:
    text = " ".join(_REMEMBER.sub("", said.text).split())
    if not text:
        turn.say("notes.empty", language)
    elif len(text) > MAX_CHARACTERS:
        turn.say("notes.too_long", language, found=len(text), limit=MAX_CHARACTERS)
    elif any(folded(note.text) == folded(text) for note in turn.notes):
        _list(turn, "notes.known", language)
    elif len(turn.notes) >= MAX_NOTES:
        _list(turn, "notes.full", language)
    else:
        number = max((note.number for note in turn.notes), default=0) + 1
        turn.notes.append(StandingNote(said.ts, number, said.user, text))
        turn.say("notes.added", language, text=text)


def _forget(turn: Turn, said: Said, language: str) -> None:
    if not (named := _named(said.text, turn.notes)):
        _list(turn, "notes.which", language)
    for note in named:
        turn.notes.remove(note)
        turn.say("notes.forgotten", language, text=note.text, user=Person(note.author))


def _named(text: str, notes: list[StandingNote]) -> list[StandingNote]:
    """The notes that the words leave no doubt about, so that a model's guess deletes none."""
    if not (found := _FORGET.fullmatch(folded(text))) or not (what := found["what"].strip(' "“”')):
        return []
    if what in _ALL:
        return list(notes)
    if number := _NUMBER.fullmatch(what):
        matching = [note for note in notes if note.number == int(number[1])]
    else:
        words = re.compile(rf"(?<![a-z]){re.escape(what)}(?![a-z])")
        whole = [note for note in notes if folded(note.text).rstrip(".。!") == what]
        matching = whole or [note for note in notes if ":" in found[0] and words.search(folded(note.text))]
    return matching if len(matching) == 1 else []


def _list(turn: Turn, opening: str, language: str) -> None:
    turn.send(NoteList(opening if turn.notes else "notes.none", language, tuple(turn.notes), MAX_NOTES, MAX_CHARACTERS))
