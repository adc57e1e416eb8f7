#!/usr/bin/env python3
"""Writes FBX files for tests, fuzzing and benchmarks.

By default: arm.fbx and arm_text.fbx, the skin.png that they name, and everything.fbx and everything_text.fbx.
"""

import argparse
import math
import struct
import sys
import zlib
from pathlib import Path

sys.dont_write_bytecode = True

from scene import AUTO, CUBIC, HOLD, HOLD_NEXT, TCB, WEIGHTED, Key, Scene, baked  # noqa: E402


def png(*colors: tuple[int, int, int]) -> bytes:
    """One row of pixels."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", len(colors), 1, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"\0" + b"".join(map(bytes, colors))))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


def shifted(y: float) -> list[list[float]]:
    return [[1, 0, 0, 0], [0, 1, 0, y], [0, 0, 1, 0], [0, 0, 0, 1]]


def arm(version: int = 7400) -> Scene:
    """In centimetres. Shoulder > Elbow > Hand stand a metre apart up Y, inside the strip Arm, which is 40 cm wide.

    In one second, Bend turns Elbow by 90 degrees about Z, and Flex takes the blend shape Bulge from 0 to 1.
    """
    scene = Scene(version, UnitScaleFactor=1.0)
    shoulder = scene.node("Shoulder")
    elbow = scene.node("Elbow", shoulder, T=(0, 100, 0))
    scene.node("Hand", elbow, T=(0, 100, 0))
    node = scene.node("Arm")
    points = [(x, y, 0) for y in (0, 100, 200) for x in (-20, 20)]
    mesh = scene.mesh(node, points, [(0, 1, 3, 2), (2, 3, 5, 4)])
    scene.element(mesh, "Normal", "AllSame", [(0, 0, 1)])
    scene.element(mesh, "UV", "ByVertice", [(x / 40 + 0.5, y / 200) for x, y, _ in points])
    scene.texture(scene.material(node, "Skin"), "DiffuseColor", "skin.png")
    skin = scene.skin(mesh)
    scene.cluster(skin, shoulder, {0: 1, 1: 1, 2: 0.5, 3: 0.5}, shifted(0))
    scene.cluster(skin, elbow, {2: 0.5, 3: 0.5, 4: 1, 5: 1}, shifted(-100))
    bulge = scene.channel(mesh, "Bulge", {100: {2: (-10, 0, 0), 3: (10, 0, 0)}})
    scene.animate(scene.layer(scene.take("Bend", 30)), elbow, "R", 0, 0, baked([0, 90], every=30))
    scene.animate(scene.layer(scene.take("Flex", 30)), bulge, "DeformPercent", baked([0, 100], every=30))
    return scene


def everything(version: int = 7700) -> Scene:
    """One of each thing that the reader has code for, in few bytes."""
    scene = Scene(version, UpAxis=2, FrontAxis=1)
    scene.template("Model", InheritType=0)
    root = scene.node("Root", S=(1, 2, 3), RotationPivot=(1, 0, 0), PreRotation=(0, 10, 0), RotationOrder=3)
    tip = scene.node("Tip", root, T=(0, 1, 0), R=(10, 20, 30), InheritType=2, GeometricScaling=(1, -1, 2))
    star = [((1 + i % 2) * math.cos(i * math.pi / 9), (1 + i % 2) * math.sin(i * math.pi / 9), 0) for i in range(18)]
    mesh = scene.mesh(tip, [[round(x, 2) for x in point] for point in star], [range(18), (0, 2, 4)])
    scene.element(mesh, "Normal", "ByPolygon", [(0, 0, 1)], [0, 0])
    scene.element(mesh, "UV", "AllSame", [(0, 0)])
    scene.element(mesh, "Material", "ByPolygon", [0, 1])
    scene.texture(scene.material(tip, "A"), "DiffuseColor", "a.png", png((255, 0, 0)), Scaling=(2, 2, 1))
    scene.texture(scene.material(tip, "B", Opacity=0.5), "EmissiveColor", "C:\\art\\none.tga")
    scene.cluster(scene.skin(mesh), root, {0: 1, 1: 0.5}, None)
    channel = scene.channel(mesh, "Smile", {50: {0: (1, 0, 0)}, 100: {1: (0, 1, 0)}})
    take = scene.take("Take 001", 12, start=1)
    base = scene.layer(take)
    smooth = [Key(0, 0, AUTO), Key(3, 5, TCB), Key(5.5, 1, CUBIC | WEIGHTED, (9, 0), (0.5, 0.2)), Key(9, 0)]
    turns = scene.animate(base, root, "R", smooth, 0, baked([170, 179, -179, 10]))
    turns[0].add("Post-Extrapolation").add("Type", "M")
    scene.animate(base, channel, "DeformPercent", [Key(2, 0, HOLD_NEXT), Key(4, 70, HOLD), Key(6, 100)])
    scene.animate(base, tip, "Visibility", baked([1, 0], HOLD, every=5))
    scene.animate(scene.layer(take, Weight=50.0), root, "R", 10, 20, 30)
    return scene


def herd(count: int) -> Scene:
    """Characters of 30 joints and 900 points, with ten seconds of baked motion in the take Sway."""
    scene = Scene(7500)
    layer = scene.layer(scene.take("Sway", 300))
    for member in range(count):
        points = [(member + x / 30, y / 15, math.sin(x + y + member)) for y in range(30) for x in range(30)]
        quads = [(i, i + 1, i + 31, i + 30) for i in range(870) if i % 30 < 29]
        skin = scene.skin(scene.mesh(scene.node(f"Body{member}"), points, quads))
        joint = None
        for row in range(30):
            joint = scene.node(f"Joint{member}_{row}", joint, T=(0, 1 / 15, 0))
            scene.cluster(skin, joint, {30 * row + x: 1 for x in range(30)}, shifted(-(row + 1) / 15))
            waves = [baked(5 * math.sin(frame / 9 + member + row + axis) for frame in range(301)) for axis in range(3)]
            scene.animate(layer, joint, "R", *waves)
    return scene


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--herd", type=int, metavar="N", help="write only herd-N.fbx, with that many characters")
    parser.add_argument("--seeds", action="store_true", help="write small files for a fuzzer to start from")
    arguments = parser.parse_args()
    if arguments.herd:
        files = {f"herd-{arguments.herd}.fbx": herd(arguments.herd).binary()}
    else:
        files = {
            "arm.fbx": arm().binary(),
            "arm_text.fbx": arm().text(),
            "skin.png": png((230, 150, 90), (60, 90, 200)),
        }
        files |= {"everything.fbx": everything().binary(), "everything_text.fbx": everything().text()}
    if arguments.seeds:
        old = everything(7100)
        old.offsets(old.objects["Geometry"].add("Shape", "Old"), {0: (1, 0, 0)})
        files |= {"old.fbx": old.binary(compress=False), "old_text.fbx": old.text()}
        files |= {"plain.fbx": arm().binary(compress=False, big_endian=True)}
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (arguments.folder / name).write_bytes(content)


if __name__ == "__main__":
    main()
