"""The weights of a blend tree's children."""
import math
from fractions import Fraction

from plain_parameters import exact


def band(u, v):
    return min(max(1 - (u[0] * v[0] + u[1] * v[1]) / (v[0] ** 2 + v[1] ** 2), 0), 1)


def angle(a, b):
    a, b = [*map(float, a)], [*map(float, b)]
    return math.atan2(a[0] * b[1] - a[1] * b[0], a[0] * b[0] + a[1] * b[1]) if any(a) and any(b) else 0


def cartesian(p, own, other):
    return band(*([exact(point[k]) - exact(own[k]) for k in (0, 1)] for point in (p, other)))


def directional(p, own, other):
    radius, far = math.hypot(*own), math.hypot(*other)
    u, v = angle(own, p), angle(own, other)
    v = math.copysign(v, u) if abs(v) == math.pi else v
    return band([(math.hypot(*p) - radius) * 2 / (radius + far), 2 * u], [(far - radius) * 2 / (radius + far), 2 * v])


def child_weights(tree, parameters):
    p = tuple(parameters[name] for name in tree.get("parameters", [tree.get("parameter")]))
    known = parameters.tree_weights.setdefault(id(tree), {})
    if p not in known:
        known[p] = weigh(tree, p)
    return known[p]


def weigh(tree, p):
    points = [child.get("point") for child in tree["children"]]
    if tree["type"] == "DIRECT":
        weights = [max(x, 0) for x in p]
    elif tree["type"] == "1D":
        weights = [min(cartesian([p[0], 0], [a, 0], [b, 0]) for b in points if b != a) for a in points]
    else:
        rule = cartesian if tree["type"] == "2D_CARTESIAN" else directional
        weights = [Fraction(min(rule(p, a, b) for b in points if b != a)) for a in points]
    return [Fraction(weight) / Fraction(sum(weights) or 1) for weight in weights]
