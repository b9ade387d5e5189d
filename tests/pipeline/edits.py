"""Changes to the scripted model's replies, for `Desk.edits`."""


def passes_everything(reply, prompt):
    for verdict, line in zip(reply["verdicts"], prompt.lines("statements"), strict=True):
        verdict.update(ruling="supported", passages=line["cites"])


def gives_up(reply, _):
    for rewrite in reply["rewrites"]:
        rewrite["text"] = ""


def also_writes(**statement):
    def edit(reply, prompt):
        reply["main_findings"][0]["parts"][0]["statements"].append({"passages": ["P1"], **statement})

    return edit
