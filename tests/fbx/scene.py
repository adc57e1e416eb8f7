"""Builds the records of an FBX scene."""

import struct
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Iterable, Optional, Sequence

from records import Array, Name, Record, to_binary, to_text

TICKS_A_SECOND = 46186158000
FPS = 30

# The flags of keys.
HOLD, HOLD_NEXT, LINEAR = 0x2, 0x102, 0x4
CUBIC, AUTO, TCB = 0x408, 0x108, 0x208
TIME_INDEPENDENT, NO_OVERSHOOT, WEIGHTED = 0x2000, 0x4000, 0x3000000

Vector = Sequence[float]
PROPERTY_NAMES = {"T": "Lcl Translation", "R": "Lcl Rotation", "S": "Lcl Scaling"}


@dataclass
class Key:
    frame: float
    value: float
    flags: int = LINEAR
    slopes: tuple[float, float] = (0, 0)  # a second: out of this key, and into the next
    weights: tuple[float, float] = (0, 0)

    def style(self) -> tuple[int, float, float, float]:
        (packed,) = struct.unpack("<f", struct.pack("<HH", *(round(weight * 10000) for weight in self.weights)))
        return (self.flags, *self.slopes, packed)


def ticks(frame: float) -> int:
    return round(frame * TICKS_A_SECOND / FPS)


def baked(values: Iterable[float], flags: int = LINEAR, every: float = 1) -> list[Key]:
    return [Key(i * every, value, flags) for i, value in enumerate(values)]


def doubles(rows: Iterable[Vector]) -> Array:
    return Array("d", [float(number) for row in rows for number in row])


def set_properties(record: Record, properties: dict[str, Any]) -> None:
    listed = record.add("Properties70")
    for name, value in properties.items():
        values = map(float, value) if isinstance(value, (tuple, list)) else [value]
        listed.add("P", PROPERTY_NAMES.get(name, name), "", "", "A", *values)


class Scene:
    """Objects are their records. Unless the settings say otherwise, a unit is a metre and Y is up."""

    def __init__(self, version: int = 7400, creator: str = "sinew's tests", **settings: Any) -> None:
        self.version = version
        self.root = Record("")
        header = self.root.add("FBXHeaderExtension")
        header.add("FBXVersion", version)
        header.add("Creator", creator)
        set_properties(self.root.add("GlobalSettings"), {"UnitScaleFactor": 100.0, "TimeMode": 6, **settings})
        self.definitions = self.root.add("Definitions")
        self.objects = self.root.add("Objects")
        self.connections = self.root.add("Connections")

    def binary(self, **options: bool) -> bytes:
        return to_binary(self.root, self.version, **options)

    def text(self) -> bytes:
        return to_text(self.root, self.version)

    def template(self, kind: str, **properties: Any) -> None:
        set_properties(self.definitions.add("ObjectType", kind).add("PropertyTemplate", "Fbx"), properties)

    def add(self, kind: str, name: str, subtype: str = "", /, **properties: Any) -> Record:
        # The ids differ only in bits that a double lacks.
        record = self.objects.add(kind, 2**60 + len(self.objects.children), Name(kind, name), subtype)
        set_properties(record, properties)
        return record

    def connect(self, source: Record, destination: Optional[Record], to: str = "") -> Record:
        ends = source.values[0], destination.values[0] if destination else 0
        self.connections.add("C", "OP" if to else "OO", *ends, *[PROPERTY_NAMES.get(to, to)] * bool(to))
        return source

    def node(self, name: str, parent: Optional[Record] = None, **properties: Any) -> Record:
        return self.connect(self.add("Model", name, "LimbNode", **properties), parent)

    def mesh(self, node: Record, points: Iterable[Vector], polygons: Iterable[Sequence[int]]) -> Record:
        mesh = self.connect(self.add("Geometry", "", "Mesh"), node)
        mesh.add("Vertices", doubles(points))
        mesh.add("PolygonVertexIndex", Array("i", [i for polygon in polygons for i in (*polygon[:-1], ~polygon[-1])]))
        return mesh

    @staticmethod
    def element(mesh: Record, kind: str, mapping: str, rows: list[Any], indices: Sequence[int] = ()) -> Record:
        """Adds a Normal, UV, Color or Material element."""
        number = sum(child.name == f"LayerElement{kind}" for child in mesh.children)
        element = mesh.add(f"LayerElement{kind}", number)
        element.add("MappingInformationType", mapping)
        element.add("ReferenceInformationType", "IndexToDirect" if indices else "Direct")
        element.add("UV" if kind == "UV" else f"{kind}s", Array("i", rows) if kind == "Material" else doubles(rows))
        if indices:
            element.add("NormalsIndex" if kind == "Normal" else f"{kind}Index", Array("i", list(indices)))
        return element

    def skin(self, mesh: Record) -> Record:
        return self.connect(self.add("Deformer", "Skin", "Skin"), mesh)

    def cluster(self, skin: Record, joint: Record, weights: dict[int, float], bind: Optional[list[Vector]]) -> Record:
        """`bind` is the rows of the matrix from the mesh's node to the joint."""
        cluster = self.connect(self.add("Deformer", "", "Cluster"), skin)
        self.connect(joint, cluster)
        cluster.add("Indexes", Array("i", list(weights)))
        cluster.add("Weights", doubles([list(weights.values())]))
        if bind:
            cluster.add("Transform", doubles(zip(*bind)))
        return cluster

    def channel(self, mesh: Record, name: str, shapes: dict[float, dict[int, Vector]], percent: float = 0) -> Record:
        """`shapes` has the offsets of points, for each percent."""
        blend_shape = self.connect(self.add("Deformer", "", "BlendShape"), mesh)
        channel = self.connect(self.add("Deformer", name, "BlendShapeChannel", DeformPercent=percent), blend_shape)
        channel.add("FullWeights", doubles([list(shapes)]))
        for offsets in shapes.values():
            self.offsets(self.connect(self.add("Geometry", "", "Shape"), channel), offsets)
        return channel

    @staticmethod
    def offsets(shape: Record, offsets: dict[int, Vector]) -> None:
        shape.add("Indexes", Array("i", list(offsets)))
        shape.add("Vertices", doubles(offsets.values()))

    def material(self, node: Record, name: str, **properties: Any) -> Record:
        return self.connect(self.add("Material", name, **properties), node)

    def texture(self, owner: Record, to: str, path: str, content: bytes = b"", **properties: Any) -> Record:
        texture = self.connect(self.add("Texture", "", **properties), owner, to)
        video = self.connect(self.add("Video", "", "Clip"), texture)
        texture.add("RelativeFilename", path)
        video.add("RelativeFilename", path)
        if content:
            video.add("Content", content)
        return texture

    def take(self, name: str, stop: float, start: float = 0) -> Record:
        return self.add("AnimationStack", name, LocalStart=ticks(start), LocalStop=ticks(stop))

    def layer(self, take: Record, **properties: Any) -> Record:
        return self.connect(self.add("AnimationLayer", "Layer", **properties), take)

    def curve(self, keys: list[Key]) -> Record:
        curve = self.add("AnimationCurve", "")
        runs = [(style, len(list(run))) for style, run in groupby(key.style() for key in keys)]
        curve.add("KeyTime", Array("l", [ticks(key.frame) for key in keys]))
        curve.add("KeyValueFloat", Array("f", [float(key.value) for key in keys]))
        curve.add("KeyAttrFlags", Array("i", [style[0] for style, _ in runs]))
        curve.add("KeyAttrDataFloat", Array("f", [float(n) for style, _ in runs for n in (*style[1:], 0)]))
        curve.add("KeyAttrRefCount", Array("i", [count for _, count in runs]))
        return curve

    def animate(self, layer: Record, target: Record, to: str, *components: Any) -> list[Record]:
        """A component is a list of keys, or a number that needs no curve. Returns the curves."""
        names = [f"d|{to}"] if len(components) == 1 else ["d|X", "d|Y", "d|Z"]
        numbers = {name: float(given) for name, given in zip(names, components) if not isinstance(given, list)}
        curve_node = self.connect(self.add("AnimationCurveNode", to, **numbers), layer)
        self.connect(curve_node, target, to)
        keyed = [(name, keys) for name, keys in zip(names, components) if name not in numbers]
        return [self.connect(self.curve(keys), curve_node, name) for name, keys in keyed]
