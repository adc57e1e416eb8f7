"""One state in a layer: its clips, its clock and the events that it passes."""
import functools
import math
from collections import namedtuple
from fractions import Fraction

from plain_parameters import clamped, exact
from plain_trees import child_weights

Leaf = namedtuple("Leaf", "clip weight speed path")  # the clip may be None, and the path is of children's names


def scramble(x):
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):
        x = (x ^ x >> shift) * factor % 2**32
    return x


def pick(variations, seed, layer, count):
    pairs = [(each, 1) if isinstance(each, str) else (each["clip"], exact(each["weight"])) for each in variations]
    chance = Fraction(scramble(seed ^ scramble(((layer << 16 | count % 65536) + 0x9E3779B9) % 2**32)), 2**32)
    left = chance * sum(weight for _, weight in pairs)
    for clip, weight in pairs:
        left -= weight
        if left < 0:
            return clip


@functools.lru_cache
def pace_of(world, leaves, speed, factor):
    length = sum(leaf.weight * world.lengths.get(leaf.clip, Fraction(1)) / abs(leaf.speed) for leaf in leaves)
    return abs(speed * factor) / length


class Playing:
    """`world` has the clips, their lengths and events, the clip set and the parameters."""

    def __init__(self, world, state, offset, playback=None):
        self.world, self.state, self.name, self.direct = world, state, state["name"], playback is not None
        self.scrubbed = "timeParameter" in state
        loops = state.get("loop", True) and not self.scrubbed
        self.playback = playback or ("LOOP_FORWARD" if loops else "ONCE_FORWARD")
        self.end = math.inf if "ONCE" not in self.playback else 2 if "PINGPONG" in self.playback else 1
        self.speed = 0 if playback == "NONE" else exact(state.get("speed", 1))
        self.turned, self.swaps = self.factor() < 0, {} if self.direct else world.swaps
        self.progress, self.share, self.finished = exact(offset), 0, False
        self.lead, self.entered, self.successor, self.silent = None, {}, None, False
        self.on_seam = None  # where it turned round at a loop's start, whose events are then still to be left
        self.visit = object()  # its copies for other clip sets share this
        self.follow_parameters()

    def factor(self):
        return self.world.parameters[self.state["speedParameter"]] if "speedParameter" in self.state else 1

    def follow_parameters(self):
        if self.scrubbed:
            self.progress = clamped(self.world.parameters[self.state["timeParameter"]])
        elif self.factor() and self.turned != (self.factor() < 0):
            whole = min(math.floor(self.progress), self.end - 1)
            self.turned, self.progress = not self.turned, 2 * whole + 1 - self.progress
            self.on_seam = self.progress if self.progress == whole + 1 < self.end else None
        self.finished &= self.progress >= self.end

    def clip_of(self, leaf):
        return self.swaps.get(leaf["clip"], self.swaps.get(leaf["name"], leaf["clip"]))

    def every_clip(self, node=None):
        node = node or self.state.get("blendTree", self.state)
        return [self.every_clip(child) for child in node["children"]] if "children" in node else self.clip_of(node)

    def leaves(self, node=None, weight=1, speed=1, path=()):
        node = node or self.state.get("blendTree", self.state)
        weights = child_weights(node, self.world.parameters) if "children" in node else []
        if not any(weights):
            return [Leaf(None if weights else self.clip_of(node), weight, speed, path)]
        return [
            leaf
            for child, share in zip(node["children"], weights)
            for leaf in self.leaves(child, weight * share, speed * exact(child["speed"]), (*path, child["name"]))
        ]

    def pace(self):
        if self.successor or self.scrubbed:
            return self.successor.pace() if self.successor else 0
        return pace_of(self.world, tuple(self.leaves()), self.speed, self.factor())

    def backward(self, speed, whole):
        returning = "BACKWARD" in self.playback or ("PINGPONG" in self.playback and whole % 2 == 1)
        return returning ^ (speed < 0) ^ (self.speed < 0) ^ self.turned

    def place(self, leaf, progress):
        """A leaf's time in its clip, and the number of its pass."""
        whole = min(math.floor(progress), self.end - 1) if self.speed else 0
        cursor = 1 + whole - progress if self.backward(leaf.speed, whole) else progress - whole
        return cursor * self.world.lengths[leaf.clip], whole

    def moment(self, leaf=None, ago=0):
        """Where a leaf is, or else the lead: (clip, time, loops)."""
        leaf = leaf or self.lead
        progress = max(self.progress - self.pace() * ago, 0) if ago and self.progress < self.end else self.progress
        time, whole = self.place(leaf, progress)
        return self.world.clips[leaf.clip], float(time), 0 if "PINGPONG" in self.playback else whole

    def clips(self):
        return [(*self.moment(leaf)[:2], float(leaf.weight)) for leaf in self.leaves() if leaf.clip]

    def heaviest(self):
        return max((leaf for leaf in self.leaves() if leaf.clip and leaf.weight), key=lambda x: x.weight, default=None)

    def seek(self, cursor):
        self.progress, self.finished = 1 - cursor if self.backward(1, 0) else cursor, False

    def wait_for_exit(self, transition, just_passed):
        """Seconds until its exit time is open. With `just_passed`, one at this very instant still counts."""
        at = exact(transition["exitTime"])
        recurs = at < 1 and self.end == math.inf
        distance = (at - self.progress) % 1 if recurs else min(at, self.end) - self.progress
        if distance <= 0 and not recurs and (not transition["conditions"] or at >= self.end):
            return 0
        if distance == 0 and just_passed and self.pace():
            return 0
        return self.time_for(1 if distance == 0 and recurs else distance)

    def wait_for_window(self, window):
        opens, closes = map(exact, window)
        for whole in range(math.floor(self.progress) - 1, math.floor(self.progress) + 2):
            if -(opens > closes) <= whole < self.end and self.progress <= whole + closes + (opens > closes):
                return self.time_for(whole + opens - self.progress) if self.progress < whole + opens else 0
        return math.inf

    def time_for(self, distance):
        return distance / self.pace() if distance > 0 and self.pace() else math.inf

    def play(self, seconds):
        """Returns what it passes, as (name, kind). A span's two edges are of the kinds "in" and "out"."""
        if not seconds:
            return []
        start, self.progress = self.progress, min(self.progress + self.pace() * seconds, self.end)
        clip, _, speed, _ = self.heaviest() or [0] * 4
        passed, arriving = [], start == self.on_seam != self.progress
        for whole in range(math.floor(start) - arriving, math.floor(self.progress) + 1):
            backward = self.backward(speed, whole)
            for event in [] if self.silent else self.world.events.get(clip, []):
                edges = {"in": "endTime", "out": "time"} if backward else {"in": "time", "out": "endTime"}
                for kind, key in edges.items() if "endTime" in event else [("instant", "time")]:
                    place = min(exact(event[key]) / self.world.lengths[clip], 1)
                    phase = 1 - place if backward else place
                    on_turn = phase == 0 and whole > 0 and "PINGPONG" in self.playback and kind == "instant"
                    at = whole + phase
                    arrives = start < at <= self.progress or (arriving and at == start)
                    if arrives if phase == 1 else start <= at < self.progress and not on_turn:
                        passed.append((at, phase == 0, event["name"], kind))
        return [each[2:] for each in sorted(passed)]
