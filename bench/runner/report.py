"""The results as a Markdown table and as a chart."""
import math
from dataclasses import dataclass
from functools import partial
from typing import Callable
from xml.sax.saxutils import escape

from .measure import Contestant, Results
from .rows import Row

CHARTED = ["single", "layered", "game", "seek", "skin"]
# The rows of docs/performance.md. The others go to docs/benchmarks.md.
MAIN_ROWS = {
    *CHARTED,
    *("layered-few", "game-aimed", "load", "springs", "clips", "error"),
    *("over", "masked", "feet", "feet-alone", "detail", "advance", "100k", "threads"),
    *("game-far", "game-restless", "game-state", "game-memory"),
}


def number(value: float, digits: int = 3) -> str:
    decimals = digits - 1 - math.floor(math.log10(value)) if value > 0 else 0
    return f"{round(value, decimals):,.{max(decimals, 0)}f}"


def times(ratio: float) -> str:
    return f"{number(ratio, 3 if 1 <= ratio < 2 else 2)}×"


def markdown_table(lines: list[list[str]]) -> str:
    """The first line is the heading, and the first two columns are words."""
    lines = [[cell.replace("|", "\\|") for cell in line] for line in lines]
    widths = [max(map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * (width - 1) + (":" if i > 1 else "-") for i, width in enumerate(widths)])
    padded = ([(str.rjust if i > 1 else str.ljust)(cell, widths[i]) for i, cell in enumerate(line)] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in padded)


@dataclass
class Report:
    rows: list[Row]
    contestants: list[Contestant]
    results: Results

    def entrants(self, row: Row) -> list[Contestant]:
        return [each for each in self.contestants if (row.key, each.name) in self.results]

    def cell(self, row: Row, contestant: Contestant) -> str:
        value = self.results.get((row.key, contestant.name))
        return "" if value is None else number(value)

    def lead(self, row: Row, own: Contestant, rivals: list[Contestant]) -> str:
        """How many times quicker, smaller or more exact than the first of the rivals that ran the row."""
        figure = self.results.get((row.key, own.name))
        rival = next((self.results[row.key, each.name] for each in rivals if each in self.entrants(row)), None)
        return times(rival / figure) if figure and rival else ""

    def relation(self, row: Row, path: Contestant) -> str:
        own, base = (self.results.get((key, path.name)) for key in (row.key, row.against))
        return f"{times(own / base)} `{row.against}`" if own and base else ""

    def table(self, rows: list[Row], shown: list[Contestant], ratios: dict[str, Callable[[Row], str]]) -> str:
        shown = [each for each in shown if any(each in self.entrants(row) for row in rows)]
        lines = [["Row", "Workload", *(each.name for each in shown), *ratios]]
        for row in rows:
            figures = [*(self.cell(row, each) for each in shown), *(ratio(row) for ratio in ratios.values())]
            lines.append([f"`{row.key}`", f"{row.label} ({row.unit})", *figures])
        return markdown_table(lines)

    def contest(self, rows: list[Row], scripts: bool) -> str:
        """Sinew beside the other native runtimes, or beside the others in JavaScript."""
        side = [each for each in self.contestants if each.is_script == scripts]
        own = [each for each in side if each.is_sinew and (each.name != "scalar" or each.is_best)]
        rivals = [each for each in side if not each.is_sinew]
        rows = [row for row in rows if own and any(each in self.entrants(row) for each in rivals)]
        rated = [each for each in own if each.is_best or each.is_script or each.name == "avx2"]
        leads: dict[str, Callable[[Row], str]] = {
            f"Lead, {each.name}" if len(rated) > 1 else "Lead": partial(self.lead, own=each, rivals=rivals)
            for each in rated
        }
        return self.table(rows, own + rivals, leads) if rows else ""

    def costs(self, rows: list[Row], every_path: bool = True) -> str:
        """The rows beside those that they refer to, on the best path."""
        paths = [each for each in self.contestants if not each.is_peer]
        shown = [each for each in paths if each.is_best or (every_path and each.name != "scalar")]
        return self.table(rows, shown, {"Cost": partial(self.relation, path=shown[0])}) if rows else ""

    def tables(self, rows: list[Row], every_path: bool = True) -> str:
        """The rows that another runtime ran, and then the native figures that those leave out."""
        others = [row for row in rows if all(each.is_sinew or each.is_script for each in self.entrants(row))]
        parts = [self.contest(rows, False), self.contest(rows, True), self.costs(others, every_path)]
        return "\n\n".join(filter(None, parts))

    def panel(self, row: Row, top: int) -> tuple[list[str], int]:
        """One bar a contestant, as long as its speed. Returns the shapes, and where they end."""
        shapes = [f'<text x="16" y="{top + 14}" font-weight="bold">{escape(row.label)}</text>']
        spent = {each.name: self.results[row.key, each.name] for each in self.entrants(row)}
        top += 22
        for each in sorted(self.entrants(row), key=lambda entrant: spent[entrant.name]):
            length = max(1.0, 380 * min(spent.values()) / spent[each.name])
            name = each.name if each.is_peer else f"sinew {each.name}"
            colour = "#c8452f" if each.is_sinew else "#8792a0"
            label = f"{number(spent[each.name])} {row.unit}"
            shapes += [
                f'<text x="168" y="{top + 12}" text-anchor="end">{escape(name)}</text>',
                f'<rect x="176" y="{top}" width="{length:.1f}" height="15" rx="2" fill="{colour}"/>',
                f'<text x="{182 + length:.1f}" y="{top + 12}">{escape(label)}</text>',
            ]
            top += 19
        return shapes, top + 10

    def chart(self, title: str) -> str:
        shapes, top = [f'<text x="16" y="26" font-size="15">{escape(title)}</text>'], 40
        for row in self.rows:
            if row.key in CHARTED:
                panel, top = self.panel(row, top)
                shapes += panel
        size = f'width="720" height="{top}"'
        style = 'font-family="sans-serif" font-size="13" fill="#1f2328"'
        head = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>', f'<rect {size} rx="6" fill="#fff"/>']
        return "\n".join([*head, *shapes, "</svg>\n"])
