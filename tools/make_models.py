#!/usr/bin/env python3
"""Writes the demo models into a folder. The same source always gives the same bytes."""

import argparse
from pathlib import Path

from models import arm, bear, fox, glb, hare, octopus
from models.fox import gear, moves

MODELS = {
    "arm": arm.model,
    "bear": bear.model,
    "character": fox.model,
    "hare": hare.model,
    "moves": moves.model,
    "shape": octopus.model,
    "spear": gear.spear,
    "sword": gear.sword,
    "vest": gear.vest,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the .glb files go; the committed ones are in examples/")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for name, make in MODELS.items():
        (folder / f"{name}.glb").write_bytes(glb.encode(make()))


if __name__ == "__main__":
    main()
