"""What the fox holds, and the props and the piece of clothing that are files of their own."""

from math import cos, pi, sin, tau

from ..curves import steps
from ..scene import Model, Node
from ..shapes import Part, ball, box, drum, lathe, ring, sheet
from ..space import ONE, Quat, Vec, Y, Z, arc, euler
from . import body
from .palette import BROWN, ENERGY, GOLD, LEATHER, RED, STEEL
from .skeleton import NODES, PLACES, TRUNK


def grip(side: str) -> tuple[Vec, Quat]:
    """The middle of a paw, in its joint's space: +Z continues the forearm, and +Y is where the thumb is."""
    out = (PLACES[f"Hand_{side}"] - PLACES[f"Forearm_{side}"]).unit()
    return out * 0.045, arc(Y * -1, out) * euler(pi / 2)


def blaster() -> list[Part]:
    shell = [(0, -0.07), (0.025, -0.062), (0.043, -0.03), (0.047, 0.01), (0.04, 0.055), (0.024, 0.09), (0, 0.09)]
    barrel = [
        lathe(RED, shell),
        drum(STEEL, 0.014, 0.08, 0.17, 0.004, 10),
        ring(GOLD, 0.026, 0.008, 12).at(Y * 0.105),
        ring(GOLD, 0.02, 0.007, 12).at(Y * 0.132),
        ball(ENERGY, 0.022).at(Y * 0.175),
        ball(STEEL, 0.007, 0.042, 0.03, 8).at(Vec(0, -0.025, -0.04)),
    ]
    handle = box(STEEL, Vec(0.03, 0.12, 0.04), 0.012).at(Y * -0.002, euler(0.2))
    return [handle, *(part.along(Z, Vec(0, 0.075, 0.02)) for part in barrel)]


def flash() -> list[Part]:
    """A spiked star, stretched along the barrel."""

    def spikes(radius: float, y: float) -> list[Vec]:
        return [Vec(sin(a), 0, cos(a)) * (radius * (1 + 0.5 * cos(6 * a))) + Y * y for a in steps(12, 0, tau)]

    return [sheet(ENERGY, [spikes(0, 0), spikes(0.06, 0.06), spikes(0.025, 0.08), spikes(0, 0.27)]).along(Z)]


def held() -> list[Node]:
    """The flash hides inside the muzzle until the Shoot clip scales it up."""
    return [
        Node("Grip_L", "Hand_L", *grip("L")),
        Node("Blaster", "Hand_R", *grip("R"), parts=blaster()),
        Node("Flash", "Blaster", Vec(0, 0.075, 0.19), scale=ONE * 0.02, parts=flash()),
    ]


def sword() -> Model:
    """Held at its origin, with the blade along +Y and its edges along Z."""
    blade = lathe(STEEL, [(0.03, 0.07), (0.036, 0.2), (0.04, 0.4), (0.034, 0.43), (0, 0.5)], 4)
    parts = [
        blade.warped(Vec(0.3, 1, 1).scaled),
        box(GOLD, Vec(0.036, 0.026, 0.15), 0.012).at(Y * 0.068),
        drum(BROWN, 0.015, -0.06, 0.06, 0.004, 10),
        ball(GOLD, 0.023).at(Y * -0.072),
        ball(RED, 0.024, 0.015, 0.015).at(Y * 0.068),
    ]
    return Model([Node("Sword", parts=parts)])


def spear() -> Model:
    """Held like the sword, a third of the way up its shaft."""
    head = lathe(STEEL, [(0.012, 0.58), (0.045, 0.64), (0.03, 0.71), (0, 0.8)], 4)
    parts = [
        drum(BROWN, 0.013, -0.3, 0.58, 0.004, 10),
        head.warped(Vec(0.35, 1, 1).scaled),
        ring(GOLD, 0.016, 0.009, 10).at(Y * 0.575),
        lathe(RED, [(0, 0.47), (0.034, 0.49), (0.026, 0.54), (0.012, 0.57)], 10),
        ball(GOLD, 0.02).at(Y * -0.3),
    ]
    return Model([Node("Spear", parts=parts)])


def vest() -> Model:
    """Skinned to its own copy of the joints from Root to Chest."""
    joints = NODES[:4]
    cloth = lathe(LEATHER, body.trunk_outline(0.55, 0.8, 10, 0.017), 20, gap=0.42)
    edge = body.trunk_outline(0.58, 0.72, 2, 0.018)
    studs = [ball(GOLD, 0.011, sides=8).at(Vec(r * sin(a), y, r * cos(a))) for r, y in edge for a in (0.56, -0.56)]
    parts = [part.warped(body.FLATTEN).bound(TRUNK) for part in (cloth, *studs)]
    return Model([*joints, Node("Vest", parts=parts)], joints=[joint.name for joint in joints])
