"""The spanning events that a layer has begun and not ended."""

from plain_parameters import exact


class Spans:
    def __init__(self):
        self.state, self.path, self.open, self.edges = None, None, set(), []

    def turn(self, name, opens):
        if opens != (name in self.open):
            self.open ^= {name}
            self.edges.append((name, "began" if opens else "ended"))

    def settle(self, active, held):
        """After anything but steady play: a new state, clip or place. A `held` layer only ends a left state's."""
        state = active and (active.visit, active.every_clip())
        if held and state == self.state:
            return
        leaf = active and active.heaviest()
        if (state, leaf and leaf.path) != (self.state, self.path):
            for name in sorted(self.open):
                self.turn(name, False)
        self.state, self.path = state, leaf and leaf.path
        for event in active.world.events[leaf.clip] if leaf and not held else []:
            if "endTime" in event:
                time, edges = active.place(leaf, active.progress)[0], (exact(event["time"]), exact(event["endTime"]))
                if time not in edges or active.progress >= active.end:
                    self.turn(event["name"], edges[0] < time < edges[1])
