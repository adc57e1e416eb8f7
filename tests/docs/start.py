"""Follows docs/start.md: saves its graph and its take, and sees that they do what it says. Usage: start.py SINEW"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SINEW = Path(sys.argv[1]).resolve()

with tempfile.TemporaryDirectory() as folder:
    page = (ROOT / "docs/start.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"`(fox\.\w+\.json)`.*?```json\n(.*?)```", page, re.DOTALL):
        Path(folder, name).write_text(text, encoding="utf-8")
    shutil.copy(ROOT / "examples/character.glb", folder)
    subprocess.check_call([SINEW, "check", "fox.take.json", "--strict"], cwd=folder)
    lines = subprocess.check_output([SINEW, "sample", "fox.take.json", "--frames", "0,120,180"], cwd=folder)

frames = [json.loads(line)["layers"] for line in lines.splitlines()]
playing = [(max(body["clips"], key=lambda clip: clip["weight"])["name"], arms["state"]) for body, arms in frames]
assert playing == [("Idle", "Rest"), ("Run", "Wave"), ("Run", "Rest")], playing
