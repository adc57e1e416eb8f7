"""Compiles the C and C++ blocks of the README and the manual against an installed sinew, and runs any with a main.

Usage: blocks.py                  checks them all, with the sinew that pkg-config finds
       blocks.py --readme         prints the README's first block
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Wno-unused-function"]
COMPILERS = {"c": [os.environ.get("CC", "cc"), "-std=c11"], "cpp": [os.environ.get("CXX", "c++"), "-std=c++11"]}


def blocks(page: Path) -> Iterator[tuple[int, str, str]]:
    """The line that each block starts on, its language and its code."""
    text = page.read_text(encoding="utf-8")
    for match in re.finditer(r"^ *```(c|cpp)\n(.*?)^ *```", text, re.MULTILINE | re.DOTALL):
        yield text.count("\n", 0, match.start(2)) + 1, match.group(1), match.group(2)


def succeeds(command: list[str], folder: Path) -> bool:
    result = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=120)
    if result.returncode:
        print(result.stdout.decode(errors="replace") + f"{command[0]} ended with status {result.returncode}")
    return result.returncode == 0


def check(page: Path, line: int, language: str, code: str, folder: Path) -> bool:
    libraries = ["sinew_io", "sinew_motion", *(["sinew_gl"] if "<sinew/gl.h>" in code else [])]
    is_program = re.search(r"\bint main\(", code) is not None
    query = ["pkg-config", "--cflags", *(["--libs"] if is_program else []), *libraries]
    flags = shlex.split(subprocess.check_output(query, text=True)) + ([] if is_program else ["-c"])
    source = folder / f"block.{language}"
    source.write_text(f'#line {line} "{page.relative_to(ROOT)}"\n{code}', encoding="utf-8")
    compiled = succeeds([*COMPILERS[language], *WARNINGS, source.name, "-o", "block", *flags], folder)
    passed = compiled and (not is_program or succeeds(["./block"], folder))
    print(f"{page.relative_to(ROOT)}:{line}: {'FAILED' if not passed else 'ran' if is_program else 'compiled'}")
    return passed


def main() -> int:
    if sys.argv[1:] == ["--readme"]:
        print(next(blocks(ROOT / "README.md"))[2], end="")
        return 0
    pages = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(ROOT / "examples", Path(scratch) / "examples")
        results = [check(page, *block, folder) for page in pages for block in blocks(page)]
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
