"""What a computed passage is evidence of. A model wrote its query, and so its header and its labels."""

import re

from pipeline.values.tables import Computation

_BAR = re.compile(r"(?<!\\)\|")


def computed_evidence(text: str, computation: Computation) -> list[str]:
    """The result under the file's own headings and less the query's labels, and what code knows of the rows."""
    header = [re.sub(r"[_|]", " ", heading) for heading in computation.headings if heading is not None]
    rows = (zip(_BAR.split(line)[1:-1], computation.headings, strict=True) for line in text.split("\n"))
    cells = [[cell.strip() for cell, heading in row if heading is not None] for row in rows]
    counts = [*(table.rows for table in computation.tables), *(remark.count for remark in computation.remarks)]
    return [
        "\n".join(f"| {' | '.join(row)} |" for row in [header, *cells]),
        *computation.given,
        "; ".join(computation.periods),
        *(table.sheet for table in computation.tables),
        *(f"{count} rows" for count in counts),
    ]
