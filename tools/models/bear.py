"""A short, wide bear in a T-pose, rigged as for Unreal: its names, twist and IK joints, Z up, and X along each bone."""

from math import pi, sqrt

from .conventions import along_bone, convert
from .curves import keyed, ramp, steps
from .scene import Model, Node
from .shapes import Binding, Material, Part, ball, box, frames_along, lathe, ring, sheet, tube
from .skinning import Joints, Skeleton, both_sides
from .space import ZERO, Quat, Vec, X, Y, Z, about, euler

FUR = Material("fur", 0x8A5634, 0.85)
TAN = Material("tan", 0xEBC79A, 0.85, glow=0.1)
INK = Material("ink", 0x24161A, 0.25)
GLINT = Material("glint", 0xFFFFFF, glow=0.7)
SHIRT = Material("shirt", 0xFFD23F)
DUNGAREES = Material("dungarees", 0x3E8E5A)
BOOT = Material("boot", 0x47302A)

SIDES = {"l": 1, "r": -1}
MIDDLE: Joints = {
    "root": (None, ZERO),
    "pelvis": ("root", Vec(0, 0.39, 0)),
    "spine_01": ("pelvis", Vec(0, 0.48, 0)),
    "spine_02": ("spine_01", Vec(0, 0.58, 0)),
    "spine_03": ("spine_02", Vec(0, 0.68, 0)),
    "neck_01": ("spine_03", Vec(0, 0.8, 0)),
    "head": ("neck_01", Vec(0, 0.85, 0)),
    "ik_foot_root": ("root", ZERO),
}
LEFT: Joints = {
    "clavicle_{}": ("spine_03", Vec(0.06, 0.74, 0)),
    "upperarm_{}": ("clavicle_{}", Vec(0.23, 0.73, 0)),
    "lowerarm_{}": ("upperarm_{}", Vec(0.39, 0.73, -0.012)),
    "upperarm_twist_01_{}": ("upperarm_{}", Vec(0.27, 0.73, -0.003)),
    "hand_{}": ("lowerarm_{}", Vec(0.54, 0.73, 0)),
    "lowerarm_twist_01_{}": ("lowerarm_{}", Vec(0.49, 0.73, -0.004)),
    "thigh_{}": ("pelvis", Vec(0.125, 0.35, 0)),
    "calf_{}": ("thigh_{}", Vec(0.125, 0.21, 0.012)),
    "foot_{}": ("calf_{}", Vec(0.125, 0.075, 0)),
    "ball_{}": ("foot_{}", Vec(0.125, 0.02, 0.09)),
    "ik_foot_{}": ("ik_foot_root", Vec(0.125, 0.075, 0)),
}
SKELETON = Skeleton({**MIDDLE, **both_sides(LEFT, SIDES)})
PLACES = SKELETON.places
GIRTH = {0.265: 0, 0.28: 0.12, 0.35: 0.23, 0.47: 0.275, 0.6: 0.262, 0.74: 0.215, 0.81: 0.15, 0.85: 0.05}
DEPTH = 0.82  # of the trunk, for its width


def on_trunk(yaw: float, y: float, lift: float) -> Vec:
    return about(Y, yaw).turn(Z * (keyed(y, GIRTH) + lift)).scaled(Vec(1, 1, DEPTH)) + Y * y


def trunk() -> list[Part]:
    def band(material: Material, low: float, high: float, ease: float, sides: int = 20, gap: float = 0) -> Part:
        outline = [(keyed(y, GIRTH) + ease, y) for y in steps(8, low, high)]
        return lathe(material, outline, sides, gap).warped(Vec(1, 1, DEPTH).scaled)

    bib = band(DUNGAREES, 0.5, 0.68, 0.005, 6, pi - 0.6).at(ZERO, euler(0, pi))
    cloth = [band(DUNGAREES, 0.265, 0.52, 0.004), band(SHIRT, 0.5, 0.85, 0), bib]
    for sign in SIDES.values():
        front = [on_trunk(sign * yaw, y, 0.003) for yaw, y in ((0.46, 0.65), (0.52, 0.73), (0.7, 0.79), (1.1, 0.815))]
        back = [on_trunk(sign * (pi - yaw), y, 0.003) for yaw, y in ((1.1, 0.815), (0.7, 0.79), (0.5, 0.73))]
        back += [on_trunk(sign * (pi - 0.35), y, 0.003) for y in (0.65, 0.58, 0.5)]
        cloth.append(tube(DUNGAREES, frames_along(front + back), [0.016] * 10, 6))
        cloth.append(ball(TAN, 0.022, sides=8).at(on_trunk(sign * 0.46, 0.65, 0.012)))
    cloth.append(ball(FUR, 0.05, sides=10).at(on_trunk(pi, 0.39, 0.02)))
    return [part.bound(SKELETON.chain(["pelvis", "spine_01", "spine_02", "spine_03"], 0.07)) for part in cloth]


def head() -> list[Part]:
    parts = [
        ball(FUR, 0.185, 0.155, 0.165, 20).at(Vec(0, 0.95, 0.02)),
        ball(TAN, 0.082, 0.062, 0.07, 16).at(Vec(0, 0.91, 0.15)),
        ball(INK, 0.031, 0.021, 0.02, 10).at(Vec(0, 0.937, 0.212)),
    ]
    for sign in SIDES.values():
        parts += [
            ball(FUR, 0.058, 0.058, 0.03).at(Vec(0.135 * sign, 1.075, 0)),
            ball(TAN, 0.034, 0.034, 0.015, 10).at(Vec(0.138 * sign, 1.08, 0.02)),
        ]
    return [part.bound("head") for part in parts]


def face() -> list[Part]:
    """Its targets have the names of two of the fox's, so that the fox's clips move them."""

    def mouth(width: float, gape: float) -> Part:
        def on_muzzle(across: float, lip: float) -> Vec:
            x, y = width * across, -0.02 + 0.014 * across**2 - lip * gape * sqrt(1.02 - across**2)
            return Vec(x, 0.91 + y, 0.1515 + 0.07 * sqrt(1 - (x / 0.082) ** 2 - (y / 0.062) ** 2))

        return sheet(INK, [[on_muzzle(across, lip) for across in steps(8, -1, 1)] for lip in steps(3, 1, 0)])

    parts = [mouth(0.04, 0.007).morphing("smile", mouth(0.055, 0.03))]
    for sign in SIDES.values():
        eye, glint = ball(INK, 0.018, 0.024, 0.012, 10), ball(GLINT, 0.006, sides=6)
        shut = eye.warped(lambda p: Vec(1.3 * p.x, 0.2 * p.y - 25 * p.x**2, p.z))
        parts += [
            eye.morphing("blink", shut).at(Vec(0.072 * sign, 0.99, 0.164), euler(-0.25, 0.35 * sign)),
            glint.morphing("blink", glint.at(Z * -0.03)).at(Vec(0.072 * sign + 0.005, 1, 0.173)),
        ]
    return [part.bound("head") for part in parts]


def twisting(side: str) -> Binding:
    """Each twist joint takes the end of its bone that is away from the elbow."""
    bones = SKELETON.chain([f"upperarm_{side}", f"lowerarm_{side}"], 0.05)

    def weights(point: Vec) -> dict[str, float]:
        shares = bones(point)
        for bone, start, end in (("upperarm", 0.37, 0.25), ("lowerarm", 0.41, 0.52)):
            taken = shares[f"{bone}_{side}"] * ramp(abs(point.x), start, end)
            shares[f"{bone}_twist_01_{side}"] = taken
            shares[f"{bone}_{side}"] -= taken
        return shares

    return weights


def arm(side: str) -> list[Part]:
    names = [f"{name}_{side}" for name in ("upperarm", "lowerarm", "hand")]
    shoulder, wrist, out = PLACES[names[0]], PLACES[names[2]], X * SIDES[side]
    fur, _ = SKELETON.limb(FUR, names, {0: 0.07, 0.5: 0.064, 1: 0.052})
    sleeve = lathe(SHIRT, [(0, -0.08), (0.05, -0.062), (0.078, -0.02), (0.082, 0.04), (0.08, 0.1), (0.06, 0.105)], 12)
    paw = [
        ball(FUR, 0.075, 0.052, 0.066).at(wrist + out * 0.035),
        ball(FUR, 0.024, 0.022, 0.034, 8).at(wrist + out * 0.025 + Z * 0.06),
        ball(TAN, 0.042, 0.016, 0.038, 10).at(wrist + out * 0.04 - Y * 0.04),
    ]
    upper = [fur, sleeve.along(out, shoulder)]
    return [*(part.bound(twisting(side)) for part in upper), *(part.bound(names[2]) for part in paw)]


def leg(side: str) -> list[Part]:
    names = [f"{name}_{side}" for name in ("thigh", "calf", "foot", "ball")]
    ankle = PLACES[names[2]]
    boot = box(BOOT, Vec(0.15, 0.085, 0.23), 0.038).at(Vec(ankle.x, 0.0425, 0.035))
    return [
        *SKELETON.limb(DUNGAREES, names[:3], {0: 0.11, 0.5: 0.085, 1: 0.066}),
        ring(TAN, 0.066, 0.018, 12).at(ankle + Y * 0.025).bound(names[1]),
        boot.bound(SKELETON.chain(names[2:], 0.04)),
    ]


def model() -> Model:
    parts = [*trunk(), *head(), *(part for side in SIDES for part in arm(side) + leg(side))]
    meshes = [Node("Body", parts=parts), Node("Face", parts=face(), targets=["blink", "smile"])]
    plain = Model([*SKELETON.nodes, *meshes], joints=list(PLACES))
    z_up = about(X, -pi / 2)

    def axes(name: str) -> Quat:
        """On the right side X points back up the limb."""
        if name == "root" or name.startswith("ik_"):
            return z_up
        return along_bone(plain, name, X * (-1 if name.endswith("_r") else 1), Y)

    return convert(plain, Node("Armature", rotation=z_up), axes)
