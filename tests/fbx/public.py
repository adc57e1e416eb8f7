"""usage: public.py SHARED_DIR SINEW...    Compares public FBX files, if there are any, with expected positions."""

import shlex
import subprocess
import sys
from pathlib import Path

motion = Path(sys.argv[1], "motion")
if not (motion / "check-import").exists():
    print(f"skipped: there are no public files in {motion}")
    sys.exit(77)
sys.exit(subprocess.call([sys.executable, motion / "check-import", shlex.join(sys.argv[2:]), motion / "fbx"]))
