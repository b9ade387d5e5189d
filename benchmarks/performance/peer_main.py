"""Runs in GPT Researcher's environment: for each line of input, writes a report and prints the seconds that it took."""

import asyncio
import json
import os
import sys
import time

refused: list[object] = []


def keep_to_loopback(event: str, arguments: tuple) -> None:
    """Given a very short search result, it would fetch the page itself. This stops it before the name is looked up."""
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto"):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1"):
        refused.append(host)
        raise PermissionError(f"{host} is not the stand-ins' address")


def point_tavily_at(address: str) -> None:
    """Its own address for Tavily is hard-coded."""
    from gpt_researcher.retrievers import TavilySearch

    original = TavilySearch.__init__

    def initialise(self: TavilySearch, *arguments: object, **options: object) -> None:
        original(self, *arguments, **options)
        self.base_url = f"{address}/search"

    TavilySearch.__init__ = initialise


async def main() -> None:
    results, sys.stdout = sys.stdout, sys.stderr
    from backend.report_type import DetailedReport
    from gpt_researcher import GPTResearcher
    from gpt_researcher.utils.enum import Tone

    point_tavily_at(os.environ["TAVILY_API_URL"])
    while line := await asyncio.to_thread(sys.stdin.readline):
        question, subtopics = json.loads(line)
        began = time.monotonic()
        if subtopics:
            os.environ["MAX_SUBTOPICS"] = str(subtopics)
            report = await DetailedReport(question, "detailed_report", "web", tone=Tone.Objective).run()
        else:
            researcher = GPTResearcher(question, "research_report")
            await researcher.conduct_research()
            report = await researcher.write_report()
        seconds = time.monotonic() - began
        if refused:
            sys.exit(f"It tried to reach {refused}.")
        if (written := report.count("## Report ")) < (subtopics or 1):
            sys.exit(f"The report has {written} of its parts.")
        print(seconds, file=results, flush=True)


if __name__ == "__main__":
    sys.addaudithook(keep_to_loopback)
    asyncio.run(main())
