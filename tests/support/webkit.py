"""WebKitGTK, which shares Safari's engine, through its WebDriver on a display of its own."""

import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time

KEYS = {"Tab": "\ue004", "Enter": "\ue007", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}


class WebKit:
    def __init__(self, profile, url):
        if not shutil.which("WebKitWebDriver") or not shutil.which("Xvfb"):
            sys.exit("install webkit2gtk-driver and xvfb")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        quiet = {"stderr": subprocess.DEVNULL, "start_new_session": True}
        screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1100x24"]
        display = subprocess.Popen(screen, stdout=subprocess.PIPE, **quiet)
        number = display.stdout.readline().decode().strip()
        driver = subprocess.Popen(
            ["WebKitWebDriver", "--host=127.0.0.1", f"--port={self.port}"],
            env={**os.environ, "DISPLAY": f":{number}", "HOME": profile},
            stdout=subprocess.DEVNULL,
            **quiet,
        )
        self.url, self.session, self.processes = url, "", [driver, display]

    def call(self, path, **body):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request("POST", f"/session{self.session}{path}", json.dumps(body))
        answer = connection.getresponse()
        value = json.load(answer)["value"]
        return value if answer.status == 200 else sys.exit(json.dumps(value))

    def open(self):
        for _ in range(600):
            try:
                self.session = "/" + self.call("", capabilities={})["sessionId"]
                break
            except ConnectionRefusedError:
                time.sleep(0.05)
        self.size("1280x900")
        self.visit("")

    def visit(self, fragment):
        for url in ("about:blank", self.url + fragment):
            self.call("/url", url=url)

    def evaluate(self, promise):
        script = f"{promise}.then(value => arguments[0]({{value}}), e => arguments[0](String(e)))"
        answer = self.call("/execute/async", script=script, args=[])
        return answer.get("value") if isinstance(answer, dict) else sys.exit(answer)

    def act(self, kind, *actions):
        self.call("/actions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def click_at(self, x, y):
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.act("pointer", {"type": "pointerMove", "x": int(x), "y": int(y)}, *press)

    def key(self, name):
        value = KEYS.get(name, name)
        self.act("key", {"type": "keyDown", "value": value}, {"type": "keyUp", "value": value})

    def type(self, text):
        for letter in text:
            self.key(letter)

    def size(self, text):
        width, height = map(int, text.split("x"))
        self.call("/window/rect", width=width, height=height)

    def close(self):
        for process in self.processes:
            os.killpg(process.pid, signal.SIGTERM)
            process.wait()
