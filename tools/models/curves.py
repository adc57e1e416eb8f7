"""Functions of one number, for timing and for outlines."""

from math import cos, exp, tau


def steps(count: int, start: float = 0, end: float = 1) -> list[float]:
    """The count + 1 ends of equal steps."""
    return [start + (end - start) * i / count for i in range(count + 1)]


def ramp(x: float, start: float, end: float) -> float:
    """Eases from 0 at the start to 1 at the end, which may lie on either side of it."""
    share = min(max((x - start) / (end - start), 0), 1)
    return share * share * (3 - 2 * share)


def bell(x: float, centre: float, width: float) -> float:
    return exp(-(((x - centre) / width) ** 2))


def pulse(x: float, centre: float, reach: float) -> float:
    """Like a bell, but exactly 0 from `reach` on."""
    return ramp(abs(x - centre), reach, 0)


def wave(phase: float, peak: float = 0) -> float:
    """Between -1 and 1, with a period of 1."""
    return cos(tau * (phase - peak))


def keyed(x: float, keys: dict[float, float]) -> float:
    """A smooth curve through rising keys. It comes to rest at its ends and turning points, and never overshoots."""
    xs, ys = list(keys), list(keys.values())
    if x <= xs[0] or x >= xs[-1]:
        return ys[0] if x <= xs[0] else ys[-1]
    chords = [0, *((ys[i + 1] - ys[i]) / (xs[i + 1] - xs[i]) for i in range(len(xs) - 1)), 0]
    slopes = [2 * a * b / (a + b) if a * b > 0 else 0 for a, b in zip(chords, chords[1:])]
    i = max(i for i, key in enumerate(xs) if key <= x)
    span = xs[i + 1] - xs[i]
    t = (x - xs[i]) / span
    return ys[i] + (ys[i + 1] - ys[i]) * ramp(t, 0, 1) + span * t * (1 - t) * (slopes[i] * (1 - t) - slopes[i + 1] * t)
