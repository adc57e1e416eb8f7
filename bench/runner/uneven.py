"""A large rig whose curves share nothing: each has its own key times, and all three interpolations are mixed."""
import math
import random
from pathlib import Path

from .glb import Glb, Vector

CLIP = "Uneven"
JOINTS = 240
LIMB = 6  # joints in a chain
SECONDS = 2.0
INTERPOLATIONS = ["LINEAR", "LINEAR", "STEP", "CUBICSPLINE"]
# One joint in so many has that curve.
USUAL = {"rotation": 1, "translation": 3, "scale": 10}
ALL = {"rotation": 1, "translation": 1, "scale": 1}


def value(rng: random.Random, path: str) -> Vector:
    x, y, z = (rng.uniform(-0.2, 0.2) for _ in range(3))
    if path == "rotation":
        return x, y, z, math.sqrt(1 - x * x - y * y - z * z)
    return (1 + x, 1 + y, 1 + z) if path == "scale" else (x, y, z)


def sampler(rng: random.Random, file: Glb, path: str) -> dict[str, object]:
    ticks = [0, *sorted(rng.sample(range(1, 2000), rng.randint(6, 40))), 2000]
    interpolation = rng.choice(INTERPOLATIONS)
    values = []
    for _ in ticks:
        key = value(rng, path)
        tangent = tuple(rng.uniform(-0.5, 0.5) for _ in key)
        values += [tangent, key, tangent] if interpolation == "CUBICSPLINE" else [key]
    times = file.add_floats([(SECONDS * tick / ticks[-1],) for tick in ticks])
    return {"input": times, "output": file.add_floats(values), "interpolation": interpolation}


def write(path: Path, curves: dict[str, int]) -> Path:
    rng = random.Random(1)
    children: dict[int, list[int]] = {}
    for joint in range(1, JOINTS):
        children.setdefault(joint - 1 if joint % LIMB else rng.randrange(joint), []).append(joint)
    nodes: list[dict[str, object]] = [{"name": f"joint{i}"} for i in range(JOINTS)]
    for parent, below in children.items():
        nodes[parent]["children"] = below
    file = Glb({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": nodes})
    targets = [(joint, name) for joint in range(JOINTS) for name, every in curves.items() if joint % every == 0]
    channels = [{"sampler": i, "target": {"node": joint, "path": name}} for i, (joint, name) in enumerate(targets)]
    samplers = [sampler(rng, file, name) for _, name in targets]
    file.document["animations"] = [{"name": CLIP, "channels": channels, "samplers": samplers}]
    file.write(path)
    return path
