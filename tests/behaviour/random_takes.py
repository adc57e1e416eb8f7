"""usage: random_takes.py SINEW [FIRST_SEED END_SEED]

Plays random takes in `sinew sample` and in a plain version of docs/behaviour.md, and compares every frame.
"""
import contextlib
import json
import math
import random
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

import random_take
from plain_control import Layer, Playing, Tie, exact
from plain_pose import channel_value, side

TOLERANCE = 5e-5


class World:
    def __init__(self, seed):
        r = random.Random(seed)
        self.rest = random_take.rest_pose(r)
        self.clips = {name: random_take.clip(r) for name in random_take.CLIPS}
        self.lengths = {name: exact(next(iter(curves.values()))[-1][0]) for name, curves in self.clips.items()}
        self.take = random_take.take(r, {name: float(length) for name, length in self.lengths.items()})
        self.events = self.take["events"]
        self.parameters = {name: exact(+each["value"]) for name, each in self.take["graph"]["parameters"].items()}
        self.triggers, self.single_frame, self.speed = {"go"}, set(), 1
        self.layers = {source["name"]: Layer(self, source) for source in self.take["graph"]["layers"]}

    def run(self, c):
        layer = self.layers.get(c.get("layer"))
        if c["do"] == "set":
            self.parameters[c["parameter"]] = exact(+c["value"])
            self.single_frame -= {c["parameter"]}
            self.single_frame |= {c["parameter"]} if c.get("singleFrame") else set()
        elif c["do"] == "setSpeed":
            self.speed = exact(c["speed"])
        elif c["do"] == "playAnim":
            state = {"name": c["clip"], "clip": c["clip"], "speed": c["playbackRate"]}
            layer.enter(Playing(self, state, c["offset"], c["playback"]), c["blendDuration"])
        elif "state" in c:
            layer.enter(Playing(self, layer.states[c["state"]], c.get("offset", 0)), c.get("time", 0))
        elif "weight" in c:
            layer.blend_to_weight(exact(c["weight"]), exact(c.get("time", 0)))
        elif "cursor" in c:
            if not layer.playing:
                layer.take(layer.transitions[0])
            layer.playing[-1].seek(exact(c["cursor"]))
        elif "mask" in c:
            layer.mask = c["mask"]
        elif "blendType" in c:
            layer.additive = c["blendType"] == "ADDITIVE"
        if c["do"] in ("play", "playAnim", "pause"):
            layer.paused = c["do"] == "pause"

    def frames(self):
        script, fps = list(self.take["script"]), self.take["fps"]
        for frame in range(self.take["duration"] * fps + 1):
            while script and exact(script[0]["at"]) <= Fraction(max(frame - 1, 0), fps):
                self.run(script.pop(0))
            for layer in self.layers.values():
                layer.update(Fraction(frame > 0, fps) * self.speed)
            for name in self.single_frame.union(*(layer.used for layer in self.layers.values())):
                self.parameters[name] = 0
            self.single_frame = set()
            yield


def differences(world, got):
    layers = world.layers.values()
    wanted = {
        "layers": [(each.name, each.playing[-1].name if each.playing else "START") for each in layers],
        "events": [(each.name, name) for each in layers for names in each.events.values() for name in names],
        "finished": [(each.name, name) for each in layers for name in each.finished],
    }
    fields = {"layers": ("name", "state"), "events": ("layer", "name"), "finished": ("layer", "state")}
    for key, (first, second) in fields.items():
        found = [(each[first], each[second]) for each in got[key]]
        if found != wanted[key]:
            yield f"{key}: {found} instead of {wanted[key]}"
    for (node, path), rest in world.rest.items():
        want = channel_value(layers, (node, path), random_take.PATHS[node], rest, world.take["normalizeWeights"])
        value = got["nodes"][node][path]
        if math.dist([x * side(value, want) for x in value] if path == "rotation" else value, want) > TOLERANCE:
            yield f"{path} of node {node}: {value} instead of {want}"


def first_difference(program, seed, folder):
    world = World(seed)
    (folder / "model.gltf").write_text(json.dumps(random_take.gltf(world.rest, world.clips)))
    (folder / "take.json").write_text(json.dumps(world.take))
    result = subprocess.run([program, "sample", folder / "take.json"], capture_output=True, text=True)
    if result.returncode:
        return result.stderr
    with contextlib.suppress(Tie):
        for frame, (line, _) in enumerate(zip(result.stdout.splitlines(), world.frames(), strict=True)):
            for difference in differences(world, json.loads(line)):
                return f"frame {frame}: {difference}"
    return None


def main():
    seeds = range(*map(int, sys.argv[2:] or [100]))
    with tempfile.TemporaryDirectory() as folder:
        failures = [(seed, first_difference(sys.argv[1], seed, Path(folder))) for seed in seeds]
    for seed, failure in failures:
        if failure:
            print(f"seed {seed}: {failure}")
    return any(failure for _, failure in failures)


if __name__ == "__main__":
    sys.exit(main())
