"""The fox's clips with a sword and a spear, which are a file of their own."""

from dataclasses import replace

from ..curves import keyed, pulse, ramp, wave
from ..scene import Clip, Model, Pose
from ..space import Frame, Vec, X, Y, Z, euler
from . import attacks, gear
from .fencing import Keys, Stance, stance_at, strike, wield
from .gaits import RUN
from .posing import hold_arm, lean, look, place_foot, trail
from .skeleton import NODES, PLACES, SIDES, arm

SWORD_CARRY = Stance(arm_yaw=1.5, arm_pitch=0.85, reach=0.23, blade_yaw=0.55, blade_pitch=-0.7)
SPEAR_CARRY = Stance(arm_yaw=1.4, arm_pitch=0.8, reach=0.22, blade_yaw=0, blade_pitch=-0.3)
VAULT_FRAMES = 28
LEDGE = Vec(-0.15, 0.4, 0.85)  # where the vault's hand comes down


def guard(name: str, stance: Stance) -> Clip:
    def animate(pose: Pose, t: float) -> None:
        breath, late = wave(2 * t), wave(2 * t, 0.15)
        swaying = replace(stance, crouch=stance.crouch + 0.008 * breath, bow=stance.bow + 0.025 * late)
        strike(pose, replace(swaying, blade_pitch=stance.blade_pitch + 0.04 * late, glance=0.05 * wave(t, 0.25)), t)

    return Clip(name, 48, animate, list(PLACES))


def carry(pose: Pose, stance: Stance, t: float) -> None:
    wield(pose, replace(stance, arm_yaw=stance.arm_yaw + 0.5 * wave(t), blade_pitch=stance.blade_pitch + 0.1 * wave(t)))


def run(name: str, stance: Stance) -> Clip:
    def animate(pose: Pose, t: float) -> None:
        RUN.travelling(pose, t)
        carry(pose, stance, t)

    return Clip(name, RUN.frames, animate, list(PLACES))


def move(name: str, stance: Stance, keys: Keys) -> Clip:
    frames = max(keys)
    return Clip(name, frames, lambda pose, t: strike(pose, stance_at(stance, keys, t * frames), 0), list(PLACES))


def vault_feet(pose: Pose, frame: float, roll: float) -> None:
    """The left foot pushes off and the right lands. Between, both swing out to the left."""
    ahead: dict[str, dict[float, float]] = {
        "L": {0: 0.14, 4: 0.14, 9: 0.5, 13: 0.92, 19: 1.3, 24: 1.6, 28: 1.98},
        "R": {0: -0.25, 4: 0.3, 9: 0.62, 13: 1.08, 20: 1.5, 24: 1.5, 28: 1.62},
    }
    up: dict[str, dict[float, float]] = {
        "L": {4: 0, 9: 0.45, 13: 0.6, 17: 0.48, 22: 0.14, 28: 0},
        "R": {0: 0.12, 4: 0.16, 8: 0.42, 13: 0.46, 16: 0.36, 20: 0, 24: 0, 28: 0.12},
    }
    for side, sign in SIDES.items():
        place = Vec(0.072 * sign + (0.4 - 0.04 * sign) * roll, keyed(frame, up[side]), keyed(frame, ahead[side]))
        pitch = keyed(frame, {2: 0, 6: 0.9, 13: 0.3, 22: 0.7, 28: 0} if side == "L" else {0: 1, 14: 0, 22: 0, 28: 1.1})
        place_foot(pose, side, Frame(place, euler(0, 0, 0.7 * roll)), pitch)


def vault(pose: Pose, t: float) -> None:
    """Over a ledge, on the free hand, from a run and into one."""
    frame = t * VAULT_FRAMES
    along = {-4: -0.27, 0: 0, 5: 0.33, 10: 0.68, 15: 0.92, 20: 1.38, 28: 1.85, 32: 2.12}
    pose.translation["Root"] = Z * keyed(frame, {float(at): z for at, z in along.items()})
    roll = keyed(frame, {4: 0, 11: 1, 14: 1, 21: 0})
    rise = keyed(frame, {0: -0.025, 2: -0.07, 7: 0.09, 12: 0.15, 16: 0.11, 22: -0.09, 26: -0.01, 28: -0.025})
    pose.translation["Hips"] += Y * rise + X * (0.14 * roll)
    bow = keyed(frame, {0: 0.17, 3: 0.3, 9: 0.3, 16: -0.2, 22: 0.3, 28: 0.17})
    pose.rotation["Hips"] = euler(bow, -0.2 * roll, 0.95 * roll)
    lean(pose, bow)
    look(pose, 0.05 + 0.12 * pulse(frame, 23, 4), 0, 0.4 * roll)
    vault_feet(pose, frame, roll)
    hold_arm(pose, "R", keyed(frame, {0: 0.6, 6: 1.1, 18: -0.7, 23: 0, 28: 0.6}), 0.46 + 0.3 * roll, 1.2 - 0.6 * roll)
    planted = ramp(frame, 6, 10) * ramp(frame, 19, 15)
    pose.reach(arm("R"), pose.frame("Hand_R").position.mix(LEDGE + Y * 0.06, planted), Vec(-1, 0, -1))
    raised = replace(SWORD_CARRY, arm_yaw=1.8 - 0.3 * roll, arm_pitch=0.85 - 1.2 * roll, reach=0.23 + 0.03 * roll)
    wield(pose, replace(raised, blade_yaw=0.3 + 0.2 * roll, blade_pitch=-0.5))
    trail(pose, t, 1, 0.15)
    pose.rotation["Tail_1"] *= euler(0.5 * pulse(frame, 17, 8))


def swap(pose: Pose, t: float) -> None:
    """The armed arm alone reaches behind the back, where one weapon can be changed for another."""
    behind = keyed(t, {0: 0, 0.42: 1, 0.58: 1, 1: 0})
    turned = Stance(arm_yaw=0.8 + 2.1 * behind, arm_pitch=0.6, reach=0.22 + 0.04 * behind)
    wield(pose, replace(turned, blade_yaw=0.5 + 3.2 * behind, blade_pitch=-0.6 + 0.5 * behind))


def model() -> Model:
    clips = [
        guard("Sword_Guard", attacks.SWORD),
        run("Sword_Run", SWORD_CARRY),
        move("Slash", attacks.SWORD, attacks.SLASH),
        move("Backhand", attacks.SWORD, attacks.BACKHAND),
        move("Whirl", attacks.SWORD, attacks.WHIRL),
        guard("Spear_Guard", attacks.SPEAR),
        run("Spear_Run", SPEAR_CARRY),
        move("Thrust", attacks.SPEAR, attacks.THRUST),
        move("Sweep", attacks.SPEAR, attacks.SWEEP),
        move("Slam", attacks.SPEAR, attacks.SLAM),
        move("Reel", attacks.SWORD, attacks.REEL),
        move("Fold", attacks.SWORD, attacks.FOLD),
        Clip("Vault", VAULT_FRAMES, vault, list(PLACES)),
        Clip("Swap", 15, swap, arm("L")),
    ]
    return Model([*NODES, *(replace(node, parts=()) for node in gear.held())], clips)
