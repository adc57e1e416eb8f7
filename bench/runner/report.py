"""The results as a Markdown table and as a chart."""
import math
from dataclasses import dataclass
from xml.sax.saxutils import escape

from .measure import Contestant, Results
from .rows import Row

CHARTED = ["single", "layered", "seek", "skin"]


def number(value: float, digits: int = 3) -> str:
    decimals = digits - 1 - math.floor(math.log10(value)) if value > 0 else 0
    return f"{round(value, decimals):,.{max(decimals, 0)}f}"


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
        if value is None:
            return ""
        base = self.results.get((row.against, contestant.name) if row.against else (row.key, self.rival(row)))
        if not base or not value or not contestant.is_sinew:
            return number(value)
        ratio = value / base if row.cost_ratio else base / value
        return f"{number(value)} ({number(ratio, 3 if 1 <= ratio < 2 else 2)}×)"

    def meaning(self, row: Row) -> str:
        if row.against:
            return f"{'the cost of' if row.cost_ratio else 'the speed of'} `{row.against}`"
        return f"{'the cost of' if row.cost_ratio else 'as good as'} {self.rival(row)}" if self.rival(row) else ""

    def table(self) -> str:
        shown = [each for each in self.contestants if any(each in self.entrants(row) for row in self.rows)]
        lines = [["Row", "Workload", "Unit", *(each.name for each in shown), "In brackets: times"]]
        for row in self.rows:
            lines.append([f"`{row.key}`", row.label, row.unit, *(self.cell(row, c) for c in shown), self.meaning(row)])
        lines = [[cell.replace("|", "\\|") for cell in line] for line in lines]
        widths = [max(map(len, column)) for column in zip(*lines)]
        numeric = range(3, 3 + len(shown))
        lines.insert(1, ["-" * (width - 1) + (":" if i in numeric else "-") for i, width in enumerate(widths)])
        padded = (
            [(str.rjust if i in numeric else str.ljust)(cell, widths[i]) for i, cell in enumerate(line)]
            for line in lines
        )
        return "\n".join(f"| {' | '.join(line)} |" for line in padded)

    def panel(self, row: Row, top: int) -> tuple[list[str], int]:
        """One bar a contestant, as long as its speed. Returns the shapes, and where they end."""
        shapes = [f'<text x="16" y="{top + 14}" font-weight="bold">{escape(row.label)}</text>']
        times = {each.name: self.results[row.key, each.name] for each in self.entrants(row)}
        top += 22
        for each in sorted(self.entrants(row), key=lambda entrant: times[entrant.name]):
            length = max(1.0, 380 * min(times.values()) / times[each.name])
            name = each.name if each.is_peer else f"sinew {each.name}"
            colour = "#c8452f" if each.is_sinew else "#8792a0"
            label = f"{number(times[each.name])} {row.unit}"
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
