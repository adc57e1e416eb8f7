"""The fox's upper-body clips, which have no curves below the spine."""

from ..curves import keyed, wave
from ..scene import Clip, Pose
from ..space import ONE, Vec, euler
from .posing import hold_arm, lean, look
from .skeleton import arm

UPPER_BODY = ["Spine", "Chest", "Neck", "Head", *arm("L"), *arm("R")]


def point_blaster(pose: Pose, kick: float, breath: float) -> None:
    lean(pose, 0.04 - 0.2 * kick + 0.015 * breath, 0.3 - 0.1 * kick)
    look(pose, 0.03 - 0.1 * kick, 0, 0.08)
    wrist = Vec(-0.085, 0.7 + 0.04 * kick + 0.004 * breath, 0.285 - 0.08 * kick)
    pose.reach(arm("R"), wrist, Vec(-1, -1, -0.3))
    pose.orient("Hand_R", euler(-0.45 * kick) * pose.rotation["Blaster"].inverse())
    pose.reach(arm("L"), wrist + Vec(0.12, -0.02, -0.07), Vec(1, -1, -0.3))


def aim(pose: Pose, t: float) -> None:
    point_blaster(pose, 0, wave(t, 0.25))


def shoot(pose: Pose, t: float) -> None:
    """Starts and ends on the first frame of Aim, the reference pose of an additive layer."""
    point_blaster(pose, keyed(t, {0.05: 0, 0.3: 1, 0.8: -0.08, 1: 0}), 0)
    pose.scale["Flash"] = pose.scale["Flash"].mix(ONE, keyed(t, {0: 0, 0.1: 1, 0.25: 0.8, 0.4: 0}))


def greet(pose: Pose, t: float) -> None:
    up = keyed(t, {0: 0, 0.2: 1, 0.8: 1, 1: 0})
    lean(pose, -0.06 * up, -0.1 * up)
    pose.rotation["Chest"] *= euler(roll=0.12 * up)
    look(pose, -0.08 * up, 0.1 * up, 0.2 * up)
    hold_arm(pose, "L", 0.35 * up, 0.38 + (1.4 + 0.12 * wave(4 * t)) * up, 0.45 * (1 - up))
    pose.rotation["Forearm_L"] *= euler(roll=(0.6 + 0.42 * wave(4 * t, 0.12)) * up)
    pose.rotation["Hand_L"] = euler(roll=0.3 * wave(4 * t, 0.25) * up)


def swing(pose: Pose, t: float) -> None:
    """A level cut from the left, for a sword at Grip_L."""
    sweep = keyed(t, {0: 0, 0.36: 1, 0.54: -1, 0.68: -1.05, 1: 0})
    up = keyed(t, {0: 0, 0.28: 1, 0.7: 1, 1: 0})
    lean(pose, 0.08 * up - 0.12 * sweep, 0.65 * sweep)
    look(pose, 0.05 * up, 0.15 * sweep)
    hold_arm(pose, "L", 0, 0.38 + up * (1.15 + 0.25 * sweep), 0.45 - 0.15 * up)
    pose.rotation["UpperArm_L"] = euler(0, up * (0.75 * sweep - 0.5)) * pose.rotation["UpperArm_L"]
    grip = pose.rotation["Grip_L"]
    pose.rotation["Hand_L"] = grip * euler(up * (1.05 - 0.1 * sweep)) * grip.inverse()
    hold_arm(pose, "R", 0.4 * sweep, 0.38 + 0.3 * up, 0.45 + 0.5 * up)


CLIPS = [
    Clip("Aim", 48, aim, UPPER_BODY),
    Clip("Shoot", 10, shoot, UPPER_BODY),
    Clip("Wave", 54, greet, UPPER_BODY[:7]),
    Clip("Swing", 24, swing, UPPER_BODY),
]
