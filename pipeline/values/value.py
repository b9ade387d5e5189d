"""What all values share."""

import hashlib

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    model_config = ConfigDict(frozen=True)


def digest(*parts: str, length: int = 10) -> str:
    """An id that derives from content, so that a rerun names the same thing the same way."""
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:length]
