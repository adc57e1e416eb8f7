"""The controls that the fox's armed clips are keyed with. Its weapon is at Grip_L."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from math import pi

from ..curves import keyed
from ..scene import Pose
from ..space import ONE, Frame, Vec, X, Y, Z, about, euler
from .posing import hold_arm, lean, look, place_foot, trail
from .skeleton import SIDES, arm


@dataclass(frozen=True)
class Stance:
    """Metres and radians. A yaw is to the fox's left, and a pitch forward and down."""

    advance: float = 0  # of the root
    spin: float = 0  # a yaw of everything above the root
    leap: float = 0  # lifts the hips and both feet
    crouch: float = 0.045
    shift: float = 0  # the hips, ahead of the root
    hips: float = -0.3  # their yaw
    twist: float = 0.1
    bow: float = 0.12
    nod: float = 0.03
    glance: float = 0
    left: float = 0  # how far each foot has stepped, and how high it is
    left_up: float = 0
    right: float = 0
    right_up: float = 0
    arm_yaw: float = 0.5  # from the shoulder to the armed wrist
    arm_pitch: float = 0.6
    reach: float = 0.21
    blade_yaw: float = 0.3
    blade_pitch: float = -0.85
    blade_roll: float = 0  # 0 has the edges up and down
    free_forward: float = -0.2  # the other arm
    free_out: float = 0.6
    free_elbow: float = 1.1
    hold: float = 0  # the share of the way that the free hand goes to the shaft
    hold_at: float = -0.17  # and where along it
    tail_yaw: float = 0
    tail_pitch: float = 0
    wind: float = 0


Keys = Mapping[int, Mapping[str, float]]


def stance_at(guard: Stance, keys: Keys, frame: float) -> Stance:
    """Each control runs through the keys that name it. It starts at `guard`, and ends there unless it travels."""
    values = {}
    for name in (field.name for field in fields(Stance)):
        own = {0: getattr(guard, name)} | {at: key[name] for at, key in keys.items() if name in key}
        if name not in ("advance", "left", "right", "spin"):
            own.setdefault(max(keys), getattr(guard, name))
        values[name] = keyed(frame, {float(at): value for at, value in own.items()})
    return replace(guard, **values)


def wield(pose: Pose, s: Stance) -> None:
    """Poses the armed arm, in the root's directions, and puts the blaster away."""
    facing = pose.frame("Root").rotation * euler(0, s.spin)
    wrist = pose.frame("UpperArm_L").position + (facing * euler(s.arm_pitch, s.arm_yaw)).turn(Z * s.reach)
    pose.reach(arm("L"), wrist, pose.frame("Chest").rotation.turn(Vec(0.7, -1, -0.6)))
    blade = facing * euler(s.blade_pitch + pi / 2, s.blade_yaw) * about(Y, s.blade_roll)
    pose.orient("Hand_L", blade * pose.rotation["Grip_L"].inverse())
    pose.scale["Blaster"] = ONE * 0.01


def free_arm(pose: Pose, s: Stance) -> None:
    hold_arm(pose, "R", s.free_forward, s.free_out, s.free_elbow)
    shaft, shoulder = pose.frame("Grip_L").place(Y * s.hold_at), pose.frame("UpperArm_R").position
    wrist = pose.frame("Hand_R").position.mix(shaft + (shoulder - shaft).unit() * 0.04, s.hold)
    pose.reach(arm("R"), wrist, pose.frame("Chest").rotation.turn(Vec(-0.6, -0.5, -1)))


def strike(pose: Pose, s: Stance, phase: float) -> None:
    """Poses the whole body. `phase` sways the tail."""
    facing = Frame(Z * s.advance, euler(0, s.spin))
    pose.translation["Root"] = facing.position
    pose.translation["Hips"] += Y * (s.leap - s.crouch) + Z * s.shift
    pose.rotation["Hips"] = euler(s.bow / 2, s.spin + s.hips)
    lean(pose, s.bow / 2, s.twist)
    look(pose, s.nod, s.spin + s.glance + 0.25 * (s.hips + s.twist))
    for side, step, up in (("L", s.left, s.left_up), ("R", s.right, s.right_up)):
        sign = SIDES[side]
        place = X * (0.105 * sign) + Y * (s.leap + up) + Z * (0.07 * sign + step - s.advance)
        place_foot(pose, side, facing * Frame(place, euler(0, 0.3 * sign - 0.25)), min(4 * up + 2 * s.leap, 0.8))
    wield(pose, s)
    free_arm(pose, s)
    trail(pose, phase, s.wind, 0.03)
    for i in range(3):
        pose.rotation[f"Tail_{i + 1}"] *= euler(s.tail_pitch, s.tail_yaw)
