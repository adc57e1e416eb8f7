"""The fox's skinned mesh."""

from math import pi, sin

from ..curves import keyed, steps
from ..shapes import Part, ball, box, frames_along, lathe, ring, tube
from ..space import Vec, Y, Z, euler
from . import head
from .palette import BROWN, CREAM, FUR, GOLD, JACKET, SCARF, TROUSERS
from .skeleton import PLACES, SIDES, SKELETON, TRUNK, arm, chain, leg

# The trunk's half width by height. It is flatter from front to back.
GIRTH = {0.405: 0, 0.42: 0.085, 0.46: 0.135, 0.52: 0.143, 0.62: 0.138, 0.72: 0.128, 0.78: 0.1, 0.82: 0.05}
FLATTEN = Vec(1, 1, 0.84).scaled


def trunk_outline(low: float, high: float, count: int, ease: float = 0) -> list[tuple[float, float]]:
    return [(keyed(y, GIRTH) + ease, y) for y in steps(count, low, high)]


def trunk() -> list[Part]:
    shirt = lathe(CREAM, trunk_outline(0.52, 0.82, 10), 20)
    jacket = lathe(JACKET, trunk_outline(0.52, 0.82, 10, 0.006), 20, gap=0.3)
    belt = lathe(BROWN, [(0.14, 0.495), (0.153, 0.499), (0.154, 0.52), (0.153, 0.538), (0.14, 0.542)], 20)
    cloth = [part.warped(FLATTEN) for part in (lathe(TROUSERS, trunk_outline(0.405, 0.52, 7), 20), shirt, jacket, belt)]
    buckle = box(GOLD, Vec(0.062, 0.052, 0.022), 0.009).at(Vec(0, 0.519, 0.128))
    return [part.bound(TRUNK) for part in (*cloth, buckle)]


def arm_parts(side: str) -> list[Part]:
    _, elbow, wrist = (PLACES[name] for name in arm(side))
    out = (wrist - elbow).unit()
    cuff = ring(CREAM, 0.038, 0.016, 12).along(out, wrist - out * 0.008).bound(f"Forearm_{side}")
    paw = ball(BROWN, 0.046, 0.054, 0.05).along(out, wrist + out * 0.042)
    thumb = ball(BROWN, 0.02, 0.03, sides=8).along(out + Z, wrist + out * 0.035 + Z * 0.042)
    sleeve = SKELETON.limb(JACKET, arm(side), {0: 0.05, 0.5: 0.042, 1: 0.04})
    return [*sleeve, cuff, paw.bound(f"Hand_{side}"), thumb.bound(f"Hand_{side}")]


def leg_parts(side: str) -> list[Part]:
    ankle = PLACES[f"Foot_{side}"]
    toe = [(0.98, 0), (1, 0.2), (0.92, 0.5), (0.7, 0.8), (0.38, 0.95), (0, 1)]
    sole = [(0, 0), (0.98, 0), (1.05, 0.06), (1.05, 0.2), (0.95, 0.26)]
    shoe = [lathe(BROWN, toe).at(Y * 0.2), lathe(CREAM, sole)]
    shoe = [part.warped(Vec(0.06, 0.088, 0.102).scaled).at(Vec(ankle.x, 0, 0.035)) for part in shoe]
    shaft = lathe(BROWN, [(0.048, -0.05), (0.051, 0), (0.052, 0.04), (0.058, 0.08), (0.062, 0.09), (0.04, 0.096)], 12)
    return [
        *SKELETON.limb(TROUSERS, leg(side), {0: 0.068, 0.5: 0.053, 0.75: 0.048, 1: 0.036}),
        shaft.at(ankle + Z * 0.003).bound(chain(leg(side)[1:], 0.03)),
        *(part.bound(f"Foot_{side}") for part in shoe),
    ]


def tail() -> list[Part]:
    shares = steps(16)
    path = [Vec(0, 0.485 - 0.22 * s + 0.42 * s * s, -0.07 - 0.56 * s + 0.1 * s * s) for s in shares]
    frames = frames_along(path)
    radii = [keyed(s, {0: 0.028, 0.15: 0.048, 0.55: 0.105, 0.85: 0.062, 1.04: -0.008}) for s in shares[:-1]] + [0]
    fur = [tube(FUR, frames[:12], radii[:12], 16), tube(CREAM, frames[11:], radii[11:], 16)]
    return [part.bound(chain(["Tail_1", "Tail_2", "Tail_3"], 0.1)) for part in fur]


def scarf() -> list[Part]:
    wrap = ring(SCARF, 0.082, 0.036, 20).at(Y * 0.8, euler(0.14)).bound("Chest")
    knot = ball(SCARF, 0.032).at(PLACES["Scarf_1"]).bound("Chest")
    outline = [(0.012 * (1 - s) + 0.042 * sin(pi * s**1.6), 0.25 * s) for s in steps(8)]
    leaf = lathe(SCARF, outline, 8).warped(Vec(0.3, 1, 1).scaled)
    ends = [leaf.at(PLACES["Scarf_1"], euler(-pi / 2 + 0.14 * sign, 0.3 * sign)) for sign in (1, -1)]
    return [wrap, knot, *(end.bound(chain(["Scarf_1", "Scarf_2"], 0.08)) for end in ends)]


def parts() -> list[Part]:
    limbs = [part for side in SIDES for part in arm_parts(side) + leg_parts(side)]
    return [*head.parts(), *trunk(), *limbs, *tail(), *scarf()]
