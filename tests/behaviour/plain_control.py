"""The states, transitions, trees and events of docs/behaviour.md, with time in exact fractions."""
import math
from fractions import Fraction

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


def exact(number):
    return Fraction(str(number))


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
    p = [parameters[name] for name in tree.get("parameters", [tree.get("parameter")])]
    points = [child.get("point") for child in tree["children"]]
    if tree["type"] == "DIRECT":
        weights = [max(x, 0) for x in p]
    elif tree["type"] == "1D":
        weights = [min(cartesian([p[0], 0], [a, 0], [b, 0]) for b in points if b != a) for a in points]
    else:
        rule = cartesian if tree["type"] == "2D_CARTESIAN" else directional
        weights = [Fraction(min(rule(p, a, b) for b in points if b != a)) for a in points]
    return [Fraction(weight) / Fraction(sum(weights) or 1) for weight in weights]


class Playing:
    """One state in a layer. `world` has the clips, their lengths and events, and the parameters."""

    def __init__(self, world, state, offset, playback=None):
        self.world, self.state, self.name, self.direct = world, state, state["name"], playback is not None
        self.playback = playback or ("LOOP_FORWARD" if state.get("loop", True) else "ONCE_FORWARD")
        self.end = math.inf if "ONCE" not in self.playback else 2 if "PINGPONG" in self.playback else 1
        self.speed = 0 if playback == "NONE" else exact(state.get("speed", 1))
        self.progress, self.share, self.finished = exact(offset), 0, False
        self.lead, self.entered = None, {}

    def leaves(self, node=None, weight=1, speed=1):
        """Each is (clip or None, weight, speed)."""
        node = node or self.state.get("blendTree", self.state)
        weights = child_weights(node, self.world.parameters) if "children" in node else []
        if not any(weights):
            return [(node.get("clip"), weight, speed)]
        pairs = zip(node["children"], weights)
        return [leaf for c, w in pairs for leaf in self.leaves(c, weight * w, speed * exact(c.get("speed", 1)))]

    def pace(self):
        lengths = self.world.lengths
        return abs(self.speed) / sum(
            w * lengths.get(clip, Fraction(1)) / abs(speed) for clip, w, speed in self.leaves()
        )

    def backward(self, speed, whole):
        turned = "BACKWARD" in self.playback or ("PINGPONG" in self.playback and whole % 2 == 1)
        return turned ^ (speed < 0) ^ (self.speed < 0)

    def moment(self, leaf=None, ago=0):
        """Where a leaf is, or else the lead: (clip, time, loops)."""
        clip, _, speed = leaf or self.lead
        progress = max(self.progress - self.pace() * ago, 0) if ago and self.progress < self.end else self.progress
        whole = min(math.floor(progress), self.end - 1) if self.speed else 0
        cursor = 1 + whole - progress if self.backward(speed, whole) else progress - whole
        loops = 0 if "PINGPONG" in self.playback else whole
        return self.world.clips[clip], float(cursor * self.world.lengths[clip]), loops

    def clips(self):
        return [(*self.moment(leaf)[:2], float(leaf[1])) for leaf in self.leaves() if leaf[0]]

    def heaviest(self):
        return max((leaf for leaf in self.leaves() if leaf[0] and leaf[1]), key=lambda x: x[1], default=None)

    def seek(self, cursor):
        self.progress, self.finished = 1 - cursor if self.backward(1, 0) else cursor, False

    def play(self, seconds):
        """Returns the names of the events passed."""
        start, self.progress = self.progress, min(self.progress + self.pace() * seconds, self.end)
        clip, _, speed = self.heaviest() or [0] * 3
        passed = []
        for whole in range(math.floor(start), math.floor(self.progress) + 1):
            for event in self.world.events.get(clip, []):
                place = min(exact(event["time"]) / self.world.lengths[clip], 1)
                phase = 1 - place if self.backward(speed, whole) else place
                on_turn = phase == 0 and whole > 0 and "PINGPONG" in self.playback
                at = whole + phase
                if start < at <= self.progress if phase == 1 else start <= at < self.progress and not on_turn:
                    passed.append((at, phase == 0, event["name"]))
        return [name for _, _, name in sorted(passed)]


class Guide:
    """A state's heaviest clip when a fade over the layers below began."""

    def __init__(self, layer, playing, weight, ago):
        self.layer, self.playing, self.weight, self.leaf = layer, playing, float(weight), playing.heaviest()
        self.then = playing.moment(self.leaf, ago)

    def players(self):
        return [each for each in self.layer.playing if each.name == self.playing.name]

    def now(self):
        return self.players()[-1].moment(self.leaf) if self.players() else self.then


class Layer:
    def __init__(self, world, source):
        self.world, self.name, self.transitions = world, source["name"], source["transitions"]
        self.states = {state["name"]: state for state in source["states"]}
        self.weight, self.target, self.weight_time = exact(source["weight"]), 0, 0
        self.mask, self.additive = source["mask"], source["blendType"] == "ADDITIVE"
        self.playing, self.previous, self.paused = [], None, False
        self.fade_time, self.fade_left, self.interruption = 0, 0, "NONE"
        self.used, self.events, self.finished = set(), {}, []
        self.way, self.fresh, self.elapsed, self.dt = [], False, 0, 0

    def shares(self, ago=0):
        left = min((self.fade_left + ago) / self.fade_time, 1) if self.fade_left else 0
        return [each.share * left for each in self.playing[:-1]] + [1 - left] * bool(self.playing)

    def clips(self):
        pairs = zip(self.playing, self.shares())
        return [(clip, time, w * float(share)) for each, share in pairs for clip, time, w in each.clips()]

    def fading(self):
        return self.fade_left > 0 or self.weight_time > self.elapsed

    def guides(self, ago):
        weight = self.weight - (self.target - self.weight) * ago / self.weight_time if self.weight_time else self.weight
        weight, ago = min(max(weight, 0), 1), 0 if self.paused else ago
        pairs = [(each, weight * share) for each, share in zip(self.playing, self.shares(ago)) if each.heaviest()]
        for index, (each, share) in enumerate(pairs):
            later = 0 if self.additive else sum(other for _, other in pairs[index:]) - share
            if share:
                yield Guide(self, each, share / (1 - later), ago)

    def note_way(self, changed):
        """The layers below `changed` have been updated already."""
        layers, ahead = list(self.world.layers.values()), changed.dt - changed.elapsed
        below = enumerate(layers[: layers.index(self)])
        guides = [guide for i, each in below for guide in each.guides(ahead * (i < layers.index(changed)))]
        pairs = [pair for pair in zip(self.playing, self.shares()) if pair[0].heaviest()]
        kept = bool(pairs) and not self.additive and len(guides) < 8
        self.way = guides + [Guide(self, max(pairs, key=lambda pair: pair[1])[0], 1, 0)] if kept else []
        self.fresh = kept

    def changed(self, begins, interrupts):
        if begins and not (interrupts and self.way and all(guide.players() for guide in self.way)):
            self.note_way(self)
        elif not begins and not interrupts:
            self.way, self.fresh = [], False
        layers = list(self.world.layers.values())
        for index, each in enumerate(layers):
            if each.fresh and not self.elapsed and index >= layers.index(self):
                each.note_way(self)

    def blend_to_weight(self, weight, time):
        interrupts = self.weight > 0 and self.fading()
        self.weight, self.target, self.weight_time = self.weight if time else weight, weight, time
        self.changed(time > 0, interrupts if time else self.fading())

    def enter(self, playing, time, interruption="NONE"):
        interrupts = time > 0 and self.fading()
        self.join(playing, time, interruption)
        empty = any(not any(leaf[0] for leaf in each.leaves()) for each in self.playing)
        self.changed(empty or sum(self.shares()) < 0.999 if time else self.fading(), interrupts)

    def join(self, playing, time, interruption):
        self.previous = self.playing[-1] if self.playing else None
        for each, share in zip(self.playing, self.shares()):
            each.share = share
        for each in self.playing if len(self.playing) == 1 else []:
            each.lead, each.entered = None, {}
        if len(self.playing) == 8:
            total = sum(each.share for each in self.playing)
            lightest, second = sorted(self.playing, key=lambda each: each.share)[:2]
            if second.share and second.share - lightest.share < 1e-6 * second.share:
                raise Tie
            self.playing.remove(lightest)
            kept = sum(each.share for each in self.playing)
            for each in self.playing:
                each.share *= total / kept if kept else 0
        self.playing = (self.playing if time else []) + [playing]
        self.fade_time = self.fade_left = exact(time)
        self.interruption = interruption
        for index, each in enumerate(self.playing if len(self.playing) > 1 else []):
            later = [playing] if each.lead else self.playing[index:]
            each.lead = each.lead or each.heaviest()
            for other in later if each.lead else []:
                other.entered[each] = each.moment()

    def target_of(self, transition):
        return self.transitions[0]["to"] if transition["to"] == "END" else transition["to"]

    def take(self, transition):
        self.used |= {c["parameterName"] for c in transition["conditions"]} & self.world.triggers
        playing = Playing(self.world, self.states[self.target_of(transition)], transition["transitionOffset"])
        self.enter(playing, transition["time"], transition["interruptionSource"])

    def holds(self, condition):
        name = condition["parameterName"]
        value = 0 if name in self.used else self.world.parameters[name]
        return PREDICATES[condition["predicate"]](value, condition["value"])

    def candidates(self):
        active = self.playing[-1]
        words = (self.interruption if self.fade_left else "NEXT_STATE").split("_")[::2]
        sources = [{"NEXT": active, "PREV": self.previous}[word] for word in words if word != "NONE"]
        for name in [each.name for each in sources if each and not each.direct] + ["ANY"] * bool(sources):
            for each in sorted((t for t in self.transitions if t["from"] == name), key=lambda t: t["priority"]):
                to_itself = not active.direct and self.target_of(each) == active.name
                if all(map(self.holds, each["conditions"])) and (each["toSelf"] or not to_itself):
                    yield each

    def wait(self, transition, just_passed):
        """Seconds until its exit time is open. With `just_passed`, one at this very instant still counts."""
        active = self.playing[-1]
        at = exact(transition["exitTime"])
        recurs = at < 1 and active.end == math.inf
        distance = (at - active.progress) % 1 if recurs else min(at, active.end) - active.progress
        if distance <= 0 and not recurs and (not transition["conditions"] or at >= active.end):
            return 0
        if distance == 0 and just_passed:
            return 0
        distance = 1 if distance == 0 and recurs else distance
        return distance / active.pace() if distance > 0 and active.pace() else math.inf

    def pass_time(self, seconds):
        for each in self.playing:
            self.events.setdefault(each, []).extend(each.play(seconds))
        active = self.playing[-1]
        if active.progress >= active.end and not active.finished:
            active.finished = True
            self.finished.append(active.name)
        self.fade_left, self.elapsed = max(self.fade_left - seconds, 0), self.elapsed + seconds
        self.playing = self.playing if self.fade_left else [active]

    def run_states(self, dt):
        ready = [t for t in self.candidates() if not t["exitTime"] or not self.wait(t, False)] if self.playing else []
        first = ready[:1] if self.playing else self.transitions[:1]
        for transition in first:
            self.take(transition)
        taken, fade_ended = len(first), False
        while taken < 256:
            waits = [(self.wait(t, fade_ended), t) for t in self.candidates() if t["exitTime"]]
            wait, transition = min(waits, key=lambda pair: pair[0], default=(math.inf, None))
            fade_ended = 0 < self.fade_left <= wait
            step = self.fade_left if fade_ended else wait
            self.pass_time(min(step, dt))
            if step > dt:
                return
            dt -= step
            if not fade_ended:
                self.take(transition)
                taken += 1

    def update(self, dt):
        self.used, self.events, self.finished = set(), {}, []
        self.dt = dt
        if not self.paused:
            self.run_states(dt)
        self.dt = self.elapsed = 0
        if self.weight_time:
            self.weight += (self.target - self.weight) * min(dt / self.weight_time, 1)
            self.weight_time = max(self.weight_time - dt, 0)
        self.way = self.way if self.fading() else []
        self.fresh = self.fresh and bool(self.way) and not dt
