"""A take's targets and its character's place, through `sinew sample`."""

import math

from program import main
from takes import PLAY_X, TakeTest, at


class Place(TakeTest):
    def test_the_script_moves_the_character_on_top_of_root_motion(self) -> None:
        frames = self.play(
            PLAY_X, at(0, "setWorld", position=[0, 1, 2], time=0.5), rootMotion={"node": "Root"}, duration=1
        )
        self.near(frames[2]["rootMotion"]["position"], [0.2, 0.4, 0.8])
        self.near(frames[8]["rootMotion"]["position"], [0.8, 1, 2])

    def test_a_teleport_ends_a_move(self) -> None:
        frames = self.play(
            at(0, "setWorld", position=[9, 0, 0], time=1), at(0.5, "teleport", position=[0, 0, 3], headingDegrees=90)
        )
        self.near(frames[-1]["rootMotion"]["position"], [0, 0, 3])
        self.near([frames[-1]["rootMotion"]["heading"]], [math.pi / 2])


if __name__ == "__main__":
    main()
