"""How much of a model's context a text takes, without the model's own tokeniser."""

# These counts decide where passages are cut, so changing them would change the ids of stored passages.
_LETTERS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ "


def count_tokens(text: str) -> int:
    """An estimate that errs on the high side, since an overflow costs more than a little unused room."""
    plain = text.encode("ascii", "ignore")
    symbols = len(plain.translate(None, _LETTERS))
    letters = len(plain) - symbols
    # UTF-8 gives a Cyrillic letter one byte more than ASCII, a Chinese character two and an emoji three.
    extra_bytes = 0 if text.isascii() else len(text.encode(errors="replace")) - len(text)
    return (letters + 4 * symbols + 2 * extra_bytes + 3) // 4
