"""Random models: four nodes, a mesh with two morph targets, and five clips."""
import base64
import struct

from plain_pose import unit

PATHS = [["A"], ["A", "B"], ["A", "B", "C"], ["A", "D"]]
MORPHED = 2
TARGETS = ["m0", "m1"]
CLIPS = ["c0", "c1", "c2", "c3", "c4"]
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
    names = {"targetNames": TARGETS}
    return {
        "asset": {"version": "2.0"},
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": corners, "targets": [corners, corners]}], "extras": names}],
        "animations": animations,
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
    }
