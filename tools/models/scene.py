"""What a model is made of: nodes with meshes, and clips that pose them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import atan2, sqrt

from .shapes import Part
from .space import ONE, ZERO, Frame, Quat, Vec, about, arc


@dataclass(frozen=True)
class Node:
    name: str
    parent: str | None = None
    position: Vec = ZERO
    rotation: Quat = Quat()
    scale: Vec = ONE
    parts: Sequence[Part] = ()
    targets: Sequence[str] = ()


class Pose:
    """Every node's channels, named as in glTF, starting from rest."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes = {node.name: node for node in nodes}
        self.translation = {node.name: node.position for node in nodes}
        self.rotation = {node.name: node.rotation for node in nodes}
        self.scale = {node.name: node.scale for node in nodes}
        self.weights = {node.name: dict.fromkeys(node.targets, 0.0) for node in nodes}

    def channel(self, name: str, path: str) -> tuple[float, ...]:
        return tuple(self.weights[name].values() if path == "weights" else getattr(self, path)[name])

    def frame(self, name: str | None) -> Frame:
        """In model space, without scale."""
        if name is None:
            return Frame()
        return self.frame(self.nodes[name].parent) * Frame(self.translation[name], self.rotation[name])

    def orient(self, name: str, rotation: Quat) -> None:
        """Sets a rotation in model space."""
        self.rotation[name] = self.frame(self.nodes[name].parent).rotation.inverse() * rotation

    def reach(self, limb: Sequence[str], target: Vec, pole: Vec) -> None:
        """Puts the last of three joints on a target, or as near as it gets, with the middle bent towards `pole`."""
        upper, lower = (self.nodes[name].position for name in limb[1:])
        a, b = upper.length(), lower.length()
        start = self.frame(limb[0]).position
        line = (target - start).unit()
        distance = min((target - start).length(), (a + b) * 0.998)
        hinge = pole.cross(line).unit()
        advance = (a * a - b * b + distance * distance) / (2 * distance)
        middle = line * advance + line.cross(hinge) * sqrt(a * a - advance * advance)
        rest_hinge = upper.cross(lower).unit()
        for name, rest, bone in ((limb[0], upper, middle), (limb[1], lower, line * distance - middle)):
            swing = arc(rest, bone)
            swung = swing.turn(rest_hinge)
            twist = atan2(swung.cross(hinge).dot(bone.unit()), swung.dot(hinge))
            self.orient(name, about(bone.unit(), twist) * swing)


@dataclass(frozen=True)
class Clip:
    name: str
    frames: int  # its length, at FPS
    animate: Callable[[Pose, float], None]  # poses the model at a phase from 0 to 1
    holds: Sequence[str] = ()  # nodes whose rotation is keyed even at rest, so that no layer below shows through


FPS = 30


@dataclass(frozen=True)
class Model:
    nodes: Sequence[Node]
    clips: Sequence[Clip] = ()
    joints: Sequence[str] = ()  # of the one skin
