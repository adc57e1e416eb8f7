"""The results as a Markdown table and as a chart."""
import math
from dataclasses import dataclass
from typing import Callable
from xml.sax.saxutils import escape

from .measure import Contestant, Results
from .rows import Row

CHARTED = ["single", "layered", "game", "seek", "skin"]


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

    def rival(self, row: Row) -> str:
        """The name of the first other runtime that ran a row, if any did."""
        return next((each.name for each in self.entrants(row) if not each.is_sinew), "")

    def cell(self, row: Row, contestant: Contestant) -> str:
        value = self.results.get((row.key, contestant.name))
        return "" if value is None else number(value)

    def lead(self, row: Row, path: Contestant) -> str:
        """How many times quicker, smaller or more exact than the rival."""
        own = self.results.get((row.key, path.name))
        return times(self.results[row.key, self.rival(row)] / own) if own else ""

    def relation(self, row: Row, path: Contestant) -> str:
        own, base = (self.results.get((key, path.name)) for key in (row.key, row.against))
        return f"{times(own / base)} `{row.against}`" if own and base else ""

    def table(self, rows: list[Row], ratio: Callable[[Row, Contestant], str], heading: str) -> str:
        shown = [each for each in self.contestants if any(each in self.entrants(row) for row in rows)]
        shown = [each for each in shown if each.name != "scalar" or each.is_best]
        rated = [each for each in shown if each.is_best or each.name == "avx2"]
        lines = [["Row", "Workload", *(each.name for each in shown), *(f"{heading}, {each.name}" for each in rated)]]
        for row in rows:
            figures = [*(self.cell(row, each) for each in shown), *(ratio(row, each) for each in rated)]
            lines.append([f"`{row.key}`", f"{row.label} ({row.unit})", *figures])
        return markdown_table(lines)

    def tables(self) -> str:
        """The rows that another runtime ran, and then the others."""
        contested = [row for row in self.rows if self.rival(row)]
        others = [row for row in self.rows if not self.rival(row)]
        parts = [self.table(contested, self.lead, "Lead")] if contested else []
        parts += [self.table(others, self.relation, "Cost")] if others else []
        return "\n\n".join(parts)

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
