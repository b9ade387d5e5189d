"""The fixed text of a check's files."""

from pathlib import Path

from pipeline.report.wording.catalogue import Catalogue

CHECK_WORDING = Catalogue(Path(__file__).parent)
