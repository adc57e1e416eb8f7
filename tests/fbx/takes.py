"""Takes: their names and times, their keys, and their layers."""

import math

import formula
from playing import FbxTest, flat, main, origin, world
from scene import AUTO, CUBIC, FPS, HOLD, HOLD_NEXT, NO_OVERSHOOT, TCB, TIME_INDEPENDENT, WEIGHTED
from scene import Key, Scene, baked, ticks


def one_curve(keys, stop, start=0, to="T", **options):
    """Node 0 has the curve on its X, or for a rotation on its Z."""
    scene = Scene(**options)
    components = (0, 0, keys) if to == "R" else (keys, 0, 0)
    (curve,) = scene.animate(scene.layer(scene.take("Move", stop, start)), scene.node("Node"), to, *components)
    return scene, curve


def hermite(start, leaving, end, arriving, frames):
    """The values at each frame but the last. Slopes are a frame."""
    return [
        (2 * t**3 - 3 * t**2 + 1) * start
        + (t**3 - 2 * t**2 + t) * leaving * frames
        + (3 * t**2 - 2 * t**3) * end
        + (t**3 - t**2) * arriving * frames
        for t in (frame / frames for frame in range(frames))
    ]


class Keys(FbxTest):
    def xs(self, scene, frames, parts=1):
        return [origin(frame, 0)[0] for frame in self.play(scene, frames, parts=parts)]

    def test_takes_keep_their_names_and_start_at_their_own_start(self):
        scene, _ = one_curve(baked([0, 100], every=100), 25, start=10)
        scene.take("Armature|Empty", 60)
        clips = [(clip["name"], round(clip["duration"], 5)) for clip in self.info(scene)["clips"]]
        self.assertEqual(clips, [("Move", 0.5), ("Armature|Empty", 2)])
        self.near(self.xs(scene, 15), range(10, 26))

    def test_a_take_without_times_has_them_from_the_list_of_takes_or_from_its_keys(self):
        scene, _ = one_curve(baked([0, 12], every=12), 0)
        scene.objects["AnimationStack"].children.clear()
        self.near(self.xs(scene, 12), range(13))
        scene.root.add("Takes").add("Take", "Move").add("LocalTime", ticks(3), ticks(6))
        self.near(self.xs(scene, 4), [3, 4, 5, 6, 6])

    def test_mixamos_motion_has_its_files_name_even_beside_an_empty_take(self):
        scene = Scene()
        scene.layer(scene.take("Take 001", 9))
        scene.animate(scene.layer(scene.take("mixamo.com", 2)), scene.node("Hips"), "T", baked([0, 1, 2]), 0, 0)
        self.near(origin(self.play(scene, 2, "model")[2], 0), [2, 0, 0])

    def test_the_coarser_clock(self):
        scene, curve = one_curve(baked([0, 6], every=6), 6)
        scene.root["FBXHeaderExtension"].add("FBXHeaderVersion", 1004)
        scene.root["FBXHeaderExtension"].add("OtherFlags").add("TCDefinition", 0)
        curve["KeyTime"].values[0].items[1] = 141120000 // 5
        scene.objects["AnimationStack"].children.clear()
        self.near(self.xs(scene, 6), range(7))

    def test_constant_keys_jump(self):
        keys = [Key(0, 1, HOLD), Key(1, 2, HOLD), Key(2, 3, HOLD_NEXT), Key(3, 4), Key(4, 6), Key(4, 9)]
        self.near(self.xs(one_curve(keys, 4)[0], 4, parts=2), [1, 1, 2, 2, 3, 4, 4, 5, 9])

    def test_a_jump_on_a_late_frame_shows_on_that_frame(self):
        self.near(self.xs(one_curve(baked(range(700), HOLD), 699)[0], 699), range(700), 1e-6)

    def test_keys_between_frames_are_kept(self):
        values = [0, 5, -3, 2, 8, 0, 1, 7, 4]
        self.near(self.xs(one_curve(baked(values, every=0.25), 2)[0], 2, parts=4), values)

    def test_keys_that_come_once_a_frame_between_the_frames_are_sampled_at_the_frames(self):
        scene, _ = one_curve([Key(i - 0.5, value) for i, value in enumerate([0, 0, 8, 0, 4, 4])], 4)
        self.near(self.xs(scene, 4, parts=2), [0, 2, 4, 4, 4, 3, 2, 3, 4])

    def test_frames_between_keys_are_exact(self):
        scene, _ = one_curve(
            [
                Key(frame, frame**2, CUBIC, (2 * frame * FPS, 2 * (frame + 0.7) * FPS))
                for frame in (0.7 * i for i in range(9))
            ],
            5,
        )
        self.near(self.xs(scene, 5), [frame**2 for frame in range(6)])

    def test_cubic_keys_in_every_form_of_file(self):
        keys = [Key(0, 1, CUBIC, (30, -60)), Key(8, 1, CUBIC, (15, 0)), Key(12, 4)]
        expected = [*hermite(1, 1, 1, -2, 8), *hermite(1, 0.5, 4, 0, 4), 4]
        for version in 7100, 7700:
            scene, _ = one_curve(keys, 12, version=version)
            for content in scene.text(), scene.binary(), scene.binary(compress=False, big_endian=True):
                self.near(self.xs(content, 12), expected)

    def test_a_sharp_bend_is_followed_between_frames(self):
        scene, _ = one_curve([Key(0, 0, CUBIC), Key(2, 1)], 2)
        for got, expected in zip(self.xs(scene, 2, parts=8), hermite(0, 0, 1, 0, 16)):
            self.assertAlmostEqual(got, expected, delta=0.011)

    def test_weighted_handles(self):
        scene, _ = one_curve([Key(0, 0, CUBIC | WEIGHTED, (60, 0), (0.1, 0.8)), Key(10, 5)], 10)

        def bezier(points, t):
            return sum(math.comb(3, i) * t**i * (1 - t) ** (3 - i) * point for i, point in enumerate(points))

        path = [(bezier((0, 1, 2, 10), i / 20000), bezier((0, 2, 5, 5), i / 20000)) for i in range(20001)]
        expected = [min(path, key=lambda point: abs(point[0] - frame))[1] for frame in range(11)]
        self.near(self.xs(scene, 10), expected, 2e-4)

    def test_slopes_that_come_from_the_neighbours(self):
        # The chords rise by 2 and then by 0.25 a frame.
        slopes = {
            AUTO | TIME_INDEPENDENT: (2, 10 / 12, 0.25),
            AUTO: (2, 1.125, 0.25),
            AUTO | TIME_INDEPENDENT | NO_OVERSHOOT: (0, 0.75, 0),
            TCB: (2, 1.125, 0.25),
        }
        for flags, (first, middle, last) in slopes.items():
            scene, _ = one_curve([Key(0, 0, flags), Key(4, 8, flags), Key(12, 10, flags)], 12)
            self.near(self.xs(scene, 12), [*hermite(0, first, 8, middle, 4), *hermite(8, middle, 10, last, 8), 10])

    def test_curves_go_on_beyond_their_keys(self):
        cases = {
            ("C", -1): [1, 1, 1, 1, 2, 3, 3, 3, 3, 3, 3],
            ("K", -1): [-2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8],
            ("A", -1): [-2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8],
            ("A", 1): [-1, -1, 0, 1, 2, 3, 4, 5, 5, 5, 5],
            ("R", -1): [2, 3, 2, 1, 2, 3, 2, 1, 2, 1, 2],
            ("M", -1): [2, 3, 2, 1, 2, 3, 2, 1, 2, 3, 2],
        }
        for (letter, cycles), expected in cases.items():
            scene, curve = one_curve([Key(3, 1), Key(5, 3)], 10)
            for name in "Pre-Extrapolation", "Post-Extrapolation":
                beyond = curve.add(name)
                beyond.add("Type", ord(letter))
                beyond.add("Repetition", cycles)
            self.near(self.xs(scene, 10), expected)

    def test_curves_that_do_not_move_cost_nothing(self):
        def size(keys, stop):
            return self.info(one_curve(keys, stop)[0])["clips"][0]["bytes"]

        self.assertEqual(size(baked([2] * 3000, AUTO), 2999), size(baked([2]), 1))
        self.assertEqual(size(baked([0, 1, 2]), 10**6), size(baked([0, 1, 2]), 2))

    def test_a_slow_curve_does_not_need_every_frame(self):
        scene, _ = one_curve([Key(0, 0, CUBIC), Key(10**6, 1000)], 10**6)
        self.assertLess(self.info(scene)["clips"][0]["bytes"], 20000)

    def test_visibility(self):
        scene, _ = one_curve(baked([0, 1]), 3)
        scene.animate(scene.objects["AnimationLayer"], scene.objects["Model"], "Visibility", baked([1, 0, 0, 1], HOLD))
        shown = [flat(frame["properties"].values()) for frame in self.play(scene, 3, parts=2)]
        self.assertEqual(flat(shown), [1, 1, 0, 0, 0, 0, 1])


class Turns(FbxTest):
    def check(self, scene, frames, degrees_at):
        for i, frame in enumerate(self.play(scene, frames, parts=4)):
            self.near(flat(world(frame, 0)), flat(formula.rotation((0, 0, degrees_at(i / 4)))), 1e-3)

    def test_whole_turns_between_two_keys(self):
        self.check(one_curve(baked([0, -1080], every=4), 4, to="R")[0], 4, lambda frame: -270 * frame)

    def test_a_baked_wheel_that_turns_more_than_half_way_in_a_frame(self):
        for step in 200, 340:
            self.check(one_curve(baked(step * i for i in range(5)), 4, to="R")[0], 4, lambda frame: step * frame)

    def test_a_baked_angle_that_wraps_goes_the_short_way(self):
        scene, _ = one_curve(baked([165, 175, -175, -165]), 3, to="R")
        self.check(scene, 3, lambda frame: 165 + 10 * frame)
        # A fast node adds instants between the frames.
        scene.animate(scene.objects["AnimationLayer"], scene.node("Wheel"), "R", baked([0, 900], every=3), 0, 0)
        self.check(scene, 3, lambda frame: 165 + 10 * frame)

    def test_baked_angles_that_swap_to_their_twins_go_the_short_way(self):
        scene = Scene()
        angles = baked([0, 180]), baked([0, 180]), baked([20, 210])
        scene.animate(scene.layer(scene.take("Move", 1)), scene.node("Node"), "R", *angles)
        self.check(scene, 1, lambda frame: 20 + 10 * frame)


class Layers(FbxTest):
    def layered(self, to, below, above, order=0, **settings):
        scene = Scene()
        node, take = scene.node("Node", RotationOrder=order), scene.take("Move", 4)
        scene.animate(scene.layer(take, Weight=10.0), node, to, *below)
        layer = scene.layer(take, **settings)
        scene.animate(layer, node, to, *above)
        return scene, layer

    def first_node(self, *arguments, **settings):
        return self.play(self.layered(*arguments, **settings)[0], 1)[0]["nodes"][0]

    def test_each_way_of_blending(self):
        cases = [
            ("T", {}, [3, 8, -1]),
            ("T", {"BlendMode": 1}, [4, 8, 16]),
            ("T", {"BlendMode": 2}, [2.5, 6, 3.5]),
            ("T", {"Mute": 1}, [1, 4, -9]),
            ("S", {}, [2, 4 * 8**0.5, -36]),
            ("S", {"BlendMode": 2}, [2, 32**0.5, -12]),
            ("S", {"ScaleAccumulationMode": 1}, [3, 8, -1]),
        ]
        for to, settings, expected in cases:
            node = self.first_node(to, (1, 4, -9), (4, 8, 16), Weight=50.0, **settings)
            self.near(node["translation" if to == "T" else "scale"], expected)

    def test_rotations_add_by_layer_or_by_channel_in_every_order(self):
        below = (100, 90, -50)
        for number, order in enumerate(formula.ORDERS):
            by_layer = formula.product(formula.rotation(below, order), formula.rotation((0, 0, 60)))
            for mode, expected in (0, by_layer), (1, formula.rotation((100, 90, 10), order)):
                node = self.first_node("R", below, (0, 0, 120), number, Weight=50.0, RotationAccumulationMode=mode)
                self.near(node["world"], flat(formula.transposed(expected)))

    def test_a_layers_weight_may_move(self):
        scene, layer = self.layered("T", (1, 0, 0), (8, 0, 0))
        scene.animate(layer, layer, "Weight", baked([0, 100], every=4))
        self.near([origin(frame, 0)[0] for frame in self.play(scene, 4)], [1, 3, 5, 7, 9])


main()
