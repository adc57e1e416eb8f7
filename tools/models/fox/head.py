"""The fox's head. Points on it are given by yaw from the nose and by rise from the equator."""

from math import cos, pi, sin

from ..curves import bell, keyed, steps
from ..shapes import Part, ball, lathe, sheet
from ..space import Vec, Z, euler
from .palette import BROWN, CREAM, FUR, INK
from .skeleton import PLACES, SIDES

CENTRE, RADII = Vec(0, 1, 0.01), Vec(0.222, 0.195, 0.2)


def surface(yaw: float, rise: float, lift: float = 0) -> Vec:
    """An ellipsoid with a muzzle and two cheeks drawn out of it."""
    direction = Vec(sin(yaw) * cos(rise), sin(rise), cos(yaw) * cos(rise))
    muzzle = Z * (0.075 * bell(yaw, 0, 0.36) * bell(rise, -0.27, 0.24))
    cheek = Vec(direction.x, -0.1, 0) * (0.05 * bell(abs(yaw), 1.4, 0.6) * bell(rise, -0.36, 0.32))
    return CENTRE + direction.scaled(RADII) + muzzle + cheek + direction * lift


def skull() -> list[Part]:
    """Two sheets that meet where the cream fur ends. Columns crowd towards the face."""
    yaws = [pi * (0.45 * s + 0.55 * s**3) for s in steps(44, -1, 1)]
    edge = [keyed(abs(yaw), {0: -0.15, 0.3: -0.15, 0.85: -0.02, 1.5: -0.25, 2.3: -0.9}) for yaw in yaws]

    def rows(pole: float, count: int) -> list[list[Vec]]:
        shares = [0.45 * s + 0.55 * s * s for s in steps(count)]
        return [[surface(yaw, rise + (pole - rise) * share) for yaw, rise in zip(yaws, edge)] for share in shares]

    return [sheet(FUR, rows(pi / 2, 15)), sheet(CREAM, rows(-pi / 2, 12)[::-1])]


def ear(side: str) -> list[Part]:
    outline = [(0.07, -0.04), (0.088, 0.01), (0.086, 0.055), (0.072, 0.105), (0.054, 0.145)]
    tip = [outline[-1], (0.034, 0.18), (0.015, 0.205), (0, 0.213)]
    shell = [part.warped(Vec(1, 1, 0.5).scaled) for part in (lathe(FUR, outline), lathe(BROWN, tip))]
    width = {y: radius for radius, y in outline}

    def on_front(across: float, y: float) -> Vec:
        angle, radius = across * keyed(y, {-0.04: 0.7, 0.02: 0.78, 0.09: 0.55, 0.145: 0}), keyed(y, width)
        return Vec(radius * sin(angle), y, 0.5 * radius * cos(angle) + 0.001)

    lining = sheet(CREAM, [[on_front(across, y) for across in steps(4, -1, 1)] for y in steps(8, -0.04, 0.14)])
    tilt = euler(0, 0.2 * SIDES[side], -0.4 * SIDES[side])
    return [part.at(PLACES[f"Ear_{side}"], tilt).bound(f"Ear_{side}") for part in (*shell, lining)]


def parts() -> list[Part]:
    nose = ball(INK, 0.03, 0.021, 0.022).at(surface(0, -0.2))
    return [*(part.bound("Head") for part in (*skull(), nose)), *ear("L"), *ear("R")]
