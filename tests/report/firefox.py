"""Drives an installed Firefox over WebDriver BiDi. Playwright drives only a patched build of its own."""

import json
import re
import subprocess
from base64 import b64decode
from contextlib import contextmanager

from websockets.sync.client import connect

KEYS = {"Tab": "\ue004", "Enter": "\ue007"}


class Page:
    """The few methods of Playwright's page that the tests use."""

    def __init__(self, socket):
        self.socket, self.keyboard = socket, self
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.socket.recv(timeout=300))
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def set_viewport_size(self, size):
        self.call("browsingContext.setViewport", context=self.context, viewport=size)

    def evaluate(self, expression):
        source = f"Promise.resolve({expression}).then(value => JSON.stringify(value ?? null))"
        reply = self.call(
            "script.evaluate", expression=source, target={"context": self.context}, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def press(self, key):
        strokes = [{"type": stroke, "value": KEYS[key]} for stroke in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
        self.call("input.performActions", context=self.context, actions=[keyboard])

    def pdf(self):
        return b64decode(self.call("browsingContext.print", context=self.context)["data"])


@contextmanager
def launch(program, profile):
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", max_size=None, proxy=None) as socket:
                yield Page(socket)
        finally:
            process.terminate()
