"""Just enough of GLB to read float animation data, and to write it."""
import json
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Vector = tuple[float, ...]
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}
FLOAT = 5126


@dataclass
class Glb:
    document: dict[str, Any]
    data: bytearray = field(default_factory=bytearray)

    def floats(self, index: int) -> list[Vector]:
        accessor = self.document["accessors"][index]
        if accessor["componentType"] != FLOAT or "sparse" in accessor:
            raise ValueError(f"accessor {index} is not a plain array of floats")
        view = self.document["bufferViews"][accessor["bufferView"]]
        item = struct.Struct(f"<{WIDTHS[accessor['type']]}f")
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        stride = view.get("byteStride", item.size)
        return [item.unpack_from(self.data, start + i * stride) for i in range(accessor["count"])]

    def add_floats(self, items: list[Vector]) -> int:
        packed = b"".join(struct.pack(f"<{len(item)}f", *item) for item in items)
        views = self.document.setdefault("bufferViews", [])
        views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
        self.data += packed
        kind = next(name for name, width in WIDTHS.items() if width == len(items[0]))
        accessor = {"bufferView": len(views) - 1, "componentType": FLOAT, "count": len(items), "type": kind}
        if kind == "SCALAR":
            accessor |= {"min": min(items), "max": max(items)}
        self.document.setdefault("accessors", []).append(accessor)
        return len(self.document["accessors"]) - 1

    def write(self, path: Path) -> None:
        text = json.dumps({**self.document, "buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        )
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def read(path: Path) -> Glb:
    raw = path.read_bytes()
    text_end = 20 + struct.unpack_from("<I", raw, 12)[0]
    data_start = text_end + 8
    return Glb(json.loads(raw[20:text_end]), bytearray(raw[data_start:]))
