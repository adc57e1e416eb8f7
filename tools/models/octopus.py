"""A shape that moves by morph targets alone: an octopus, with one target to raise each arm."""

from collections.abc import Callable
from math import cos, pi, sin, sqrt, tau

from .curves import keyed, pulse, steps
from .scene import Clip, Model, Node, Pose
from .shapes import Material, Part, ball, frames_along, lathe, tube
from .space import Vec, X, Y, Z, about, euler

SKIN = Material("skin", 0xFF6F91, 0.4)
PALE = Material("pale", 0xFFE3D6, 0.5)
BLUSH = Material("blush", 0xFFA3B5, 0.5)
INK = Material("ink", 0x2A1B3D, 0.15)
GLINT = Material("glint", 0xFFFFFF, glow=0.7)

ARMS = [f"arm_{number}" for number in range(1, 9)]
# An arm's slope in radians, from its root to its tip.
LYING = {0: -0.85, 0.2: -0.5, 0.42: -0.08, 0.65: 0.1, 0.85: 1.0, 1: 2.2}
RAISED = {0: -0.5, 0.2: -0.1, 0.45: 0.55, 0.65: 1.25, 0.85: 1.2, 1: 0.1}
HEAD_HEIGHT, HEAD_RADIUS = 0.62, 0.37


def arm(slopes: dict[float, float], length: float) -> list[Part]:
    """Points along +Z, with its suckers below."""
    path, shares = [Vec(0, 0.27, 0.1)], steps(20)
    for share in shares[1:]:
        slope = keyed(share, slopes)
        path.append(path[-1] + Vec(0, sin(slope), cos(slope)) * (length / 20))
    frames, radii = frames_along(path), [0.115 - 0.085 * share for share in shares]
    suckers = [
        ball(PALE, radius * 0.5, radius * 0.45, radius * 0.25, 7).at(frame.place(Z * (radius * 0.9)), frame.rotation)
        for frame, radius in list(zip(frames, radii))[10::2]
    ]
    return [tube(SKIN, frames, radii), ball(SKIN, radii[-1]).at(path[-1], frames[-1].rotation), *suckers]


def on_head(part: Part, yaw: float, rise: float, lift: float = 0) -> Part:
    return part.at(Z * (HEAD_RADIUS + lift)).at(Y * HEAD_HEIGHT, euler(-rise, yaw))


def head() -> list[Part]:
    neck = [(0, 0.13), (0.16, 0.15), (0.235, 0.21), (0.24, 0.28), (0.25, 0.335)]
    dome = [(HEAD_RADIUS * cos(a), HEAD_HEIGHT + HEAD_RADIUS * sin(a)) for a in steps(16, -0.7, pi / 2)]
    smile = [Vec(0.055 * x, -0.04 * sqrt(1.2 - x * x), 0) for x in steps(8, -1, 1)]
    parts = [lathe(SKIN, neck + dome, 36), on_head(tube(INK, frames_along(smile), [0.01] * 9, 6), 0, -0.17)]
    for side in (1, -1):
        parts.append(on_head(ball(INK, 0.052, 0.068, 0.024, 18), 0.38 * side, -0.02))
        parts.append(on_head(ball(GLINT, 0.017, 0.019, 0.008).at(X * 0.014), 0.38 * side, 0.05, 0.017))
        parts.append(on_head(ball(BLUSH, 0.052, 0.032, 0.012), 0.64 * side, -0.24, -0.004))
    for yaw, rise, size in ((0.5, 0.75, 0.05), (0.88, 0.6, 0.034), (0.95, 0.92, 0.028), (-2.0, 0.7, 0.05)):
        parts.append(on_head(ball(BLUSH, size, size, 0.012), yaw, rise, -0.005))
    return parts


def raising(weight: Callable[[float, int], float]) -> Callable[[Pose, float], None]:
    def animate(pose: Pose, t: float) -> None:
        pose.weights["Shape"] = {name: weight(t, i) for i, name in enumerate(ARMS)}

    return animate


def model() -> Model:
    parts = head()
    for i, name in enumerate(ARMS):
        for lying, raised in zip(arm(LYING, 0.8), arm(RAISED, 0.9)):
            parts.append(lying.morphing(name, raised).at(Vec(), about(Y, tau * (i + 0.5) / 8)))
    clips = [
        Clip("TheWave", 48, raising(lambda t, i: pulse((t - i / 8) % 1, 0.5, 0.36))),
        Clip("Pulse", 30, raising(lambda t, _: keyed(t, {0: 0, 0.35: 1, 1: 0}))),
        Clip("Individuals", 96, raising(lambda t, i: pulse(t * 8, i + 0.5, 0.5))),
    ]
    return Model([Node("Shape", parts=parts, targets=ARMS)], clips)
