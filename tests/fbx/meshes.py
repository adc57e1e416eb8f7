"""Meshes, skins, blend shapes and materials. What sampling does not show is read from a converted GLB."""

import json
import math
import random
import struct

import formula
import maker
from playing import TRIANGLE, FbxTest, flat, main
from records import Array
from scene import Scene, baked

SQUARE = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
RED, BLUE = maker.png((255, 0, 0)), maker.png(*[(0, 0, 255)] * 40)


def with_mesh(points=TRIANGLE, polygons=((0, 1, 2),), properties={}, **options):
    scene = Scene(**options)
    node = scene.node("Body", **properties)
    return scene, node, scene.mesh(node, points, polygons)


def area_vector(a, b, c):
    u, v = [[q - p for p, q in zip(a, end)] for end in (b, c)]
    return [(u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2]) / 2 for i in range(3)]


class Glb:
    def __init__(self, content):
        (size,) = struct.unpack_from("<I", content, 12)
        self.json, self.binary = json.loads(content[20:][:size]), content[28:][size:]

    def view(self, index):
        view = self.json["bufferViews"][index]
        start = view.get("byteOffset", 0)
        return self.binary[start:][: view["byteLength"]]

    def rows(self, index):
        accessor = self.json["accessors"][index]
        width = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        row = struct.Struct("<" + {5121: "B", 5123: "H", 5125: "I", 5126: "f"}[accessor["componentType"]] * width)
        view, start = self.view(accessor["bufferView"]), accessor.get("byteOffset", 0)
        return [row.unpack_from(view, start + i * row.size) for i in range(accessor["count"])]

    def corners(self, attribute, primitive=0):
        primitive = self.json["meshes"][0]["primitives"][primitive]
        rows = self.rows(primitive["attributes"][attribute])
        return [rows[i] for (i,) in self.rows(primitive["indices"])]

    def triangles(self):
        corners = iter(self.corners("POSITION"))
        return list(zip(corners, corners, corners))

    def images(self):
        return [self.view(image["bufferView"]) for image in self.json.get("images", [])]


class MeshTest(FbxTest):
    def convert(self, scene, warning=None):
        self.output(scene, "convert", self.path, "-o", self.folder / "out.glb", warning=warning)
        return Glb((self.folder / "out.glb").read_bytes())

    def positions(self, scene, warning=None):
        return flat(self.play(scene, warning=warning)[0]["meshes"][0]["positions"])


class Meshes(MeshTest):
    def test_concave_polygons_are_covered_exactly(self):
        rng = random.Random(1)
        for count in 4, 4, 5, 9, 16, 17, 300:
            radii = [0.2 if i == count % 3 else rng.uniform(0.3, 2) for i in range(count)]
            angles = [0, 2, 3.1, 4.2] if count == 4 else [2 * math.pi * i / count for i in range(count)]
            outline = [(r * math.cos(a), r * math.sin(a), 0) for r, a in zip(radii, angles)]
            area = sum(area_vector((0, 0, 0), outline[i - 1], outline[i])[2] for i in range(count))
            turn = formula.rotation([rng.uniform(0, 360) for _ in range(3)])
            scene, _, _ = with_mesh([formula.apply(turn, point) for point in outline], [range(count)])
            triangles = self.convert(scene).triangles()
            self.assertEqual(len(triangles), count - 2)
            self.near([sum(math.hypot(*area_vector(*triangle)) for triangle in triangles)], [area])

    def test_a_winding_corridor_of_many_corners_is_cut_within_a_small_budget(self):
        turns = [(1 + i / 100, 2 * math.pi * i / 200) for i in range(10000)]
        walls = [(r + 1, a) for r, a in turns] + turns[::-1]
        outline = [(r * math.cos(a), r * math.sin(a), 0) for r, a in walls]
        area = sum(area_vector((0, 0, 0), outline[i - 1], outline[i])[2] for i in range(len(outline)))
        scene, _, _ = with_mesh(outline, [range(len(outline))])
        self.info(scene, "--memory-limit", 32)
        self.near([sum(abs(area_vector(*triangle)[2]) for triangle in self.convert(scene).triangles())], [area])

    def test_a_dart_is_cut_at_its_dent_wherever_it_starts(self):
        for start in range(4):
            scene, _, _ = with_mesh(
                [(0, 1, 0), (2, 0, 0), (0, 3, 0), (-2, 0, 0)], [[(start + i) % 4 for i in range(4)]]
            )
            self.near([area_vector(*triangle)[2] for triangle in self.convert(scene).triangles()], [2, 2])

    def test_a_polygon_without_area_or_that_crosses_itself_is_still_cut(self):
        for points in [(i, 0, 0) for i in range(5)], [(0, 0, 0), (1, 1, 0), (1, 0, 0), (0, 1, 0), (0, 0.5, 0)]:
            self.assertEqual(self.info(with_mesh(points, [range(5)])[0])["meshes"][0]["indices"], 9)

    def test_faces_and_normals_point_outwards_under_mirrors_and_stretching(self):
        for sign, size in (1, (1, 2, 3)), (-1, (1, 2, 3)), (1, (1, -2, 3)), (-1, (-1, 1, 1)):
            scene, _, mesh = with_mesh(properties={"GeometricScaling": size}, FrontAxisSign=sign)
            scene.element(mesh, "Normal", "AllSame", [area_vector(*TRIANGLE)])
            glb = self.convert(scene)
            (triangle,) = glb.triangles()
            face = area_vector(*triangle)
            self.assertGreater(sum(x * y for x, y in zip(face, triangle[0])), 0)
            self.near(glb.corners("NORMAL")[0], [x / math.hypot(*face) for x in face])

    def test_each_mapping_with_and_without_indices(self):
        polygons = [(0, 1, 2), (0, 2, 3)]
        values = [(i / 8, i / 16) for i in range(6)]
        entries = {"ByPolygonVertex": range(6), "ByVertice": flat(polygons), "ByPolygon": [0] * 3 + [1] * 3}
        for mapping, used in (entries | {"AllSame": [0] * 6}).items():
            for indices in [], [5, 4, 3, 2, 1, 0]:
                scene, _, mesh = with_mesh(SQUARE, polygons)
                scene.element(mesh, "UV", mapping, values, indices)
                expected = [values[indices[i] if indices else i] for i in used]
                self.assertEqual(self.convert(scene).corners("TEXCOORD_0"), [(u, 1 - v) for u, v in expected])

    def test_corners_that_agree_share_a_vertex(self):
        for last, vertices in ((0, 0, 1), 4), ((0, 1, 0), 6):
            scene, _, mesh = with_mesh(SQUARE, [(0, 1, 2), (0, 2, 3)])
            scene.element(mesh, "Normal", "ByPolygonVertex", [(0, 0, 1)] * 3 + [last] * 3)
            self.assertEqual(self.info(scene)["meshes"][0]["vertices"], vertices)

    def test_hidden_nodes_and_coarser_levels_of_detail_are_not_drawn(self):
        scene = Scene()
        hidden, group = scene.node("Hidden", Visibility=0.0), scene.add("Model", "Levels", "LodGroup")
        nodes = [scene.node("A", hidden), scene.node("B", hidden, **{"Visibility Inheritance": 0})]
        for node in *nodes, scene.node("Fine", group), scene.node("Coarse", group):
            scene.mesh(node, TRIANGLE, [(0, 1, 2)])
        self.assertEqual([mesh["hidden"] for mesh in self.info(scene)["meshes"]], [True, False, False, True])

    def test_instances_have_their_own_geometric_transforms(self):
        scene, _, mesh = with_mesh()
        scene.connect(mesh, scene.node("Moved", T=(5, 0, 0)))
        scene.connect(mesh, scene.node("Shifted", GeometricTranslation=(0, 7, 0)))
        firsts = [mesh["positions"][0] for mesh in self.play(scene)[0]["meshes"]]
        self.assertEqual(firsts, [[1, 0, 0], [6, 0, 0], [1, 7, 0]])


class Skins(MeshTest):
    def test_the_arm_bends_and_flexes(self):
        for content in maker.arm().binary(), maker.arm().text():
            (self.folder / "skin.png").write_bytes(RED)
            bent = sorted(self.play(content, 30, "Bend")[30]["meshes"][0]["positions"])
            self.near(flat(bent[2:]), flat([(-0.2, 0, 0), (-0.1, 0.9, 0), (0.1, 1.1, 0), (0.2, 0, 0)]))
            self.near(flat(sorted(bent[:2], key=sum)), flat([(-1, 0.8, 0), (-1, 1.2, 0)]))
            self.near(max(self.play(content, 15, "Flex")[15]["meshes"][0]["positions"]), (0.25, 1, 0))

    def test_many_influences_in_a_left_handed_file_with_a_point_that_has_none(self):
        rng = random.Random(2)
        body = {"T": (1, 2, 3), "R": (30, 0, 0), "GeometricRotation": (0, 40, 0), "GeometricTranslation": (1, 0, 0)}
        scene, _, mesh = with_mesh(properties=body, CoordAxisSign=-1, UnitScaleFactor=10.0)
        skin, blend = scene.skin(mesh), [0, 0, 0]
        point = formula.apply(formula.geometric(body), TRIANGLE[0])
        for i in range(1, 12):
            joint, bound = ({name: [rng.uniform(-50, 50) for _ in range(3)] for name in "TR"} for _ in range(2))
            scene.cluster(skin, scene.node(f"J{i}", **joint), {0: i, 1: 0}, formula.local(bound))
            moved = formula.apply(formula.product(formula.local(joint), formula.local(bound)), point)
            blend = [x + y * i / 66 for x, y in zip(blend, moved)]
        rest = [formula.apply(formula.product(formula.local(body), formula.geometric(body)), p) for p in TRIANGLE]
        expected = [(-x / 10, y / 10, z / 10) for x, y, z in (blend, rest[2], rest[1])]
        self.near(self.positions(scene), flat(expected))
        self.assertEqual(self.info(scene)["meshes"][0]["influences"], 11)

    def test_a_skin_follows_its_joints_scale_to_a_helper(self):
        scene, _, mesh = with_mesh()
        joint = scene.node("Joint", S=(1, 2, 3))
        scene.node("Child", joint, R=(10, 20, 30), InheritType=2)
        scene.cluster(scene.skin(mesh), joint, {0: 1, 1: 1, 2: 1}, maker.shifted(0))
        self.near(self.positions(scene), [1, 0, 0, 0, 4, 0, 0, 0, 9])

    def test_a_cluster_without_a_matrix_is_bound_at_rest(self):
        scene, _, mesh = with_mesh(properties={"T": (0, 0, 1)})
        scene.cluster(scene.skin(mesh), scene.node("Joint", T=(4, 5, 6), R=(7, 8, 9)), {0: 1, 1: 1, 2: 1}, None)
        self.near(self.positions(scene), [1, 0, 1, 0, 2, 1, 0, 0, 4])


class Shapes(MeshTest):
    def test_in_betweens_are_passed_through_and_the_outermost_go_on(self):
        cases = [
            ({100: 4}, {-50: -2, 0: 0, 25: 1, 150: 6}),
            ({100: 4, 50: 1}, {-50: -1, 25: 0.5, 50: 1, 75: 2.5, 100: 4, 150: 7}),
            ({-50: 8, 20: 1, 60: 5, 100: 3}, {-100: 16, -25: 4, 0: 0, 10: 0.5, 40: 3, 80: 4, 140: 1}),
        ]
        for stops, expected in cases:
            scene, _, mesh = with_mesh()
            channel = scene.channel(mesh, "Smile", {at: {0: (0, y, 0)} for at, y in stops.items()}, percent=100)
            scene.animate(scene.layer(scene.take("Talk", 9)), channel, "DeformPercent", baked(expected))
            frames = self.play(scene, len(expected) - 1)
            self.near([frame["meshes"][0]["positions"][0][1] for frame in frames], list(expected.values()))
            self.near(self.positions(scene)[:3], [1, stops[100], 0])
        names = self.convert(scene).json["meshes"][0]["extras"]["targetNames"]
        self.assertEqual(names, ["Smile@-50", "Smile@20", "Smile@60", "Smile"])

    def test_blenders_weights_are_for_vertices(self):
        scene, _, mesh = with_mesh(creator="Blender (stable FBX IO)")
        channel = scene.channel(mesh, "Smile", {100: {0: (4, 0, 0), 1: (4, 0, 0)}}, percent=100)
        channel["FullWeights"].values = [Array("d", [25, 50])]
        self.near(self.positions(scene)[:6], [2, 0, 0, 2, 2, 0])

    def test_the_shapes_of_version_7100_lie_in_their_mesh(self):
        scene, node, mesh = with_mesh(version=7100)
        layer = scene.layer(scene.take("Talk", 2))
        for name, owner, offset in ("Up", mesh, (0, 2, 0)), ("Out", node, (0, 0, 4)):
            scene.offsets(mesh.add("Shape", name), {0: offset})
            scene.animate(layer, owner, name, baked([0, 100], every=2))
        mesh["Properties70"].add("P", "Up", "Number", "", "A", 25.0)
        self.near(self.positions(scene)[:3], [1, 0.5, 0])
        self.near(self.play(scene, 1)[1]["meshes"][0]["positions"][0], [1, 1, 2])


class Materials(MeshTest):
    def textured(self, path, content=b"", **properties):
        scene, node, mesh = with_mesh()
        scene.element(mesh, "UV", "AllSame", [(0, 0)]).add("Name", "first")
        scene.element(mesh, "UV", "AllSame", [(1, 1)]).add("Name", "second")
        material = scene.material(node, "Skin", DiffuseColor=(0, 0, 0))
        scene.texture(material, "DiffuseColor", path, content, **properties)
        return scene, material

    def test_each_material_has_a_part_and_its_colours(self):
        scene, node, mesh = with_mesh(SQUARE, [(0, 1, 2), (0, 2, 3)])
        scene.element(mesh, "Material", "ByPolygon", [2, 0])
        scene.material(node, "Glass", DiffuseColor=(1, 0.5, 0), DiffuseFactor=0.5, TransparencyFactor=0.25)
        scene.material(node, "Unused")
        scene.material(node, "Lamp", EmissiveColor=(0, 1, 0), TransparencyFactor=1.0, **{"Maya|baseColor": (0, 0, 1)})
        glb = self.convert(scene)
        glass, lamp = (glb.json["materials"][each["material"]] for each in glb.json["meshes"][0]["primitives"])
        self.assertEqual((glass["name"], glass["alphaMode"], lamp["emissiveFactor"]), ("Glass", "BLEND", [0, 1, 0]))
        colors = [material["pbrMetallicRoughness"]["baseColorFactor"] for material in (glass, lamp)]
        self.assertEqual(colors, [[0.5, 0.25, 0, 0.75], [0, 0, 1, 1]])
        self.assertEqual(glb.corners("POSITION", 1), SQUARE[:3])

    def test_an_embedded_image_serves_every_texture_that_names_it(self):
        scene, material = self.textured("art\\skin.png")
        scene.texture(material, "EmissiveColor", "art\\skin.png", BLUE)
        for content in scene.binary(), scene.text():
            glb = self.convert(content)
            self.assertEqual(glb.images(), [BLUE])
            surface = glb.json["materials"][0]["pbrMetallicRoughness"]
            self.assertEqual((surface.get("baseColorFactor", [1] * 4), "baseColorTexture" in surface), ([1] * 4, True))

    def test_different_embedded_images_may_have_the_same_name(self):
        scene, material = self.textured("", RED)
        scene.texture(material, "EmissiveColor", "", BLUE)
        self.assertEqual(self.convert(scene).images(), [RED, BLUE])

    def test_an_image_is_found_near_the_model(self):
        cases = [
            ("art\\skin.png", "art/skin.png"),
            ("C:\\Users\\me\\skin.png", "skin.png"),
            ("../../skin.png", "model.fbm/skin.png"),
            ("skin.png", "textures/skin.png"),
            ("art/skin.TGA", "Textures/skin.png"),
        ]
        for given, found in cases:
            (self.folder / found).parent.mkdir(exist_ok=True)
            (self.folder / found).write_bytes(RED)
            self.assertEqual(self.convert(self.textured(given)[0]).images(), [RED])
            (self.folder / found).unlink()

    def test_no_texture_is_written_over_even_one_that_is_not_drawn(self):
        scene, material = self.textured("a.png", RED)
        scene.texture(material, "NormalMap", "C:\\art\\bumps.png")
        scene.texture(material, "SpecularColor", "gone.png").add("FileName", str(self.folder / "far" / "shine.png"))
        (self.folder / "far").mkdir()
        for name in "a.png", "bumps.png", "far/shine.png":
            (self.folder / name).write_bytes(RED)
            (self.folder / "out.glb").symlink_to(name)
            result = self.run_on(scene, "convert", self.path, "-o", self.folder / "out.glb")
            self.assertIn("own input files", result.stderr)
            self.assertEqual((self.folder / name).read_bytes(), RED)
            (self.folder / "out.glb").unlink()

    def test_an_image_that_cannot_be_had_is_a_warning(self):
        (self.folder / "secret.png").write_bytes(RED)
        self.path = self.folder / "inner" / "model.fbx"
        self.path.parent.mkdir()
        scene, _ = self.textured("..\\secret.png")
        self.info(scene, warning='put "secret.png" beside the model: "..\\secret.png" is outside')
        self.info(scene, "--allow-outside")
        self.info(self.textured("a.tga", bytes(40))[0], warning='"a.tga": it is not PNG, JPEG, WebP, TGA or BMP')

    def test_tga_and_bmp_are_kept_and_converted_to_png(self):
        tga = struct.pack("<3B9x2H2B", 0, 0, 2, 2, 1, 24, 0) + bytes([0, 0, 255] * 2)
        bmp = struct.pack("<2sI4xIIiiHH24x", b"BM", 62, 54, 40, 2, 1, 1, 24) + bytes([0, 0, 255] * 2) + bytes(2)
        (self.folder / "beside.tga").write_bytes(tga)
        scenes = self.textured("beside.tga"), self.textured("a.tga", tga), self.textured("a.bmp", bmp)
        ((image,),) = {tuple(self.convert(scene).images()) for scene, _ in scenes}
        self.assertEqual((image[:4], struct.unpack_from(">II", image, 16)), (b"\x89PNG", (2, 1)))

    def test_a_textures_set_wrapping_and_transform(self):
        settings = {"UVSet": "second", "WrapModeU": 1, "Scaling": (2, 4, 1), "Translation": (0.5, 0.25, 0)}
        glb = self.convert(self.textured("a.png", RED, **settings)[0])
        texture = glb.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
        transform = texture["extensions"]["KHR_texture_transform"]
        self.assertEqual((texture["texCoord"], glb.json["samplers"][0]["wrapS"]), (1, 33071))
        self.assertEqual((transform["scale"], transform["offset"]), ([2, 4], [0.5, -3.25]))

    def test_vertex_colours_are_used_where_there_is_no_texture(self):
        scene, _, mesh = with_mesh()
        scene.element(mesh, "Color", "AllSame", [(1, 0.5, 0, 0)])
        self.near(self.convert(scene).corners("COLOR_0")[0][:3], [1, 0.21404, 0])
        scene, _ = self.textured("a.png", RED)
        scene.element(scene.objects["Geometry"], "Color", "AllSame", [(0, 0, 0, 1)])
        self.assertNotIn("COLOR_0", self.convert(scene).json["meshes"][0]["primitives"][0]["attributes"])


main()
