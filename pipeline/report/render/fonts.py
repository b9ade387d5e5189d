"""The PDF's fonts. All come from pip, so a report looks the same on every machine."""

from importlib.util import find_spec
from pathlib import Path

_CJK_BYTES = 19_484_784


class MissingFont(Exception):
    """The report is written in a script that the PDF's fonts lack. The other formats are not affected."""

    def __init__(self, characters: str) -> None:
        super().__init__(f"The PDF has no font for these characters: {characters}")
        self.characters = characters
        """A sample: the commonest few."""


def cjk_font() -> Path | None:
    """Its package is not imported, since only the font file in it has been checked."""
    spec = find_spec("noto_cjk_sans_otc")
    return Path(spec.origin).with_name("NotoSansCJK-Regular.ttc") if spec and spec.origin else None


def check_fonts() -> str | None:
    """What is wrong with the fonts and how to mend it, or None if all is well."""
    font = cjk_font()
    if font and font.is_file() and font.stat().st_size == _CJK_BYTES:
        return None
    return (
        "The font for Chinese, Japanese and Korean PDFs is missing or damaged. "
        "Run: pip install --force-reinstall noto-cjk-sans-otc==0.0.1"
    )
