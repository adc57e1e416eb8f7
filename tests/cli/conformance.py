"""Runs the public conformance cases on the SIMD path that SINEW_SIMD names.

A case is left out only if its model needs a decoder that the build was configured without, so one that stops working
cannot excuse itself.
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from program import EXAMPLES, PROGRAM, READERS, run

SKIPPED = 77
DECODERS = {
    "KHR_draco_mesh_compression": "DRACO",
    "EXT_meshopt_compression": "MESHOPT",
    "KHR_meshopt_compression": "MESHOPT",
}


def decoders_needed(take: Path) -> set[str]:
    data = (take.parent / json.loads(take.read_bytes())["model"]).read_bytes()
    if data.startswith(b"glTF"):
        data = data[20 : 20 + int.from_bytes(data[12:16], "little")]
    return {DECODERS[name] for name in json.loads(data).get("extensionsRequired", []) if name in DECODERS}


def main() -> int:
    folder = Path(os.environ["SINEW_SHARED_DIR"]) / "conformance"
    if not (folder / "run").exists():
        print(f"Skipped: there are no cases in {folder}")
        return SKIPPED
    trial = run("info", EXAMPLES / "shape.glb")
    if "this machine lacks" in trial.stderr:
        print("Skipped:", trial.stderr)
        return SKIPPED
    takes = []
    for take in sorted(folder.rglob("*.take.json")):
        if take.parent.name == "compressed" and decoders_needed(take) - READERS:
            print("Left out, for lack of its decoder:", take.name, flush=True)
        else:
            takes.append(take)
    return subprocess.call([sys.executable, folder / "run", shlex.join(PROGRAM), *takes])


if __name__ == "__main__":
    sys.exit(main())
