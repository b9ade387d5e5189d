"""How a broken evidence rule is worded, for the model that rewrites and for the record."""

from pathlib import Path

from pipeline.report.wording.catalogue import Catalogue

FAULTS = Catalogue(Path(__file__).parent)
