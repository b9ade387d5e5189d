"""`python -m bot.sandbox.wiki [FOLDER]` serves a folder of pages, or the samples, over stdio."""

import sys
from pathlib import Path

from bot.sandbox.tavily.corpus import CorpusError
from bot.sandbox.wiki.folder import SAMPLES, read_folder
from bot.sandbox.wiki.tools import wiki_server

try:
    wiki_server(read_folder(Path(sys.argv[1]) if sys.argv[1:] else SAMPLES)).run()
except CorpusError as error:
    sys.exit(str(error))
