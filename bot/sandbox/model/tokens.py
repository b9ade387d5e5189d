"""Token counts and a prefix cache, both estimated: the stand-in has no tokenizer."""

import math
from collections.abc import Iterator

_CACHE_BLOCK = 256


def count_tokens(text: str) -> int:
    """A token for four ASCII characters, and three tokens for four of any others."""
    plain = len(text.encode("ascii", "ignore"))
    return math.ceil((plain + 3 * (len(text) - plain)) / 4)


def first_tokens(text: str, count: int) -> str:
    if count_tokens(text) <= count:
        return text
    room = 4 * count
    for position, character in enumerate(text):
        room -= 1 if character.isascii() else 3
        if room < 0:
            return text[:position]
    return text


class PrefixCache:
    """Remembers the beginnings of prompts, for each model apart, in blocks of about 64 tokens."""

    def __init__(self) -> None:
        self._prefixes: set[int] = set()

    def hit_tokens(self, model: str, prompt: str) -> int:
        blocks = sum(prefix in self._prefixes for prefix in _prefixes(model, prompt))
        return count_tokens(prompt[: blocks * _CACHE_BLOCK])

    def remember(self, model: str, prompt: str) -> None:
        self._prefixes.update(_prefixes(model, prompt))


def _prefixes(model: str, prompt: str) -> Iterator[int]:
    prefix = hash(model)
    for end in range(_CACHE_BLOCK, len(prompt) + 1, _CACHE_BLOCK):
        prefix = hash((prefix, prompt[end - _CACHE_BLOCK : end]))
        yield prefix
