"""Vectors, rotations and rigid transforms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import atan2, cos, hypot, pi, sin


@dataclass(frozen=True, slots=True)
class Vec:
    x: float = 0
    y: float = 0
    z: float = 0

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y, self.z))

    def __add__(self, other: Vec) -> Vec:
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: Vec) -> Vec:
        return Vec(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> Vec:
        return Vec(self.x * factor, self.y * factor, self.z * factor)

    def scaled(self, by: Vec) -> Vec:
        return Vec(self.x * by.x, self.y * by.y, self.z * by.z)

    def dot(self, other: Vec) -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, b: Vec) -> Vec:
        return Vec(self.y * b.z - self.z * b.y, self.z * b.x - self.x * b.z, self.x * b.y - self.y * b.x)

    def length(self) -> float:
        return hypot(*self)

    def unit(self) -> Vec:
        return self * (1 / self.length())

    def mix(self, other: Vec, share: float) -> Vec:
        return self + (other - self) * share


ZERO, ONE, X, Y, Z = Vec(), Vec(1, 1, 1), Vec(1, 0, 0), Vec(0, 1, 0), Vec(0, 0, 1)


@dataclass(frozen=True, slots=True)
class Quat:
    v: Vec = ZERO
    w: float = 1

    def __iter__(self) -> Iterator[float]:
        return iter((*self.v, self.w))

    def __mul__(self, other: Quat) -> Quat:
        return Quat(other.v * self.w + self.v * other.w + self.v.cross(other.v), self.w * other.w - self.v.dot(other.v))

    def inverse(self) -> Quat:
        return Quat(self.v * -1, self.w)

    def turn(self, point: Vec) -> Vec:
        return point + self.v.cross(self.v.cross(point) + point * self.w) * 2


def about(axis: Vec, angle: float) -> Quat:
    return Quat(axis * sin(angle / 2), cos(angle / 2))


def euler(pitch: float = 0, yaw: float = 0, roll: float = 0) -> Quat:
    """Rolls about Z, then pitches about X (+Y towards +Z), then yaws about Y."""
    return about(Y, yaw) * about(X, pitch) * about(Z, roll)


def arc(start: Vec, end: Vec) -> Quat:
    """The shortest rotation between two directions that are not opposite."""
    half = (start.unit() + end.unit()).unit()
    return Quat(start.unit().cross(half), start.unit().dot(half))


def turning(axis: Vec, side: Vec, to_axis: Vec, to_side: Vec) -> Quat:
    """Takes a unit `axis` to `to_axis`, and `side`, at right angles to it, as near to `to_side` as it can."""
    swing = about(side, pi) if axis.dot(to_axis.unit()) < 0 else Quat()
    swing = arc(swing.turn(axis), to_axis) * swing
    swung = swing.turn(side)
    return about(to_axis.unit(), atan2(swung.cross(to_side).dot(to_axis.unit()), swung.dot(to_side))) * swing


@dataclass(frozen=True, slots=True)
class Frame:
    position: Vec = ZERO
    rotation: Quat = Quat()

    def __mul__(self, child: Frame) -> Frame:
        return Frame(self.place(child.position), self.rotation * child.rotation)

    def inverse(self) -> Frame:
        back = self.rotation.inverse()
        return Frame(back.turn(self.position * -1), back)

    def place(self, point: Vec) -> Vec:
        return self.position + self.rotation.turn(point)
