"""The fox's whole-body clips. Feet are placed on footprints along a path, so they do not slide."""

from dataclasses import dataclass, replace
from math import cos, floor, pi, sin

from ..curves import keyed, pulse, ramp, wave
from ..scene import FPS, Clip, Pose
from ..space import Frame, Vec, X, Y, Z, euler
from .posing import hold_arm, lean, look, place_foot, stance, trail
from .skeleton import PLACES, SIDES


@dataclass(frozen=True)
class Gait:
    """One cycle, in which the left foot lands at phase 0 and the right at 0.5."""

    frames: int
    speed: float
    contact: float  # the share of the cycle that a foot is on the floor
    lift: dict[float, float]  # a foot's height through its swing
    pitch: dict[float, float]  # its pitch through the cycle
    hips: dict[float, float]  # their height above rest through one step
    effort: float  # 0 for a stroll, 1 for a sprint
    turn: float = 0

    def path(self, phase: float) -> Frame:
        stride, yaw = self.speed * self.frames / FPS, self.turn * phase
        if not self.turn:
            return Frame(Z * (stride * phase))
        return Frame(Vec(1 - cos(yaw), 0, sin(yaw)) * (stride / self.turn), euler(0, yaw))

    def step(self, pose: Pose, side: str, phase: float) -> None:
        landing = floor(phase) if side == "L" else floor(phase - 0.5) + 0.5
        swing = max(phase - landing - self.contact, 0) / (1 - self.contact)
        # The ease leaves a running foot trailing behind before it whips forward.
        along = landing + self.contact * 0.42 + ramp(swing, 0, 1)
        footprint = self.path(phase).inverse() * self.path(along) * stance(side, 0.072, 0.06)
        place_foot(pose, side, Frame(Y * keyed(swing, self.lift)) * footprint, keyed(phase - landing, self.pitch))

    def in_place(self, pose: Pose, t: float) -> None:
        effort, weight = self.effort, wave(t, self.contact / 2)
        # Banking into a turn lifts the outer hip, so the body sinks to keep that foot down.
        height = keyed(2 * t % 1, self.hips) - 0.005 * abs(self.turn)
        pose.translation["Hips"] += Y * height + X * (0.012 * (1 - effort) * weight)
        pose.rotation["Hips"] = euler(0.03 + 0.14 * effort, -0.14 * wave(t), 0.04 * weight - 0.05 * self.turn)
        lean(pose, 0.03 + 0.14 * effort, (0.28 + 0.14 * effort) * wave(t) + 0.1 * self.turn)
        look(pose, 0.05 * effort + 0.03 * wave(2 * t, 0.35), 0.04 * wave(t) + 0.25 * self.turn, -0.025 * weight)
        for side, sign in SIDES.items():
            self.step(pose, side, t)
            swing, late = -sign * wave(t, -0.06 * effort), -sign * wave(t, 0.08)
            forward = (0.5 + 0.3 * effort) * swing - 0.15 * effort
            hold_arm(pose, side, forward, 0.36 + 0.1 * effort, 0.4 + 0.85 * effort + 0.16 * late)
        trail(pose, t, 0.15 + 0.85 * effort, 0.07 + 0.08 * effort)

    def travelling(self, pose: Pose, t: float) -> None:
        self.in_place(pose, t)
        root = self.path(t)
        pose.translation["Root"], pose.rotation["Root"] = root.position, root.rotation


WALK = Gait(
    frames=24,
    speed=0.7,
    contact=0.58,
    lift={0: 0, 0.4: 0.04, 1: 0},
    pitch={0: -0.35, 0.12: 0, 0.34: 0, 0.62: 0.75, 0.85: 0, 1: -0.35},
    hips={0: -0.028, 0.55: -0.006, 1: -0.028},
    effort=0,
)
RUN = Gait(
    frames=16,
    speed=2,
    contact=0.3125,
    lift={0: 0, 0.35: 0.17, 0.75: 0.11, 1: 0},
    pitch={0: -0.1, 0.06: 0, 0.13: 0, 0.31: 0.8, 0.5: 1.5, 0.88: -0.25, 1: -0.1},
    hips={0: -0.025, 0.25: -0.055, 0.8: 0.012, 1: -0.025},
    effort=1,
)


def idle(pose: Pose, t: float) -> None:
    breath = wave(2 * t)
    pose.translation["Hips"] += Vec(0.012 * wave(t, 0.25), -0.012 + 0.005 * breath, 0)
    pose.rotation["Hips"] = euler(0, 0, 0.025 * wave(t, 0.25))
    lean(pose, -0.025 * wave(2 * t, 0.1), 0.05 * wave(t))
    look(pose, -0.03 - 0.02 * wave(2 * t, 0.2), 0.12 * wave(t, 0.15), 0.05 * wave(t, 0.4))
    for side in SIDES:
        place_foot(pose, side, stance(side))
        hold_arm(pose, side, -0.05, 0.38 + 0.025 * wave(2 * t, 0.2), 0.45 + 0.04 * breath)
    trail(pose, t, 0, 0.03)
    pose.rotation["Ear_L"] *= euler(0, 0, -0.3 * pulse(t, 0.6, 0.05))


def jump(pose: Pose, t: float) -> None:
    flight = min(max((t - 0.22) / 0.52, 0), 1)
    height, tuck = 4 * 0.34 * flight * (1 - flight), pulse(flight, 0.5, 0.5)
    crouch = keyed(t, {0: 0.1, 0.12: 1, 0.24: 0, 0.72: 0, 0.83: 1, 1: 0.1})
    pose.translation["Hips"] += Vec(0, height - 0.12 * crouch, -0.035 * crouch)
    pose.rotation["Hips"] = euler(0.3 * crouch)
    lean(pose, 0.3 * crouch - 0.15 * tuck)
    look(pose, keyed(t, {0: 0, 0.12: 0.15, 0.35: -0.25, 0.7: 0.1, 0.86: 0.22, 1: 0}))
    for side, sign in SIDES.items():
        raised = Vec(0, height + (0.1 + 0.04 * sign) * tuck, (0.12 * sign - 0.05) * tuck)
        place_foot(pose, side, Frame(raised) * stance(side), (0.7 - 0.3 * sign) * pulse(t, 0.44, 0.3))
        forward = keyed(t, {0: 0, 0.12: -0.8, 0.32: 0.7, 0.6: 0.3, 0.83: 0.6, 1: 0})
        hold_arm(pose, side, forward, keyed(t, {0.14: 0.38, 0.42: 1.5, 0.66: 1.6, 0.9: 0.38}), 0.45 + 0.3 * tuck)
    trail(pose, 0.25, ramp(flight, 0.3, 0.9) * ramp(t, 1, 0.78), 0)
    for i in range(3):
        lag = keyed(t - 0.03 * i, {0: 0, 0.12: 0.1, 0.32: -0.4, 0.68: 0.35, 0.84: -0.25, 0.94: 0})
        pose.rotation[f"Tail_{i + 1}"] = euler(lag)


BODY = [name for name in PLACES if name != "Root"]
CLIPS = [
    Clip("Idle", 72, idle, BODY),
    Clip("Walk", WALK.frames, WALK.in_place, BODY),
    Clip("Run", RUN.frames, RUN.in_place, BODY),
    Clip("Jump", 30, jump, BODY),
    Clip("WalkForward", WALK.frames, WALK.travelling, list(PLACES)),
    Clip("RunForward", RUN.frames, RUN.travelling, list(PLACES)),
    Clip("TurnLeft", WALK.frames, replace(WALK, turn=pi / 2).travelling, list(PLACES)),
    Clip("TurnRight", WALK.frames, replace(WALK, turn=-pi / 2).travelling, list(PLACES)),
]
