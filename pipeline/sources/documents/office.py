"""The zip archive that DOCX, XLSX and PPTX files are."""

import io
import zipfile

from pipeline.sources.documents.limits import MAX_UNPACKED_BYTES
from pipeline.sources.documents.parts import Refused

# Office keeps both password-protected files and its formats from before 2007 in this container.
COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
LOCKED_ARCHIVE = "EncryptedPackage".encode("utf-16-le")


def checked_archive(data: bytes, most_bytes: int = MAX_UNPACKED_BYTES) -> io.BytesIO:
    if data.startswith(COMPOUND_FILE):
        raise Refused("encrypted" if LOCKED_ARCHIVE in data else "old_format")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > most_bytes:
            raise Refused("too_complex")
    return io.BytesIO(data)
