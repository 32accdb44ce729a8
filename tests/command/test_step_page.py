"""`nupi step --web`: its server's guards, and its page in Chromium."""

import http.client
import json
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit
from xml.etree import ElementTree

from browser import Browser
from nupi_test import BAD_INPUT, PATIENCE, CommandTest

ASKING = """def Client(id) = (new r) ask<id, r>.r(x).print<id, x>
def Server = !ask(n, r).r<n * n>
def Main = Server | Client(2) | Client(3)
"""
TICKING = "def Count(n) = tau.Count(n + 1)\ndef Main = Count(0)\n"


class ServedTest(CommandTest):
    def serve(self, model: str, *arguments: str) -> str:
        """Returns the address that is printed."""
        server = self.start("step", self.write(model), "--web", "--port", "0", *arguments)
        assert server.stdout is not None
        return server.stdout.readline().strip()


class ServerTest(ServedTest):
    def setUp(self) -> None:
        super().setUp()
        self.url = urlsplit(self.serve(ASKING))
        self.token = self.url.query.removeprefix("token=")

    def fetch(self, path: str, body: str | None = None, **headers: str) -> tuple[int, str]:
        connection = http.client.HTTPConnection(self.url.netloc, timeout=PATIENCE)
        self.addCleanup(connection.close)
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()

    def test_everything_needs_the_token(self) -> None:
        self.assertEqual((self.url.hostname, len(self.token)), ("127.0.0.1", 32))
        self.assertNotIn(self.token, self.serve(ASKING))
        self.assertEqual(self.fetch(f"/?token={self.token}")[0], 200)
        for path in ["/", "/?token=", f"/?token={'0' * 32}", "/main.js", f"/{self.token[:-1]}/main.js"]:
            self.assertEqual(self.fetch(path)[0], 403, path)
        self.assertEqual(self.fetch("/view", "1")[0], 403)

    def test_other_sites_are_refused(self) -> None:
        view = f"/{self.token}/view"
        self.assertEqual(self.fetch(view, "1", Host=f"other.example:{self.url.port}")[0], 403)
        self.assertEqual(self.fetch(view, "1", Origin="http://other.example")[0], 403)
        self.assertEqual(self.fetch(view, "1", Origin="null")[0], 403)
        self.assertEqual(json.loads(self.fetch(view, "1", Origin=f"http://{self.url.netloc}")[1])["steps"], 1)

    def test_the_page_writes_no_files_and_takes_no_stale_step(self) -> None:
        for query, command in [("", "save t.jsonl"), ("", "export a.dot"), ("?revision=99", "1")]:
            view = json.loads(self.fetch(f"/{self.token}/view{query}", command)[1])
            self.assertEqual((view["steps"], view["said"][0]["error"]), (0, True))
        self.assertEqual([path.name for path in self.folder.iterdir()], ["model.pi"])
        self.assertEqual(self.fetch(f"/{self.token}/view?position=x", "")[0], 400)

    def test_a_port_that_is_taken(self) -> None:
        result = self.nupi("step", "model.pi", "--web", "--port", str(self.url.port), status=BAD_INPUT)
        self.assertIn("--port 0", result.stderr)


class PageTest(ServedTest):
    page: Browser
    downloads: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory(prefix="nupi-test-")
        cls.addClassCleanup(folder.cleanup)
        cls.downloads = Path(folder.name)
        cls.page = Browser(cls.downloads)
        cls.addClassCleanup(cls.page.close)

    def open(self, model: str, *arguments: str) -> None:
        self.page.visit(self.serve(model, *arguments))
        self.page.expect("#status", "step")

    def tearDown(self) -> None:
        self.page.visit("about:blank")
        self.assertEqual(self.page.errors(), [])

    def press(self, *keys: str, step: int) -> None:
        self.page.press(*keys)
        self.page.expect("#status", f"step {step:,},")

    def places(self) -> dict[str, list[str]]:
        script = """return Object.fromEntries([...document.querySelectorAll("#graph .node text")].map(
            (text) => [text.parentNode.dataset.id, [text.getAttribute("x"), text.getAttribute("y")]]))"""
        return dict(self.page.run(script))

    def download(self, choice: str) -> bytes:
        self.page.press("e")
        self.page.click(f"#exports button[value='{choice}']")
        path = self.downloads / f"model-{choice}"
        deadline = time.monotonic() + PATIENCE / 10
        while not path.exists() or path.stat().st_size == 0:
            self.assertLess(time.monotonic(), deadline, self.page.texts("#notice"))
            time.sleep(0.02)
        self.addCleanup(path.unlink)
        return path.read_bytes()

    def test_hovering_lights_the_parties_and_a_click_passes_the_link(self) -> None:
        self.open(ASKING)
        self.assertEqual(self.page.texts("#graph .private text"), ["r#1", "r#2"])
        self.page.point_at("#moves li:nth-child(2)")
        self.assertEqual(self.page.texts("#graph .sender text"), ["Client(3)"])
        self.assertEqual(self.page.texts("#graph .receiver text"), ["!Server"])
        self.assertEqual(self.page.texts("#listing .sender .number, #listing .receiver .number"), ["1", "2"])
        # The flight may be over before a busy machine looks, so the page notes it.
        self.page.run(
            """const flight = document.querySelector("#flight");
            const note = () =>
                flight.querySelector(".passed") && (flight.dataset.carried = flight.textContent);
            new MutationObserver(note).observe(flight, { childList: true })"""
        )
        self.page.click("#moves li:nth-child(2)")
        self.page.expect("#flight[data-carried='3, r#2']")
        self.page.expect("#panel-log", "Client(3) sends 3, r#2 to Server on ask")

    def test_the_keyboard_drives_a_run_and_the_layout_stays_still(self) -> None:
        self.open(ASKING)
        seen = self.places()
        for keys, step in [
            (["Down", "Enter"], 1),
            (["1"], 2),
            (["r"], 3),
            (["Left"], 2),
            (["Home"], 0),
            (["End"], 3),
        ]:
            self.press(*keys, step=step)
            for box, place in self.places().items():
                self.assertEqual(seen.setdefault(box, place), place)
        self.press("]]] ", step=6)
        self.page.expect("#steps-title", "Done")
        self.page.press("v")
        self.page.expect("#chart", "print<3, 9>")
        self.assertEqual(
            self.page.texts("#lifelines text"), ["Server", "Client(2)", "Client(3)", "environment"]
        )

    def test_the_timeline_scrubs_and_a_breakpoint_stops_play(self) -> None:
        self.open(TICKING)
        self.page.press(":break Count(100)", "Enter", "Escape")
        self.page.expect("#breakpoints", "Count(100)")
        self.press("]]]] ", step=100)
        self.page.expect("#play", "Play")
        self.page.click("#timeline")
        self.page.expect("#graph", "Count(50)")

    def test_a_frame_takes_in_no_process_of_another_group(self) -> None:
        self.open(
            """def Guest(i) = (new cup) order<cup>.cup()
            idle def Cook = order(cup).tray<cup>.Cook
            def Runner = !tray(cup).after(1).cup<>
            def Main = Cook | Runner | par i in 1..3: Guest(i)"""
        )
        script = """return [...document.querySelectorAll(arguments[0])].map((text) => {
            const { left, right, top, bottom } = text.parentNode.getBoundingClientRect();
            return [text.textContent, left, right, top, bottom] })"""
        for step in range(1, 7):
            self.press("1", step=step)
            frames = self.page.run(script, "#graph .group text")
            for name, *box in self.page.run(script, "#graph .process text"):
                x, y = (box[0] + box[1]) / 2, (box[2] + box[3]) / 2
                around = [title for title, x0, x1, y0, y1 in frames if x0 < x < x1 and y0 < y < y1]
                self.assertEqual(set(around), {"▾ Runner"} if frames and "Runner" in name else set(), name)
        self.assertTrue(frames)

    def test_groups_collapse(self) -> None:
        self.open("def Agent(i) = own[i]().0 | all<i>.own[i]<>\ndef Main = Agent(1) | Agent(2)")
        self.page.click("#graph .group text")
        self.assertEqual(self.page.texts("#graph .collapsed text"), ["▸ Agent(1)"])
        self.page.press("c")
        self.assertEqual(sorted(self.page.texts("#graph .node text")), ["all", "▸ Agent(1)", "▸ Agent(2)"])

    def test_a_draw_a_message_and_why(self) -> None:
        self.open("def Main = draw x ~ uniform_int(5, 7).c(y).print<x + y>")
        self.page.click("#moves .values button:nth-child(3)")
        self.page.expect("#steps-title", "Deadlock")
        self.page.click("#graph .process")
        self.page.expect("#panel-process", "needs someone to send 1 value on c")
        self.page.press(":send c<10>", "Enter", "Escape")
        self.page.expect("#moves", "sends 10")
        self.press("rr", step=3)
        self.page.click("#tab-output")
        self.page.expect("#panel-output", "17")

    def test_an_edit_is_reloaded_and_an_error_is_shown_in_place(self) -> None:
        self.open(TICKING)
        self.press("rr", step=2)
        self.write(TICKING.replace("Count(0)", "Cuont(0)"))
        self.page.expect(".line:nth-child(2) + .diagnostic", "did you mean 'Count'")
        self.write(TICKING.replace("Count(0)", "Count(0) | print<7>"))
        self.page.expect("#moves", "prints 7")
        self.assertEqual(self.page.texts("#status, #notice"), ["step 2, time 0", ""])

    def test_a_trace_opens_at_a_step(self) -> None:
        self.nupi("run", self.write(ASKING), "--trace", "t.jsonl")
        self.open(ASKING, "--replay", "t.jsonl", "--at", "2")
        self.assertEqual(len(self.page.texts("#panel-log .ahead")), 4)

    def test_a_models_text_is_never_markup_on_the_page_or_in_an_export(self) -> None:
        text = "</svg><i id=made>&amp;"
        self.open(f'def A(x) = c<x>.print<x>.A(x)\ndef Main = A("{text}") | !c(y).0')
        self.press("rr", step=2)
        for tab in ["log", "chart", "output", "state"]:
            self.page.click(f"#tab-{tab}")
            self.page.expect(f"#panel-{tab}", text)
        self.assertEqual(self.page.texts("#made"), [])
        for picture in ["graph", "chart"]:
            self.assertIn(text, "".join(ElementTree.fromstring(self.download(f"{picture}.svg")).itertext()))
        self.assertTrue(self.download("graph.png").startswith(b"\x89PNG"))
        self.write(self.download("trace.jsonl"), "t.jsonl")
        self.assertEqual(
            self.nupi("step", "model.pi", "--replay", "t.jsonl", "--json").json["output"], [text]
        )

    def test_a_thousand_processes(self) -> None:
        self.open("def Node(i) = c[i]().c[i + 1]<>.Node(i)\ndef Main = c[1]<> | par i in 1..999: Node(i)")
        self.assertEqual(len(self.page.texts("#graph .process")), 1000)
        self.press("rrr", step=3)
        self.page.press("/Node(4)", "Enter")
        self.page.expect("#census", "1 process,")
