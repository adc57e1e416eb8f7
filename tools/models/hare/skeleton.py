"""The hare's joints, in an A-pose with the palms in and down."""

from ..skinning import Joints, Skeleton, both_sides
from ..space import Vec, Z

SIDES = {"Left": 1, "Right": -1}
WRIST = Vec(0.49, 0.965, 0)
OUT, PALM = Vec(1, -1, 0).unit(), Vec(-1, -1, 0).unit()  # of the left hand

# Where each finger starts, from the wrist, and the step to each next joint.
FINGERS = {
    "Thumb": (OUT * 0.022 + Z * 0.022 + PALM * 0.008, OUT * 0.016 + Z * 0.017 + PALM * 0.006),
    "Index": (OUT * 0.078 + Z * 0.029, OUT * 0.024 + Z * 0.003),
    "Middle": (OUT * 0.082 + Z * 0.01, OUT * 0.027 + Z * 0.001),
    "Ring": (OUT * 0.08 - Z * 0.01, OUT * 0.024 - Z * 0.001),
    "Pinky": (OUT * 0.074 - Z * 0.028, OUT * 0.019 - Z * 0.003),
}
MIDDLE: Joints = {
    "Hips": (None, Vec(0, 0.93, 0)),
    "Spine": ("Hips", Vec(0, 1.02, 0)),
    "Spine1": ("Spine", Vec(0, 1.13, 0)),
    "Spine2": ("Spine1", Vec(0, 1.24, 0)),
    "Neck": ("Spine2", Vec(0, 1.37, 0)),
    "Head": ("Neck", Vec(0, 1.46, 0)),
    "HeadTop_End": ("Head", Vec(0, 1.76, 0)),
}
LEFT: Joints = {
    "{}Shoulder": ("Spine2", Vec(0.04, 1.33, 0)),
    "{}Arm": ("{}Shoulder", Vec(0.125, 1.32, 0)),
    "{}ForeArm": ("{}Arm", Vec(0.315, 1.135, -0.015)),
    "{}Hand": ("{}ForeArm", WRIST),
    **{
        f"{{}}Hand{finger}{i + 1}": (f"{{}}Hand{finger}{i}" if i else "{}Hand", WRIST + start + step * i)
        for finger, (start, step) in sorted(FINGERS.items(), key=lambda item: item[0] != "Middle")
        for i in range(4)
    },
    "{}UpLeg": ("Hips", Vec(0.062, 0.89, 0)),
    "{}Leg": ("{}UpLeg", Vec(0.066, 0.5, 0.015)),
    "{}Foot": ("{}Leg", Vec(0.07, 0.09, 0)),
    "{}ToeBase": ("{}Foot", Vec(0.07, 0.025, 0.13)),
    "{}Toe_End": ("{}ToeBase", Vec(0.07, 0.025, 0.23)),
}


def joint(name: str) -> str:
    return f"mixamorig:{name}"


def joints(side: str, *names: str) -> list[str]:
    return [joint(side + name) for name in names]


def finger(side: str, name: str) -> list[str]:
    return joints(side, *(f"Hand{name}{i}" for i in (1, 2, 3, 4)))


JOINTS = {**MIDDLE, **both_sides(LEFT, SIDES)}
SKELETON = Skeleton({joint(name): (parent and joint(parent), place) for name, (parent, place) in JOINTS.items()})
PLACES = SKELETON.places
