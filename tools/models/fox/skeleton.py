"""The fox's joints, and how its skin follows them."""

from ..skinning import Skeleton
from ..space import ZERO, Vec

SIDES = {"L": 1, "R": -1}

# Each joint's parent and its place in model space. Knees and elbows are a little bent, which shows IK their hinges.
MIDDLE = {
    "Root": (None, ZERO),
    "Hips": ("Root", Vec(0, 0.5, 0)),
    "Spine": ("Hips", Vec(0, 0.57, 0)),
    "Chest": ("Spine", Vec(0, 0.67, 0)),
    "Neck": ("Chest", Vec(0, 0.79, 0)),
    "Head": ("Neck", Vec(0, 0.85, 0)),
    "Scarf_1": ("Chest", Vec(0, 0.8, -0.11)),
    "Scarf_2": ("Scarf_1", Vec(0, 0.8, -0.23)),
    "Tail_1": ("Hips", Vec(0, 0.48, -0.08)),
    "Tail_2": ("Tail_1", Vec(0, 0.45, -0.24)),
    "Tail_3": ("Tail_2", Vec(0, 0.52, -0.4)),
}
PAIRED = {
    "Ear": ("Head", Vec(0.125, 1.135, -0.01)),
    "UpperArm": ("Chest", Vec(0.125, 0.745, 0)),
    "Forearm": ("UpperArm", Vec(0.205, 0.625, -0.012)),
    "Hand": ("Forearm", Vec(0.275, 0.515, 0.005)),
    "Thigh": ("Hips", Vec(0.075, 0.47, 0)),
    "Shin": ("Thigh", Vec(0.075, 0.28, 0.014)),
    "Foot": ("Shin", Vec(0.075, 0.09, 0)),
}
JOINTS: dict[str, tuple[str | None, Vec]] = {
    **MIDDLE,
    **{
        f"{name}_{side}": (f"{parent}_{side}" if parent in PAIRED else parent, place.scaled(Vec(sign, 1, 1)))
        for side, sign in SIDES.items()
        for name, (parent, place) in PAIRED.items()
    },
}
SKELETON = Skeleton(JOINTS)
PLACES, NODES, chain = SKELETON.places, SKELETON.nodes, SKELETON.chain


def arm(side: str) -> list[str]:
    return [f"UpperArm_{side}", f"Forearm_{side}", f"Hand_{side}"]


def leg(side: str) -> list[str]:
    return [f"Thigh_{side}", f"Shin_{side}", f"Foot_{side}"]


TRUNK = chain(["Hips", "Spine", "Chest"], 0.05)
