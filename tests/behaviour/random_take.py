"""Random models and takes. Times are round numbers, as people type them, so that instants often coincide."""
import base64
import struct

from plain_control import PREDICATES
from plain_pose import unit

PATHS = [["A"], ["A", "B"], ["A", "B", "C"], ["A", "D"]]
MORPHED = 2
CLIPS = ["c0", "c1", "c2", "c3", "c4"]
STATES = ["S0", "S1", "S2", "S3"]
FLOATS = ["x", "y", "z"]
PLAYBACKS = ["NONE"] + [f"{a}_{b}" for a in ("ONCE", "LOOP") for b in ("FORWARD", "BACKWARD", "PINGPONG")]
SOURCES = ["NONE", "PREV_STATE", "NEXT_STATE", "PREV_STATE_NEXT_STATE", "NEXT_STATE_PREV_STATE"]
BLENDS = ["OVERWRITE", "OVERWRITE", "ADDITIVE"]
FADES = [0, 0, 0.1, 0.25, 0.3, 0.7, 2]
OFFSETS = [0, 0, 0, 0.2, 0.5, 0.9]
WEIGHTS = [0, 0.3, 0.5, 1, 1]
VALUES = [-1.25, -0.375, 0, 0.125, 0.625, 1, 1.75]
CHANNELS = [(node, path) for node in range(len(PATHS)) for path in ("translation", "rotation", "scale")]
CHANNELS += [(MORPHED, "weights")]


def channel_value(r, path):
    if path == "rotation":
        # Within a right angle or so of the identity, so that no blend sits on the choice between two ways round.
        return unit([x * sign for sign in [r.choice([-1, 1])] for x in [*(r.uniform(-0.4, 0.4) for _ in "xyz"), 1]])
    return [r.uniform(0.5, 1.5) for _ in range(2 if path == "weights" else 3)]


def rest_pose(r):
    return {channel: channel_value(r, channel[1]) for channel in CHANNELS}


def clip(r):
    """Curves by channel, as lists of (time, value). The first lasts the whole clip."""
    length = r.choice([0.25, 0.5, 1, 1.25, 2])
    shared = [0, length / 4, length]
    channels = r.sample(CHANNELS, r.choice([3, 9, len(CHANNELS)]))
    times = [shared] + [r.choice([shared, shared, [0], [0, length / 2]]) for _ in channels[1:]]
    return {c: [(time, channel_value(r, c[1])) for time in own] for c, own in zip(channels, times)}


def gltf(rest, clips):
    data, accessors = bytearray(), []

    def store(rows, width=0):
        floats, width = [x for row in rows for x in row], width or len(rows[0])
        kind = f"VEC{width}" if width > 1 else "SCALAR"
        place = {"bufferView": 0, "byteOffset": len(data), "count": len(floats) // width}
        accessors.append({**place, "componentType": 5126, "type": kind})
        data.extend(struct.pack(f"<{len(floats)}f", *floats))
        return len(accessors) - 1

    nodes = [{"name": path[-1]} for path in PATHS]
    for (node, path), value in rest.items():
        nodes[node][path] = value
    for node, path in enumerate(PATHS[1:], 1):
        nodes[PATHS.index(path[:-1])].setdefault("children", []).append(node)
    nodes[MORPHED]["mesh"] = 0
    corners = {"POSITION": store([[0, 0, 0], [1, 0, 0], [0, 1, 0]])}
    animations = [{"name": name, "channels": [], "samplers": []} for name in clips]
    for animation, curves in zip(animations, clips.values()):
        for index, ((node, path), keys) in enumerate(curves.items()):
            times, values = [[time] for time, _ in keys], [value for _, value in keys]
            animation["channels"].append({"sampler": index, "target": {"node": node, "path": path}})
            animation["samplers"].append({"input": store(times), "output": store(values, int(path == "weights"))})
    return {
        "asset": {"version": "2.0"},
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": corners, "targets": [corners, corners]}]}],
        "animations": animations,
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
    }


def tree(r, depth=0):
    kind = r.choice(["1D", "1D", "DIRECT", "2D_CARTESIAN", "2D_DIRECTIONAL"])
    plane = [[0, 0], [1, 0], [-1, 0], [0.5, 1.5], [0, -2], [-1.5, 0.5]]
    children = []
    for index, point in enumerate(r.sample([-1, 0, 0.5, 1.5] if kind == "1D" else plane, r.randint(2, 3))):
        plays = tree(r, 1) if depth == 0 and r.random() < 0.2 else {"clip": r.choice(CLIPS)}
        place = {} if kind == "DIRECT" else {"point": point}
        children.append({"name": f"n{index}", "speed": r.choice([1, 1, 2, -0.5]), **place, **plays})
    names = r.sample(FLOATS, len(children) if kind == "DIRECT" else 2)
    return {"type": kind, "children": children, **({"parameter": names[0]} if kind == "1D" else {"parameters": names})}


def state(r, name):
    plays = {"blendTree": tree(r)} if r.random() < 0.3 else {"clip": r.choice([*CLIPS, None])}
    return {"name": name, "speed": r.choice([1, 1, 1, 2, 0.5, -1]), "loop": r.random() < 0.6, **plays}


def condition(r):
    if r.random() < 0.5:
        return {"parameterName": r.choice(["on", "go"]), "predicate": "EQUAL_TO", "value": True}
    return {"parameterName": r.choice(FLOATS), "predicate": r.choice(list(PREDICATES)), "value": r.choice(VALUES)}


def transition(r, source, target):
    return {
        "from": source,
        "to": target,
        "time": r.choice(FADES),
        "exitTime": 0 if source == "START" else r.choice([0, 0, 0, 0.25, 0.6, 0.8, 1, 1, 1.5]),
        "transitionOffset": r.choice(OFFSETS),
        "priority": r.randint(0, 1),
        "interruptionSource": r.choice(SOURCES),
        "toSelf": r.random() < 0.2,
        "conditions": [] if source == "START" else [condition(r) for _ in range(r.choice([0, 1, 1, 2]))],
    }


def mask(r):
    names = r.sample("ABCD", r.randint(0, 3))
    entries = {name: {"children": r.random() < 0.5, "weight": r.choice(WEIGHTS)} for name in names}
    return r.choice([None, entries])


def layer(r, name):
    ends = [("START", r.choice(STATES))]
    ends += [(r.choice([*STATES, "ANY"]), r.choice([*STATES, "END"])) for _ in range(r.randint(0, 8))]
    return {
        "name": name,
        "weight": r.choice(WEIGHTS),
        "blendType": r.choice(BLENDS),
        "mask": mask(r),
        "states": [state(r, each) for each in STATES],
        "transitions": [transition(r, *each) for each in ends],
    }


def command(r, layers):
    on = {"layer": r.choice(layers)["name"]}
    fade, offset = r.choice(FADES), r.choice(OFFSETS)
    direct = {"playback": r.choice(PLAYBACKS), "playbackRate": r.choice([1, 0.5, 3]), "blendDuration": fade}
    settings = [
        {"do": "set", "parameter": r.choice(FLOATS), "value": r.choice(VALUES)},
        {"do": "set", "parameter": "on", "value": r.random() < 0.5},
        {"do": "set", "parameter": "go", "value": True, "singleFrame": r.random() < 0.3},
        {"do": "transition", **on, "state": r.choice(STATES), "time": fade, "offset": offset},
        {"do": "playAnim", **on, "clip": r.choice(CLIPS), "offset": offset, **direct},
    ]
    others = [
        {"do": "play", **on, **r.choice([{}, {"state": r.choice(STATES)}])},
        {"do": "pause", **on},
        {"do": "setCursor", **on, "cursor": r.choice([0, 0.2, 0.6, 1])},
        {"do": "setWeight", **on, "weight": r.choice(WEIGHTS)},
        {"do": "blendToWeight", **on, "weight": r.choice(WEIGHTS), "time": fade},
        {"do": "setMask", **on, "mask": mask(r)},
        {"do": "setBlendType", **on, "blendType": r.choice(BLENDS)},
        {"do": "setSpeed", "speed": r.choice([0, 0.5, 1, 1, 2])},
    ]
    return {"at": r.randint(0, 40) / 10, **r.choice(settings * 3 + others)}


def take(r, lengths):
    layers = [layer(r, f"L{index}") for index in range(r.randint(1, 3))]
    parameters = [(name, "FLOAT", r.choice(VALUES)) for name in FLOATS]
    parameters += [("on", "BOOLEAN", False), ("go", "TRIGGER", False)]
    places = {name: r.sample([0, 0.2, 0.5, 0.7, 1], r.randint(0, 3)) * (r.random() < 0.7) for name in CLIPS}
    return {
        "model": "model.gltf",
        "fps": r.choice([1, 4, 7, 10, 30]),
        "duration": 5,
        "eventCapacity": 4096,
        "normalizeWeights": r.random() < 0.15,
        "graph": {"layers": layers, "parameters": {n: {"name": n, "type": t, "value": v} for n, t, v in parameters}},
        "events": {c: [{"time": round(p * lengths[c], 9), "name": f"{c}@{p}"} for p in places[c]] for c in CLIPS},
        "script": sorted((command(r, layers) for _ in range(r.randint(0, 25))), key=lambda each: each["at"]),
    }
