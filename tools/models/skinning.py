"""Joints from their places in model space, and skin that follows them."""

from collections.abc import Mapping, Sequence

from .curves import keyed, ramp, steps
from .scene import Node
from .shapes import Binding, Material, Part, ball, frames_along, tube
from .space import ZERO, Vec

Joints = Mapping[str, tuple[str | None, Vec]]
"""Each joint's parent and its place in model space, parents first."""


class Skeleton:
    """No joint is rotated at rest."""

    def __init__(self, joints: Joints) -> None:
        self.places = {name: place for name, (_, place) in joints.items()}
        self.nodes = [
            Node(name, parent, place - (self.places[parent] if parent else ZERO))
            for name, (parent, place) in joints.items()
        ]

    def chain(self, joints: Sequence[str], softness: float) -> Binding:
        """Hands the skin from each joint to the next, within `softness` on both sides of the next."""

        def weights(point: Vec) -> dict[str, float]:
            shares = {joints[0]: 1.0}
            for before, name in zip(joints, joints[1:]):
                beyond = (point - self.places[name]).dot((self.places[name] - self.places[before]).unit())
                shares[name] = shares[before] * ramp(beyond, -softness, softness)
                shares[before] -= shares[name]
            return shares

        return weights

    def limb(self, material: Material, joints: Sequence[str], girth: dict[float, float]) -> list[Part]:
        """A sleeve from the first joint to the third, with a ball to close its top."""
        start, middle, end = (self.places[name] for name in joints)
        path = [start.mix(middle, 2 * s) if s < 0.5 else middle.mix(end, 2 * s - 1) for s in steps(12)]
        frames = frames_along(path)
        sleeve = tube(material, frames, [keyed(s, girth) for s in steps(12)])
        cap = ball(material, girth[0]).at(start, frames[0].rotation)
        return [sleeve.bound(self.chain(joints[:2], 0.04)), cap.bound(joints[0])]


def both_sides(left: Joints, sides: Mapping[str, int]) -> Joints:
    """Mirrors the left side's joints, whose names have {} for the side."""
    return {
        name.format(side): (parent and parent.format(side), place.scaled(Vec(sign, 1, 1)))
        for side, sign in sides.items()
        for name, (parent, place) in left.items()
    }
