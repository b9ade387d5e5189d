"""The page can spend real credit, so no other site in the browser may use it."""

from aiohttp import web
from aiohttp.typedefs import Handler


@web.middleware
async def own_origin_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    # Another site can point its own name at 127.0.0.1, and would then count as the same origin.
    if request.host.partition(":")[0] not in ("127.0.0.1", "localhost"):
        raise web.HTTPForbidden(text="The sandbox answers only at 127.0.0.1 and localhost.")
    if request.headers.get("Origin") not in (None, f"http://{request.host}"):
        raise web.HTTPForbidden(text="The sandbox answers only its own page.")
    return await handler(request)
