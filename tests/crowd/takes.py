"""A take's "crowd", and `sinew bench --throttle`.  Usage: takes.py PROGRAM..."""

from program import EXAMPLES, ProgramTest, main

FOX = str(EXAMPLES / "character.glb")


class Crowd(ProgramTest):
    def test_the_usual_ranks_are_spread_evenly_on_any_threads(self) -> None:
        take = EXAMPLES / "character.take.json"
        for output in ("poses", "palettes", "pairs"):
            words = ("bench", take, "--count=240", "--frames=24", f"--throttle={output}")
            one, two = (self.lines(*words, f"--threads={threads}")[0] for threads in (1, 2))
            self.assertAlmostEqual(one["poses_per_frame"], 24 + 72 / 4 + 144 / 12, delta=1)
            self.assertLessEqual(one["most_poses"], one["poses_per_frame"] + 2)
            self.assertEqual(one["checksum"], two["checksum"])

    def test_a_whole_budget_gives_the_plain_poses(self) -> None:
        words = ("bench", EXAMPLES / "character.take.json", "--count=70", "--frames=5")
        plain, throttled = self.lines(*words)[0], self.lines(*words, "--throttle=poses", "--budget=70")[0]
        self.assertEqual((throttled["checksum"], throttled["poses_per_frame"]), (plain["checksum"], 70))

    def test_a_take_sets_the_budget_and_the_detail(self) -> None:
        words = ("--count=40", "--frames=20", "--throttle=poses")
        crowd = {"count": 20, "budget": 4, "ranks": [{"share": 1, "importance": 1}, {"share": 1, "importance": 0}]}
        fox = {"model": FOX, "graph": str(EXAMPLES / "character.graph.json")}
        whole = self.lines("bench", self.take(**fox, crowd=crowd), *words)[0]
        details = [{"interval": 2, "mask": {"Head": True}}]
        coarse = self.lines("bench", self.take(**fox, crowd={**crowd, "details": details}), *words)[0]
        self.assertAlmostEqual(whole["poses_per_frame"], 20 / 3, delta=0.5)
        self.assertNotEqual(whole["checksum"], coarse["checksum"])

    def test_mistakes_are_named(self) -> None:
        level = {"interval": 2, "mask": {"Head": True}}
        for crowd, words in (
            ({}, "count"),
            ({"count": 2, "budget": -1}, "budget"),
            ({"count": 2, "ranks": [{"share": 1, "importance": 1}] * 17}, "limit is 16"),
            ({"count": 2, "details": [level, level]}, "the interval 2"),
            ({"count": 2, "details": [{"interval": 2, "mask": {"Haed": True}}]}, "Haed"),
        ):
            self.refused(1, words, "sample", self.take(model=FOX, crowd=crowd))
        self.refused(2, "needs --throttle", "bench", FOX, "--budget=3")


if __name__ == "__main__":
    main()
