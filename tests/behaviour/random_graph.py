"""Random graphs. Times are round numbers, as people type them, so that instants often coincide."""
from plain_layer import EASINGS
from plain_parameters import PREDICATES
from random_model import CLIPS, TARGETS

STATES = ["S0", "S1", "S2", "S3"]
FLOATS = ["x", "y", "z"]
TRIGGERS = ["go", "hit"]
TAGS = ["t0", "t1"]
SOURCES = ["NONE", "PREV_STATE", "NEXT_STATE", "PREV_STATE_NEXT_STATE", "NEXT_STATE_PREV_STATE"]
BLENDS = ["OVERWRITE", "OVERWRITE", "ADDITIVE"]
FADES = [0, 0, 0.1, 0.25, 0.3, 0.7, 2]
OFFSETS = [0, 0, 0, 0.2, 0.5, 0.9]
WEIGHTS = [0, 0.3, 0.5, 1, 1]
VALUES = [-1.25, -0.375, 0, 0.125, 0.625, 1, 1.75]
SETTLING = {"interruptionSource": "NONE", "interrupt": False}
PLACES = [0, 0.2, 0.5, 0.7, 1]
FEATURES = "windows lapses interrupts speeds times weights smoothing easing groups sets variations spans".split()


def tree(r, depth=0):
    kind = r.choice(["1D", "1D", "DIRECT", "2D_CARTESIAN", "2D_DIRECTIONAL"])
    plane = [[0, 0], [1, 0], [-1, 0], [0.5, 1.5], [0, -2], [-1.5, 0.5]]
    count = r.randint(2, 3)
    # The runtime weighs small and large 2D trees in different ways.
    if kind.startswith("2D") and depth == 0 and r.random() < 0.3:
        plane += [[x, y] for x in (-2, -0.75, 0.25, 2) for y in (-1, 1)]
        count = r.choice([6, 12, 13, 14])
    children = []
    for index, point in enumerate(r.sample([-1, 0, 0.5, 1.5] if kind == "1D" else plane, count)):
        plays = tree(r, 1) if depth == 0 and r.random() < 0.2 else {"clip": r.choice(CLIPS)}
        place = {} if kind == "DIRECT" else {"point": point}
        children.append({"name": f"n{index}", "speed": r.choice([1, 1, 2, -0.5]), **place, **plays})
    names = r.sample(FLOATS, len(children) if kind == "DIRECT" else 2)
    return {"type": kind, "children": children, **({"parameter": names[0]} if kind == "1D" else {"parameters": names})}


def mask(r):
    names = r.sample("ABCD", r.randint(0, 3))
    entries = {name: {"children": r.random() < 0.5, "weight": r.choice(WEIGHTS)} for name in names}
    return r.choice([None, entries])


class Graphs:
    """Each case uses a few of the features, or most, so that both plain and crowded graphs come up."""

    def __init__(self, r):
        share = r.choice([0, 0.2, 0.4, 0.9])
        self.r, self.features = r, {name for name in FEATURES if r.random() < share}

    def uses(self, feature, chance=1):
        return feature in self.features and self.r.random() < chance

    def maybe(self, feature, chance, **keys):
        return keys if self.uses(feature, chance) else {}

    def easing(self):
        return self.r.choice(list(EASINGS)) if self.uses("easing") else "LINEAR"

    def driver(self):
        return self.r.choice([*FLOATS, "on"])

    def tags(self):
        return self.maybe("groups", 0.4, tags=self.r.sample(TAGS, self.r.randint(1, 2)))

    def state(self, name):
        r = self.r
        plays = {"blendTree": tree(r)} if r.random() < 0.3 else {"clip": r.choice([*CLIPS, None])}
        variations = [r.choice([clip, {"clip": clip, "weight": r.choice([0.5, 3])}]) for clip in r.sample(CLIPS, 3)]
        plays = self.maybe("variations", 0.4, variations=variations) or plays
        clock = {"speed": r.choice([1, 1, 1, 2, 0.5, -1]), "loop": r.random() < 0.6}
        driven = self.maybe("speeds", 0.4, speedParameter=self.driver())
        driven = self.maybe("times", 0.25, timeParameter=self.driver()) or driven
        return {"name": name, **clock, **driven, **plays, **self.tags()}

    def condition(self):
        r = self.r
        if r.random() < 0.5:
            return {"parameterName": r.choice(["on", *TRIGGERS]), "predicate": "EQUAL_TO", "value": True}
        return {"parameterName": r.choice(FLOATS), "predicate": r.choice(list(PREDICATES)), "value": r.choice(VALUES)}

    def route(self, source, target):
        conditions = [self.condition() for _ in range(self.r.choice([0, 1, 1, 2]))]
        return {"from": source, "to": target, "priority": self.r.randint(0, 1), "conditions": conditions}

    def transition(self, source, target):
        r = self.r
        window = self.maybe("windows", 0.5, exitTime=0, window=r.sample([0, 0.25, 0.3, 0.6, 0.8, 1], 2))
        made = self.route(source, target) | {
            "time": r.choice(FADES),
            "easing": self.easing(),
            "transitionOffset": r.choice(OFFSETS),
            "interruptionSource": r.choice(SOURCES),
            "interrupt": self.uses("interrupts", 0.4),
            "toSelf": r.random() < 0.2,
            "exitTime": r.choice([0, 0, 0, 0.25, 0.6, 0.8, 1, 1, 1.5]),
            **({"exitTime": 0, "conditions": []} if source == "START" else window),
        }
        # An open window with nothing to hold it back is taken 256 times an update, which is slow to follow.
        held = any(each["parameterName"] in TRIGGERS for each in made["conditions"]) or r.random() < 0.05
        return made | ({"time": made["time"] or 0.2, **SETTLING} if window and not held else {})

    def nest(self, members):
        """Gathers runs of members into groups."""
        r = self.r
        for index in range(r.randint(1, 3) if self.uses("groups") else 0):
            start = r.randrange(len(members))
            run = slice(start, start + r.randint(1, 3))
            members[run] = [{"name": f"G{index}", "states": members[run], "transitions": [], **self.tags()}]
        return members

    def wire(self, layer):
        """A transition may stand in the list of any group around its source."""
        r, owners = self.r, dict(members_of(layer))
        targets = [*owners, "END"]
        sources = [(name, r.choice(around)) for name, (_, around) in owners.items()] + [("ANY", layer)]
        for group in [layer, *(member for member, _ in owners.values() if "states" in member)]:
            if r.random() < 0.5:
                r.choice(group["states"])["defaultState"] = True
            if group is not layer:
                name, inside = group["name"], list(dict(members_of(group)))
                group["transitions"] += [self.route("START", r.choice(inside)) for _ in range(r.randint(0, 2))]
                exits = [self.route(name, r.choice(targets)) | {"onExit": True} for _ in range(r.randint(0, 2))]
                owners[name][1][-1]["transitions"] += exits
                sources += [("ANY", group), (name, owners[name][1][-1])]
        if r.random() < 0.8:
            layer["transitions"].append(self.transition("START", r.choice(list(owners))))
        for source, group in r.choices(sources, k=r.randint(0, 2 * len(sources))):
            group["transitions"].append(self.transition(source, r.choice([*targets, "END"])))
        return layer

    def layer(self, name):
        r = self.r
        looks = {"name": name, "weight": r.choice(WEIGHTS), "blendType": r.choice(BLENDS), "mask": mask(r)}
        looks |= self.maybe("weights", 0.4, weightParameter=self.driver())
        looks |= self.maybe(
            "weights", 0.5, targets={each: self.driver() for each in r.sample(TARGETS, r.randint(1, 2))}
        )
        return self.wire(looks | {"states": self.nest([self.state(each) for each in STATES]), "transitions": []})

    def parameters(self):
        r = self.r
        made = {"on": {"type": "BOOLEAN", "value": False}}
        for name in FLOATS:
            smoothing = self.maybe("smoothing", 0.5, smoothing=r.choice([0.04, 0.1, 0.25, 0.5]))
            made[name] = {"type": "FLOAT", "value": r.choice(VALUES), **smoothing}
        for name in TRIGGERS:
            lapse = self.maybe("lapses", 0.7, lapse=r.choice([0.05, 0.1, 0.25, 0.5]))
            made[name] = {"type": "TRIGGER", "value": False, **lapse}
        return made

    def clip_set(self):
        return {name: self.r.choice([*CLIPS, None]) for name in self.r.sample([*CLIPS, *STATES, "n0", "n1"], 4)}

    def events(self, clip, length):
        r = self.r
        instants = r.sample(PLACES, r.randint(0, 3)) * (r.random() < 0.7)
        spans = {tuple(sorted(r.sample(PLACES, 2))) for _ in range(2) if self.uses("spans", 0.6)}
        made = [{"time": round(p * length, 9), "name": f"{clip}@{p}"} for p in instants]
        for a, b in sorted(spans):
            made.append({"time": round(a * length, 9), "endTime": round(b * length, 9), "name": f"{clip}@{a}..{b}"})
        return made

    def graph(self):
        layers = [self.layer(f"L{index}") for index in range(self.r.randint(1, 3))]
        sets = self.maybe("sets", 1, clipSets={"a": self.clip_set(), "b": self.clip_set()})
        return {"layers": layers, "parameters": self.parameters(), **sets}


def members_of(group, around=()):
    """Every state and group inside, as (name, (itself, the layer and groups around it))."""
    for member in group.get("states", []):
        yield member["name"], (member, (*around, group))
        yield from members_of(member, (*around, group))
