"""The rows for springs: the VRM avatar Godette in Knight's run, without and with her own."""
from dataclasses import replace
from pathlib import Path

from .rows import Row

CLIP = "Running_A"


def sources(models: Path) -> tuple[Path, Path]:
    """The avatar, and the file whose run is retargeted to it."""
    return models / "VRM-Godette/Godette.vrm", models / "KayKit-Knight/Knight.glb"


def spring_rows(running: Path) -> list[Row]:
    request = {"workload": "springs", "model": str(running), "clip": CLIP, "count": 10, "springs": 0}
    stiff = Row("godette", "Godette running", "ns a character", request, with_peers=True)
    swinging = replace(stiff, key="godette-springs", label="The same with springs", request={**request, "springs": 1})
    alone = replace(stiff, key="springs", label="Springs alone", difference=(swinging.key, stiff.key))
    return [stiff, swinging, alone]
