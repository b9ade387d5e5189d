"""Prints the median tokens that a model wrote for each task, counted as the stand-in counts them.

python benchmarks/reply_tokens.py FOLDER... > benchmarks/performance/reply_tokens.json
"""

import argparse
import json
from collections import defaultdict
from math import ceil
from pathlib import Path
from statistics import median

from bot.sandbox.model.tokens import count_tokens
from bot.sandbox.scripted import stage_of


def medians(folders: list[Path]) -> dict[str, int]:
    written = defaultdict(list)
    for folder in folders:
        if not (replies := list(folder.glob("*.reply.txt"))):
            raise ValueError(f"{folder} has no KEY.reply.txt")
        for reply in replies:
            request = reply.with_name(reply.name.replace(".reply.", ".request."))
            if not (task := stage_of([{"content": request.read_text()}])):
                raise ValueError(f"{request} is no prompt of Footnote's")
            written[task].append(count_tokens(reply.read_text().strip()))
    return {task: ceil(median(counts)) for task, counts in sorted(written.items())}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, help="each with pairs of KEY.request.txt and KEY.reply.txt")
    try:
        print(json.dumps(medians(parser.parse_args().folders), indent=2))
    except (OSError, ValueError) as error:
        parser.error(str(error))
