"""The fox's features, which lie on its head like stickers and move by morph targets, and the clips that move them."""

from dataclasses import dataclass, replace
from math import cos, pi, sin

from ..curves import keyed, pulse, steps, wave
from ..scene import Clip, Pose
from ..shapes import Material, Part, sheet
from . import head
from .palette import BROWN, GLINT, INK, PINK

TARGETS = ["blink", "smile", "frown", "aa", "ee", "oo"]


@dataclass(frozen=True)
class Oval:
    """Two half ellipses, measured in the head's angles."""

    yaw: float
    rise: float
    half_width: float
    above: float
    below: float
    arch: float = 0  # how far the middle lies above the corners
    slant: float = 0

    def part(self, material: Material, lift: float, side: int) -> Part:
        def place(angle: float, share: float) -> tuple[float, float]:
            x, height = sin(angle) * side, cos(angle)
            rise = height * (share * (self.above + self.below) - self.below) + self.arch * height**2 + self.slant * x
            return side * (self.yaw + self.half_width * x), self.rise + rise

        angles = steps(12, -pi / 2, pi / 2)
        return sheet(material, [[head.surface(*place(a, share), lift) for a in angles] for share in steps(4)])


def feature(material: Material, lift: float, side: int, rest: Oval, **targets: Oval) -> Part:
    part = rest.part(material, lift, side)
    for name, oval in targets.items():
        part = part.morphing(name, oval.part(material, lift, side))
    return part.bound("Head")


def eye(side: int) -> list[Part]:
    pupil = Oval(0.46, 0.1, 0.15, 0.215, 0.19)
    shut = Oval(0.46, 0.02, 0.15, 0.028, 0.028, arch=0.09)
    glint = Oval(0.46 + 0.03 * side, 0.185, 0.055, 0.062, 0.062)
    brow = Oval(0.47, 0.42, 0.11, 0.028, 0.022, arch=0.025, slant=-0.015)
    blush = Oval(0.78, -0.24, 0.12, 0.075, 0.075)
    return [
        feature(INK, 0.003, side, pupil, blink=shut, frown=replace(pupil, above=0.15, slant=0.03)),
        feature(GLINT, 0.0055, side, glint, blink=Oval(0.46, 0.11, 0, 0, 0), frown=replace(glint, rise=0.15)),
        feature(
            BROWN, 0.003, side, brow, smile=replace(brow, rise=0.47), frown=Oval(0.43, 0.33, 0.14, 0.03, 0.03, 0, 0.07)
        ),
        feature(PINK, 0.003, side, blush, smile=replace(blush, rise=-0.2, half_width=0.14)),
    ]


def mouth() -> list[Part]:
    lips = {
        "smile": Oval(0, -0.36, 0.33, 0, 0.19, arch=-0.06),
        "frown": Oval(0, -0.44, 0.13, 0.012, 0.012, arch=0.01),
        "aa": Oval(0, -0.46, 0.18, 0.07, 0.19),
        "ee": Oval(0, -0.41, 0.31, 0.02, 0.09, arch=-0.02),
        "oo": Oval(0, -0.48, 0.1, 0.085, 0.1),
    }
    tongues = {
        name: Oval(0, o.rise + o.arch - o.below * 0.62, o.half_width * 0.5, o.below * 0.28, o.below * 0.28)
        for name, o in lips.items()
    }
    return [
        feature(INK, 0.004, 1, Oval(0, -0.39, 0.24, 0.016, 0.016, arch=-0.06), **lips),
        feature(PINK, 0.007, 1, Oval(0, -0.45, 0.04, 0.001, 0.001), **tongues),
    ]


def parts() -> list[Part]:
    return [*eye(1), *eye(-1), *mouth()]


def blink(pose: Pose, t: float) -> None:
    pose.weights["Face"]["blink"] = pulse(t, 0.25, 0.05) + pulse(t, 0.8, 0.05)


def smile(pose: Pose, t: float) -> None:
    pose.weights["Face"].update(smile=0.92 + 0.08 * wave(2 * t), blink=keyed(t, {0.3: 0, 0.36: 1, 0.64: 1, 0.7: 0}))


def focus(pose: Pose, t: float) -> None:
    shut = pulse(t, 0.9, 0.05)
    pose.weights["Face"].update(frown=1 - shut, blink=shut)


def talk(pose: Pose, t: float) -> None:
    blink(pose, t)
    for beat, sound in enumerate("aa ee oo aa - ee aa oo ee - oo aa ee".split(), 1):
        if sound in TARGETS:
            pose.weights["Face"][sound] += pulse(t * 15, beat, 1)


CLIPS = [Clip("Blink", 80, blink), Clip("Smile", 60, smile), Clip("Focus", 80, focus), Clip("Talk", 75, talk)]
