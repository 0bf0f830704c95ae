"""An agent that reports its own steps. Start it with: stepwatch run -- python harness.py"""

import json
import os
import subprocess
import time
from urllib.request import Request, urlopen

RUN = f"/runs/{os.environ['STEPWATCH_RUN_ID']}"


def call(route, body=None):
    data = json.dumps(body).encode() if isinstance(body, dict) else body
    headers = {"Authorization": f"Bearer {os.environ['STEPWATCH_TOKEN']}"}
    with urlopen(Request(f"{os.environ['STEPWATCH_URL']}/api{route}", data, headers)) as reply:
        return json.load(reply)


def may_act(gate):
    while gate == "paused":
        time.sleep(0.25)
        gate = call(f"{RUN}/gate")["gate"]
    return gate == "open"


def adb(*words):
    return subprocess.run(["adb", *words], capture_output=True, check=True).stdout


# An action that crosses the proxy needs no report, but its thought does.
if may_act(call(f"{RUN}/steps", {"thought": "Go to the home screen first"})["gate"]):
    adb("shell", "input", "keyevent", "HOME")

    # A wait crosses nothing. Neither does a tap that is sent by other means, which is reported in the same way.
    after = call("/pictures", adb("exec-out", "screencap", "-p"))["id"]
    reply = call(f"{RUN}/steps", {"thought": "Let it settle", "action": {"type": "wait"}, "after": after})
    print(reply["gate"], reply["step"]["label"])

    call(f"{RUN}/finish", {"answer": "The home screen is showing"})
