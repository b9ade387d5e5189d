"""Serving a thread's files so that they open in a tab and cannot act as the page."""

from pathlib import PurePosixPath
from urllib.parse import quote

from aiohttp import web

_SHOWN_AS = {
    ".pdf": "application/pdf",
    ".html": "text/html; charset=utf-8",
    ".md": "text/plain; charset=utf-8",
    ".json": "text/plain; charset=utf-8",
}
# The HTML report keeps its script, but with no origin and no network.
_CONFINED = (
    "sandbox allow-scripts allow-popups allow-popups-to-escape-sandbox; "
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
)


def file_response(name: str, content: bytes) -> web.Response:
    suffix = PurePosixPath(name).suffix.lower()
    disposition = "inline" if suffix in _SHOWN_AS else "attachment"
    headers = {
        "Content-Type": _SHOWN_AS.get(suffix, "application/octet-stream"),
        "Content-Disposition": f"{disposition}; filename*=UTF-8''{quote(name, safe='')}",
        "X-Content-Type-Options": "nosniff",
    }
    # Chromium's PDF viewer, which has an origin of its own, does not start under this policy.
    if suffix != ".pdf":
        headers["Content-Security-Policy"] = _CONFINED
    return web.Response(body=content, headers=headers)
