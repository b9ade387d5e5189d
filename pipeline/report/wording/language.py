"""Which of the two languages of the fixed wording suits a message or a text."""

import re

_HAN, _KANA_OR_HANGUL = re.compile(r"[\u4e00-\u9fff]"), re.compile(r"[\u3040-\u30ff\uac00-\ud7af]")
_CHINESE_GRAMMAR = re.compile(r"[的吗呢是和与或哪请帮、，？。]|对比|比较|怎么|什么|如何|调研|研究|介绍")
_ENGLISH_OPENING = re.compile(r"\W*(?:wh(?:at|o|y|en|ere|ich)|how|is|are|does|do|can|should|compare|explain) ", re.I)
_HAN_A_QUOTED_LETTER = 20
"""Japanese and Korean have far more letters of their own than one to so many Chinese characters."""


def language_of(text: str) -> str:
    """Chinese or else English. Names and terms in another language do not decide it."""
    prose = re.sub(r"https?://[!-~]+", "", text)
    han, words = len(_HAN.findall(prose)), len(re.findall("[A-Za-z]+", prose))
    if han <= _HAN_A_QUOTED_LETTER * len(_KANA_OR_HANGUL.findall(prose)):
        return "en"
    if _ENGLISH_OPENING.match(prose) and han < 2 * words:
        return "en"
    return "zh" if han >= words or (_CHINESE_GRAMMAR.search(prose) and 5 * han >= words) else "en"
