"""The ways that a file may be saved, what is left out of it, and what is wrong with it."""

import math
import struct
import zlib

import maker
from playing import TRIANGLE, FbxTest, main
from records import Array, Raw
from scene import Scene, baked


def plain_arm(version=7400):
    scene = maker.arm(version)
    scene.objects["Texture"].name = "Unknown"
    return scene


def find(scene, subtype):
    return next(record for record in scene.objects.children if subtype in (record.name, record.values[2]))


class Forms(FbxTest):
    def test_every_form_plays_the_same(self):
        expected = self.play(plain_arm(), 3)
        text = plain_arm().text()
        forms = [plain_arm(version).binary() for version in (7000, 7500, 7700)]
        forms += [plain_arm(7500).binary(compress=False, big_endian=True), plain_arm().binary(big_endian=True)]
        forms += [text, b"\xef\xbb\xbf" + text, text + b"\0", text.split(b"\n", 1)[1], plain_arm(7100).text()]
        forms += [text.replace(b"\n", end) for end in (b"\r\n", b"\r", b' ; a comment: {, "\n')]
        forms += [text.replace(b",-20.0,", b"\n,-2E+001, "), text.replace(b"FBXVersion", b"Other")]
        for number, content in enumerate(forms):
            with self.subTest(number):
                self.assertEqual(self.play(content, 3), expected)

    def test_names_stay_as_they_are(self):
        names = ["mixamorig:Hips", "a::b", 'say "hi"; {', "骨 é", "Twin", "Twin"]
        scene = Scene()
        for name in names:
            scene.node(name)
        self.assertEqual(self.names(scene), names)
        self.assertEqual(self.names(scene.text()), names)

    def test_the_scale_option_replaces_the_unit(self):
        self.assertIn(
            '"translation": [0, 50, 0]', self.output(plain_arm(), "sample", self.path, "--frames", 0, "--scale", 0.5)
        )

    def test_other_versions_are_refused_with_what_to_do(self):
        for version in 6100, 7800:
            for content in Scene(version).binary(), Scene(version).text():
                self.refused(content, f"FBX version {version}, and only 7000 to 7700 are read; export it again")


class Omissions(FbxTest):
    def test_cameras_lights_and_control_curves_change_nothing(self):
        scene = plain_arm()
        for kind, subtype in ("NodeAttribute", "Camera"), ("NodeAttribute", "Light"), ("Geometry", "NurbsCurve"):
            scene.connect(scene.add(kind, "", subtype), scene.node(subtype))
        scene.connect(find(scene, "Model"), scene.add("Constraint", "Off", Active=0), "Constrained Object")
        self.assertEqual(len(self.names(scene)), 7)

    def test_what_changes_the_picture_gets_one_warning(self):
        def nurbs(scene):
            scene.connect(scene.add("Geometry", "", "NurbsSurface"), scene.node("Ball"))

        def constraint(scene):
            scene.connect(find(scene, "Model"), scene.add("Constraint", "Aim"), "Constrained Object")

        def dual_quaternions(scene):
            find(scene, "Skin").add("SkinningType", "DualQuaternion")

        def cache(scene):
            scene.connect(scene.add("Deformer", "", "VertexCacheDeformer"), find(scene, "Mesh"))

        def fading(scene):
            scene.animate(find(scene, "AnimationLayer"), find(scene, "Material"), "DiffuseColor", baked([0, 1]), 0, 0)

        def lines(scene):
            scene.mesh(scene.node("Wire"), TRIANGLE, [(0, 1), (2,)])

        cases = {
            nurbs: 'Model "Ball": NURBS are left out',
            constraint: 'Constraint "Aim": constraints are left out',
            dual_quaternions: 'Deformer "Skin": dual-quaternion skinning is played as linear',
            cache: 'Model "Arm": vertex caches are left out',
            fading: 'Material "Skin": the animation of "DiffuseColor" is left out',
            lines: 'Model "Wire": polygons of 1 or 2 corners are left out',
        }
        for add, warning in cases.items():
            scene = plain_arm()
            add(scene)
            add(scene)
            self.info(scene, warning=warning)


class Faults(FbxTest):
    def with_array(self, subtype, name, value):
        scene = plain_arm()
        find(scene, subtype)[name].values = [value]
        return scene

    def test_a_fault_names_its_object_and_in_text_its_line(self):
        cases = [
            ("Mesh", "Vertices", Array("d", [0, 0]), r"Geometry \d+: Vertices: its 2 numbers are not 3 for each"),
            ("Mesh", "Vertices", Array("d", [0, math.nan, 0]), "vertex 0 is NaN"),
            ("Mesh", "Vertices", Array("d", [0, 1e300, 0]), "too large for floats"),
            ("Mesh", "Vertices", "words", "it must be numbers"),
            ("Mesh", "PolygonVertexIndex", Array("i", [0, 1, ~6]), "entry 2 names vertex 6, but there are 6"),
            ("Cluster", "Weights", Array("d", [1]), r"Deformer \d+: it has 4 indexes and 1 weights"),
            ("Cluster", "Transform", Array("d", [1]), "Transform has 1 numbers, not 16"),
            ("Shape", "Indexes", Array("i", [1]), "it has 1 indexes, and 6 numbers"),
            ("AnimationCurve", "KeyTime", Array("l", [5, 4]), "KeyTime: the time of key 1 is out of order"),
            ("AnimationCurve", "KeyTime", Array("l", [5]), r"AnimationCurve \d+: it has 1 times and 2 values"),
            ("AnimationCurve", "KeyValueFloat", Array("f", [0, math.inf]), "a key's value is not finite"),
        ]
        for subtype, name, value, words in cases:
            scene = self.with_array(subtype, name, value)
            self.refused(scene, words)
            self.refused(scene.text(), rf"line \d+: .*{words}")

    def test_what_has_one_clear_meaning_is_repaired(self):
        self.info(self.with_array("Cluster", "Indexes", Array("i", [0, 1, 2, 99])), warning="that the mesh lacks")
        self.info(self.with_array("Shape", "Indexes", Array("i", [2, -1])), warning="it moves vertex -1")
        scene = plain_arm()
        find(scene, "Mesh")["LayerElementUV"]["UV"].values = [Array("d", [0, 0])]
        self.info(scene, warning="LayerElementUV: some corners name values that are not there")
        scene = Scene()
        scene.connect(scene.node("Child", scene.node("First")), scene.node("Second"))
        self.assertEqual(self.info(scene, warning="several parents")["nodes"][1]["path"], "First/Child")
        self.info(Scene(UnitScaleFactor=0.0), warning="taken to be a centimetre")
        self.info(Scene(UpAxis=0), warning="Y is taken to be up")

    def test_faults_of_nodes(self):
        scene = Scene()
        first = scene.node("First")
        scene.connect(first, scene.node("Second", first))
        self.refused(scene, 'Model "First": its parents form a loop')
        for value, words in (math.nan, '"Lcl Translation" is not finite'), (1e300, "its transform is too large"):
            scene = Scene()
            scene.node("Far", T=(value, 0, 0))
            self.refused(scene, f'Model "Far": .*{words}')

    def test_faults_of_text(self):
        start = b"; FBX 7.4.0 project file\r\nObjects: {\r\n"
        self.refused(start + b"}\r\n}", 'line 4: this "}" closes nothing')
        self.refused(start + b'\tModel: 1, "Model::A', "line 3: the file is cut short in a string")
        self.refused(start + b'\tModel: 1, "Model::A", "" {', 'line 3: Model "A": the file is cut short')
        self.refused(start + b"\t1, 2 }", "line 3: a name and a colon must come before a value")
        self.refused(start + b"\tA: \1 }", "line 3: there is a byte that is not text")
        self.refused(start + b"}", "it has no Connections")

    def test_a_binary_file_that_was_saved_as_text(self):
        self.refused(plain_arm().binary().replace(b"\0", b" "), "as when a binary file is saved as text")

    def test_arrays_that_lie_about_their_size(self):
        def packed(count, stream):
            return self.with_array("Mesh", "Vertices", Raw(b"d" + struct.pack("<III", count, 1, len(stream)) + stream))

        stream = zlib.compress(bytes(24 * 6))
        self.refused(packed(2**28 - 1, stream), "bytes cannot hold 268435455 numbers")
        for count, damaged in (15, stream), (21, stream), (18, stream[:-1] + b"?"), (18, stream[:5]):
            self.refused(packed(count, damaged), "Vertices: .* does not inflate")


class Limits(FbxTest):
    def past_memory(self, scene):
        result = self.run_on(scene, "info", self.path, "--memory-limit", 8)
        self.assertEqual(result.returncode, 1)
        self.assertIn("past the memory limit", result.stderr)

    def test_nesting(self):
        scene = Scene()
        record = scene.objects
        for _ in range(201):
            record = record.add("Deeper")
        for content in scene.binary(), scene.text():
            self.refused(content, "the nesting of records is past the depth limit of 200")

    def test_inflation(self):
        scene = plain_arm()
        find(scene, "Mesh")["Vertices"].values = [Array("d", [0] * 1200000)]
        self.past_memory(scene)

    def test_a_take_of_years(self):
        scene = Scene()
        scene.take("Years", 2 * 10**9)
        self.refused(scene, 'AnimationStack "Years": its number of frames is past the key limit')

    def test_what_is_shared_is_paid_for_at_each_use(self):
        scene = Scene()
        layer = scene.layer(scene.take("First", 999))
        scene.animate(layer, scene.node("Node"), "R", baked(range(1000)), 0, 0)
        for i in range(500):
            scene.connect(layer, scene.take(f"Again {i}", 999))
        self.past_memory(scene)
        scene = Scene()
        mesh = scene.mesh(
            scene.node("First"), [(i, i % 7, 0) for i in range(3000)], [range(i, i + 3) for i in range(2998)]
        )
        for i in range(500):
            scene.connect(mesh, scene.node("Again", GeometricTranslation=(i, 0, 0)))
        self.past_memory(scene)


class LongTakes(FbxTest):
    def test_one_with_too_many_frames_to_play_is_still_listed_and_converted(self):
        scene = Scene()
        stop = 30 * 200000
        scene.animate(scene.layer(scene.take("Days", stop)), scene.node("Sun"), "T", baked([0, 1], every=stop), 0, 0)
        self.output(scene, "convert", self.path, "-o", self.folder / "out.glb")
        self.assertEqual(self.info((self.folder / "out.glb").read_bytes())["clips"][0]["duration"], 200000)
        self.assertIn("past the limit of 10000000 frames", self.run_on(scene, "sample", self.path).stderr)


main()
