"""Changes to the scripted model's replies, for `Desk.edits`."""


def passes_everything(reply, prompt):
    for verdict, line in zip(reply["verdicts"], prompt.lines("statements"), strict=True):
        verdict.update(ruling="supported", passages=line["cites"])


def gives_up(reply, _):
    for rewrite in reply["rewrites"]:
        rewrite["text"] = ""


def rewrites_as(text, **marks):
    def edit(reply, prompt):
        for rewrite, line in zip(reply["rewrites"], prompt.lines("flagged"), strict=True):
            rewrite.update(text=text, passages=line["passages"], **marks)

    return edit


def also_writes(**statement):
    """Adds a statement to a chapter's first paragraph. By default it cites the writer's first passage."""

    def edit(reply, prompt):
        if prompt.line("findings")["section"] == 1:
            opening(reply).append({"passages": ["P1"], **statement})

    return edit


def opening(chapter):
    """The statements of its first paragraph."""
    return chapter["sections"][0]["paragraphs"][0]["statements"]


def says(text, on=None, showing=None, **marks):
    """A statement for `writes`. It cites the passage that has the words `on`, and prints the one that has `showing`."""

    def written(prompt):
        shown = {"show": label_of(showing, prompt)} if showing else {}
        return {"text": text, "passages": [label_of(on, prompt) if on else "P1"], **shown, **marks}

    return written


def writes(*paragraphs, heading="Findings"):
    """A chapter's sections become one, of these paragraphs. One given as a tuple is a list of steps."""

    def edit(reply, prompt):
        written = [
            {"form": "steps" if isinstance(each, tuple) else "prose", "statements": [say(prompt) for say in each]}
            for each in paragraphs
        ]
        reply["sections"] = [{"heading": heading, "paragraphs": written}]

    return edit


def closes(reply, insight, advice):
    """Sets a chapter's close. Both cite the writer's first passage."""
    reply["insights"] = [{"text": insight, "passages": ["P1"]}]
    reply["outlook"] = [{"statements": [{"text": advice, "passages": ["P1"]}]}]


def in_tables(edit):
    """Applies an edit to each table of a chapter."""

    def each(reply, prompt):
        for paragraph in (paragraph for section in reply["sections"] for paragraph in section["paragraphs"]):
            for table in paragraph.get("table", []):
                edit(table, prompt)

    return each


def label_of(words, prompt):
    return next(label for label, passage in prompt.passages.items() if words in passage.text)


def trusting(**edits):
    """A judge that passes anything and a rewriter that mends nothing, so that only code's own rules are at work."""
    return {"verify": passes_everything, "rewrite": gives_up, **edits}
