"""BM25 over English and Chinese, and the fragments of a page that a search result shows."""

import re
import sqlite3
from collections.abc import Iterator, Sequence

from bot.sandbox.tavily.corpus import Page

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_CJK_RUN = re.compile(f"[{_CJK}]+")
_WORD = re.compile(r"[^\W_]+")


def _split_cjk(text: str) -> str:
    """Chinese has no spaces, so overlapping pairs of characters serve as its words."""
    return _CJK_RUN.sub(lambda run: f" {' '.join(run[0][i : i + 2] for i in range(max(len(run[0]) - 1, 1)))} ", text)


def terms_of(query: str) -> list[str]:
    return list(dict.fromkeys(_WORD.findall(_split_cjk(query.lower()))))


class Index:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = pages
        self._database = sqlite3.connect(":memory:")
        self._database.execute("CREATE VIRTUAL TABLE pages USING fts5(title, text, content='', tokenize='porter')")
        self._database.executemany(
            "INSERT INTO pages (rowid, title, text) VALUES (?, ?, ?)",
            ((number, _split_cjk(page.title), _split_cjk(page.text)) for number, page in enumerate(pages)),
        )

    def close(self) -> None:
        self._database.close()

    def search(self, terms: Sequence[str]) -> Iterator[tuple[Page, float]]:
        """Every page with any of the terms, best first, scored from 0 to 1."""
        if not terms:
            return
        rows = self._database.execute(
            "SELECT rowid, bm25(pages, 3, 1) AS cost FROM pages WHERE pages MATCH ? ORDER BY cost, rowid",
            (" OR ".join(f'"{term}"' for term in terms),),
        ).fetchall()
        if not rows:
            return
        # BM25 has no scale, so the best page scores by how much of the query it holds, and the rest in proportion.
        best = self._pages[rows[0][0]]
        ceiling = max(_count(terms, best.title + best.text), 0.5) / len(terms)
        for number, cost in rows:
            yield self._pages[number], ceiling * cost / rows[0][1]


def stitch(text: str, terms: Sequence[str], count: int, size: int) -> str:
    """The best fragments, cut with no regard for sentences, as Tavily's are."""
    fragments = [text[start : start + size] for start in range(0, len(text), size)]
    best = sorted(fragments, key=lambda fragment: -_count(terms, fragment))[:count]
    return " [...] ".join(" ".join(fragment.split()) for fragment in best)


def _count(terms: Sequence[str], text: str) -> int:
    lowered = text.lower()
    return sum(term in lowered for term in terms)
