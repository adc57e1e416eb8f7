"""Encodes a model as binary glTF."""

import json
import struct
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from .curves import steps
from .scene import FPS, Clip, Model, Node, Pose
from .shapes import Material, Part
from .space import ZERO, Vec, X, Y, Z

Json = dict[str, Any]
Row = tuple[float, ...]

COMPONENT_TYPES = {"B": 5121, "H": 5123, "f": 5126}  # by their letter in the struct module
VERTICES, INDICES = 34962, 34963


def rounded(values: Iterable[float]) -> Row:
    """Drops the last digits, which differ between maths libraries, and the sign of zero."""
    return tuple(struct.unpack("f", struct.pack("f", round(value, 6) + 0.0))[0] for value in values)


class Document:
    def __init__(self) -> None:
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self.binary = bytearray()
        self.views: dict[tuple[bytes, int], int] = {}

    def add(self, kind: str, item: Json) -> int:
        """The item's index; equal items are stored once."""
        if item not in self.lists[kind]:
            self.lists[kind].append(item)
        return self.lists[kind].index(item)

    def view(self, values: Sequence[float], letter: str, target: int = 0) -> int:
        data = struct.pack(f"<{len(values)}{letter}", *values)
        if (data, target) not in self.views:
            view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
            self.views[data, target] = self.add("bufferViews", view | ({"target": target} if target else {}))
            self.binary += data + bytes(-len(data) % 4)
        return self.views[data, target]

    def accessor(self, rows: Sequence[Row], letter: str = "f", target: int = 0, **more: Any) -> int:
        view = self.view([value for row in rows for value in row], letter, target)
        return self.add("accessors", shape_of(rows, letter) | {"bufferView": view} | more)

    def deltas(self, rows: Sequence[Row]) -> int:
        """A sparse accessor, since a morph target moves few of a mesh's points."""
        moved = [i for i, row in enumerate(rows) if any(row)] or [0]
        indices = {"bufferView": self.view(moved, "H"), "componentType": COMPONENT_TYPES["H"]}
        values = {"bufferView": self.view([value for i in moved for value in rows[i]], "f")}
        sparse = {"count": len(moved), "indices": indices, "values": values}
        return self.add("accessors", shape_of(rows, "f") | bounds_of(rows) | {"sparse": sparse})

    def to_bytes(self) -> bytes:
        head = {"asset": {"version": "2.0", "generator": "sinew tools/make_models.py"}, "scene": 0}
        text = json.dumps(head | self.lists | {"buffers": [{"byteLength": len(self.binary)}]}, separators=(",", ":"))
        chunks = ((b"JSON", text.encode() + b" " * (-len(text) % 4)), (b"BIN\0", bytes(self.binary)))
        body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks)
        return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body


def shape_of(rows: Sequence[Row], letter: str) -> Json:
    kind = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[len(rows[0])]
    return {"componentType": COMPONENT_TYPES[letter], "count": len(rows), "type": kind}


def bounds_of(rows: Sequence[Row]) -> Json:
    return {"min": [min(column) for column in zip(*rows)], "max": [max(column) for column in zip(*rows)]}


def add_material(document: Document, material: Material) -> int:
    srgb = [(material.colour >> shift & 255) / 255 for shift in (16, 8, 0)]
    linear = [round(c / 12.92 if c < 0.04045 else ((c + 0.055) / 1.055) ** 2.4, 4) for c in srgb]
    surface = {"baseColorFactor": [*linear, 1], "metallicFactor": 0, "roughnessFactor": material.roughness}
    item: Json = {"name": material.name, "pbrMetallicRoughness": surface}
    if material.glow:
        item["emissiveFactor"] = [round(c * material.glow, 4) for c in linear]
    if material.double_sided:
        item["doubleSided"] = True
    return document.add("materials", item)


def influences(weights: dict[str, float], joints: Sequence[str]) -> tuple[Row, Row]:
    """Four joints, and their weights in bytes that sum to 255."""
    heaviest = sorted(weights, key=lambda name: -round(weights[name], 6))[:4]
    shares = [int(round(255 * weights[name] / sum(weights.values()), 3)) for name in heaviest]
    shares[0] += 255 - sum(shares)
    used = [(joints.index(name), share) for name, share in zip(heaviest, shares) if share]
    indices, padded = zip(*used, *[(0, 0)] * (4 - len(used)))
    return indices, padded


def morph_target(document: Document, parts: Sequence[Part], name: str) -> Json:
    positions: list[Row] = []
    normals: list[Row] = []
    for part in parts:
        points = part.targets.get(name)
        if points is None:
            positions += [(0.0, 0.0, 0.0)] * len(part.points)
            normals += [(0.0, 0.0, 0.0)] * len(part.points)
            continue
        positions += [rounded(new - old) for new, old in zip(points, part.points)]
        normals += [rounded(new - old) for new, old in zip(part.normals(points), part.normals(part.points))]
    return {"POSITION": document.deltas(positions), "NORMAL": document.deltas(normals)}


def primitive(document: Document, parts: Sequence[Part], targets: Sequence[str], joints: Sequence[str]) -> Json:
    """Merges parts of one material."""
    positions: list[Row] = []
    corners: list[Row] = []
    for part in parts:
        points = [rounded(point) for point in part.points]
        with_area = [triangle for triangle in part.triangles if len({points[i] for i in triangle}) == 3]
        corners += [(len(positions) + i,) for triangle in with_area for i in triangle]
        positions += points
    normals = [rounded(normal) for part in parts for normal in part.normals(part.points)]
    attributes = {
        "POSITION": document.accessor(positions, "f", VERTICES, **bounds_of(positions)),
        "NORMAL": document.accessor(normals, "f", VERTICES),
    }
    skin = [influences(part.binding(point), joints) for part in parts if part.binding for point in part.points]
    if skin:
        attributes["JOINTS_0"] = document.accessor([indices for indices, _ in skin], "B", VERTICES)
        attributes["WEIGHTS_0"] = document.accessor([shares for _, shares in skin], "B", VERTICES, normalized=True)
    item: Json = {"attributes": attributes, "indices": document.accessor(corners, "H", INDICES)}
    item["material"] = add_material(document, parts[0].material)
    if targets:
        item["targets"] = [morph_target(document, parts, name) for name in targets]
    return item


def add_mesh(document: Document, node: Node, joints: Sequence[str]) -> int:
    materials = dict.fromkeys(part.material for part in node.parts)
    groups = [[part for part in node.parts if part.material == material] for material in materials]
    mesh: Json = {"name": node.name, "primitives": [primitive(document, g, node.targets, joints) for g in groups]}
    if node.targets:
        mesh["extras"] = {"targetNames": list(node.targets)}
    return document.add("meshes", mesh)


def add_node(document: Document, model: Model, node: Node) -> None:
    item: Json = {"name": node.name}
    rest, identity = Pose([node]), Pose([Node(node.name)])
    for path in ("translation", "rotation", "scale"):
        if rest.channel(node.name, path) != identity.channel(node.name, path):
            item[path] = [round(value, 6) + 0.0 for value in rest.channel(node.name, path)]
    if children := [i for i, other in enumerate(model.nodes) if other.parent == node.name]:
        item["children"] = children
    if node.parts:
        item["mesh"] = add_mesh(document, node, model.joints)
        if node.parts[0].binding:
            item["skin"] = 0
    document.add("nodes", item)


def add_skin(document: Document, model: Model) -> None:
    """Meshes are bound in the rest pose, in model space."""
    nodes = {node.name: node for node in model.nodes}

    def seen_from(name: str | None, point: Vec) -> Vec:
        if name is None:
            return point
        node = nodes[name]
        turned = node.rotation.inverse().turn(seen_from(node.parent, point) - node.position)
        return turned.scaled(Vec(*(1 / factor for factor in node.scale)))

    def inverse_bind(name: str) -> Row:
        origin = seen_from(name, ZERO)
        return rounded([*(value for axis in (X, Y, Z) for value in (*seen_from(name, axis) - origin, 0)), *origin, 1])

    matrices = [inverse_bind(name) for name in model.joints]
    joints = [list(nodes).index(name) for name in model.joints]
    document.add("skins", {"joints": joints, "inverseBindMatrices": document.accessor(matrices)})


def add_clip(document: Document, model: Model, clip: Clip) -> None:
    """A key at every frame, or only at the ends for a channel that holds still."""
    rest = Pose(model.nodes)
    poses = [Pose(model.nodes) for _ in range(clip.frames + 1)]
    for pose, phase in zip(poses, steps(clip.frames)):
        clip.animate(pose, phase)
    channels: list[Json] = []
    samplers = []
    for index, node in enumerate(model.nodes):
        for path in ("translation", "rotation", "scale", "weights"):
            keys = [rounded(pose.channel(node.name, path)) for pose in poses]
            held = path == "rotation" and node.name in clip.holds
            if set(keys) == {rounded(rest.channel(node.name, path))} and not held:
                continue
            keys = keys if len(set(keys)) > 1 else keys[:2]
            times: list[Row] = [rounded([time]) for time in steps(len(keys) - 1, 0, clip.frames / FPS)]
            values: list[Row] = [(weight,) for key in keys for weight in key] if path == "weights" else keys
            channels.append({"sampler": len(channels), "target": {"node": index, "path": path}})
            samplers.append(
                {"input": document.accessor(times, **bounds_of(times)), "output": document.accessor(values)}
            )
    document.add("animations", {"name": clip.name, "channels": channels, "samplers": samplers})


def encode(model: Model) -> bytes:
    document = Document()
    document.add("scenes", {"nodes": [i for i, node in enumerate(model.nodes) if node.parent is None]})
    for node in model.nodes:
        add_node(document, model, node)
    if model.joints:
        add_skin(document, model)
    for clip in model.clips:
        add_clip(document, model, clip)
    return document.to_bytes()
