"""Drives Chromium through chromedriver, with the few calls of the WebDriver protocol that the tests need."""

import base64
import http.client
import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any

from nupi_test import PATIENCE

KEYS = {"Enter": "\ue007", "Escape": "\ue00c", "End": "\ue010", "Home": "\ue011", "PageDown": "\ue00f"}
KEYS |= {"Left": "\ue012", "Up": "\ue013", "Right": "\ue014", "Down": "\ue015"}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


class Browser:
    def __init__(self, downloads: Path, width: int = 1400, height: int = 900) -> None:
        self.driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
        assert self.driver.stdout is not None
        started = (re.search(r"successfully on port (\d+)", line) for line in self.driver.stdout)
        self.port = int(next(match for match in started if match)[1])
        flags = ["--headless", "--disable-gpu", "--disable-dev-shm-usage", f"--window-size={width},{height}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")  # It does not start as root otherwise.
        options = {
            "binary": shutil.which("chromium"),
            "args": flags + QUIET,
            "prefs": {
                "download.default_directory": str(downloads),
                "profile.default_content_setting_values.automatic_downloads": 1,
            },
        }
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "SEVERE"}}
        self.session = "/session"
        try:
            self.session += "/" + self.call("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        except BaseException:
            self.driver.terminate()  # Or ctest would wait for it.
            raise

    def close(self) -> None:
        with self.driver:
            try:
                self.call("", method="DELETE")
            finally:
                self.driver.terminate()

    def call(self, path: str, body: Any = None, method: str = "POST") -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request(method, self.session + path, None if body is None else json.dumps(body))
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        assert response.status == 200, value
        return value

    def visit(self, url: str) -> None:
        self.call("/url", {"url": url})

    def run(self, script: str, *arguments: Any) -> Any:
        return self.call("/execute/sync", {"script": script, "args": arguments})

    def texts(self, selector: str) -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])].map((element) => element.textContent)"
        return list(self.run(script, selector))

    def expect(self, selector: str, text: str = "") -> None:
        """Waits until an element that matches has this text in it."""
        deadline = time.monotonic() + PATIENCE / 10
        while not any(text in found for found in self.texts(selector)):
            assert time.monotonic() < deadline, f"{selector} lacks {text!r}: {self.texts(selector)}"
            time.sleep(0.01)

    def point_at(self, selector: str, click: bool = False) -> None:
        element = self.call("/element", {"using": "css selector", "value": selector})
        actions = [{"type": "pointerMove", "origin": element, "x": 0, "y": 0, "duration": 0}]
        if click:
            actions += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.call("/actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": actions}]})

    def click(self, selector: str) -> None:
        self.point_at(selector, click=True)

    def press(self, *keys: str) -> None:
        """Each is the name of a key, or a text to type."""
        typed = "".join(KEYS.get(key, key) for key in keys)
        actions = [{"type": kind, "value": key} for key in typed for kind in ("keyDown", "keyUp")]
        self.call("/actions", {"actions": [{"type": "key", "id": "keys", "actions": actions}]})

    def errors(self) -> list[str]:
        """Those logged since the last call."""
        return [entry["message"] for entry in self.call("/se/log", {"type": "browser"})]

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("/screenshot", method="GET")))
