"""A layer's fades and transitions, as docs/states.md has them, with time in exact fractions."""
import copy
import math

from plain_groups import Machine
from plain_parameters import PREDICATES, Tie, clamped, exact
from plain_playing import Playing, pick
from plain_spans import Spans
from plain_ways import note_change

EASINGS = {
    "LINEAR": lambda t: t,
    "IN": lambda t: t * t,
    "OUT": lambda t: 1 - (1 - t) ** 2,
    "IN_OUT": lambda t: t * t * (3 - 2 * t),
}


class Fade:
    def __init__(self, time=0, easing="LINEAR"):
        self.time, self.left, self.ease = exact(time), exact(time), EASINGS[easing]

    def share(self, ago=0):
        return self.ease(max(1 - (self.left + ago) / self.time, 0)) if self.left else 1

    def pass_time(self, seconds):
        self.left = max(self.left - seconds, 0)


def timed(transition):
    return transition["exitTime"] or "window" in transition


class Layer:
    def __init__(self, world, index, source):
        self.world, self.index, self.name, self.machine = world, index, source["name"], Machine(source)
        self.weights, self.weight_fade = (0, exact(source["weight"])), Fade()
        self.weight_parameter, self.targets = source.get("weightParameter"), source.get("targets", {})
        self.mask, self.additive = source["mask"], source["blendType"] == "ADDITIVE"
        self.playing, self.previous, self.paused, self.picks = [], None, False, 0
        self.fade, self.interruption, self.spans = Fade(), "NONE", Spans()
        self.used, self.events, self.finished = set(), {}, []
        self.way, self.fresh, self.elapsed, self.dt, self.taken = [], False, 0, 0, 0

    def weight(self, ago=0):
        if self.weight_parameter:
            return clamped(self.world.parameters[self.weight_parameter])
        return self.weights[0] + (self.weights[1] - self.weights[0]) * self.weight_fade.share(ago)

    def shares(self, ago=0):
        new = self.fade.share(ago)
        return [each.share * (1 - new) for each in self.playing[:-1]] + [new] * bool(self.playing)

    def fading(self):
        return self.fade.left > 0 or self.weight_fade.left > self.elapsed

    def blend_to_weight(self, weight, fade):
        interrupts = self.weight() > 0 and self.fading()
        self.weights, self.weight_fade = (self.weight(), weight), fade
        note_change(self, fade.time > 0, interrupts if fade.time else self.fading())

    def start(self, name, offset):
        state = self.machine.members[name]
        if "variations" in state:
            state = state | {"clip": pick(state["variations"], self.world.seed, self.index, self.picks)}
            self.picks += 1
        return Playing(self.world, state, offset)

    def enter(self, playing, fade, interruption="NONE"):
        interrupts = fade.time > 0 and self.fading()
        self.join(playing, fade, interruption)
        empty = any(not any(leaf.clip for leaf in each.leaves()) for each in self.playing)
        note_change(self, empty or sum(self.shares()) < 0.999 if fade.time else self.fading(), interrupts)

    def join(self, playing, fade, interruption):
        self.previous = self.playing[-1] if self.playing else None
        for each, share in zip(self.playing, self.shares()):
            each.share, each.successor = share, playing if each.visit is playing.visit else None
        for each in self.playing if len(self.playing) == 1 else []:
            each.lead, each.entered = None, {}
        if len(self.playing) == 8:
            total = sum(each.share for each in self.playing)
            lightest, second = sorted(self.playing, key=lambda each: each.share)[:2]
            if second.share and second.share - lightest.share < 1e-6 * second.share:
                raise Tie
            if not second.share and any(each.late for each in self.playing if not each.share):
                raise Tie
            self.playing.remove(lightest)
            lightest.entered = {}
            kept = sum(each.share for each in self.playing)
            for each in self.playing:
                each.share *= total / kept if kept else 0
        self.playing = (self.playing if fade.time else []) + [playing]
        self.fade, self.interruption = fade, interruption
        playing.late = 0 < self.elapsed == self.dt  # rounding may give it a moment before the update ends
        for index, each in enumerate(self.playing if len(self.playing) > 1 else []):
            later = [playing] if each.lead else self.playing[index:]
            each.lead = each.lead or each.heaviest()
            for other in later if each.lead else []:
                other.entered[each] = each.moment()

    def reset(self):
        self.playing, self.previous, self.fade, self.paused = [], None, Fade(), False
        note_change(self, False, self.fading())

    def swap_clips(self, fade):
        if not self.playing or self.playing[-1].direct:
            return
        old, new, previous = self.playing[-1], copy.copy(self.playing[-1]), self.previous
        new.swaps, new.lead, new.entered = self.world.swaps, None, {}
        if new.every_clip() != old.every_clip():
            self.enter(new, Fade() if self.paused else fade, "NEXT_STATE")
            self.previous, old.silent = previous, True

    def holds(self, transition):
        def value(name):
            return 0 if name in self.used else self.world.parameters[name]

        return all(PREDICATES[c["predicate"]](value(c["parameterName"]), c["value"]) for c in transition["conditions"])

    def take(self, transition):
        name, route = self.machine.follow(transition, self.holds)
        self.used |= {c["parameterName"] for each in route for c in each["conditions"]} & self.world.parameters.triggers
        playing = self.start(name, transition["transitionOffset"])
        self.enter(playing, Fade(transition["time"], transition["easing"]), transition["interruptionSource"])

    def leave_start(self):
        plain = {"time": 0, "easing": "LINEAR", "transitionOffset": 0, "interruptionSource": "NONE", "conditions": []}
        self.take([*self.machine.starts(None), plain | {"to": "END", "group": None}][0])

    def transitions(self):
        """Those that the fade lets through, in the order that they are tried."""

        def leaving(playing):
            names = self.machine.within(playing.name) if playing and not playing.direct else []
            return [each for name in names for each in self.machine.leaving(name)]

        words = (self.interruption if self.fade.left else "NEXT_STATE").split("_")[::2]
        sources = {"NEXT": self.playing[-1], "PREV": self.previous, "NONE": None}
        yield from (each for word in words for each in leaving(sources[word]))
        yield from (each for each in leaving(self.playing[-1]) if each["interrupt"] and "NEXT" not in words)
        yield from (each for each in self.machine.leaving(None) if each["interrupt"] or words != ["NONE"])

    def is_candidate(self, transition, wait=0):
        """As it will be after `wait` seconds."""
        active = self.playing[-1]
        self.world.parameters.ahead = self.elapsed + wait
        here = [] if active.direct or transition["toSelf"] else self.machine.within(active.name)
        fits = self.holds(transition) and transition["to"] not in here
        fits = fits and self.machine.follow(transition, self.holds)[0] not in here
        self.world.parameters.ahead = self.elapsed
        return fits

    def wait(self, transition, just_passed):
        active = self.playing[-1]
        if "window" in transition:
            return active.wait_for_window(transition["window"])
        return active.wait_for_exit(transition, just_passed) if transition["exitTime"] else 0

    def follow_parameters(self):
        for each in self.playing:
            each.follow_parameters()

    def settle(self, held=False):
        self.spans.settle(self.playing[-1] if self.playing else None, held)

    def note_end(self):
        active = self.playing[-1]
        if active.progress >= active.end and not active.finished:
            active.finished = True
            self.finished.append(active.name)

    def pass_time(self, seconds):
        active = self.playing[-1]
        for each in self.playing:
            for name, kind in each.play(seconds):
                if kind == "instant":
                    self.events.setdefault(each, []).append(name)
                elif each is active:
                    self.spans.turn(name, kind == "in")
            self.events.setdefault(each, [])
        self.note_end()
        self.fade.pass_time(seconds)
        self.world.parameters.ahead = self.elapsed = self.elapsed + seconds
        self.playing = self.playing if self.fade.left else [active]

    def take_first(self, transitions):
        for each in transitions:
            if self.is_candidate(each) and not self.wait(each, False):
                self.take(each)
                return True
        return False

    def next_timed(self, just_passed):
        """The timed transition that comes up first, and the seconds until then."""
        waits = [(self.wait(each, just_passed), each) for each in self.transitions() if timed(each)]
        waits = [(wait, each) for wait, each in waits if wait <= self.dt and self.is_candidate(each, wait)]
        return min(waits, key=lambda pair: pair[0], default=(math.inf, None))

    def enter_cell(self):
        def watches(transition):
            return any(c["parameterName"] in self.world.parameters.smoothings for c in transition["conditions"])

        self.world.parameters.cell = self.elapsed
        self.follow_parameters()
        return self.take_first(each for each in self.transitions() if timed(each) or watches(each))

    def run_states(self):
        self.taken = self.take_first(self.transitions()) if self.playing else self.leave_start() or 1
        fade_ended, parameters = False, self.world.parameters
        while self.taken < 256:
            self.settle()
            wait, transition = self.next_timed(fade_ended)
            fade, cell = self.fade.left or math.inf, parameters.cell + parameters.cell_length() - self.elapsed
            step, left = min(fade, wait, cell), self.dt - self.elapsed
            self.pass_time(min(step, left))
            fade_ended = step == fade
            if step > left or (step == left and step not in (fade, wait)):
                return
            if not fade_ended and step == wait:
                self.take(transition)
                self.taken += 1
            elif not fade_ended:
                self.taken += self.enter_cell()

    def update(self, dt):
        self.used, self.events, self.finished, self.spans.edges = set(), {}, [], []
        self.dt, self.world.parameters.ahead, self.world.parameters.cell = dt, 0, 0
        if not self.paused:
            self.follow_parameters()
            self.run_states()
        self.settle(self.paused or self.taken == 256)
        self.dt = self.elapsed = 0
        self.weight_fade.pass_time(dt)
        self.way = self.way if self.fading() else []
        self.fresh = self.fresh and bool(self.way) and not dt
