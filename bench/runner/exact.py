"""Node positions straight from a file's keys, in double precision: what each contestant's error is measured from."""
import bisect
import functools
import math
from pathlib import Path

from . import glb
from .glb import Vector

SAMPLE_OFFSET = 0.382  # keeps sampled times off the keys
REST: dict[str, Vector] = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


def mix(a: Vector, share_a: float, b: Vector, share_b: float) -> Vector:
    return tuple(x * share_a + y * share_b for x, y in zip(a, b))


def unit(q: Vector) -> Vector:
    return mix(q, 1 / math.hypot(*q), q, 0)


def slerp(a: Vector, b: Vector, t: float) -> Vector:
    dot = sum(x * y for x, y in zip(a, b))
    angle = math.acos(min(abs(dot), 1))
    share_a, share_b = (math.sin((1 - t) * angle), math.sin(t * angle)) if angle > 1e-7 else (1 - t, t)
    return unit(mix(a, share_a, b, math.copysign(share_b, dot)))


def sample(times: list[float], values: list[Vector], interpolation: str, time: float) -> Vector:
    if interpolation == "CUBICSPLINE":
        raise ValueError("the error is measured on LINEAR and STEP curves only")
    after = bisect.bisect_right(times, time)
    if after in (0, len(times)) or interpolation == "STEP":
        return values[max(after - 1, 0)]
    a, b = values[after - 1], values[after]
    t = (time - times[after - 1]) / (times[after] - times[after - 1])
    return slerp(unit(a), unit(b), t) if len(a) == 4 else mix(a, 1 - t, b, t)


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def transform(local: dict[str, Vector], point: Vector) -> Vector:
    q = unit(local["rotation"])
    scaled = tuple(s * p for s, p in zip(local["scale"], point))
    turn = cross(q, mix(cross(q, scaled), 1, scaled, q[3]))
    return mix(mix(scaled, 1, turn, 2), 1, local["translation"], 1)


def position(pose: list[dict[str, Vector]], parents: dict[int, int], node: int) -> Vector:
    point = pose[node]["translation"]
    while node in parents:
        node = parents[node]
        point = transform(pose[node], point)
    return point


@functools.cache
def positions(model: Path, samples: int) -> list[Vector]:
    file = glb.read(model)
    nodes = file.document["nodes"]
    parents = {child: parent for parent, node in enumerate(nodes) for child in node.get("children", [])}
    result = []
    for clip in file.document["animations"]:
        curves = [(channel["target"], clip["samplers"][channel["sampler"]]) for channel in clip["channels"]]
        times = [[time for time, in file.floats(keys["input"])] for _, keys in curves]
        values = [file.floats(keys["output"]) for _, keys in curves]
        for i in range(samples):
            time = (i + SAMPLE_OFFSET) / samples * max(each[-1] for each in times)
            pose = [{path: node.get(path, rest) for path, rest in REST.items()} for node in nodes]
            for (target, keys), key_times, key_values in zip(curves, times, values):
                if target["path"] in REST:
                    kind = keys.get("interpolation", "LINEAR")
                    pose[target["node"]][target["path"]] = sample(key_times, key_values, kind, time)
            result += [position(pose, parents, node) for node in range(len(nodes))]
    return result


def largest_error(model: Path, samples: int, flat: list[float]) -> float:
    points = zip(flat[0::3], flat[1::3], flat[2::3])
    return max(math.dist(got, want) for got, want in zip(points, positions(model, samples), strict=True))
