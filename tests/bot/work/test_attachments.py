"""The team's own links and files as sources."""

from bot.sandbox.tavily import Page
from pipeline.sources.documents import MAX_BYTES
from tests.bot import values
from tests.bot.team import SPEED, at, download, showing
from tests.pipeline.sources.documents.files import bare_pdf

TIMINGS = "Our own SQLite job queue can handle 777 jobs per second on the staging server. 测试在周一完成。"
LOCKED = bare_pdf("", trailer=f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>")


async def test_attached_file_is_cited_by_name_and_read_once_across_a_restart(bot, slack, services):
    thread = await slack.mention(SPEED, files={"timings.txt": TIMINGS.encode("utf-16")})
    outline = await thread.wait_for_button("approve")
    assert "timings.txt" in outline.text and "may shape web searches" in outline.text
    await bot.start()

    await outline.click("approve")

    report = (await thread.wait_for_file(".md")).text
    assert "777 jobs per second" in report and "timings.txt" in report
    assert any("777" in call.prompt for call in services.model.calls_to(at("verify")))
    assert len(slack.calls_to("download")) == 1


async def test_link_is_read_through_tavily_and_counted(bot, slack, services):
    page = next(page for page in services.tavily.pages if "SQLite" in page.title)
    thread = await slack.mention(f"quick: {SPEED} See {page.url} and https://gone.example/page")

    answer = await thread.wait_for_button("evidence")

    assert len(services.tavily.calls_to("extract")) == 2
    assert "gone.example/page" in (await thread.wait_for("could not be read")).text
    assert '"links"' in (await download(thread, answer, answer.options[-1])).text


async def test_unreadable_files_are_named_with_the_cause_and_the_session_goes_on(slack):
    files = {"a.pdf": b"not a PDF", "b.exe": b"MZ", "c.txt": b"x" * (MAX_BYTES + 1), "d.txt": b" "}
    thread = await slack.mention(f"quick: {SPEED}", files=files)

    await thread.wait_for_button("evidence")

    for name, cause in {"a.pdf": "damaged", "b.exe": "only read PDF", "c.txt": "too large", "d.txt": "empty"}.items():
        assert cause in (await thread.wait_for(name)).text
    assert len(slack.calls_to("download")) == 2


async def test_slacks_sign_in_page_is_not_taken_for_the_file(slack, services):
    with slack.hold("download") as fetching:
        thread = await slack.mention(f"quick: {SPEED}", files={"timings.txt": TIMINGS.encode()})
        await fetching.reached()
        slack.app.scopes.remove("files:read")

    await thread.wait_for_button("evidence")

    assert "would not let me download" in (await thread.wait_for("timings.txt")).text
    assert not any("Sign in" in call.prompt for call in services.model.calls)


async def test_file_that_is_hosted_elsewhere_is_not_fetched(slack, services):
    with slack.hold("files.info") as asking:
        thread = await slack.mention(f"quick: {SPEED}", files={"timings.txt": TIMINGS.encode()})
        await asking.reached()
        # The same stand-in under another name, which would answer and log the request.
        slack.workspace.url = slack.workspace.url.replace("127.0.0.1", "localhost")

    await thread.wait_for("would not let me download")

    assert slack.calls_to("download") == []


async def test_link_that_failed_is_no_source_until_it_is_sent_again_and_read(bot, slack, services):
    url = "https://late.example/timings"
    thread = await slack.mention(f"{SPEED} See {url}")
    first = await thread.wait_for_button("approve")
    await thread.reply(f"use {url}")
    second = await thread.wait_for_button("approve", after=first)
    assert "Your sources" not in first.text + second.text
    assert len(showing(thread, "could not be read")) == 2
    services.tavily.pages = [*services.tavily.pages, Page(url=url, title="Timings", text=TIMINGS)]

    await thread.reply(f"use {url}")

    third = await thread.wait_for_button("approve", after=second)
    assert f"shape web searches): {url}" in third.text.replace("*", "")
    await thread.reply(f"use {url}")
    await (await thread.wait_for_button("approve", after=third)).click("approve")
    await thread.wait_for_button("evidence")
    assert any("777 jobs per second" in call.prompt for call in services.model.calls_to(at("rate")))
    assert len(services.tavily.calls_to("extract")) == 3


async def test_research_is_told_what_was_left_out_unless_a_second_copy_was_read(slack, monkeypatch):
    told = []

    async def research(brief, outline, ctx):
        told.extend((it.name, it.cause) for it in ctx.left_out)
        return values.report()

    monkeypatch.setattr("bot.work.jobs.research", research)
    thread = await slack.mention(SPEED, files={"a.pdf": b"not a PDF", "b.txt": b" "})
    first = await thread.wait_for_button("approve")
    await thread.reply("", files={"b.txt": TIMINGS.encode()})

    await (await thread.wait_for_button("approve", after=first)).click("approve")

    await thread.wait_for_button("evidence")
    assert told == [("a.pdf", "damaged")]


async def test_locked_file_that_comes_during_research_is_named_at_once_and_in_the_limits(slack, services):
    thread = await slack.mention(SPEED)
    outline = await thread.wait_for_button("approve")
    with services.model.hold(at("verify")) as checking:
        await outline.click("approve")
        await checking.reached()

        await thread.reply("", mention=True, files={"plan.pdf": LOCKED})

        assert "password" in (await thread.wait_for("plan.pdf")).text
    report = (await thread.wait_for_file(".md")).text
    assert "plan.pdf" in report and "password" in report
    assert not showing(thread, "I have kept")


async def test_locked_file_that_comes_after_the_report_is_named_once_and_is_no_source(slack):
    thread = await slack.mention(SPEED)
    first = await thread.wait_for_button("approve")
    await first.click("approve")
    answer = await thread.wait_for_button("evidence")

    await thread.reply("", mention=True, files={"plan.pdf": LOCKED, "timings.txt": TIMINGS.encode()})

    assert "password" in (await thread.wait_for("plan.pdf")).text
    await thread.reply("go deeper on backups", mention=True)
    second = await thread.wait_for_button("approve", after=answer)
    assert "timings.txt" in second.text and "plan.pdf" not in second.text
    await second.click("approve")
    await thread.until(lambda: len(thread.files) == 2)
    assert "plan.pdf" in thread.files[1].text
    assert len(showing(thread, "I left out")) == 1 and len(slack.calls_to("download")) == 2


async def test_locked_file_that_comes_during_a_draft_is_not_among_its_sources(slack, services):
    with services.model.hold(at("outline")) as drafting:
        thread = await slack.mention(SPEED)
        await drafting.reached()
        await thread.reply("", files={"plan.pdf": LOCKED})
        await thread.wait_for("password")

    await thread.wait_for_button("approve")

    assert not showing(thread, "Your sources")


async def test_evidence_dialog_shows_a_files_text_as_written_and_no_markdown(slack):
    notes = b"Our SQLite job queue can handle 777 jobs per second with __init__ on a 600*800*2000 rack.\n"
    marked = b"Our **SQLite** job queue can handle 778 jobs per second on _staging_."
    dialogs = []
    for name, content in {"notes.txt": notes, "notes.md": marked}.items():
        thread = await slack.mention(f"quick: {SPEED}", files={name: content})
        dialogs.append((await (await thread.wait_for_button("evidence")).open_modal("evidence")).text)

    assert f"“{notes.decode().strip()}”" in dialogs[0]
    assert "“Our SQLite job queue can handle 778 jobs per second on staging.”" in dialogs[1]
