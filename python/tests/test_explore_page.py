"""The server of `gegen explore`, and its page in Chromium."""

import http.client
import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from html.parser import HTMLParser
from types import SimpleNamespace

import psutil
import pytest
from exploring import EXPLORE, PATIENCE, PROGRAM, SLOW_MODEL, in_shell, run

import gegen

PANELS = ["prediction", "spectrum", "curve", "second_curve"]


@contextmanager
def serving(*words):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [*EXPLORE, "--no-browser", *words]
    with psutil.Popen(command, text=True, start_new_session=True, **pipes) as process:
        try:
            found = re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())
            assert found, process.stderr.read()
            yield SimpleNamespace(process=process, address=found[0], port=int(found[1]))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture(scope="module")
def server():
    with serving("--timeout", "600", "-abs(g) + sigma*noise") as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    assert chromium, "CI must install Chromium"
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        no_network = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=chromium, args=[no_network])


class Tab:
    """The page, as its user meets it."""

    def __init__(self, browser, address):
        from playwright.sync_api import expect

        expect.set_options(timeout=1000 * PATIENCE)
        self.expect = expect
        self.page = browser.new_page(permissions=["clipboard-read", "clipboard-write"])
        self.page.set_default_timeout(1000 * PATIENCE)
        self.requests, self.faults = [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", lambda link: self.requests.append(link.url))
        self.page.on("pageerror", lambda error: self.faults.append(error))
        # A request that the page's policy bars shows only here.
        self.page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        self.page.goto(address)

    def type(self, model):
        self.page.locator("textarea").fill(model)

    def knob(self, name):
        return self.page.get_by_role("group", name=name, exact=True)

    def enter(self, name, box, number):
        self.knob(name).locator(f".{box} input").fill(number)
        self.page.keyboard.press("Enter")

    def drag_to_new_end(self, name, high):
        handle = self.knob(name).get_by_role("slider")
        before = handle.get_attribute("aria-valuenow")
        self.enter(name, "high", high)
        # The server moves the handle. A press where it was would be a click on the track.
        self.expect(handle).not_to_have_attribute("aria-valuenow", before)
        handle.hover()
        self.page.mouse.down()
        self.page.mouse.move(700, 300, steps=4)
        self.page.mouse.up()

    def part(self, panel, selector):
        return self.page.locator(f"#{panel}, #{panel}_report").locator(selector)

    def wait_for(self, panel, heading):
        self.expect(self.part(panel, "h4").first).to_contain_text(heading)
        self.expect(self.part(panel, ".status pre")).to_have_text("")

    def copied(self, panel, what):
        self.page.locator(f"label:has([value={panel}])").click()
        self.page.get_by_role("button", name=f"Copy {what}").click()
        self.expect(self.page.get_by_role("button", name="Copied").first).to_be_visible()
        return self.page.evaluate("navigator.clipboard.readText()")

    def plotted(self, panel):
        """The points of each line in the panel's plot."""
        return self.page.evaluate(
            """name => Bokeh.documents[0].get_model_by_name(name).children[1].children[0].renderers
                .map(mark => ["x", "y"].map(axis => [...mark.data_source.data[axis]]))""",
            f"{panel}_picture",
        )


@pytest.fixture(scope="module")
def opened(browser, server):
    tab = Tab(browser, server.address)
    tab.wait_for("prediction", "-abs(g) + sigma*noise with sigma=0.5")
    yield tab
    tab.page.close()


@pytest.fixture
def tab(opened, server):
    """In every test, the page must have no fault and ask nothing of another server."""
    yield opened
    assert not opened.faults
    own = (server.address, server.address.replace("http", "ws"), "data:", "blob:")
    assert len(opened.requests) > 2
    assert [url for url in opened.requests if not url.startswith(own)] == []


def texts_in(html):
    """Each cell, caption and paragraph."""
    texts, parser = [], HTMLParser()
    parser.handle_data = texts.append
    parser.feed(html)
    return [text for text in texts if text.strip()]


def test_the_page_follows_the_sliders_with_the_numbers_of_the_library(tab, tmp_path):
    model = "abs(g - b) + s*noise"
    tab.type(model)
    tab.wait_for("spectrum", "with b=0.5, s=0.5, Gaussian input, d = 1000")
    tab.knob("b").get_by_role("slider").press("ArrowLeft")
    tab.drag_to_new_end("s", "0.8")
    tab.drag_to_new_end("d", "5000")

    options = {"d": 5000, "set": "b=0.48,s=0.8", "timeout": 600}
    results = {
        "prediction": gegen.predict(model, **options),
        "spectrum": gegen.spectrum(model, **options),
        "curve": gegen.curve("spectral", model, **options),
        "second_curve": gegen.curve("bayes", model, **options),
    }
    for panel, result in results.items():
        tab.wait_for(panel, "with b=0.48, s=0.8, Gaussian input, d = 5000")
        shown = texts_in(tab.part(panel, ".report .bk-clearfix").inner_html())
        # The notes come last. In Python they name keywords, and on the page flags.
        expected = [text for text in texts_in(result.render("html")) if not text.startswith("Note")]
        assert len(expected) > 20 and shown[: len(expected)] == expected
        command = tab.copied(panel, "command")
        assert shown == texts_in(in_shell(command + " --format html", tmp_path).stdout)
    latex = in_shell(command + " --format latex", tmp_path).stdout
    assert "\\begin{tabular}" in latex and tab.copied("second_curve", "LaTeX") == latex

    signal_by_degree = [float(row.xi_norm2) for row in results["spectrum"].degrees]
    assert [list(range(1, 9)), pytest.approx(signal_by_degree)] in tab.plotted("spectrum")
    points = results["curve"].points
    curve = [[float(point[key]) for point in points] for key in ("alpha", "overlap2")]
    assert list(map(pytest.approx, curve)) in tab.plotted("curve")


def test_a_degree_moves_in_whole_steps_and_a_curve_can_be_chosen(tab):
    tab.type("He(k, g) > 0")
    tab.wait_for("spectrum", "with k=2")
    tab.knob("k").get_by_role("slider").press("ArrowRight")
    tab.wait_for("spectrum", "with k=3")
    tab.enter("k", "high", "2")
    tab.wait_for("spectrum", "with k=2")
    tab.enter("k", "value", "5")
    tab.expect(tab.knob("k").locator(".high input")).to_have_value("5")
    tab.page.locator("#curve select").select_option("weighted mean")
    tab.expect(tab.part("curve", ".command")).to_contain_text("--degree 1")
    tab.wait_for("curve", "of degree 1")
    tab.page.locator("#curve select").select_option("spectral method")


def test_the_model_stays_text(tab):
    model = "sign(g) # <img src=x onerror=alert(1)> $$x^2$$ **bold** {{7*7}}"
    tab.type(model)
    tab.wait_for("spectrum", model)
    tab.expect(tab.part("spectrum", ".command")).to_contain_text(model)
    tab.type("g + <img src=x> $$x$$")
    tab.expect(tab.page.locator("aside .problem")).to_contain_text("g + <img src=x> $$x$$")
    assert tab.page.locator("img, mjx-container").count() == 0


def test_an_error_is_the_programs_and_leaves_no_old_numbers(tab):
    tab.type("sign(g)")
    tab.wait_for("spectrum", "sign(g)")
    tab.type("sign(g")
    message = run(PROGRAM, "spectrum", "sign(g", "-d", "10").stderr.removeprefix("gegen: ")
    tab.expect(tab.page.locator("aside .problem")).to_have_text(message)
    assert tab.page.locator("main").locator("table, canvas").count() == 0

    tab.type("bernoulli(p*sigmoid(g))")
    tab.wait_for("spectrum", "with p=0.5")
    tab.enter("p", "value", "1.5")
    tab.expect(tab.part("spectrum", ".problem")).to_contain_text("probability")
    assert tab.part("spectrum", "table, canvas").count() == 0


def test_a_slow_panel_holds_up_neither_the_others_nor_the_next_model(tab):
    tab.type(SLOW_MODEL)
    tab.wait_for("prediction", SLOW_MODEL)
    tab.expect(tab.part("spectrum", ".command")).to_contain_text("gegen align")
    assert tab.part("second_curve", ".status pre").text_content() == "computing…"
    assert tab.part("second_curve", "table, canvas").count() == 0
    tab.type("sign(g + 1)")
    for panel in PANELS:
        tab.wait_for(panel, "sign(g + 1)")


def test_ctrl_c_ends_the_server_and_its_workers_and_the_page_says_so(browser):
    with serving("--timeout", "600", SLOW_MODEL) as server:
        tab = Tab(browser, server.address)
        tab.wait_for("prediction", SLOW_MODEL)
        family = server.process.children(recursive=True)
        assert len(family) > len(server.process.children())
        os.killpg(server.process.pid, signal.SIGINT)
        # The workers share these pipes, which therefore end only when all of them have.
        assert server.process.communicate(timeout=PATIENCE) == ("", "")
        assert server.process.returncode == 130
        tab.expect(tab.page.get_by_text("The connection is lost")).to_be_visible()
        tab.page.close()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "site.example"}, 403),
        ({"Host": "localhost.site.example", "Origin": "http://localhost.site.example"}, 403),
        ({"Origin": "http://site.example"}, 403),
        ({"Origin": "http://127.0.0.1:9"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_its_own_page_is_answered(server, headers, status):
    def response(path, more):
        connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)
        connection.request("GET", path, headers=headers | more)
        return connection.getresponse()

    page = response("/", {})
    assert page.status == status
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    handshake = {"Upgrade": "websocket", "Connection": "Upgrade"}
    assert (response("/ws", handshake).status == 403) == (status == 403)


def test_it_listens_on_loopback_only(server):
    sockets = server.process.net_connections()
    assert [tuple(s.laddr) for s in sockets if s.status == "LISTEN"] == [("127.0.0.1", server.port)]
