"""A random model with a random take."""
import json
import random
import subprocess

import random_model
from random_graph import BLENDS, FADES, FLOATS, OFFSETS, TRIGGERS, VALUES, WEIGHTS, Graphs, mask, members_of
from random_model import CLIPS

PLAYBACKS = ["NONE"] + [f"{a}_{b}" for a in ("ONCE", "LOOP") for b in ("FORWARD", "BACKWARD", "PINGPONG")]


def command(graphs, graph):
    r = graphs.r
    layer = r.choice(graph["layers"])
    on, state = {"layer": layer["name"]}, r.choice(list(dict(members_of(layer))))
    fade, offset = {"time": r.choice(FADES), "easing": graphs.easing()}, r.choice(OFFSETS)
    direct = {"playback": r.choice(PLAYBACKS), "playbackRate": r.choice([1, 0.5, 3]), "easing": fade["easing"]}
    common = [
        *[{"do": "set", "parameter": r.choice(FLOATS), "value": r.choice(VALUES)}] * 2,
        {"do": "set", "parameter": "on", "value": r.random() < 0.5},
        {"do": "set", "parameter": r.choice(TRIGGERS), "value": True, "singleFrame": r.random() < 0.2},
        {"do": "set", "parameter": r.choice(TRIGGERS), "value": r.random() < 0.9},
        {"do": "transition", **on, "state": state, "offset": offset, **fade},
    ]
    rare = [
        *[{"do": "playAnim", **on, "clip": r.choice(CLIPS), "offset": offset, "blendDuration": fade["time"], **direct}]
        * 2,
        {"do": "play", **on, **r.choice([{}, {"state": state}])},
        {"do": "pause", **on},
        {"do": "resetLayer", **on},
        {"do": "setCursor", **on, "cursor": r.choice([0, 0.2, 0.6, 1])},
        {"do": "setMask", **on, "mask": mask(r)},
        {"do": "setBlendType", **on, "blendType": r.choice(BLENDS)},
        {"do": "setSpeed", "speed": r.choice([0, 0.5, 1, 1, 2])},
    ]
    if "weightParameter" not in layer:
        rare.append({"do": "setWeight", **on, "weight": r.choice(WEIGHTS)})
        rare.append({"do": "blendToWeight", **on, "weight": r.choice(WEIGHTS), **fade})
    if graphs.uses("sets"):
        common.append({"do": "setClipSet", "clipSet": r.choice(["a", "b", None]), **fade})
    if graphs.uses("variations"):
        rare.append({"do": "setSeed", "seed": r.getrandbits(32)})
    return {"at": r.randint(0, 40) / 10, **r.choice(common * 3 + rare)}


class Case:
    def __init__(self, seed):
        self.r = r = random.Random(seed)
        self.rest = random_model.rest_pose(r)
        self.clips = {name: random_model.clip(r) for name in CLIPS}
        self.lengths = {name: next(iter(curves.values()))[-1][0] for name, curves in self.clips.items()}
        graphs = Graphs(r)
        graph = graphs.graph()
        script = sorted((command(graphs, graph) for _ in range(r.randint(0, 30))), key=lambda each: each["at"])
        if len(script) > 1 and r.random() < 0.3:
            for index, name in zip(sorted(r.sample(range(len(script)), 2)), ("save", "restore")):
                script[index] = {"at": script[index]["at"], "do": name}
        self.take = {
            "model": "model.gltf",
            "fps": r.choice([1, 4, 7, 10, 30]),
            "duration": 5,
            "eventCapacity": 4096,
            "normalizeWeights": r.random() < 0.15,
            "graph": graph,
            "script": script,
        }
        r.choice([self.take, graph])["events"] = {name: graphs.events(name, self.lengths[name]) for name in CLIPS}

    def sample(self, program, folder):
        """The frames that the program prints."""
        (folder / "model.gltf").write_text(json.dumps(random_model.gltf(self.rest, self.clips)))
        (folder / "take.json").write_text(json.dumps(self.take))
        result = subprocess.run([program, "sample", folder / "take.json"], capture_output=True, text=True)
        if result.returncode:
            raise ChildProcessError(result.stderr)
        return [json.loads(line) for line in result.stdout.splitlines()]
