"""The two jobs of a check: sizing it, which sends none of its claims anywhere, and making it."""

from functools import partial

from bot.conversation.check_messages import refusal_of
from bot.conversation.events import Checked, CheckOutcome, NotCheckable, Sized
from bot.work.materials import Download, Material, read_files, read_link
from pipeline.check import check, words_in
from pipeline.context import Context
from pipeline.estimate import estimate_check
from pipeline.ledger import names
from pipeline.ledger.in_memory import InMemoryLedger
from pipeline.report.wording.language import language_of
from pipeline.sources.documents.sheets.writing import is_only_described
from pipeline.stages.filters import read_scope
from pipeline.values.outline import Scope
from pipeline.values.source import Page
from storage.session import Attachment, CheckSize, PendingCheck


async def do_check(pending: PendingCheck, language: str, download: Download, ctx: Context) -> CheckOutcome:
    scope = await scope_of(pending, ctx)
    text = Page(url="", title="", text=pending.text)
    if document := pending.document:
        if document.kind == "link" and not scope.web:
            return NotCheckable(reason="link_needs_web")
        material = await ctx.ledger.once(
            names.check_text(pending.id), Material, partial(_read, document, download, ctx)
        )
        if material.page is None:
            return NotCheckable(reason="unread", unread=material.unread)
        text = material.page
    if any(is_only_described(table, text.text) for table in text.tables):
        return NotCheckable(reason="large_table")
    if refusal := refusal_of(text.text):
        return refusal
    if pending.approved:
        # A Chinese text gets its findings in Chinese, whether it was typed or is in a file.
        language = "zh" if language_of(text.text) == "zh" else language
        return Checked(check=await check(pending.id, text, ctx, scope=scope, language=language))
    expected = estimate_check(text.text, ctx.model, ctx.search, web=scope.web)
    connected = [name for name in ctx.connected if scope.uses("connected", name)]
    size = CheckSize(words=words_in(text.text), estimate=expected.usage, minutes=expected.minutes, connected=connected)
    return Sized(size=size, scope=scope)


async def scope_of(pending: PendingCheck, ctx: Context) -> Scope:
    """A check runs on the terms that its offer showed. The model reads them from people's wishes, never the text."""
    if pending.scope:
        return pending.scope.model_copy(update={"web": pending.web})
    scope = Scope()
    if pending.wishes:
        scope = await read_scope(names.check_scope(pending.id), pending.wishes, scope, "steer", ctx)
    return scope.model_copy(update={"web": scope.web and pending.web is not False})


async def _read(document: Attachment, download: Download, ctx: Context) -> Material:
    """It is read anew for each check, since a page is often checked again once it has been corrected."""
    if document.kind == "link":
        return await read_link(document, Scope(), ctx.search, ctx.ledger)
    return (await read_files([document], download, InMemoryLedger()))[0]
