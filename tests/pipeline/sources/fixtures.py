from hypothesis import strategies as st

from pipeline.values.source import Page

MARKUP = [
    "# ", "## ", "\n", "\n\n", "\r\n", "|", "|---|", "```", "---", "[", "](", ")", "![", ". ", "。", " ", "\t", '"',
    "“", "”", "https://", "www.", "a.example/", "x", "word", "Queue", "队列", "1", "200", ",", ".", "%", "$",
    "万", "三", "May", "月", "$$", "x^2", "- ", "-", "/", "e9", "\0", "\ud800", "٣", "²",
]  # fmt: skip
scrambled = st.lists(st.sampled_from(MARKUP), max_size=60).map("".join)


def page(text, url="https://docs.example/queue", title="Queue", **more):
    return Page(url=url, title=title, text=text, **more)


def filler(paragraphs, subject="garden"):
    """Paragraphs that are all different, and each about a passage long."""
    sentence = "The {} plot numbered {} lies beside a quiet hedge and yields beans through most summers. "
    return "\n\n".join(sentence.format(subject, number) * 4 for number in range(paragraphs))
