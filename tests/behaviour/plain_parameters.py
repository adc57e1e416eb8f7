"""Parameters through time: triggers that lapse, and floats that are smoothed."""
import functools
import math
import struct
from fractions import Fraction

CELL = Fraction(1, 60)
PREDICATES = {
    "EQUAL_TO": lambda a, b: a == b,
    "NOT_EQUAL_TO": lambda a, b: a != b,
    "LESS_THAN": lambda a, b: a < b,
    "LESS_THAN_EQUAL_TO": lambda a, b: a <= b,
    "GREATER_THAN": lambda a, b: a > b,
    "GREATER_THAN_EQUAL_TO": lambda a, b: a >= b,
}


class Tie(Exception):
    """The rules leave a choice open, and rounding makes it."""


@functools.cache
def exact(number):
    return Fraction(str(number))


def single(number):
    return Fraction(*struct.unpack("f", struct.pack("f", number)))


def clamped(number):
    return min(max(number, 0), 1)


@functools.cache
def smoothed(start, target, share):
    return single(target + (start - target) * (1 - share) ** 3)


class Parameters:
    """In an update, `ahead` is how far a layer has got, and `cell` is when it last crossed into a cell or began."""

    def __init__(self, sources):
        self.values = {name: exact(+each["value"]) for name, each in sources.items()}
        self.triggers = {name for name, each in sources.items() if each["type"] == "TRIGGER"}
        self.lapses = {name: exact(each["lapse"]) for name, each in sources.items() if "lapse" in each}
        self.smoothings = {name: exact(each["smoothing"]) for name, each in sources.items() if "smoothing" in each}
        self.ages, self.starts, self.single_frame = {}, {}, set()
        self.ahead, self.cell, self.tree_weights = 0, None, {}

    def set(self, name, value, single_frame):
        if name in self.smoothings and value != self.values[name]:
            self.starts[name], self.ages[name] = self[name], 0
        if name in self.lapses:
            self.ages[name] = 0
        self.values[name] = value
        self.single_frame = self.single_frame | {name} if single_frame else self.single_frame - {name}

    def __getitem__(self, name):
        if name not in self.ages:
            return self.values[name]
        if name in self.lapses:
            return self.values[name] if self.ages[name] + self.ahead <= self.lapses[name] else 0
        age, time = self.ages[name] + (self.cell or 0), self.smoothings[name]
        if age >= time:
            return self.values[name]
        if self.cell is not None:
            age = (age // CELL * CELL + min((age // CELL + 1) * CELL, time)) / 2
        return smoothed(self.starts[name], self.values[name], Fraction(age) / time)

    def cell_length(self):
        ages = [(self.ages[name] + self.cell, time) for name, time in self.smoothings.items() if name in self.ages]
        return min((min((age // CELL + 1) * CELL, time) - age for age, time in ages if age < time), default=math.inf)

    def end_update(self, dt, used):
        for name in list(self.ages):
            self.ages[name] += dt
            if self.ages[name] >= (self.lapses | self.smoothings)[name]:
                del self.ages[name]
                self.values[name] *= name not in self.lapses
        self.values |= dict.fromkeys(used | self.single_frame, 0)
        self.single_frame, self.ahead, self.cell = set(), 0, None
