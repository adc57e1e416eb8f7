"""Plays a take's script on the plain layers."""
import copy
from fractions import Fraction

from plain_layer import Fade, Layer
from plain_parameters import Parameters, exact
from plain_playing import Playing


def parts(value):
    """Every list and dictionary within."""
    if isinstance(value, (list, dict)):
        yield value
        for each in value.values() if isinstance(value, dict) else value:
            yield from parts(each)


class World:
    def __init__(self, case):
        self.take, graph = case.take, case.take["graph"]
        self.clips, self.lengths = case.clips, {name: exact(length) for name, length in case.lengths.items()}
        self.events = graph.get("events", {}) | self.take.get("events", {})
        self.parameters, self.speed, self.seed, self.swaps = Parameters(graph["parameters"]), 1, 0, {}
        self.layers = {source["name"]: Layer(self, index, source) for index, source in enumerate(graph["layers"])}

    def copy_of(self, state):
        """It shares this world's clips and graph."""
        return copy.deepcopy(state, {id(each): each for each in [self, *parts(self.take), *self.clips.values()]})

    def run(self, c):
        layer = self.layers.get(c.get("layer"))
        fade = Fade(c.get("time", c.get("blendDuration", 0)), c.get("easing", "LINEAR"))
        if c["do"] == "set":
            self.parameters.set(c["parameter"], exact(+c["value"]), c.get("singleFrame"))
            self.scrub()
        elif c["do"] == "save":
            self.saved = self.copy_of((self.parameters, self.speed, self.seed, self.swaps, self.layers))
        elif c["do"] == "restore":
            self.parameters, self.speed, self.seed, self.swaps, self.layers = self.copy_of(self.saved)
        elif c["do"] == "resetLayer":
            layer.reset()
        elif c["do"] == "setSpeed":
            self.speed = exact(c["speed"])
        elif c["do"] == "setSeed":
            self.seed = c["seed"]
        elif c["do"] == "setClipSet":
            self.swaps = self.take["graph"]["clipSets"].get(c["clipSet"], {})
            for each in self.layers.values():
                each.swap_clips(Fade(c["time"], c["easing"]))
        elif c["do"] == "playAnim":
            state = {"name": c["clip"], "clip": c["clip"], "speed": c["playbackRate"]}
            layer.enter(Playing(self, state, c["offset"], c["playback"]), fade)
        elif "state" in c:
            layer.enter(layer.start(layer.machine.default(c["state"]), c.get("offset", 0)), fade)
        elif "weight" in c:
            layer.blend_to_weight(exact(c["weight"]), fade)
        elif "cursor" in c:
            if not layer.playing:
                layer.leave_start()
            layer.playing[-1].seek(exact(c["cursor"]))
        elif "mask" in c:
            layer.mask = c["mask"]
        elif "blendType" in c:
            layer.additive = c["blendType"] == "ADDITIVE"
        if c["do"] in ("play", "playAnim", "pause"):
            layer.paused = c["do"] == "pause"

    def update(self, dt):
        for layer in self.layers.values():
            layer.update(dt)
        self.parameters.end_update(dt, set().union(*(layer.used for layer in self.layers.values())))
        self.scrub()

    def scrub(self):
        for layer in self.layers.values():
            for each in layer.playing:
                if each.scrubbed and not layer.paused:
                    each.follow_parameters()

    def frames(self):
        script, fps = list(self.take["script"]), self.take["fps"]
        for frame in range(self.take["duration"] * fps + 1):
            while script and exact(script[0]["at"]) <= Fraction(max(frame - 1, 0), fps):
                self.run(script.pop(0))
            self.update(Fraction(frame > 0, fps) * self.speed)
            yield
