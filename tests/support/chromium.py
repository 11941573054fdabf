"""Headless Chromium, through its debugging pipe.

A script error, a dialog, or a request for anything but the page fails the run.
"""

import base64
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-scrollbars",
]
KEYS = {
    "Tab": (9, ""),
    "Enter": (13, "\r"),
    " ": (32, " "),
    "ArrowRight": (39, ""),
    "ArrowDown": (40, ""),
    "/": (191, "/"),
}
FAULTS = {"Runtime.exceptionThrown", "Page.javascriptDialogOpening", "Log.entryAdded"}


class Chromium:
    def __init__(self, profile, url):
        program = shutil.which(os.environ.get("PREMAIN_CHROMIUM", "chromium"))
        if not program:
            sys.exit("put chromium on PATH, or name it in PREMAIN_CHROMIUM")
        flags = FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else [])
        # Chromium reads descriptor 3 and writes descriptor 4.
        wrapper = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        self.process = subprocess.Popen(
            [*wrapper, program, *flags, f"--user-data-dir={profile}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.url, self.pending, self.count, self.session, self.loaded = url, b"", 0, {}, False

    def receive(self):
        while b"\0" not in self.pending:
            self.pending += self.process.stdout.read1() or sys.exit("Chromium has ended")
        text, self.pending = self.pending.split(b"\0", 1)
        message = json.loads(text)
        method = message.get("method")
        self.loaded |= method == "Page.loadEventFired"
        outside = method == "Network.requestWillBeSent" and message["params"]["type"] != "Document"
        if outside or method in FAULTS or "error" in message:
            sys.exit(text.decode())
        return message

    def call(self, method, **params):
        self.count += 1
        request = {"id": self.count, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self.receive()).get("id") != self.count:
            pass
        return message["result"]

    def open(self):
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.size("1280x900")
        self.visit("")

    def visit(self, fragment):
        for url in ("about:blank", self.url + fragment):
            self.loaded = False
            self.call("Page.navigate", url=url)
            while not self.loaded:
                self.receive()

    def evaluate(self, promise):
        answer = self.call(
            "Runtime.evaluate", expression=promise, awaitPromise=True, returnByValue=True
        )
        if "exceptionDetails" in answer:
            sys.exit(json.dumps(answer))
        return answer["result"].get("value")

    def click_at(self, x, y):
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def key(self, name):
        code, text = KEYS[name]
        for kind in ("keyDown", "keyUp"):
            self.call(
                "Input.dispatchKeyEvent", type=kind, key=name, windowsVirtualKeyCode=code, text=text
            )

    def type(self, text):
        self.call("Input.insertText", text=text)

    def scheme(self, name):
        self.call(
            "Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": name}]
        )

    def size(self, text):
        width, height = map(int, text.split("x"))
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )

    def shot(self, path):
        Path(path).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def close(self):
        self.process.terminate()
        self.process.wait()
