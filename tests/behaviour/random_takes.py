"""usage: random_takes.py SINEW [FIRST_SEED END_SEED]

Plays random takes in `sinew sample` and in a plain version of the manual's rules, and compares every frame.
"""
import contextlib
import math
import sys
import tempfile
from collections import Counter
from pathlib import Path

from plain_parameters import Tie
from plain_pose import Still, channel_value, scaled, side
from plain_world import World
from random_model import PATHS
from random_take import Case

TOLERANCE = 5e-5
POSES_A_SECOND = 5  # they are the slow part, and a wrong state lasts


def distance(a, b):
    return math.dist(scaled(a, side(a, b)) if len(a) == 4 else a, b)


def reports(frame):
    """Spans are named after their two ends. The order of their edges among other events is not promised."""

    def named(key, field):
        return [(each["layer"], each[field]) for each in frame.get(key, [])]

    return {
        "states": [(each["state"], set(each.get("in", []))) for each in frame["layers"]],
        "events": [each for each in named("events", "name") if ".." not in each[1]],
        "began": Counter(each for each in named("events", "name") if ".." in each[1]),
        "ended": Counter(named("ended", "name")),
        "open": [set(each.get("open", [])) for each in frame["layers"]],
        "finished": named("finished", "state"),
    }


def plain_reports(layers):
    def state(layer):
        active = layer.playing[-1] if layer.playing else None
        tags = layer.machine.tags(active.name) if active and not active.direct else set()
        return active.name if active else "START", tags

    def edges(wanted):
        return Counter((each.name, name) for each in layers for name, kind in each.spans.edges if kind == wanted)

    return {
        "states": [state(each) for each in layers],
        "events": [(each.name, name) for each in layers for names in each.events.values() for name in names],
        "began": edges("began"),
        "ended": edges("ended"),
        "open": [each.spans.open for each in layers],
        "finished": [(each.name, name) for each in layers for name in each.finished],
    }


def differences(case, world, frame):
    found = reports(frame)
    for key, wanted in plain_reports(world.layers.values()).items():
        if found[key] != wanted:
            yield f"{key}: {found[key]} instead of {wanted}"
    for name, value in frame["parameters"].items():
        if abs(value - world.parameters[name]) > TOLERANCE:
            yield f"{name} is {value} instead of {float(world.parameters[name])}"
    if frame["frame"] % math.ceil(case.take["fps"] / POSES_A_SECOND):
        return
    stills = [Still(layer) for layer in world.layers.values()]
    for (node, path), rest in case.rest.items():
        want = channel_value(stills, (node, path), PATHS[node], rest, case.take["normalizeWeights"])
        if distance(frame["nodes"][node][path], want) > TOLERANCE:
            yield f"{path} of node {node}: {frame['nodes'][node][path]} instead of {want}"


def first_difference(case, program, folder):
    world = World(case)
    with contextlib.suppress(Tie):
        for frame, _ in zip(case.sample(program, folder), world.frames(), strict=True):
            for difference in differences(case, world, frame):
                return f"frame {frame['frame']}: {difference}"
    return None


def run_seeds(check, count):
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(*map(int, sys.argv[2:] or [count])):
            try:
                failure = check(Case(seed), sys.argv[1], Path(folder))
            except ChildProcessError as refusal:
                failure = refusal
            if failure:
                print(f"seed {seed}: {failure}", flush=True)
                failed = True
    return failed


if __name__ == "__main__":
    sys.exit(run_seeds(first_difference, 100))
