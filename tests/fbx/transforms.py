"""Where nodes and their meshes are: the transform formula, inherited scale, axes and units."""

import itertools
import random

import formula
from playing import TRIANGLE, FbxTest, flat, main, origin, world
from scene import Scene, baked

SHIFTS = "T", "RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot", "GeometricTranslation"
TURNS = "R", "PreRotation", "PostRotation", "GeometricRotation"


def random_node(rng, **fixed):
    def vector(low, high):
        return [rng.uniform(low, high) for _ in range(3)]

    node = {name: vector(-1, 1) for name in SHIFTS} | {name: vector(-400, 400) for name in TURNS}
    return node | {"S": vector(0.5, 1.5), "GeometricScaling": vector(0.5, 2), "RotationOrder": rng.randrange(6)} | fixed


def chain_scene(nodes, later=None, frames=4, **settings):
    """Each node has a triangle. In the take, what `later` gives for a node goes there in a straight line."""
    scene = Scene(**settings)
    layer = scene.layer(scene.take("Move", frames))
    record = None
    for i, node in enumerate(nodes):
        record = scene.node(f"N{i}", record, **node)
        scene.mesh(record, TRIANGLE, [(0, 1, 2)])
        for name, ends in (later[i] if later else {}).items():
            scene.animate(layer, record, name, *(baked(pair, every=frames) for pair in zip(node[name], ends)))
    return scene


def partway(nodes, later, share):
    def lerp(a, b):
        return [x + (y - x) * share for x, y in zip(a, b)]

    return [node | {name: lerp(node[name], end) for name, end in ends.items()} for node, ends in zip(nodes, later)]


class Transforms(FbxTest):
    def check(self, frame, nodes, space=formula.scaling(formula.ONE)):
        for i, matrix in enumerate(formula.chain(nodes)):
            matrix = formula.product(space, matrix)
            self.near(origin(frame, i), formula.apply(matrix, formula.ZERO))
            placed = formula.product(matrix, formula.geometric(nodes[i]))
            expected = [formula.apply(placed, point) for point in TRIANGLE]
            # Helpers come last, and a mirror reverses the corners.
            got = next(m["positions"] for m in frame["meshes"] if m["node"] == self.mesh_nodes[i])
            self.near(flat(sorted(got, key=sum)), flat(sorted(expected, key=sum)))

    def check_take(self, nodes, later, space=formula.scaling(formula.ONE), **settings):
        """Returns the number of helper nodes."""
        scene = chain_scene(nodes, later, **settings)
        info = self.info(scene)
        self.mesh_nodes = [mesh["node"] for mesh in info["meshes"]]
        self.check(self.play(scene)[0], nodes, space)
        for number, frame in enumerate(self.play(scene, 4)):
            self.check(frame, partway(nodes, later, number / 4), space)
        return len(info["nodes"]) - len(nodes)

    def test_the_whole_formula_needs_no_helper(self):
        rng = random.Random(1)
        for order in range(6):
            nodes = [random_node(rng, RotationOrder=order) for _ in range(3)]
            moved = [["R"], ["T", "S"], ["PreRotation", "PostRotation", *SHIFTS[1:5]]]
            later = [{name: random_node(rng)[name] for name in moved[(order + i) % 3]} for i in range(3)]
            self.assertEqual(self.check_take(nodes, later), 0)

    def test_uneven_scale_that_is_inherited_without_shear_gets_helpers(self):
        rng = random.Random(2)
        for kind, moved in itertools.product((0, 2), ("T", "R", "S")):
            nodes = [random_node(rng, InheritType=kind) for _ in range(4)]
            later = [{moved: random_node(rng)[moved]} if i % 2 == 0 else {} for i in range(4)]
            self.assertEqual(self.check_take(nodes, later), 3)
        self.assertEqual(self.names(chain_scene(nodes))[4:], ["N0_scale", "N1_scale", "N2_scale"])

    def test_even_scale_needs_no_helper(self):
        rng = random.Random(3)
        for kind in 0, 2:
            nodes = [random_node(rng, InheritType=kind, S=[size] * 3) for size in (2, 0.5, 3)]
            self.assertEqual(self.check_take(nodes, [{"S": [2.5] * 3}, {"R": [9, 8, 7]}, {}]), 0)

    def test_uneven_scale_along_the_childs_axes_needs_no_helper(self):
        for kind in 0, 2:
            nodes = [{"S": [1, 2, 3]}, {"T": [1, 1, 1], "R": [90, 0, 0], "InheritType": kind}]
            self.assertEqual(self.check_take(nodes, [{"S": [1.2, 2, 2.5]}, {}]), 0)

    def test_a_child_that_ignores_scale_keeps_its_size_while_its_parent_vanishes(self):
        nodes, later = [{"S": [1, 1, 1]}, {"T": [1, 0, 0], "InheritType": 2}], [{"S": [0, 0, 0]}, {}]
        self.assertEqual(self.check_take(nodes, later), 1)
        for frame in self.play(chain_scene(nodes, later), 4, parts=3):
            self.near(world(frame, 1)[1], [0, 1, 0, 0])

    def test_every_choice_of_axes(self):
        rng = random.Random(4)
        for number, axes in enumerate(itertools.permutations(range(3))):
            for signs in (1, 1, 1), [(-1, 1, 1), (1, -1, 1), (1, 1, -1)][number % 3]:
                settings = {"UnitScaleFactor": 30.48}
                for name, axis, sign in zip(("CoordAxis", "UpAxis", "FrontAxis"), axes, signs):
                    settings |= {name: axis, f"{name}Sign": sign}
                space = [[0.3048 * sign * (i == axis) for i in range(4)] for axis, sign in zip(axes, signs)]
                nodes = [random_node(rng), random_node(rng, InheritType=number % 3)]
                later = [{"R": [10, 20, 30], "T": [1, 2, 3]}, {"R": [0, 0, 0]}]
                self.check_take(nodes, later, [*space, [0, 0, 0, 1]], **settings)

    def test_units_and_axes_leave_scales_at_1(self):
        for settings in {"UnitScaleFactor": 2.54}, {"UpAxis": 2, "FrontAxis": 1}, {"CoordAxisSign": -1}:
            (frame,) = self.play(chain_scene([{}, {"T": [1, 2, 3]}], **settings))
            self.assertEqual([node["scale"] for node in frame["nodes"]], [[1, 1, 1]] * 2)

    def test_blenders_scale_of_100_is_taken_with_the_unit(self):
        for size, creator in (100, "Other"), (45, "Blender (stable FBX IO)"):
            nodes = [{"S": [size] * 3, "T": [0, 50, 0]}, {"T": [1, 2, 3]}]
            settings = {"creator": creator, "UnitScaleFactor": 1.0}
            self.check_take(nodes, [{"S": [size * 2] * 3}, {}], formula.scaling([0.01] * 3), **settings)
            root, child = self.play(chain_scene(nodes, **settings))[0]["nodes"]
            self.near(root["scale"] + child["translation"], [size / 100] * 3 + [1, 2, 3])

    def test_a_template_gives_what_a_node_leaves_out(self):
        scene = Scene()
        scene.template("Model", RotationActive=0, T=(0, 5, 0))
        turns = {"R": (10, 20, 30), "PreRotation": (0, 0, 90), "RotationOrder": 5}
        scene.node("Inactive", **turns)
        scene.node("Active", RotationActive=1, **turns)
        (frame,) = self.play(scene)
        self.near(flat(world(frame, 0)), flat(formula.local({"T": (0, 5, 0), "R": turns["R"]})))
        self.near(flat(world(frame, 1)), flat(formula.local({"T": (0, 5, 0), **turns})))

    def test_a_long_chain(self):
        scene, node = Scene(), None
        for i in range(5000):
            node = scene.node("Link", node, T=(0, 1, 0), InheritType=i % 3)
        self.near(origin(self.play(scene)[0], 4999), [0, 5000, 0])


main()
