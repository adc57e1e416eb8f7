"""Checks that no field of a public description is lost by cooking, and that the format's page lists every field."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "include/sinew").glob("*.h"))
SCHEMA = (ROOT / "src/cooked/schema.c").read_text(encoding="utf-8")
PAGE = (ROOT / "docs/cooked-format.md").read_text(encoding="utf-8")

# Each struct, its list in the schema, and the fields that are kept elsewhere or make no sense in a file.
STRUCTS = [
    ("node_desc", "node", ""),
    ("property_desc", "property", ""),
    ("parameter_desc", "parameter", ""),
    ("mask_entry", "mask", ""),
    ("child_desc", "child", ""),
    ("state_desc", "state", ""),
    ("condition", "condition", ""),
    ("transition_desc", "transition", ""),
    ("layer_desc", "layer", ""),
    ("joint_limit", "limit", ""),
    ("constraint_desc", "constraint", ""),
    ("animator_options", "graph", "graph clips clip_count simd reporter mirror"),
    ("feet_desc", "feet", ""),
    ("leg_desc", "leg", ""),
    ("springs_desc", "springs", ""),
    ("spring_chain", "chain", ""),
    ("spring_joint", "joint", ""),
    ("collider", "collider", ""),
    ("expression_bind", "bind", ""),
    ("expression_desc", "expression", ""),
    ("driver", "driver", ""),
    ("corrective_desc", "corrective", ""),
    ("gaze_desc", "gaze", ""),
    ("group_desc", "group", ""),
    ("driven_target", "driven", ""),
    ("variation", "variation", ""),
    ("clip_set_desc", "clip_set", ""),
    ("clip_swap", "swap", ""),
    ("warp_desc", "warp", ""),
    ("mirror_pair", "pair", ""),
    ("event_desc", "event", ""),
    ("mesh_desc", "mesh", "index_count targets allocator"),
    ("part", "part", ""),
    ("texture", "texture", ""),
    ("material", "material", ""),
    ("visibility", "visibility", ""),
    ("image", "image", ""),
]
LISTS = dict(re.findall(r"sn_record_field (\w+)_fields\[\] = \{(.*?)\};", SCHEMA, re.DOTALL))


def members(struct: str) -> list[str]:
    (body,) = re.findall(rf"typedef struct sinew_{struct} \{{(.*?)\n\}}", HEADERS, re.DOTALL)
    return re.findall(r"(\w+)(?:\[\w+\])?[,;]", re.sub(r"/\*.*?\*/|//[^\n]*", "", body, flags=re.DOTALL))


def main() -> int:
    faults = [
        f"sinew_{struct}.{member} is not in {name}_fields of src/cooked/schema.c: add it at the end"
        for struct, name, others in STRUCTS
        for member in members(struct)
        if member not in ["size", *others.split(), *re.findall(r"\w+", LISTS[name])]
    ]
    for name, fields in LISTS.items():
        row = re.search(rf"^\| {name} \|(.*)", PAGE, re.MULTILINE)
        kinds = [kind.lower() for kind in re.findall(r"([A-Z]+)\(", fields)]
        if not row or re.findall(r"(\d+)\.\s`", row[1]) != [str(i + 1) for i in range(len(kinds))]:
            faults.append(f"docs/cooked-format.md does not list the {len(kinds)} fields of the record {name}")
    print("\n".join(faults))
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
