"""The chart of compressed clips' size against their worst error."""
import math
from dataclasses import dataclass
from xml.sax.saxutils import escape

COLOURS = ["#c8452f", "#2f6fb3", "#6b7480", "#3f8f4f"]
PANEL_WIDTH, MARGIN, PLOT_WIDTH, TOP, BOTTOM = 360, 58, 282, 94, 314
LEAST_ERROR, MOST_ERROR = 7e-6, 4e-2  # the ends of the axis, in metres


@dataclass
class Point:
    size: float
    error: float
    error_at_keys: float
    is_default: bool


@dataclass
class Series:
    name: str
    points: list[Point]


@dataclass
class Panel:
    title: str
    series: list[Series]


def text(x: float, y: float, words: str, anchor: str = "start", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{style}>{escape(words)}</text>'


def line(places: list[tuple[float, float]], colour: str, width: float = 2, dashed: bool = False) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in places)
    dashes = ' stroke-dasharray="3 3"' if dashed else ""
    return f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}"{dashes}/>'


def dot(x: float, y: float, colour: str, ringed: bool) -> str:
    style = f'r="4.5" fill="#fff" stroke="{colour}" stroke-width="2"' if ringed else f'r="2.7" fill="{colour}"'
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" {style}/>'


def draw_panel(panel: Panel, left: float) -> list[str]:
    largest = max(point.size for series in panel.series for point in series.points)
    decade = math.pow(10, math.floor(math.log10(largest / 6)))
    step = next(n * decade for n in (1, 2, 5, 10) if 6 * n * decade >= largest)
    steps = math.ceil(largest / step)

    def x(error: float) -> float:
        return left + PLOT_WIDTH * math.log(max(error / LEAST_ERROR, 1), MOST_ERROR / LEAST_ERROR)

    def y(size: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * size / (steps * step)

    shapes = [text(left, TOP - 14, panel.title, style=' font-weight="bold"')]
    for size in (i * step for i in range(steps + 1)):
        shapes.append(line([(left, y(size)), (left + PLOT_WIDTH, y(size))], "#e1e4e8", 1))
        shapes.append(text(left - 6, y(size) + 4, f"{size / 1e3:g} KB" if size else "0", "end"))
    for error in 1e-5, 1e-4, 1e-3, 1e-2:
        shapes.append(line([(x(error), TOP), (x(error), BOTTOM)], "#e1e4e8", 1))
        shapes.append(text(x(error), BOTTOM + 17, f"{error * 1e3:g}", "middle"))
    shapes.append(text(left + PLOT_WIDTH / 2, BOTTOM + 36, "true worst error, mm", "middle"))
    for series, colour in zip(panel.series, COLOURS):
        shapes.append(line([(x(point.error_at_keys), y(point.size)) for point in series.points], colour, 1.2, True))
        shapes.append(line([(x(point.error), y(point.size)) for point in series.points], colour))
        shapes += [dot(x(point.error), y(point.size), colour, point.is_default) for point in series.points]
    return shapes


def draw_legend(names: list[str]) -> list[str]:
    shapes, left = [], 16.0
    entries = [(name, colour, False) for name, colour in zip(names, COLOURS)] + [("at keys only", "#1f2328", True)]
    for name, colour, dashed in entries:
        shapes += [
            line([(left, 44), (left + 22, 44)], colour, 1.2 if dashed else 2.5, dashed),
            text(left + 28, 48, name),
        ]
        left += 48 + 6.8 * len(name)
    return [*shapes, dot(left + 5, 44, "#1f2328", True), text(left + 16, 48, "asked for 0.1 mm")]


def error_chart(panels: list[Panel]) -> str:
    shapes = [text(16, 24, "Size against error: lower and further left is better", style=' font-size="15"')]
    shapes += draw_legend([series.name for series in panels[0].series])
    for i, panel in enumerate(panels):
        shapes += draw_panel(panel, MARGIN + i * PANEL_WIDTH)
    size = f'width="{2 * PANEL_WIDTH}" height="{BOTTOM + 50}"'
    style = 'font-family="sans-serif" font-size="12" fill="#1f2328"'
    head = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>', f'<rect {size} rx="6" fill="#fff"/>']
    return "\n".join([*head, *shapes, "</svg>\n"])
