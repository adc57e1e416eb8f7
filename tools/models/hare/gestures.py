"""The hare's clips. Only Wince moves the face."""

from math import pi

from ..curves import keyed, wave
from ..scene import Clip, Pose
from ..space import Vec, X, Y, Z, about, euler
from .skeleton import FINGERS, OUT, PALM, PLACES, SIDES, finger, joint, joints

HANGING = Vec(0.19, 0.83, 0.03)  # the left wrist


def hold_hand(pose: Pose, side: str, wrist: Vec, palm_up: float, curl: float, point: float = 0) -> None:
    """`wrist` is given for the left side. `point` keeps the index finger straight."""
    sign = SIDES[side]
    mirror = Vec(sign, 1, 1).scaled
    arm = joints(side, "Arm", "ForeArm", "Hand")
    pose.reach(arm, mirror(wrist), mirror(Vec(0.35, -1, -0.7)))
    half_twist = about(mirror(OUT), -sign * palm_up / 2)
    pose.rotation[arm[1]] *= half_twist
    pose.rotation[arm[2]] = half_twist
    for name in FINGERS:
        bend = curl * (0.5 if name == "Thumb" else 1 - point if name == "Index" else 1)
        for knuckle in finger(side, name)[:3]:
            pose.rotation[knuckle] = about(mirror(OUT).cross(mirror(PALM)), bend)


def stand(pose: Pose, t: float) -> None:
    pose.translation[joint("Hips")] += X * (0.018 * wave(t, 0.25)) + Y * (0.003 * wave(2 * t) - 0.012)
    pose.rotation[joint("Hips")] = euler(0, 0, 0.025 * wave(t, 0.25))
    pose.rotation[joint("Spine1")] = euler(0.02 * wave(2 * t, 0.1), 0, -0.04 * wave(t, 0.25))
    for side, sign in SIDES.items():
        leg = joints(side, "UpLeg", "Leg", "Foot")
        pose.reach(leg, PLACES[leg[2]] + X * (0.03 * sign), Z)
        pose.orient(leg[2], euler(0, 0.2 * sign))
        hold_hand(pose, side, HANGING + X * (0.018 * sign * wave(t, 0.25)), 0, 0.3)


def explain(pose: Pose, t: float) -> None:
    """Offers a thought with one hand, raises a finger of the other, and shrugs with both."""
    offer = keyed(t, {0: 0, 0.1: 1, 0.27: 1, 0.4: 0})
    insist = keyed(t, {0.27: 0, 0.4: 1, 0.56: 1, 0.7: 0})
    shrug = keyed(t, {0.57: 0, 0.72: 1, 0.86: 1, 1: 0})
    pose.rotation[joint("Spine2")] = euler(0.07 * insist - 0.05 * shrug, 0.16 * (insist - offer))
    pose.rotation[joint("Head")] = euler(0.04 * wave(6 * t), 0.1 * (offer - insist), 0.14 * shrug - 0.08 * offer)
    ready, beat = Vec(0.17, 1.04, 0.24), Y * (0.018 * wave(8 * t))
    for side, sign in SIDES.items():
        pose.rotation[joint(f"{side}Shoulder")] = about(Z, 0.3 * sign * shrug)
        opens, points = (offer, 0.0) if side == "Left" else (0.0, insist)
        wrist = ready.mix(Vec(0.27, 1.17, 0.3) + beat, opens).mix(Vec(0.22, 1.33, 0.24) + beat, points)
        flat = max(opens, shrug)
        curl = 0.4 - 0.32 * flat + 0.9 * points
        hold_hand(pose, side, wrist.mix(Vec(0.35, 1.24, 0.2), shrug), 1.9 * flat + 0.3 * points, curl, points)


def get_up(pose: Pose, t: float) -> None:
    """From lying on its back: sits up, draws its feet in, and pushes off the floor."""
    rise = keyed(t, {0.44: 0.1, 0.64: 0.4, 0.96: 0.92})
    pose.translation[joint("Hips")] = Vec(0, rise, keyed(t, {0.42: -0.42, 0.66: -0.2, 0.96: 0}))
    pose.rotation[joint("Hips")] = euler(keyed(t, {0.06: -pi / 2, 0.36: -0.5, 0.66: 0.5, 1: 0}))
    for name in joints("", "Spine", "Spine1", "Spine2"):
        pose.rotation[name] = euler(keyed(t, {0: 0, 0.2: 0.2, 0.4: 0.13, 0.6: 0.17, 1: 0}))
    pose.rotation[joint("Head")] = euler(keyed(t, {0: 0.15, 0.15: 0.45, 0.4: 0, 0.66: -0.55, 1: 0}))
    push = keyed(t, {0.08: 0, 0.3: 1, 0.48: 1, 0.62: 0})
    for side, sign in SIDES.items():
        leg, drawn = joints(side, "UpLeg", "Leg", "Foot"), keyed(t + 0.04 * sign, {0.12: 0, 0.38: 1})
        ankle = PLACES[leg[2]] + Vec(0.03 * sign, 0, 0.38 * (1 - drawn))
        pose.reach(leg, ankle, Vec(0.25 * sign * (1 - t), 1 - t, t))
        pose.orient(leg[2], euler(-1.2 * (1 - drawn), 0.2 * sign))
        wrist = Vec(
            keyed(t, {0: 0.3, 0.5: 0.26, 1: HANGING.x}),
            keyed(t, {0.47: 0.05, 0.68: 0.5, 1: HANGING.y}),
            keyed(t, {0.05: -0.36, 0.3: -0.52, 0.47: -0.52, 0.7: 0.3, 1: HANGING.z}),
        )
        hold_hand(pose, side, wrist, 0, 0.3)
        pose.rotation[joint(f"{side}Hand")] = about(Z, 1.2 * sign * push)


def wince(pose: Pose, _: float) -> None:
    for side in SIDES:
        pose.weights["Face"].update({f"eyeBlink{side}": 1, f"mouthFrown{side}": 0.7, f"mouthStretch{side}": 0.5})
    pose.weights["Face"].update(browInnerUp=1, jawOpen=0.5)


CLIPS = [Clip("Stand", 60, stand), Clip("Explain", 120, explain), Clip("GetUp", 66, get_up), Clip("Wince", 30, wince)]
