import pytest

from pipeline.report.render.passage import as_plain_text
from pipeline.values.source import Passage


@pytest.mark.parametrize(
    ("passage", "plain"),
    [
        ({"text": "See **the** [guide](https://a.example/x)![logo](l.png) for `x_y`."}, "See the guide for x_y."),
        ({"text": "> It retries\n\n- *five* times\n- **“每次”**加倍"}, "It retries\nfive times\n“每次”加倍"),
        (
            {"text": "2*3 is 6, and 2*4 is 8; 2**3 is 8, and 2**4 is 16"},
            "2*3 is 6, and 2*4 is 8; 2**3 is 8, and 2**4 is 16",
        ),
        ({"text": "So:\n$$\nx^* = \\{a\\}_1\n- y^*\n$$\nas **shown**"}, "So:\nx^* = \\{a\\}_1 - y^*\nas shown"),
        ({"text": "每月**25**元，***up to*** **5**x"}, "每月25元，up to 5x"),
        (
            {"text": "```sh\nrm *.tmp *.bak\n```", "form": "code", "lead_in": "Then **run**:"},
            "Then run:\nrm *.tmp *.bak",
        ),
        (
            {"header": "| | **Price** | Seats |", "text": "| [Team](/t) | $5<br>a month | |", "form": "table"},
            "Team · Price: $5 a month",
        ),
        ({"text": "| Team | $5 |\n|---|---|", "form": "table"}, "Team · $5"),
    ],
)
def test_a_pages_passage_as_plain_text_has_no_markdown(passage, plain):
    assert as_plain_text(Passage(id="p", source="s", **passage)) == plain
