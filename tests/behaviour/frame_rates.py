"""usage: frame_rates.py SINEW [FIRST_SEED END_SEED]

Plays each random take at two frame rates, and compares the states, events and poses at the instants that they share.
"""
import sys
from collections import Counter

from random_graph import SETTLING, TRIGGERS, members_of
from random_takes import TOLERANCE, distance, run_seeds

COARSE, FINE = [2, 10], [30, 60, 140]


def without_frame_rules(case):
    """Takes out what is defined by updates: untimed transitions, shared and single-frame triggers, endless cuts."""
    graph = case.take["graph"]
    for layer in graph["layers"]:
        graph["parameters"] |= {name + layer["name"]: graph["parameters"][name] for name in TRIGGERS}
        groups = [layer, *(member for _, (member, _) in members_of(layer))]
        for transition in (each for group in groups for each in group.get("transitions", [])):
            triggers = [each for each in transition["conditions"] if each["parameterName"] in TRIGGERS]
            for each in triggers:
                each["parameterName"] += layer["name"]
            if transition["from"] == "START" or "onExit" in transition:
                continue
            if not transition["exitTime"]:
                transition.setdefault("window", [0, 1])
            if not triggers:
                transition |= {"time": transition["time"] or 0.1, **SETTLING}
    for command in case.take["script"]:
        command["at"] = round(command["at"] * 2) / 2
        if command.get("parameter") in TRIGGERS:
            command["parameter"] += case.r.choice(graph["layers"])["name"]
            command["singleFrame"] = False


def happened(frames):
    keys = ("events", "ended", "finished", "entered")
    return Counter(
        (k, e["layer"], e["state"], e.get("name")) for frame in frames for k in keys for e in frame.get(k, [])
    )


def differences(coarse, fine):
    """Between one long update, and the short ones that make it up."""
    if happened([coarse]) != happened(fine):
        yield f"{happened([coarse]) - happened(fine)} against {happened(fine) - happened([coarse])}"
    for a, b in zip(coarse["layers"], fine[-1]["layers"]):
        if a["state"] != b["state"] or any(abs(a[key] - b[key]) > TOLERANCE for key in ("fade", "weight")):
            yield f"{a} against {b}"
    for a, b in zip(coarse["nodes"], fine[-1]["nodes"]):
        for path in ("translation", "rotation", "scale", "weights"):
            if path in a and distance(a[path], b[path]) > TOLERANCE:
                yield f"{path}: {a[path]} against {b[path]}"


def first_difference(case, program, folder):
    without_frame_rules(case)
    rates, runs = [case.r.choice(COARSE), case.r.choice(FINE)], []
    for case.take["fps"] in rates:
        runs.append(case.sample(program, folder))
    ratio = rates[1] // rates[0]
    for index, frame in enumerate(runs[0][1:]):
        for difference in differences(frame, runs[1][index * ratio + 1 : (index + 1) * ratio + 1]):
            return f"at {frame['time']:g} s, {rates[0]} and {rates[1]} a second: {difference}"
    return None


if __name__ == "__main__":
    sys.exit(run_seeds(first_difference, 20))
