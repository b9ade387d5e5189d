"""Slides and web pages, from the upload to the evidence."""

from aiohttp import web

from tests.bot.team import SPEED
from tests.pipeline.sources.documents.decks import add_slide, new_deck
from tests.pipeline.sources.documents.files import saved

TIMING = "Our SQLite job queue can handle 777 jobs per second."


async def evidence(thread):
    return (await (await thread.wait_for_button("evidence")).open_modal("evidence")).text


async def test_a_speakers_note_is_cited_by_its_slide_and_an_old_deck_is_named_as_such(slack):
    deck = new_deck()
    add_slide(deck)
    add_slide(deck, "Load test", notes=TIMING)

    thread = await slack.mention(f"quick: {SPEED}", files={"review.pptx": saved(deck), "2006.ppt": b"old"})

    shown = await evidence(thread)
    assert "review.pptx notes to slide 2" in shown and TIMING in shown
    assert "Save it again as DOCX, PPTX or XLSX" in (await thread.wait_for("2006.ppt")).text


async def test_a_web_page_that_is_served_as_one_is_not_taken_for_slacks_sign_in_page(slack, services, monkeypatch):
    page, respond = f"<p>{TIMING}<p hidden>Our SQLite job queue can handle 31337 jobs.".encode(), web.Response

    def typed_as_html(**fields):
        return respond(**fields | ({"content_type": "text/html"} if fields.get("body") == page else {}))

    monkeypatch.setattr(web, "Response", typed_as_html)

    thread = await slack.mention(f"quick: {SPEED}", files={"timings.html": page})

    assert TIMING in await evidence(thread)
    assert not any("31337" in call.prompt for call in services.model.calls)
