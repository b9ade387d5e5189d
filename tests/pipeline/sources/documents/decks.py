"""Makes slide decks. Places and sizes are in inches."""

import pptx
from pptx.util import Inches

TITLE_AND_LIST, TITLE_ONLY = 1, 5


def new_deck():
    return pptx.Presentation()


def add_slide(deck, title="", layout=TITLE_ONLY, notes=""):
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    slide.shapes.title.text = title
    if notes:
        slide.notes_slide.notes_text_frame.text = notes
    return slide


def box(left=1, top=2, width=2, height=0.5):
    return [Inches(each) for each in (left, top, width, height)]


def add_text(holder, text, *place):
    shape = holder.shapes.add_textbox(*box(*place))
    shape.text_frame.text = text
    return shape


def add_table(slide, rows):
    table = slide.shapes.add_table(len(rows), len(rows[0]), *box(1, 3, 8, 2)).table
    for cell, text in zip(table.iter_cells(), (text for row in rows for text in row), strict=True):
        cell.text = text
    return table
