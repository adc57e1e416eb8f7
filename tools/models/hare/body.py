"""The hare's skinned mesh, but for its face."""

from math import pi, sin

from ..curves import keyed, steps
from ..shapes import Part, ball, box, frames_along, lathe, ring, tube
from ..space import Vec, Y, Z, euler
from .palette import CREAM, FUR, PINK, SWEATER, TROUSERS
from .skeleton import FINGERS, OUT, PLACES, SIDES, SKELETON, finger, joint, joints

GIRTH = {0.83: 0, 0.845: 0.07, 0.9: 0.118, 0.97: 0.112, 1.08: 0.096, 1.26: 0.118, 1.33: 0.112, 1.385: 0.04}


def trunk() -> list[Part]:
    bands = [(TROUSERS, 0.83, 0.97, 6), (SWEATER, 0.97, 1.17, 5), (CREAM, 1.17, 1.22, 1), (SWEATER, 1.22, 1.385, 7)]
    cloth = [lathe(dye, [(keyed(y, GIRTH), y) for y in steps(rows, low, high)]) for dye, low, high, rows in bands]
    cloth.append(ring(SWEATER, 0.108, 0.014).at(Y * 0.97))
    spine = SKELETON.chain(joints("", "Hips", "Spine", "Spine1", "Spine2"), 0.05)
    neck = lathe(FUR, [(0.036, y) for y in steps(4, 1.36, 1.5)], 10)
    return [
        *(part.warped(Vec(1, 1, 0.76).scaled).bound(spine) for part in cloth),
        ring(SWEATER, 0.042, 0.018, 12).at(Y * 1.385).bound(joint("Spine2")),
        neck.bound(SKELETON.chain(joints("", "Spine2", "Neck", "Head"), 0.03)),
        ball(CREAM, 0.055, sides=10).at(Vec(0, 0.92, -0.115)).bound(joint("Hips")),
    ]


def digit(names: list[str]) -> Part:
    start, end = PLACES[names[0]], PLACES[names[-1]]
    radii = {-0.15: 0.0105, 0.33: 0.0105, 0.67: 0.01, 0.92: 0.0095, 1.02: 0.006, 1.05: 0}
    skin = tube(FUR, frames_along([start.mix(end, share) for share in radii]), list(radii.values()), 6)
    return skin.bound(SKELETON.chain(names[:3], 0.008))


def arm(side: str) -> list[Part]:
    names = joints(side, "Arm", "ForeArm", "Hand")
    wrist, out = PLACES[names[2]], OUT.scaled(Vec(SIDES[side], 1, 1))
    return [
        *SKELETON.limb(SWEATER, names, {0: 0.042, 0.5: 0.031, 1: 0.027}),
        ring(CREAM, 0.024, 0.011, 10).along(out, wrist - out * 0.004).bound(names[1]),
        box(FUR, Vec(0.028, 0.094, 0.08), 0.0135).along(out, wrist + out * 0.04).bound(names[2]),
        *(digit(finger(side, name)) for name in FINGERS),
    ]


def leg(side: str) -> list[Part]:
    names = joints(side, "UpLeg", "Leg", "Foot", "ToeBase")
    ankle = PLACES[names[2]]
    dome = [(0, 0), (0.9, 0), (1, 0.2), (0.93, 0.5), (0.7, 0.8), (0.38, 0.95), (0, 1)]
    foot = lathe(CREAM, dome).warped(lambda p: Vec(p.x * (0.047 + 0.01 * p.z), p.y * (0.07 - 0.012 * p.z), p.z * 0.145))
    return [
        *SKELETON.limb(TROUSERS, names[:3], {0: 0.057, 0.5: 0.039, 1: 0.033}),
        ring(TROUSERS, 0.031, 0.011, 12).at(ankle + Y * 0.005).bound(names[1]),
        ball(CREAM, 0.033, 0.05, 0.038, 10).at(ankle - Y * 0.03).bound(names[2]),
        foot.at(Vec(ankle.x, 0, 0.09)).bound(SKELETON.chain(names[2:], 0.03)),
    ]


def ear(sign: int) -> list[Part]:
    """The right one flops forward."""
    outline = [(0.018 * (1 - s) + 0.042 * sin(pi * s**1.25) ** 0.7 * (s < 1), 0.32 * s) for s in steps(10)]
    shell = lathe(FUR, outline, 10).warped(Vec(1, 1, 0.4).scaled)
    lining = lathe(PINK, outline, 8).warped(Vec(0.6, 0.8, 0.25).scaled).at(Vec(0, 0.035, 0.011))

    def flop(point: Vec) -> Vec:
        knee = Y * 0.17
        return knee + euler(keyed(point.y, {0.12: 0, 0.3: 0.55 - 0.45 * sign})).turn(point - knee)

    tilt = euler(-0.1, 0.15 * sign, -0.2 * sign)
    return [part.warped(flop).at(Vec(0.06 * sign, 1.71, 0) - Z * 0.01, tilt) for part in (shell, lining)]


def parts() -> list[Part]:
    limbs = [part for side in SIDES for part in arm(side) + leg(side)]
    return [*trunk(), *limbs, *(part.bound(joint("Head")) for sign in SIDES.values() for part in ear(sign))]
