"""The rows for a game's controller, from the takes `game`, `game-far` and `game-aimed` in one folder."""
import json
from dataclasses import replace
from pathlib import Path

from .rows import CROWD, Request, Row

UNIT = "ns a character"


def request_of(take_path: Path, scratch: Path) -> Request:
    """The take's graph, with its events, and what its script sets."""
    take = json.loads(take_path.read_text(encoding="utf-8"))
    graph = json.loads((take_path.parent / take["graph"]).read_text(encoding="utf-8"))
    graph_path = scratch / f"{take_path.stem}.graph.json"
    graph_path.write_text(json.dumps({**graph, "events": take.get("events", {})}), encoding="utf-8")
    script = take["script"]
    request = {
        "workload": "game",
        "model": str(take_path.parent / take["model"]),
        "graph": str(graph_path),
        "count": CROWD,
        "parameters": {step["parameter"]: step["value"] for step in script if step["do"] == "set"},
        "targets": {step["constraint"]: step["target"] for step in script if step["do"] == "setTarget"},
    }
    for step in (step for step in script if step["do"] == "setDetail"):
        mask_path = scratch / f"{take_path.stem}.mask.json"
        mask_path.write_text(json.dumps(step["mask"]), encoding="utf-8")
        request["detail"] = str(mask_path)
    return request


def game_rows(folder: Path, scratch: Path) -> list[Row]:
    if not (folder / "game.take.json").exists():
        return []
    game, far, aimed = (request_of(folder / f"game{kind}.take.json", scratch) for kind in ("", "-far", "-aimed"))
    parameters = json.loads(Path(game["graph"]).read_text(encoding="utf-8"))["parameters"]
    triggers = [name for name, parameter in parameters.items() if parameter["type"] == "TRIGGER"]
    restless = Row("game-restless", "A game's graph, always changing", UNIT, {**game, "triggers": triggers})
    one = {**game, "count": 1, "memory": 1}
    return [
        Row("game", "A game's graph", UNIT, game, with_peers=True),
        Row("game-aimed", "The same with a look-at and two IK", UNIT, aimed, with_peers=True),
        Row("game-far", "A game's graph, five joints and their ancestors", UNIT, far, against="game"),
        replace(restless, against="game"),
        Row("game-state", "Its state", "bytes", one, "state_bytes"),
        Row("game-memory", "All of one such character", "bytes", one, "character_bytes"),
    ]
