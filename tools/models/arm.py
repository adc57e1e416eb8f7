"""A robot arm of rigid links. Each link runs along its node's Y axis."""

from collections.abc import Callable
from math import pi

from .curves import keyed, ramp, steps, wave
from .scene import Clip, Model, Node, Pose
from .shapes import Material, Part, ball, box, drum, frames_along, lathe, ring, tube
from .space import Vec, X, Y, about, euler

PAINT = Material("paint", 0xFFB020, 0.35)
SHELL = Material("shell", 0xF2F4F7, 0.35)
DARK = Material("graphite", 0x39404E, 0.55)
STEEL = Material("steel", 0xAAB4C2, 0.3)
LIGHT = Material("light", 0x35E0FF, glow=0.9)

UPPER, FOREARM, WRIST = 0.62, 0.44, 0.17
# Each joint's axis, and its angle at rest.
JOINTS = {
    "arm_column": (Y, 0.0),
    "arm_upper": (X, -0.25),
    "arm_forearm": (X, 1.6),
    "arm_wrist_roll": (Y, 0.0),
    "arm_wrist_pitch": (X, 0.45),
}
FINGERS = {"arm_finger_left": 1, "arm_finger_right": -1}


def hub(radius: float, half_width: float) -> list[Part]:
    """The motor of a hinge, with a lit cap at each end."""
    parts = [drum(DARK, radius, -half_width, half_width, 0.012, 24).along(X)]
    for side in (X, X * -1):
        parts.append(drum(SHELL, radius * 0.72, half_width - 0.02, half_width + 0.016, 0.012, 24).along(side))
        parts.append(drum(LIGHT, radius * 0.3, half_width, half_width + 0.02, 0.004, 12).along(side))
    return parts


def base() -> list[Part]:
    bolts = [drum(STEEL, 0.018, 0.04, 0.07, 0.005, 6).at(about(Y, i * pi / 4).turn(X * 0.295)) for i in range(8)]
    skirt = lathe(SHELL, [(0.255, 0.05), (0.25, 0.075), (0.215, 0.15), (0.2, 0.165), (0, 0.165)], 32)
    return [drum(DARK, 0.34, 0, 0.052, 0.014, 40), skirt, ring(LIGHT, 0.185, 0.012, 32).at(Y * 0.17), *bolts]


def column() -> list[Part]:
    cheeks = [box(PAINT, Vec(0.06, 0.34, 0.26), 0.029).at(Vec(0.115 * side, 0.19, 0)) for side in (1, -1)]
    motor = box(DARK, Vec(0.17, 0.13, 0.14), 0.025).at(Vec(0, 0.14, -0.15))
    return [drum(PAINT, 0.195, 0, 0.09, 0.03, 32), motor, *cheeks, *(p.at(Y * 0.24) for p in hub(0.105, 0.16))]


def upper() -> list[Part]:
    def taper(point: Vec) -> Vec:
        return point.scaled(Vec(1, 1, 1 - 0.4 * point.y))

    beam = box(PAINT, Vec(0.15, UPPER + 0.02, 0.19), 0.05).at(Y * (UPPER / 2)).warped(taper)
    panel = box(SHELL, Vec(0.166, 0.32, 0.1), 0.03).at(Y * 0.33).warped(taper)
    cable = [Vec(0, 0.1 + 0.46 * s, -0.06 - 0.42 * s * (1 - s)) for s in steps(10)]
    cables = [tube(DARK, frames_along(cable), [0.014] * len(cable), 8).at(X * x) for x in (0.028, -0.028)]
    return [beam, panel, *cables, *(part.at(Y * UPPER) for part in hub(0.095, 0.105))]


def forearm() -> list[Part]:
    outline = [(0, 0), (0.085, 0.04), (0.086, 0.14), (0.08, 0.2), (0.064, 0.37), (0.058, 0.385), (0, 0.385)]
    return [
        lathe(PAINT, outline, 24),
        box(SHELL, Vec(0.15, 0.17, 0.15), 0.045).at(Y * -0.13),
        drum(SHELL, 0.091, 0.125, 0.165, 0.008, 24),
        drum(STEEL, 0.045, 0.37, FOREARM, 0.005),
    ]


def wrist() -> list[Part]:
    fork = [box(SHELL, Vec(0.03, 0.19, 0.1), 0.0145).at(Vec(0.055 * side, 0.125, 0)) for side in (1, -1)]
    collar = [drum(DARK, 0.068, -0.025, 0.01, 0.008), drum(SHELL, 0.074, 0.01, 0.07, 0.018)]
    return [*collar, *fork, *(part.at(Y * WRIST) for part in hub(0.046, 0.076))]


def hand() -> list[Part]:
    return [
        drum(STEEL, 0.034, 0, 0.09, 0.005, 16),
        box(PAINT, Vec(0.2, 0.07, 0.09), 0.022).at(Y * 0.11),
        box(DARK, Vec(0.17, 0.02, 0.05), 0.006).at(Y * 0.146),
        ball(LIGHT, 0.018).at(Vec(0, 0.11, -0.04)),
    ]


def finger(side: int) -> list[Part]:
    return [
        box(SHELL, Vec(0.026, 0.1, 0.05), 0.01).at(Vec(0.014 * side, 0.04, 0), euler(roll=-0.35 * side)),
        box(DARK, Vec(0.022, 0.1, 0.044), 0.009).at(Vec(0.014 * side, 0.118, 0), euler(roll=0.4 * side)),
    ]


def drive(pose: Pose, offsets: list[float], opening: float) -> None:
    """Turns each joint from its rest angle, and opens the gripper from 0 to 1."""
    for (name, (axis, rest)), offset in zip(JOINTS.items(), offsets):
        pose.rotation[name] = about(axis, rest + offset)
    for name, side in FINGERS.items():
        pose.translation[name] = Vec(side * (0.016 + 0.054 * opening), 0.15, 0)


def idle(pose: Pose, t: float) -> None:
    offsets = [0.4 * wave(t, 0.25), 0.09 * wave(2 * t, 0.1), 0.13 * wave(2 * t, 0.65), 0, 0.16 * wave(2 * t, 0.8)]
    drive(pose, offsets, 0.45 + 0.08 * wave(2 * t))


def fetch(turn: float, grip: dict[float, float]) -> Callable[[Pose, float], None]:
    """Turns aside, goes down to the floor with the hand upright, works the gripper and comes back."""

    def animate(pose: Pose, t: float) -> None:
        aside = keyed(t, {0: 0, 0.3: 1, 0.7: 1, 1: 0})
        down = keyed(t, {0.08: 0, 0.44: 1, 0.58: 1, 0.92: 0})
        drive(pose, [turn * aside, 0.98 * down, 0.14 * down, 0, 1.34 * aside - 1.12 * down], keyed(t, grip))

    return animate


def inspect(pose: Pose, t: float) -> None:
    roll = keyed(t, {0: 0, 0.18: 1.5, 0.3: 1.5, 0.6: -1.5, 0.75: -1.5, 1: 0})
    pitch = -0.75 + 0.55 * wave(2 * t)
    drive(pose, [0.3 + 0.12 * wave(t), 0.15, -0.5 + 0.06 * wave(t, 0.3), roll, pitch], 0.55 + 0.45 * wave(4 * t))


def stow(pose: Pose, t: float) -> None:
    fold = ramp(t, 0.1, 0.9)
    drive(pose, [0, -0.7 * fold, 0.95 * fold, 0, -1.3 * ramp(t, 0, 0.7)], 0.45 * ramp(t, 0.4, 0))


def model() -> Model:
    links = [(0.18, column()), (0.24, upper()), (UPPER, forearm()), (FOREARM, wrist()), (WRIST, hand())]
    nodes = [Node("arm_base", parts=base())]
    for (name, (axis, rest)), (offset, parts) in zip(JOINTS.items(), links):
        nodes.append(Node(name, nodes[-1].name, Y * offset, about(axis, rest), parts=parts))
    for name, side in FINGERS.items():
        nodes.append(Node(name, "arm_wrist_pitch", Vec(0.04 * side, 0.15, 0), parts=finger(side)))
    moves = [
        ("idle", 180, idle),
        ("pick", 90, fetch(0.8, {0: 0.45, 0.3: 1, 0.45: 1, 0.56: 0.1})),
        ("place", 90, fetch(-0.8, {0.46: 0.1, 0.57: 1, 0.7: 1, 1: 0.45})),
        ("inspect", 90, inspect),
        ("stow", 60, stow),
    ]
    return Model(nodes, [Clip(name, frames, animate, list(JOINTS)) for name, frames, animate in moves])
