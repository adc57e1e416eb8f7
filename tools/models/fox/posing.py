"""The controls that the fox's clips are written with."""

from ..curves import wave
from ..scene import Pose
from ..space import Frame, Vec, Y, Z, about, euler
from .skeleton import PLACES, SIDES, leg

HEEL, BALL = Vec(0, 0, -0.04), Vec(0, 0, 0.1)  # what a foot rolls on, from the floor below its ankle


def lean(pose: Pose, pitch: float, twist: float = 0) -> None:
    pose.rotation["Spine"] = pose.rotation["Chest"] = euler(pitch / 2, twist / 2)


def look(pose: Pose, pitch: float, yaw: float = 0, roll: float = 0) -> None:
    pose.orient("Head", euler(pitch, yaw, roll))


def hold_arm(pose: Pose, side: str, forward: float, out: float, elbow: float) -> None:
    """Angles from hanging straight down."""
    sign = SIDES[side]
    pose.rotation[f"UpperArm_{side}"] = euler(-forward, 0, sign * (out - 0.58))
    pose.rotation[f"Forearm_{side}"] = about(Vec(-0.83, -0.55 * sign, 0).unit(), elbow)


def place_foot(pose: Pose, side: str, footprint: Frame, pitch: float = 0) -> None:
    """Rolls the foot onto its ball, or for a negative pitch onto its heel, without sliding."""
    pivot = BALL if pitch > 0 else HEEL
    foot = footprint * Frame(pivot, euler(pitch))
    pose.reach(leg(side), foot.place(Y * PLACES["Foot_L"].y - pivot), footprint.rotation.turn(Z + Y * 0.3))
    pose.orient(f"Foot_{side}", foot.rotation)


def stance(side: str, width: float = 0.095, splay: float = 0.16) -> Frame:
    return Frame(Vec(width * SIDES[side], 0, 0), euler(0, splay * SIDES[side]))


def trail(pose: Pose, phase: float, wind: float, bounce: float) -> None:
    """Tail, scarf and ears follow the body late. `wind` is 0 when standing and 1 when running."""
    for i in range(3):
        nod = bounce * wave(2 * phase, 0.3 + 0.16 * i) - 0.14 * wind * (i - 0.6)
        pose.rotation[f"Tail_{i + 1}"] = euler(nod, (0.24 - 0.1 * wind) * wave(phase, 0.13 * i))
    for i, droop in enumerate((-1.1, -0.25)):
        flutter = (0.03 + 0.25 * wind) * wave(2 * phase, 0.2 + 0.3 * i)
        pose.rotation[f"Scarf_{i + 1}"] = euler(droop * (1 - 0.8 * wind) + flutter, flutter * i)
    for side in SIDES:
        pose.rotation[f"Ear_{side}"] = euler(-0.3 * wind + bounce * wave(2 * phase, 0.35))
