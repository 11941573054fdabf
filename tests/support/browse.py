"""usage: browse.py chromium|webkit PAGE STEP... Opens a file in a browser.

Steps: `eval:JS` prints the value; `key:NAME`; `type:TEXT`; `size:WxH`; `click:SELECTOR`, with the
mouse; `visit:#FRAGMENT`, which loads the page anew. In Chromium, `scheme:light|dark` and
`shot:FILE`.
"""

import json
import sys
import tempfile
from pathlib import Path

from chromium import Chromium
from webkit import WebKit


def value_of(browser, script):
    # After two frames, so that the page has answered the step before.
    frame = "new Promise(r => requestAnimationFrame(() => setTimeout(r)))"
    return browser.evaluate(f"{frame}.then(() => {frame}).then(() => {script})")


def middle_of(browser, selector):
    return value_of(
        browser,
        f"{{ const target = document.querySelector({json.dumps(selector)});"
        "target.scrollIntoView({block: 'nearest'}); const box = target.getClientRects()[0];"
        "return [box.x + box.width / 2, box.y + box.height / 2]; }",
    )


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    engine = {"chromium": Chromium, "webkit": WebKit}[sys.argv[1]]
    browser = engine(folder, Path(sys.argv[2]).resolve().as_uri())
    try:
        browser.open()
        for step in sys.argv[3:]:
            verb, argument = step.split(":", 1)
            if verb == "eval":
                print(value_of(browser, argument))
            elif verb == "click":
                browser.click_at(*middle_of(browser, argument))
            else:
                value_of(browser, "0")
                getattr(browser, verb)(argument)
    finally:
        browser.close()
