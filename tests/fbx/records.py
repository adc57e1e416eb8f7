"""Writes a tree of FBX records, in binary or as text."""

import base64
import struct
import zlib
from dataclasses import dataclass, field
from typing import Any

FORMATS = {"d": "d", "f": "f", "i": "i", "l": "q"}


@dataclass
class Array:
    letter: str
    items: list[Any]

    def packed(self, order: str = "<") -> bytes:
        return struct.pack(f"{order}{len(self.items)}{FORMATS[self.letter]}", *self.items)


@dataclass
class Name:
    kind: str
    name: str


@dataclass
class Raw:
    """A binary value as it is to be stored, for damaged files."""

    stored: bytes


@dataclass
class Record:
    name: str
    values: list[Any] = field(default_factory=list)
    children: list["Record"] = field(default_factory=list)

    def add(self, name: str, *values: Any) -> "Record":
        self.children.append(Record(name, list(values)))
        return self.children[-1]

    def __getitem__(self, name: str) -> "Record":
        return next(child for child in self.children if child.name == name)


def binary_value(value: Any, order: str, compress: bool) -> bytes:
    if isinstance(value, Raw):
        return value.stored
    if isinstance(value, Array):
        stored = zlib.compress(value.packed(order)) if compress else value.packed(order)
        return value.letter.encode() + struct.pack(f"{order}III", len(value.items), compress, len(stored)) + stored
    if isinstance(value, float):
        return b"D" + struct.pack(f"{order}d", value)
    if isinstance(value, int):
        return (
            b"I" + struct.pack(f"{order}i", value) if abs(value) < 2**31 else b"L" + struct.pack(f"{order}q", value)
        )
    if isinstance(value, bytes):
        return b"R" + struct.pack(f"{order}I", len(value)) + value
    text = (f"{value.name}\0\1{value.kind}" if isinstance(value, Name) else value).encode()
    return b"S" + struct.pack(f"{order}I", len(text)) + text


def to_binary(root: Record, version: int, compress: bool = True, big_endian: bool = False) -> bytes:
    order = ">" if big_endian else "<"
    header = struct.Struct(order + ("QQQB" if version >= 7500 else "IIIB"))
    out = bytearray(b"Kaydara FBX Binary  \0\x1a" + struct.pack(f"{order}?I", big_endian, version))

    def write_list(records: list[Record]) -> None:
        for record in records:
            start = len(out)
            values = b"".join(binary_value(value, order, compress) for value in record.values)
            out.extend(bytes(header.size) + record.name.encode() + values)
            if record.children:
                write_list(record.children)
            header.pack_into(out, start, len(out), len(record.values), len(values), len(record.name))
        out.extend(bytes(header.size))

    write_list(root.children)
    return bytes(out)


def text_value(value: Any) -> str:
    if isinstance(value, bytes):
        pieces = [base64.b64encode(value[at:][:50]).decode() for at in range(0, len(value), 50)]
        return "".join(f',\n "{piece}"' for piece in pieces)
    if isinstance(value, (int, float)):
        return repr(value)
    text = f"{value.kind}::{value.name}" if isinstance(value, Name) else value
    return '"' + text.replace('"', "&quot;") + '"'


def to_text(root: Record, version: int) -> bytes:
    lines = [f"; FBX {version // 1000}.{version // 100 % 10}.0 project file"]

    def write(record: Record, indent: str) -> None:
        if record.values and isinstance(record.values[0], Array):
            items = record.values[0].items
            if record.name == "KeyAttrDataFloat" and version >= 7200:
                items = struct.unpack(f"<{len(items)}i", record.values[0].packed())
            lines.append(
                f"{indent}{record.name}: *{len(items)} {{\n{indent}\ta: {','.join(map(repr, items))}\n{indent}}}"
            )
            return
        opens = bool(record.children) or not record.values
        lines.append(f"{indent}{record.name}: {', '.join(map(text_value, record.values))}{' {' * opens}")
        for child in record.children:
            write(child, indent + "\t")
        lines.extend([indent + "}"] * opens)

    for record in root.children:
        write(record, "")
    return "\n".join(lines).encode() + b"\n"
