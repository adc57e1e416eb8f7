"""Humanoid maps in the program: shown, saved, corrected, kept, and used as paths."""

import json
import os
import struct
import unittest
from pathlib import Path

from program import EXAMPLES, Json, ProgramTest, main, run

SHARED = Path(os.environ.get("SINEW_SHARED_DIR") or "/nonexistent")
FOX, HARE, BEAR = (EXAMPLES / f"{name}.glb" for name in ("character", "hare", "bear"))


def skeleton_of(path):
    data = path.read_bytes()
    nodes = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])["nodes"]
    kept = ("name", "children", "translation", "rotation", "scale")
    return {"asset": {"version": "2.0"}, "nodes": [{key: node[key] for key in kept if key in node} for node in nodes]}


class Maps(ProgramTest):
    def described(self, *words) -> Json:
        """The humanoid part of `sinew info`, with names for nodes."""
        result = run("info", "--json", *words)
        self.assertEqual(result.returncode, 0, result.stderr)
        info = json.loads(result.stdout)
        roles = {role: info["nodes"][node]["name"] for role, node in info["humanoid"]["roles"].items()}
        return info["humanoid"] | {"roles": roles, "warnings": result.stderr}

    def test_info_shows_the_map_or_why_there_is_none(self):
        self.assertRegex(self.output("info", BEAR), r"@leftLowerArm +lowerarm_l\n")
        self.assertIn("No humanoid: it has too few nodes", self.output("info", self.rig))
        self.assertEqual(self.described(FOX)["roles"]["rightLowerLeg"], "Shin_R")

    def test_a_saved_map_is_corrected_and_given_back(self):
        saved = self.folder / "map.json"
        self.output("info", HARE, "--save-humanoid", saved)
        found = self.described(HARE)["roles"]
        self.assertEqual(self.described(HARE, "--humanoid", saved)["roles"], found)
        self.write("map.json", json.loads(saved.read_text()) | {"neck": None})
        del found["neck"]
        self.assertEqual(self.described(HARE, "--humanoid", saved)["roles"], found)
        self.assertEqual(self.described(self.take(model=str(HARE), humanoid="map.json"))["roles"], found)
        self.assertEqual(self.described(self.take(model=str(HARE), humanoid={"neck": None}))["roles"], found)
        self.refused(1, "map.json", "info", HARE, "--humanoid", saved, "--save-humanoid", saved)

    def test_faults_are_named_with_their_place(self):
        for text, words in [
            ('{\n"head": "Haed"}', 'map.json:2:9: head: no node matches "Haed"'),
            ('{"lefthand": "Hand_L"}', "leftHand"),
            ('{"head": "Neck", "neck": "Neck"}', "is both neck and head"),
            ('{"head": "Neck", "neck": "Head"}', "head hangs from neck"),
            ('{"head": 99}', "node 99"),
            ('{"head": true}', "head"),
            ('{"version": 2}', "newer sinew"),
            ("[]", "must be an object"),
        ]:
            with self.subTest(text):
                self.refused(1, words, "info", FOX, "--humanoid", self.write("map.json", text))
        self.refused(1, "absent.json", "info", FOX, "--humanoid", self.folder / "absent.json")

    def test_convert_keeps_what_was_given(self):
        first, second = self.folder / "a.glb", self.folder / "b.glb"
        self.output("convert", FOX, "--humanoid", self.write("map.json", {"neck": None, "jaw": "Ear_L"}), "-o", first)
        self.output("convert", first, "-o", second)
        kept = self.described(second)
        self.assertEqual((kept["given"], kept["roles"]["jaw"]), (["neck", "jaw"], "Ear_L"))
        self.assertNotIn("neck", kept["roles"])

    def test_a_vrms_own_map_wins(self):
        gltf = skeleton_of(HARE)
        found = json.loads(self.output("info", "--json", HARE))["humanoid"]["roles"]
        names = self.described(HARE)["roles"]
        own = {role: node for role, node in found.items() if role != "neck"} | {"jaw": found["leftToes"]}
        del own["leftToes"]
        expected = {role: gltf["nodes"][node]["name"] for role, node in own.items()}

        def older(role):
            return role.replace("ThumbProximal", "ThumbIntermediate").replace("ThumbMetacarpal", "ThumbProximal")

        for extension, bones in [
            ("VRMC_vrm", {role: {"node": node} for role, node in own.items()}),
            ("VRM", [{"bone": older(role), "node": node} for role, node in own.items()]),
        ]:
            path = self.write("a.gltf", gltf | {"extensions": {extension: {"humanoid": {"humanBones": bones}}}})
            self.assertEqual(self.described(path)["roles"], expected)
            corrected = self.described(path, "--humanoid", self.write("map.json", {"neck": found["neck"]}))
            self.assertEqual(corrected["roles"], expected | {"neck": names["neck"]})
        for bones in [{"head": {"node": 999}}, {"neck": {"node": found["neck"]}, "head": {"node": found["neck"]}}]:
            path = self.write("a.gltf", gltf | {"extensions": {"VRMC_vrm": {"humanoid": {"humanBones": bones}}}})
            repaired = self.described(path)
            self.assertEqual(repaired["roles"], names)
            self.assertIn("warning", repaired["warnings"])

    def test_roles_stand_for_nodes_throughout_a_take(self):
        def played(model, path):
            layer = {"name": "Arms", "mask": {path("leftUpperArm"): {"children": True}}, "states": [{"name": "Lift"}]}
            turns = [[0, 0, 0, 1], [0, 0, 0.6, 0.8]]
            lift = [{"node": path(arm), "channel": "rotation", "times": [0, 1], "values": turns} for arm in arms]
            take = self.take(
                model=str(model),
                duration=0.5,
                clips=[{"name": "Lift", "curves": lift}],
                graph={"layers": [layer]},
                constraints=[
                    {"name": "reach", "type": "twoBoneIk", "node": path("rightHand")},
                    {"name": "look", "type": "lookAt", "node": path("head"), "root": path("upperChest")},
                ],
                rootMotion={"node": path("hips")},
                attachments=[{"model": str(EXAMPLES / "sword.glb"), "node": path("leftHand")}],
                script=[
                    {"do": "setTarget", "constraint": name, "target": [-0.2, 0.8, 0.2]} for name in ("reach", "look")
                ],
            )
            return self.output("sample", take)

        arms = ("leftUpperArm", "rightUpperArm")
        for model in (FOX, HARE, BEAR):
            names = self.described(model)["roles"]
            names.setdefault("upperChest", names["neck"])
            self.assertEqual(played(model, "@{}".format), played(model, names.get))

    @unittest.skipUnless((SHARED / "motion").is_dir(), "needs the public models")
    def test_public_rigs(self):
        pairs = json.loads((SHARED / "motion/pairs.json").read_text())
        roles = dict(arm="UpperArm", elbow="LowerArm", wrist="Hand", hip="UpperLeg", knee="LowerLeg", ankle="Foot")
        for file, rig in {entry["file"]: entry["rig"] for entry in pairs["motions"] + pairs["bodies"]}.items():
            found = self.described(SHARED / file if file.startswith("models") else SHARED / "motion" / file)["roles"]
            for side, word in zip(("left", "right"), pairs["rigs"][rig]["sides"]):
                for joint, pattern in pairs["rigs"][rig]["joints"].items():
                    self.assertEqual(found[side + roles[joint]], pattern.replace("*", word), file)
        for name in ("Fox", "RecursiveSkeletons"):
            self.assertEqual(self.described(SHARED / f"models/{name}/{name}.glb")["roles"], {})


if __name__ == "__main__":
    main()
