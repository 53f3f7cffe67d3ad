"""The server, which answers only its own page on this machine."""

import asyncio
import re
import signal
import socket
import threading
import webbrowser
from typing import Any

from bokeh.core.validation import silence
from bokeh.core.validation.warnings import EMPTY_LAYOUT
from bokeh.server.server import BaseServer
from bokeh.server.tornado import BokehTornado
from bokeh.settings import settings
from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPServerRequest
from tornado.ioloop import IOLoop
from tornado.web import ErrorHandler, OutputTransform

from gegen.explore._page import Page
from gegen.explore._workers import Workshop

# With any port, since the near end of a tunnel may have another.
LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1)(:\d+)?")
# The browser loads nothing from elsewhere, and lets no other page frame this one. Bokeh needs the
# rest: it writes scripts and styles into the page, and compiles its callbacks.
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'"


class WithPolicy(OutputTransform):
    def transform_first_chunk(self, status_code: int, headers: Any, *rest: Any) -> Any:
        headers["Content-Security-Policy"] = POLICY
        return super().transform_first_chunk(status_code, headers, *rest)


class Guarded(BokehTornado):
    """Another site shows in Origin, or in Host if its name was made to resolve to 127.0.0.1."""

    def find_handler(self, request: HTTPServerRequest, **options: Any) -> Any:
        host = request.headers.get("Host", "")
        own = f"http://{host}"
        if LOOPBACK.fullmatch(host) and request.headers.get("Origin", own) == own:
            return super().find_handler(request, **options)
        return self.get_handler_delegate(request, ErrorHandler, {"status_code": 403})


async def serve(listener: socket.socket, model: str, timeout: float, opens_browser: bool) -> None:
    settings.resources.set_value("server")  # Whatever Bokeh's variables in the environment say.
    settings.allowed_ws_origin.set_value(["localhost:*", "127.0.0.1:*"])
    silence(EMPTY_LAYOUT)  # The lists of knobs and of plots begin empty.
    workshop = Workshop(asyncio.get_running_loop(), timeout)
    application = Guarded(
        lambda document: Page(model, workshop).fill(document), transforms=[WithPolicy]
    )
    http = HTTPServer(application)
    listener.setblocking(False)
    http.add_socket(listener)
    BaseServer(IOLoop.current(), application, http).start()

    ended = asyncio.Event()
    workshop.loop.add_signal_handler(signal.SIGTERM, ended.set)
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    print(f"The page is at {address} until Ctrl-C.", flush=True)
    if opens_browser:  # That call waits for some browsers to end.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    await ended.wait()
