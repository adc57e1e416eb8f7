"""Follows the manual's links to their files and headings, and finds pages and pictures that nothing leads to."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = sorted(ROOT.glob("docs/*.md"))


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> Iterator[tuple[str, Path, str]]:
    """Each link as it is written, its file, and its anchor or an empty string."""
    for link in re.findall(r"\]\(([^):]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        yield link, (page.parent / path).resolve() if path else page, anchor


def faults() -> Iterator[str]:
    used = set()
    for page in [README, *PAGES]:
        for link, target, anchor in links(page):
            used.add(target)
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield f"{page.relative_to(ROOT)}: {link} leads nowhere"
    for page in sorted(set(PAGES) - {target for _, target, _ in links(README)}):
        yield f"README.md does not list {page.relative_to(ROOT)}"
    for picture in sorted(set(ROOT.glob("docs/images/*")) - used):
        yield f"no page shows {picture.relative_to(ROOT)}"


if __name__ == "__main__":
    found = list(faults())
    print("\n".join(found))
    sys.exit(bool(found))
