"""Draws the manual's pictures of root motion, blending, constraints, snapshots and bounds, from examples/features/.

Usage: make_feature_pictures.py [BUILD_FOLDER]    It needs a whole build, and installs ImageMagick if that is missing.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(sys.argv[1]).resolve() if sys.argv[1:] else ROOT / "build"
IMAGES = ROOT / "docs" / "images"
SMALL_PNG = ["-strip", "+dither", "-colors", "200", "-define", "png:compression-level=9"]
BLUE, ORANGE, GREY, GREEN = "#2166ac", "#e0701b", "#8a919c", "#2e8b57"
HIPS, LEFT_FOOT = 1, 17

Frame = dict[str, Any]
Line = list[tuple[float, float]]


def take(name: str) -> Path:
    return ROOT / "examples" / "features" / f"{name}.take.json"


def run(*words: object) -> str:
    return subprocess.check_output([str(word) for word in words], cwd=ROOT / "examples", text=True)


def sample(name: str) -> list[Frame]:
    return [json.loads(line) for line in run(BUILD / "sinew", "sample", take(name)).splitlines()]


def strip(name: str, camera: str, captions: dict[int, str], scratch: Path, followed: Path | None = None) -> None:
    """Some frames of a take side by side, each with its caption. A take that travels is `followed`."""
    source = [followed, "--follow"] if followed else [take(name)]
    panels: list[object] = []
    for frame, caption in captions.items():
        panel = scratch / f"{frame}.png"
        size = f"{800 // len(captions)}x220"
        run(BUILD / "sinew", "render", *source, "--frame", frame, "--size", size, "--camera", camera, "-o", panel)
        panels += ["(", panel, "-splice", "0x24", "-annotate", "+0+4", caption, ")"]
    style = ["-background", "white", "-font", "DejaVu-Sans", "-pointsize", "13", "-gravity", "south"]
    run("convert", *style, *panels, "+append", *SMALL_PNG, f"png8:{IMAGES / name}.png")


def stills(film: Path, frames: list[int], crop: str, name: str) -> None:
    """Some frames of a GIF side by side."""
    chosen = ["(", "-clone", ",".join(map(str, frames)), "-crop", crop, "+repage", "+append", ")", "-delete", "0--2"]
    run("convert", film, "-coalesce", *chosen, "-resize", "900x>", *SMALL_PNG, f"png8:{IMAGES / name}.png")


def plot(name: str, axes: tuple[str, str], series: list[tuple[str, str, list[Line]]], square: bool = False) -> None:
    """Each series is a label, a colour and its lines. With `square`, both axes have one scale."""
    xs, ys = zip(*(point for _, _, lines in series for line in lines for point in line))
    left, bottom = min(xs), min(ys)
    across, up = 560 / (max(xs) - left), 170 / (max(ys) - bottom)
    across = up if square else across

    def at(x: float, y: float) -> tuple[float, float]:
        return round(70 + (x - left) * across, 1), round(210 - (y - bottom) * up, 1)

    def text(x: float, y: float, words: str, anchor: str = "middle", colour: str = "#333") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{words}</text>'

    right = round(at(max(xs), 0)[0])
    parts = [f'<rect width="{right + 30}" height="250" fill="white"/>']
    parts += [f'<path d="M62 35V218H{right + 5}" fill="none" stroke="#bbb"/>']
    parts += [text(at(x, 0)[0], 235, f"{x:.1f}") for x in (min(xs), max(xs))]
    parts += [text(56, at(0, y)[1] + 4, f"{y:z.2f}", "end") for y in (min(ys), max(ys))]
    parts += [text((70 + right) // 2, 238, axes[0]), f'<g transform="rotate(-90)">{text(-125, 45, axes[1])}</g>']
    for i, (label, colour, lines) in enumerate(series):
        parts.append(text(70 + i * (right - 40) // len(series), 20, label, "start", colour))
        path = "".join("M" + " ".join("%g %g" % at(x, y) for x, y in line) for line in lines)
        parts.append(f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="2" stroke-linejoin="round"/>')
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{right + 30}" height="250" font-family="sans-serif"'
    (IMAGES / f"{name}.svg").write_text("\n".join([f'{head} font-size="13">', *parts, "</svg>\n"]), encoding="utf-8")


def trace(frames: list[Frame], node: int, axis: int, start: float = 0) -> list[Line]:
    return [[(frame["time"] - start, frame["nodes"][node]["world"][12 + axis]) for frame in frames]]


def halves(name: str, node: int, axis: int, meaning: str, labels: tuple[str, str]) -> None:
    """Lays a take's second half, which has the feature, over its first."""
    frames = sample(name)
    half = len(frames) // 2
    first = trace(frames[1 : half + 1], node, axis)
    second = trace(frames[half + 1 :], node, axis, frames[half]["time"])
    plot(name, ("seconds", meaning), [(labels[0], ORANGE, first), (labels[1], BLUE, second)])


def plots() -> None:
    frames = sample("root-motion")
    way = [(frame["rootMotion"]["position"][0], frame["rootMotion"]["position"][2]) for frame in frames]
    legs = [(frames[i + 1]["layers"][0]["state"], [way[i : i + 49]]) for i in range(0, 192, 48)]
    series = [(state, colour, line) for (state, line), colour in zip(legs, (GREY, BLUE, ORANGE, GREEN))]
    plot("root-motion", ("x (m)", "z (m)"), series, True)

    halves("inertial", HIPS, 1, "hips' height (m)", ("cross-fade", "inertial"))
    halves("markers", LEFT_FOOT, 2, "left foot, ahead (m)", ("without markers", "with markers"))

    frames = sample("properties")
    glow = [(frame["time"], frame["properties"]["glow"][0]) for frame in frames]
    weight = [(frame["time"], frame["layers"][1]["weight"]) for frame in frames]
    plot("properties", ("seconds", "value"), [("the upper layer's weight", GREY, [weight]), ("glow", BLUE, [glow])])

    frames = sample("snapshots")
    parts = [("before the save", GREY, frames[:61]), ("after it", BLUE, frames[60:181])]
    parts.append(("after the restore", ORANGE, frames[181:]))
    plot("snapshots", ("seconds", "hips' height (m)"), [(a, b, trace(part, HIPS, 1)) for a, b, part in parts])


def bounds() -> None:
    """A jump from the side: some of its vertices, and the box found without them."""
    vertices: list[Line] = []
    boxes: list[Line] = []
    words = ("sample", take("model-space"), "--frames", "7,29,42,53", "--vertices")
    for i, frame in enumerate(map(json.loads, run(BUILD / "sinew", *words).splitlines())):
        for mesh in frame["meshes"]:
            vertices += [[(1.4 * i + z, y), (1.4 * i + z + 0.012, y)] for _, y, z in mesh["positions"][::15]]
        (_, low, back), (_, high, front) = frame["bounds"]["min"], frame["bounds"]["max"]
        corners = [(back, low), (front, low), (front, high), (back, high), (back, low)]
        boxes.append([(1.4 * i + z, y) for z, y in corners])
    plot("bounds", ("metres", "height (m)"), [("vertices", ORANGE, vertices), ("bounds", BLUE, boxes)], True)


def strips(scratch: Path) -> None:
    captions = {
        1: "from rest: start",
        6: "from rest: kick",
        25: "from a reference: start",
        30: "from a reference: kick",
    }
    strip("reference", "-70,10", captions, scratch)
    strip("model-space", "-85,5", {42: "upright", 7: "crouching: overwrite", 67: "crouching: model space"}, scratch)
    strip("one-shot", "35,15,1.3", {frame: f"{frame / 60:.2f} s" for frame in (3, 21, 36, 66)}, scratch)
    strip("ik", "55,10", {1: "animated", 2: "a target", 3: "and a pole", 4: "out of reach"}, scratch)
    strip("chain", "70,15", {1: "at rest", 2: "a target", 3: "with a rotation", 4: "out of reach"}, scratch)
    strip("look-at", "0,8", {1: "animated", 2: "above", 3: "below", 4: "behind: held at 60°"}, scratch)
    strip("springs", "80,8,1.1", {25: "at rest", 55: "in a wind", 88: "rising", 95: "falling"}, scratch)
    strip("ragdoll", "-75,15", {1: "weight 0", 2: "0.33", 3: "0.67", 4: "1"}, scratch)
    strip("attachments", "50,10", {1: "alone", 2: "a prop", 3: "and clothing", 4: "after IK"}, scratch)
    climb = {21: "stepping up", 46: "lifting a foot clear", 100: "going down", 165: "standing"}
    strip("stairs", "98,5,1.1", climb, scratch, ROOT / "examples" / "stairs.take.json")
    fox, hare, bear = (ROOT / "examples" / "trio" / f"{name}.take.json" for name in ("fox", "hare", "bear"))
    view = ["--frame", 17, "--duration", 2, "--size", "720x400", "--camera", "18,7,1.1"]
    run(BUILD / "sinew", "render", fox, "--beside", hare, "--beside", bear, *view, "-o", scratch / "trio.png")
    run("convert", scratch / "trio.png", *SMALL_PNG, f"png8:{IMAGES / 'trio.png'}")
    view = ["--frame", 30, "--size", "720x440", "--camera", "24,22,1.08"]
    run(BUILD / "sinew", "render", ROOT / "examples" / "crowd.take.json", *view, "-o", scratch / "crowd.png")
    run("convert", scratch / "crowd.png", *SMALL_PNG, f"png8:{IMAGES / 'crowd.png'}")
    run(BUILD / "example_patrol", scratch / "patrol.png")
    run("convert", scratch / "patrol.png", *SMALL_PNG, f"png8:{IMAGES / 'patrol.png'}")


def expressions(scratch: Path) -> None:
    panels = [scratch / f"face-{frame}.png" for frame in (1, 2, 4, 6, 7)]
    for panel in panels:
        view = ["--frame", panel.stem[-1], "--size", "1200x1500", "--camera", "0,5"]
        run(BUILD / "sinew", "render", take("expressions"), *view, "-o", panel)
    heads = ["-crop", "300x300+450+200", "+repage", "+append", "-resize", "800x"]
    run("convert", *panels, *heads, *SMALL_PNG, f"png8:{IMAGES / 'expressions.png'}")


def combat(scratch: Path) -> None:
    """Two rows of moments: with the sword, and with the spear."""
    moments = {25: "Slash", 60: "Backhand", 88: "Whirl", 137: "hit", 187: "the swap"}
    moments |= {250: "the vault's jump", 261: "warped to the wall", 342: "Thrust", 366: "Sweep", 403: "Slam"}
    view = ["--follow", "--size", "360x400", "--camera", "62,16,1.25"]
    panels: list[object] = []
    for frame, caption in moments.items():
        panel = scratch / f"{frame}.png"
        run(BUILD / "sinew", "render", "combat.take.json", "--frame", frame, *view, "-o", panel)
        panels += ["-label", caption, panel]
    style = ["-font", "DejaVu-Sans", "-pointsize", "13", "-tile", "5x", "-geometry", "180x200+0+2"]
    run("montage", *panels, *style, scratch / "combat.png")
    run("convert", scratch / "combat.png", *SMALL_PNG, f"png8:{IMAGES / 'combat.png'}")


def films(scratch: Path) -> None:
    film = scratch / "film.gif"
    run(BUILD / "example_ragdoll", film)
    stills(film, [5, 18, 40, 66, 82], "350x370+70+5", "getting-up")
    run(BUILD / "example_tracked_face", film)
    stills(film, [20, 49, 78, 104], "360x400+50+0", "tracked-face")


def start(scratch: Path) -> None:
    """What a reader of docs/start.md gets."""
    page = (ROOT / "docs" / "start.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"`(fox\.\w+\.json)`.*?```json\n(.*?)```", page, re.DOTALL):
        (scratch / name).write_text(text, encoding="utf-8")
    shutil.copy(ROOT / "examples" / "character.glb", scratch)
    run(BUILD / "sinew", "render", scratch / "fox.take.json", "--sheet", 4, "--camera", 50, "-o", scratch / "fox.png")
    run("convert", scratch / "fox.png", *SMALL_PNG, f"png8:{IMAGES / 'start.png'}")


if __name__ == "__main__":
    subprocess.check_call([ROOT / "tools" / "install-packages", "pictures"])
    IMAGES.mkdir(exist_ok=True)
    plots()
    bounds()
    with tempfile.TemporaryDirectory() as folder:
        strips(Path(folder))
        expressions(Path(folder))
        combat(Path(folder))
        films(Path(folder))
        start(Path(folder))
