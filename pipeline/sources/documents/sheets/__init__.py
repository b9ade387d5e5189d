"""The sheets of a CSV file or a workbook: as text to read, and as typed tables to query."""

from pipeline.sources.documents.sheets.rows import Cell, Formatted, Sheet
from pipeline.sources.documents.sheets.writing import sheet_parts, workbook_parts

__all__ = ["Cell", "Formatted", "Sheet", "sheet_parts", "workbook_parts"]
