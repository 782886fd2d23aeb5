"""A small IFDB and IF Archive on loopback."""

import asyncio
from contextlib import asynccontextmanager

from aiohttp import web

ARCHIVE = "http://mirror.ifarchive.org/if-archive"


class MockSites:
    def __init__(self):
        self.rows, self.listings, self.files, self.requests = [], {}, {}, []
        self.instead = None  # a handler that answers in place of the usual one
        self.gate = asyncio.Event()  # downloads wait for it
        self.gate.set()

    def list(self, title, path="", content=b"", *, row=(), link=(), description="A <b>fine</b> tale.<p>Truly."):
        """List a story, and return its address."""
        tuid = f"story{len(self.rows):011d}"
        links = [{"url": f"{ARCHIVE}/{path}", "isGame": True, "format": "zcode", **dict(link)}] if path else []
        self.files[path] = content
        self.rows.append({"tuid": tuid, "title": title, "author": "A. Writer", "devsys": "Inform 7", **dict(row)})
        about = {"title": title.replace("&", "&amp;"), "author": "A. Writer", "description": description}
        self.listings[tuid] = {"bibliographic": about, "ifdb": {"tuid": tuid, "downloads": {"links": links}}}
        return f"https://ifdb.org/viewgame?id={tuid}"

    async def _answer(self, request):
        self.requests.append(request)
        if self.instead and (response := await self.instead(request)) is not None:
            return response
        if request.path == "/search":
            words = [word for word in request.query["searchfor"].split() if ":" not in word]
            rows = [row for row in self.rows if all(word in row["title"].lower() for word in words)]
            return web.json_response({"games": [None, *rows, *rows[:1]]})
        if request.path == "/viewgame" and request.query["id"] in self.listings:
            return web.json_response(self.listings[request.query["id"]])
        await self.gate.wait()
        content = self.files.get(request.path.removeprefix("/if-archive/"))
        return web.Response(status=404) if content is None else web.Response(body=content)


@asynccontextmanager
async def mock_sites():
    sites, app = MockSites(), web.Application()
    app.router.add_get("/{path:.*}", sites._answer)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    sites.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    try:
        yield sites
    finally:
        await runner.cleanup()
