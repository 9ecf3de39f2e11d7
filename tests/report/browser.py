"""Drives one headless Chromium by the commands on standard input, one a line.

open FILE      loads a page, with probes.js
width PIXELS   sets the screen's width
paper          lays the page out as for A4, until the next `width`
pdf FILE       prints the page on A4
picture FILE   saves the whole page as a PNG
back           goes to a blank page, and back
enter          presses the Enter key
js EXPRESSION  prints its value, unless that is undefined
"""

import base64
import json
import os
import pathlib
import subprocess
import sys

PROBES = pathlib.Path(__file__).with_name("probes.js").read_text(encoding="utf-8")
A4_INCHES = 8.27, 11.69
A4_TEXT_PIXELS = 703


class Browser:
    def __init__(self):
        # Chromium reads commands from descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh",
             "--headless", "--remote-debugging-pipe", "--user-data-dir=profile", "--no-first-run",
             "--disable-gpu", "--disable-quic", "--disable-sync", "--hide-scrollbars",
             "--disable-background-networking", "--disable-component-update",
             "--disable-features=BackForwardCache", "--host-resolver-rules=MAP * ~NOTFOUND",
             *(["--no-sandbox"] if os.geteuid() == 0 else [])],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.unread = b""
        self.session = {}
        self.has_loaded = False
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Page.enable")
        self.call("Runtime.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.width(1280)

    def receive(self):
        while b"\0" not in self.unread:
            self.unread += self.process.stdout.read1(1 << 20) or sys.exit("Chromium has ended")
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        self.has_loaded |= message.get("method") == "Page.loadEventFired"
        if "error" in message or message.get("method") == "Runtime.exceptionThrown":
            sys.exit(str(message))
        return message

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (message := self.receive()):
            pass
        return message["result"]

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, awaitPromise=True,
                           returnByValue=True)
        if "exceptionDetails" in answer:
            sys.exit(f"{expression}: {answer['result']}")
        return answer["result"].get("value")

    def settle(self):
        self.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def navigate(self, method, **params):
        self.has_loaded = False
        self.call(method, **params)
        while not self.has_loaded:
            self.receive()
        self.evaluate(PROBES)
        self.settle()

    def open(self, name):
        self.navigate("Page.navigate", url=pathlib.Path(name).resolve().as_uri())

    def back(self):
        pathlib.Path("blank.html").write_text("<!DOCTYPE html>")
        self.open("blank.html")
        entries = self.call("Page.getNavigationHistory")["entries"]
        self.navigate("Page.navigateToHistoryEntry", entryId=entries[-2]["id"])

    def width(self, pixels, media=""):
        self.call("Emulation.setDeviceMetricsOverride", width=int(pixels), height=800,
                  deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", media=media)
        self.settle()

    def paper(self):
        self.width(A4_TEXT_PIXELS, "print")

    def pdf(self, name):
        pdf = self.call("Page.printToPDF", paperWidth=A4_INCHES[0], paperHeight=A4_INCHES[1])
        pathlib.Path(name).write_bytes(base64.b64decode(pdf["data"]))

    def picture(self, name):
        png = self.call("Page.captureScreenshot", captureBeyondViewport=True)
        pathlib.Path(name).write_bytes(base64.b64decode(png["data"]))

    def enter(self):
        for kind in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=kind, key="Enter", text="\r")

    def js(self, expression):
        if (value := self.evaluate(expression)) is not None:
            print(value)

    def close(self):
        self.process.stdin.close()
        self.process.wait()


if __name__ == "__main__":
    sys.stdin.reconfigure(encoding="utf-8")
    sys.stdout.reconfigure(encoding="utf-8")
    browser = Browser()
    try:
        for line in filter(str.strip, sys.stdin):
            command, *argument = line.strip().split(" ", 1)
            getattr(browser, command)(*argument)
    finally:
        browser.close()
