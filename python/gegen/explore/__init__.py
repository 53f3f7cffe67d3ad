"""`gegen explore`: a page in the browser, on which a model has sliders. It needs Bokeh."""

import argparse
import asyncio
import importlib.util
import os
import socket
import sys

EXAMPLE = "abs(g) + sigma*noise"
BAD_INPUT = 2
INTERRUPTED = 130
LONGEST_TIMEOUT = 3600


def read_options(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "gegen explore",
        description="a page in the browser, with sliders for a model",
        epilog=f'Example: gegen explore "{EXAMPLE}"',
        allow_abbrev=False,
    )
    parser.add_argument("model", nargs="?", help="the model that the page starts with")
    parser.add_argument(
        "--port", type=int, default=0, metavar="N", help="on 127.0.0.1 (default: a free one)"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument(
        "--timeout",
        type=float,
        default=10,
        metavar="SECONDS",
        help="the limit on each computation (default 10)",
    )
    options, others = parser.parse_known_args(words)
    # A model such as -g^2 looks like an option.
    if options.model is None and others and not others[0].startswith("--"):
        options.model = others.pop(0)
    if others:
        parser.error(f"unexpected argument '{others[0]}' (put a model with spaces in quotes)")
    if not 0 <= options.port <= 65535:
        parser.error(f"--port must be from 0 to 65535, not {options.port}")
    if not 0 < options.timeout <= LONGEST_TIMEOUT:
        parser.error(f"--timeout must be above 0 and at most {LONGEST_TIMEOUT}")
    return options


def refuse(cause: str) -> int:
    print(f"gegen: {cause}", file=sys.stderr)
    return BAD_INPUT


def main(words: list[str]) -> int:
    """Serves the page until Ctrl-C, and returns the exit status."""
    options = read_options(words)
    if importlib.util.find_spec("bokeh") is None:
        return refuse("explore needs Bokeh: pip install bokeh, or gegen with the extra [explore]")
    try:
        listener = socket.create_server(("127.0.0.1", options.port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        return refuse(f"cannot listen on port {options.port}: {cause}. Give another --port")
    model = os.fsencode(options.model or EXAMPLE).decode(errors="replace")
    try:
        from gegen.explore._server import serve

        asyncio.run(serve(listener, model, options.timeout, not options.no_browser))
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0
