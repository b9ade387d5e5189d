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
        if prompt.line("limits")["section"] == 1:
            reply["paragraphs"][0]["statements"].append({"passages": ["P1"], **statement})

    return edit


def says(text, on=None, showing=None, **marks):
    """A statement for `writes`. It cites the passage that has the words `on`, and prints the one that has `showing`."""

    def written(prompt):
        shown = {"show": label_of(showing, prompt)} if showing else {}
        return {"text": text, "passages": [label_of(on, prompt) if on else "P1"], **shown, **marks}

    return written


def writes(*paragraphs, heading="Findings"):
    """Each of a chapter's sections becomes these paragraphs. One given as a tuple is a list of steps."""

    def edit(_, prompt):
        written = [
            {"form": "steps" if isinstance(each, tuple) else "prose", "statements": [say(prompt) for say in each]}
            for each in paragraphs
        ]
        return {"heading": heading, "paragraphs": written}

    return edit


def label_of(words, prompt):
    return next(label for label, passage in prompt.passages.items() if words in passage.text)


def trusting(**edits):
    """A judge that passes anything and a rewriter that mends nothing, so that only code's own rules are at work."""
    return {"verify": passes_everything, "rewrite": gives_up, **edits}
