"""What is measured: the rows of the table."""
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from . import glb, uneven

Request = dict[str, Any]
CROWD = 1000
ERROR_SAMPLES = 8  # instants in each clip


@dataclass(frozen=True)
class Row:
    key: str
    label: str
    unit: str
    request: Request
    figure: str = "ns"  # a timing, or what the first reply holds
    divisor: float = 1
    against: str = ""  # the row that ratios refer to; else they refer to the first peer
    with_peers: bool = False
    best_path_only: bool = False
    difference: tuple[str, ...] = ()  # it is not run, and shows the first of these rows less the second


@dataclass(frozen=True)
class Cast:
    """The models, and the clips and nodes that the workloads use."""

    name: str
    hero: Request
    layers: Request
    arm: str
    head: str
    face: Path
    active_targets: int
    other_body: Path
    others: list[tuple[str, Path, str]]


def public_cast(models: Path) -> Cast:
    return Cast(
        name="Knight",
        hero={"model": str(models / "KayKit-Knight/Knight.glb"), "clip": "Running_A"},
        layers={"blended": "Walking_A", "masked": "1H_Ranged_Shooting", "additive": "Hit_A", "mask": "spine"},
        arm="upperarm.r",
        head="head",
        face=models / "VALID-Avatar/Black_F_1_Busi.glb",
        active_targets=8,
        other_body=models / "VALID-Avatar/Black_F_1_Busi.glb",
        others=[
            ("Fox", models / "Fox/Fox.glb", "Run"),
            ("RobotExpressive", models / "RobotExpressive/RobotExpressive.glb", "Running"),
        ],
    )


def demo_cast(examples: Path) -> Cast:
    return Cast(
        name="the demo character",
        hero={"model": str(examples / "character.glb"), "clip": "Run"},
        layers={"blended": "Walk", "masked": "Aim", "additive": "Shoot", "mask": "Spine"},
        arm="UpperArm_R",
        head="Head",
        face=examples / "character.glb",
        active_targets=2,
        other_body=examples / "hare.glb",
        others=[],
    )


def headline_rows(cast: Cast) -> list[Row]:
    play: Request = {"workload": "play", **cast.hero, "count": CROWD}
    layered = {**play, "workload": "layered", **cast.layers}
    skin = {**play, "workload": "skin", "count": 20}
    rows = [
        Row("single", "One clip", "ns a character", play),
        Row("layered", "Three layers, four clips", "ns a character", layered),
        Row("layered-few", "The same with only 30 characters", "ns a character", {**layered, "count": 30}),
        Row("seek", "Random seek", "ns a character", {**play, "workload": "seek"}),
        Row("skin", "Skinning, raw normals", "ns a vertex", skin),
        Row("skin-sorted", "Skinning, vertices in any order", "ns a vertex", {**skin, "may_reorder": 1}),
        Row("load", "Load to first pose", "ms", {**play, "workload": "load", "count": 1}, divisor=1e6),
    ]
    exact = Row("skin-unit", "Skinning, exact unit normals", "ns a vertex", {**skin, "unit_normals": 1})
    return [*(replace(row, with_peers=True) for row in rows), replace(exact, against="skin")]


def model_rows(cast: Cast, play: Request, scratch: Path) -> list[Row]:
    def per_node(key: str, name: str, model: Path, clip: str) -> Row:
        nodes = len(glb.read(model).document["nodes"])
        request = {**play, "model": str(model), "clip": clip}
        against = "" if key == "node" else "node"
        return Row(key, f"{name}, {nodes} nodes", "ns a node", request, "ns", nodes, against)

    usual = uneven.write(scratch / "uneven.glb", uneven.USUAL)
    full = uneven.write(scratch / "uneven-all.glb", uneven.ALL)
    return [
        per_node("node", cast.name, Path(play["model"]), play["clip"]),
        *(per_node(name.lower(), name, model, clip) for name, model, clip in cast.others),
        per_node("uneven", "Uneven keys, STEP and CUBICSPLINE", usual, uneven.CLIP),
        per_node("uneven-all", "The same with every channel moving", full, uneven.CLIP),
    ]


def work_rows(cast: Cast, play: Request) -> list[Row]:
    def variant(key: str, label: str, **fields: Any) -> Row:
        return Row(key, label, "ns a character", {**play, **fields}, against="single")

    over = {"workload": "overlay", "over": cast.layers["masked"]}
    return [
        variant("over", "A second layer, unmasked", **over, weight=0.8),
        variant("masked", "A second layer, one arm", **over, weight=0.8, mask=cast.arm),
        variant("silent", "A second layer at weight 0", **over, weight=0),
        variant("feet", "One clip, and feet on stairs", workload="feet"),
        variant("feet-alone", "The same, updated one by one", workload="feet", one_by_one=1),
        variant("detail", "Only the head and its ancestors", detail=cast.head),
        variant("advance", "Clocks and events only", advance_only=1),
        replace(variant("10k", "10,000 characters", count=10_000), best_path_only=True),
        replace(variant("100k", "100,000 characters", count=100_000), best_path_only=True),
        variant("threads", "Two threads", threads=2),
    ]


def morph_rows(cast: Cast) -> list[Row]:
    request = {"workload": "morph", "model": str(cast.face), "active": cast.active_targets}
    return [
        Row("morph-plain", "Morphing, plain loop over all targets", "ns a vertex", {**request, "plain": 1}),
        Row("morph", f"Morphing, {cast.active_targets} targets active", "ns a vertex", request, against="morph-plain"),
    ]


def retarget_rows(cast: Cast) -> list[Row]:
    clips = {"workload": "retarget", **cast.hero, "to": str(cast.other_body)}
    pose = {**clips, "workload": "retarget-pose"}
    rows = [
        Row("retarget", "Retargeting all clips", "ms", clips, divisor=1e6),
        Row("retarget-pose", "Retargeting a live pose", "ns a character", pose, against="single"),
    ]
    return [replace(row, best_path_only=True) for row in rows]


def size_rows(cast: Cast) -> list[Row]:
    layered = {"workload": "layered", **cast.hero, **cast.layers, "count": 1}
    poses = {"workload": "poses", "model": cast.hero["model"], "samples": ERROR_SAMPLES}
    return [
        Row("state", "State of a layered character", "bytes", layered, "state_bytes"),
        Row("clips", "All clips", "MB", poses, "clip_bytes", 1e6, with_peers=True),
        Row("error", "Largest position error", "µm", poses, "positions", 1e-6, with_peers=True),
    ]


def all_rows(cast: Cast, scratch: Path) -> list[Row]:
    headline = headline_rows(cast)
    play = headline[0].request
    playing = [*headline, *model_rows(cast, play, scratch), *work_rows(cast, play)]
    return [*playing, *morph_rows(cast), *retarget_rows(cast), *size_rows(cast)]
