"""Changes to the scripted model's replies, for `Desk.edits`."""


def passes_everything(reply, prompt):
    for verdict, line in zip(reply["verdicts"], prompt.lines("statements"), strict=True):
        verdict.update(ruling="supported", passages=line["cites"])


def gives_up(reply, _):
    for rewrite in reply["rewrites"]:
        rewrite["text"] = ""


def also_writes(*more, **statement):
    """Adds statements to the first paragraph of a chapter's first section. By default they cite its first passage."""

    def edit(reply, prompt):
        if prompt.line("limits")["section"] == 1:
            written = [{"passages": ["P1"], **each} for each in (statement, *more) if each]
            reply["paragraphs"][0]["statements"] += written

    return edit


def label_of(words, prompt):
    """Of the passage that has these words."""
    return next(label for label, passage in prompt.passages.items() if words in passage.text)
