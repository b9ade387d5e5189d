"""Works out which text a message wants checked, and against what."""

from bot.conversation.check_requests import REMARK_WORDS, Asking, split, without_links
from bot.conversation.events import Said
from pipeline.check import words_in
from pipeline.report.wording.language import language_of
from pipeline.sources.wishes import rules_out_web
from storage.session import Attachment, PendingCheck

AT_ONCE_WORDS = 300
_LINK_REMARK_WORDS = 8


def check_in(said: Said) -> PendingCheck | None:
    """None if the message holds no text, so that it can only mean the one that it replies to."""
    if said.check:
        return said.check
    asking = split(said.text, said.attachments)
    if asking.text:
        # A "no web" inside the text is not obeyed, but it may be a misplaced wish, and a search cannot be taken back.
        at_once = asking.is_label and words_in(asking.text) <= AT_ONCE_WORDS and not rules_out_web(asking.text)
        # The links in a text are its citations, which the check reads by itself.
        sources = [it for it in said.attachments if it.kind == "file" or it.id not in asking.text]
        return _asked(said, asking).model_copy(update={"text": asking.text, "sources": sources, "approved": at_once})
    if not said.attachments or (asking.names_sources and len(said.attachments) == 1):
        return None
    document, *sources = sorted(said.attachments, key=lambda it: _named_at(it, asking))
    return _asked(said, asking).model_copy(update={"document": document, "sources": sources})


def check_of_message(said: Said, text: str, attachments: list[Attachment]) -> PendingCheck:
    """Of another message, which has this text and these attachments. A few words beside a file only introduce it."""
    files = [it for it in attachments if it.kind == "file"]
    is_introduction = words_in(without_links(text)) <= (REMARK_WORDS if files else _LINK_REMARK_WORDS)
    has_prose_around_link = not files and not text.rstrip(" .。").endswith(tuple(it.id for it in attachments))
    check = _asked(said, split(said.text, said.attachments))
    if attachments and is_introduction and not has_prose_around_link:
        return check.model_copy(update={"document": attachments[0], "sources": [*said.attachments, *files[1:]]})
    return check.model_copy(update={"text": text, "sources": [*said.attachments, *files]})


def language_for(said: Said) -> str:
    """Chinese if the request is, or the text. People who write Chinese often type `check:`."""
    asking = split(said.text, said.attachments)
    text = said.check.text if said.check else asking.text
    return "zh" if "zh" in (language_of(asking.request), language_of(text)) else "en"


def _asked(said: Said, asking: Asking) -> PendingCheck:
    user = "" if said.from_app else said.user
    return PendingCheck(id=said.ts, user=user, wishes=asking.wishes, web=said.web and asking.web)


def _named_at(attachment: Attachment, asking: Asking) -> int:
    """In "check draft.docx against handbook.pdf" the text comes first, in whatever order the files were attached."""
    before = asking.request.lower().partition("against")[0].partition("对照")[0]
    name = attachment.name.lower()
    return 0 if name in before else 2 if name in asking.request.lower() else 1
