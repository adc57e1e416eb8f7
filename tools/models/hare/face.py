"""The hare's head, with the 52 blend shapes of ARKit. Each is the face built again with that one control at 1."""

from collections import defaultdict
from math import cos, pi, sin, sqrt

from ..curves import bell, keyed, pulse, ramp, steps
from ..shapes import Material, Part, ball, sheet
from ..space import Frame, Vec, Y, Z, euler
from .palette import BROWN, CREAM, FUR, INK, LID, PINK, THROAT, WHITE
from .skeleton import SIDES, joint

PAIRED = """browDown browOuterUp cheekSquint eyeBlink eyeLookDown eyeLookIn eyeLookOut eyeLookUp eyeSquint eyeWide jaw
    mouth mouthDimple mouthFrown mouthLowerDown mouthPress mouthSmile mouthStretch mouthUpperUp noseSneer""".split()
SINGLE = """browInnerUp cheekPuff jawForward jawOpen mouthClose mouthFunnel mouthPucker mouthRollLower mouthRollUpper
    mouthShrugLower mouthShrugUpper tongueOut""".split()
TARGETS = sorted(SINGLE + [name + side for name in PAIRED for side in SIDES])

CENTRE, RADII = Vec(0, 1.595, 0.01), Vec(0.15, 0.165, 0.14)
EYE = Vec(0.034, 0.042)  # half its width and height

Controls = dict[str, float]


def surface(yaw: float, rise: float, lift: float = 0) -> Vec:
    """An ellipsoid with full cheeks, by yaw from the nose and rise from the equator."""
    direction = Vec(sin(yaw) * cos(rise), sin(rise), cos(yaw) * cos(rise))
    fullness = 1 + 0.13 * bell(rise, -0.45, 0.4)
    return CENTRE + direction.scaled(RADII) * fullness + direction * lift


def sided(face: Controls, name: str, across: float) -> float:
    """A pair of controls, from the right one at -1 to the left one at 1."""
    return sum(face[name + side] * ramp(across * sign, -0.4, 0.4) for side, sign in SIDES.items())


def flesh(face: Controls, yaw: float, rise: float, lift: float = 0) -> Vec:
    """The surface as the jaw and the cheeks move it, with all that lies on it."""
    jaw = ramp(rise, -0.3, -0.75) * ramp(rise, -1.57, -1.1) * ramp(abs(yaw), 1.3, 0.5)
    move = Vec(0.022 * (face["jawLeft"] - face["jawRight"]), -0.03 * face["jawOpen"], 0.02 * face["jawForward"]) * jaw
    puff = 0.028 * face["cheekPuff"] * pulse(abs(yaw), 0.85, 0.6) * pulse(rise, -0.5, 0.45)
    squint = sided(face, "cheekSquint", 4 * yaw) * pulse(abs(yaw), 0.6, 0.45) * pulse(rise, -0.2, 0.25)
    return surface(yaw, rise, lift + puff + 0.005 * squint) + move + Y * (0.012 * squint)


def skull(face: Controls) -> list[Part]:
    """Two sheets that meet where the cream fur ends. Columns crowd towards the face."""
    yaws = [pi * (0.5 * s + 0.5 * s**3) for s in steps(26, -1, 1)]
    edge = [keyed(abs(yaw), {0: -0.04, 0.45: -0.17, 0.9: -0.14, 1.5: -0.4, 2.3: -1}) for yaw in yaws]

    def rows(pole: float) -> list[list[Vec]]:
        return [[flesh(face, yaw, rise + (pole - rise) * s) for yaw, rise in zip(yaws, edge)] for s in steps(10)]

    return [sheet(FUR, rows(pi / 2)), sheet(CREAM, rows(-pi / 2)[::-1])]


def eye(face: Controls, side: str) -> list[Part]:
    """Flat layers, so that lids and pupils slide over each other in any mix of shapes."""
    sign = SIDES[side]
    frame = Frame(surface(0.37 * sign, 0.17, 0.001), euler(-0.17, 0.35 * sign))
    angles = steps(8, -pi / 2, pi / 2)

    def band(material: Material, depth: float, low: float, high: float, size: float = 1) -> Part:
        """The part of the eye between two arcs from corner to corner, whose heights run from -1 to 1."""
        rows = [[Vec(sin(a) * EYE.x * size, cos(a) * y * EYE.y * size, depth) for a in angles] for y in (low, high)]
        return sheet(material, rows)

    up, out = (face[f"eyeLook{a}{side}"] - face[f"eyeLook{b}{side}"] for a, b in (("Up", "Down"), ("Out", "In")))
    gaze = Vec(sign * (0.013 * out - 0.002), 0.016 * up - 0.002)
    blink = face[f"eyeBlink{side}"]
    upper = 0.68 - 1.2 * blink + 0.32 * face[f"eyeWide{side}"] + 0.18 * up - 0.15 * face[f"eyeSquint{side}"]
    lower = -0.95 + 0.43 * blink + 0.6 * face[f"eyeSquint{side}"] + 0.25 * face[f"cheekSquint{side}"]
    rim = [[Vec(sin(a) * EYE.x * r, cos(a) * -EYE.y * r, z) for a in steps(16, 0, 2 * pi)] for r, z in RIM]
    layers = [
        sheet(LID, rim),
        band(WHITE, 0, -1, 1),
        band(INK, 0.0006, -1, 1, 0.52).at(gaze),
        band(WHITE, 0.0012, -1, 1, 0.16).at(gaze + Vec(0.006, 0.008)),
        band(LID, 0.0018, -1.04, lower),
        band(LID, 0.0022, upper, 1.04),
        band(INK, 0.0028, upper - 0.06, upper + 0.08, 1.03),
    ]
    return [layer.warped(frame.place) for layer in layers]


RIM = ((1.15, -0.014), (1.08, -0.001), (0.98, 0.0003))  # the socket's outline: size and depth


def brow(face: Controls, side: str) -> Part:
    sign = SIDES[side]

    def place(across: float, edge: float) -> Vec:
        outward = (across * sign + 1) / 2
        rise = 0.58 + 0.04 * (1 - across**2) + edge * 0.036 * sqrt(1.1 - across**2)
        rise += 0.17 * (face["browInnerUp"] * (1 - outward) + face[f"browOuterUp{side}"] * outward)
        rise -= face[f"browDown{side}"] * (0.15 - 0.13 * outward)
        return surface(0.42 * sign + 0.24 * across, rise, 0.005)

    return sheet(BROWN, [[place(across, edge) for across in steps(6, -1, 1)] for edge in (-1, 1)])


def nose(face: Controls) -> Part:
    def shape(p: Vec) -> Vec:
        return Vec(p.x * (1 + 25 * p.y), p.y + 0.6 * abs(p.x) * sided(face, "noseSneer", p.x * 50), p.z)

    return ball(PINK, 0.021, 0.015, 0.014, 8).warped(shape).at(surface(0, -0.13, 0.003))


def lips(face: Controls, across: float) -> tuple[float, float, float]:
    """The yaw of one column of the mouth, from -1 to 1, and the rise of its lower and upper lip."""

    def pair(name: str) -> float:
        return sided(face, f"mouth{name}", across)

    corner, middle = across**2, sqrt(max(1 - across**2, 0))
    width = 0.3 + 0.13 * pair("Smile") + 0.12 * pair("Stretch") + 0.08 * pair("Dimple") + 0.03 * pair("Press")
    width -= 0.18 * face["mouthPucker"] + 0.11 * face["mouthFunnel"]
    line = -0.43 + corner * (0.04 + 0.15 * pair("Smile") - 0.15 * pair("Frown") - 0.07 * pair("Stretch"))
    line += middle * 0.05 * (face["mouthShrugLower"] + 0.6 * (face["mouthRollLower"] - face["mouthRollUpper"]))
    line -= 0.04 * corner * (face["mouthPucker"] + face["mouthFunnel"]) + 0.08 * middle * face["mouthClose"]
    gape = face["jawOpen"] - face["mouthClose"]
    thickness = 0.014 - 0.008 * pair("Press") + 0.025 * face["mouthPucker"] + 0.07 * face["mouthFunnel"]
    above = thickness + 0.08 * pair("UpperUp") + 0.05 * face["mouthShrugUpper"] + 0.02 * gape
    below = thickness + 0.1 * pair("LowerDown") + 0.25 * gape
    yaw = across * width + 0.15 * (face["mouthLeft"] - face["mouthRight"])
    return yaw, line - middle * below, line + middle * above


def mouth(face: Controls) -> list[Part]:
    def patch(material: Material, columns: list[float], shares: list[float], lift: float) -> Part:
        """Covers shares of the way from the lower lip to the upper."""
        spans = [lips(face, across) for across in columns]
        rows = [[flesh(face, yaw, low + (high - low) * share, lift) for yaw, low, high in spans] for share in shares]
        return sheet(material, rows)

    def tooth(left: float) -> Part:
        yaw, _, top = lips(face, 0)
        length = 0.085 - 0.06 * face["mouthRollUpper"] - 0.04 * face["mouthPucker"]
        rows = [[flesh(face, yaw + left + x, top - y, 0.008) for x in (0, 0.062)] for y in (length, 0.012)]
        return sheet(WHITE, rows)

    tongue = patch(PINK, steps(4, -0.5, 0.5), [0.1, 0.25, 0.4], 0.0055)
    rounded: list[Vec] = []
    for i, point in enumerate(tongue.points):
        row, aside = divmod(i, 5)
        reach = (2 - row) / 2 * (1 - 0.12 * (aside - 2) ** 2)
        rounded.append(point + (Z * 0.012 - Y * 0.05) * (face["tongueOut"] * reach))
    tongue = Part(PINK, rounded, tongue.triangles)
    inside = patch(THROAT, [sin(angle) for angle in steps(12, -pi / 2, pi / 2)], steps(3), 0.003)
    return [inside, tongue, tooth(-0.066), tooth(0.004)]


def build(**controls: float) -> list[Part]:
    face = defaultdict(float, controls)
    eyes = [part for side in SIDES for part in (*eye(face, side), brow(face, side))]
    return [*skull(face), *eyes, nose(face), *mouth(face)]


def shape(name: str, rest: list[Part]) -> list[Part]:
    """As in ARKit, mouthClose is what shuts the lips over an open jaw."""
    if name != "mouthClose":
        return build(**{name: 1})
    return [
        Part(part.material, [p + (a - b) for p, a, b in zip(part.points, shut.points, wide.points)], part.triangles)
        for part, shut, wide in zip(rest, build(jawOpen=1, mouthClose=1), build(jawOpen=1))
    ]


def parts() -> list[Part]:
    rest = morphing = build()
    for name in TARGETS:
        moved = shape(name, rest)
        morphing = [a if a.points == b.points else a.morphing(name, b) for a, b in zip(morphing, moved)]
    return [part.bound(joint("Head")) for part in morphing]
