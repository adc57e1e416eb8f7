"""Runs the public conformance cases on the SIMD path that SINEW_SIMD names."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from program import EXAMPLES, PROGRAM, run

SKIPPED = 77


def can_decode(take: Path) -> bool:
    """The decoders of compressed meshes are optional."""
    return "this build" not in run("check", take).stderr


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
        if take.parent.name != "compressed" or can_decode(take):
            takes.append(take)
        else:
            print("Left out, for lack of its decoder:", take.name, flush=True)
    return subprocess.call([sys.executable, folder / "run", shlex.join(PROGRAM), *takes])


if __name__ == "__main__":
    sys.exit(main())
