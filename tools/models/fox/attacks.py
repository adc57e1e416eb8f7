"""The fox's guards, attacks and flinches, as keys by frame. Each ends in its weapon's guard."""

from math import tau

from .fencing import Keys, Stance

SWORD = Stance()
SPEAR = Stance(
    hips=-0.55, twist=-0.25, arm_yaw=-0.2, arm_pitch=0.6, reach=0.23, blade_yaw=0.62, blade_pitch=-0.4, hold=1
)

# fmt: off
SLASH: Keys = {
    1: dict(left=0, left_up=0),
    4: dict(advance=0.03, hips=0.15, twist=0.6, bow=0, crouch=0.035, left_up=0.06, tail_yaw=-0.1, free_forward=0.7,
            arm_yaw=1.7, arm_pitch=-0.25, reach=0.24, blade_yaw=2.3, blade_pitch=-0.6, blade_roll=-1.2),
    7: dict(left=0.24, left_up=0, right=0, right_up=0, reach=0.27, arm_yaw=0.3, blade_yaw=0.4, wind=0.5),
    9: dict(advance=0.16, hips=-0.55, twist=-0.7, bow=0.35, crouch=0.085, right_up=0.02, free_forward=-0.9,
            arm_yaw=-0.7, arm_pitch=0.4, reach=0.26, blade_yaw=-1.4, blade_pitch=0.2, blade_roll=-1.5, free_out=0.9),
    12: dict(hips=-0.6, twist=-0.75, bow=0.3, right_up=0.04, tail_yaw=0.35, arm_yaw=-0.8, arm_pitch=0.45,
             blade_yaw=-1.65, blade_pitch=0.2, blade_roll=-1.5),
    17: dict(advance=0.24, right=0.24, right_up=0, blade_pitch=-0.15),
    22: {},
}
BACKHAND: Keys = {
    0: dict(hips=-0.55, twist=-0.65, bow=0.3, crouch=0.07, arm_yaw=-0.75, arm_pitch=0.45, reach=0.25,
            blade_yaw=-1.5, blade_pitch=0.2, blade_roll=-1.5, free_forward=-0.8, free_out=0.9, tail_yaw=0.3),
    3: dict(advance=0.04, hips=-0.65, twist=-0.85, bow=0.38, crouch=0.1, left_up=0.05, arm_yaw=-0.95,
            arm_pitch=0.65, blade_yaw=-1.9, blade_pitch=0.4),
    6: dict(left=0.22, left_up=0, right=0, right_up=0, reach=0.27, arm_yaw=0.3, blade_yaw=0, blade_pitch=0, wind=0.5),
    8: dict(advance=0.14, hips=0.2, twist=0.55, bow=-0.15, crouch=0.035, nod=-0.12, right_up=0.03, free_forward=0.6,
            arm_yaw=1.45, arm_pitch=-0.45, reach=0.27, blade_yaw=1.6, blade_pitch=-0.7, blade_roll=-1.9),
    12: dict(hips=0.25, twist=0.6, bow=-0.18, right_up=0.04, tail_yaw=-0.35, arm_yaw=1.65, arm_pitch=-0.5,
             blade_yaw=2, blade_pitch=-0.85, free_out=1),
    16: dict(advance=0.22, right=0.22, right_up=0),
    22: {},
}
WHIRL: Keys = {
    0: dict(hips=0.2, twist=0.5, bow=-0.1, arm_yaw=1.5, arm_pitch=-0.4, reach=0.26, blade_yaw=1.8,
            blade_pitch=-0.7, blade_roll=-1.5),
    5: dict(advance=0, left=0, right=0, spin=0, leap=0, hips=0.45, twist=0.75, bow=0.35, crouch=0.13, wind=0,
            arm_yaw=2.2, arm_pitch=0.2, blade_yaw=2.8, blade_pitch=-0.15, free_forward=0.8, tail_yaw=-0.2),
    8: dict(leap=0.17, crouch=0.03, bow=0, spin=-1.3, hips=-0.1, twist=0, free_forward=0, free_out=1.4),
    11: dict(leap=0.27, crouch=0.08, arm_yaw=1.3, arm_pitch=0, reach=0.27, blade_yaw=1.5, blade_pitch=0, wind=1,
             tail_yaw=0.4, free_elbow=0.3),
    14: dict(leap=0.17, spin=-5.4, crouch=0.04, bow=0.05, hips=-0.1, twist=0, arm_yaw=1.1, blade_yaw=1.3),
    16: dict(advance=0.45, left=0.45, right=0.45, spin=-tau, leap=0, free_out=1.3),
    19: dict(hips=-0.6, twist=-0.7, bow=0.55, crouch=0.15, nod=0.15, arm_yaw=-0.6, arm_pitch=0.4, reach=0.27,
             blade_yaw=-1.3, blade_pitch=0.2, blade_roll=-1.5, free_forward=-1, tail_pitch=0.2),
    23: dict(hips=-0.6, twist=-0.7, bow=0.5, crouch=0.14, arm_yaw=-0.65, blade_yaw=-1.45, blade_pitch=0.2, wind=0),
    32: {},
}

THRUST: Keys = {
    1: dict(left=0, left_up=0),
    5: dict(advance=0.02, shift=-0.06, hips=-0.45, twist=0.1, bow=-0.05, left_up=0.06, arm_yaw=-0.45, arm_pitch=0.8,
            reach=0.16, blade_yaw=0.5, blade_pitch=-0.1, hold=1),
    6: dict(right=0, right_up=0),
    8: dict(advance=0.18, left=0.3, left_up=0, shift=0.03, hips=-0.8, twist=-0.6, bow=0.3, crouch=0.11, wind=0.7,
            right_up=0.02, arm_yaw=0, arm_pitch=0.1, reach=0.27, blade_yaw=0, blade_pitch=-0.03, hold=0,
            free_forward=-0.6, free_out=1.2, free_elbow=0.3),
    12: dict(shift=0.03, hips=-0.8, twist=-0.6, bow=0.28, crouch=0.1, right_up=0.04, arm_yaw=0, arm_pitch=0.12,
             reach=0.27, blade_yaw=0, blade_pitch=-0.03, hold=0, tail_pitch=0.2),
    17: dict(advance=0.3, right=0.3, right_up=0),
    22: {},
}
SWEEP: Keys = {
    1: dict(left=0, left_up=0),
    4: dict(advance=0.03, hips=-0.8, twist=-0.8, bow=0.25, crouch=0.08, left_up=0.05, arm_yaw=-1, arm_pitch=0.5,
            reach=0.26, blade_yaw=-1.35, blade_pitch=0, hold=0, free_forward=-0.8, tail_yaw=0.3),
    7: dict(left=0.2, left_up=0, right=0, right_up=0, blade_yaw=0.1, arm_yaw=0.5, wind=0.6),
    10: dict(advance=0.14, hips=0.3, twist=0.5, bow=0.3, crouch=0.12, right_up=0.02, arm_yaw=1.5, arm_pitch=0.3,
             reach=0.27, blade_yaw=2.2, blade_pitch=0.12, free_forward=0.5, free_out=1.2),
    13: dict(hips=0.35, twist=0.55, right_up=0.04, arm_yaw=1.6, blade_yaw=2.45, blade_pitch=0.05, hold=0,
             tail_yaw=-0.35),
    18: dict(advance=0.2, right=0.2, right_up=0),
    24: {},
}
SLAM: Keys = {
    0: dict(hips=0.2, twist=0.3, crouch=0.09, arm_yaw=1.3, arm_pitch=0.3, blade_yaw=1.3, blade_pitch=-0.4, hold=0),
    5: dict(advance=0, left=0, right=0, leap=0, left_up=0, hips=0.1, twist=0.2, bow=0.4, crouch=0.14, wind=0,
            arm_yaw=1.2, arm_pitch=0.3, blade_yaw=0.2, blade_pitch=-1.3, free_forward=-0.6),
    8: dict(leap=0.24, crouch=0.02, tail_pitch=-0.3),
    11: dict(leap=0.36, crouch=0.07, left_up=0.06, hips=0.2, twist=0.4, bow=-0.4, nod=-0.2, arm_yaw=1.5,
             arm_pitch=-0.6, reach=0.27, blade_yaw=-0.1, blade_pitch=-2.3, free_forward=0.9, free_out=1, wind=1),
    14: dict(leap=0.22, crouch=0.03, blade_pitch=-1.4, arm_yaw=0.8, arm_pitch=-0.4, tail_pitch=0.35),
    16: dict(advance=0.45, left=0.45, right=0.45, leap=0, left_up=0, blade_pitch=0.25),
    18: dict(hips=-0.6, twist=-0.4, bow=0.7, crouch=0.16, nod=0.25, arm_yaw=0.1, arm_pitch=0.7, reach=0.26,
             blade_yaw=0, blade_pitch=0.42, free_forward=-1, free_out=1, tail_pitch=-0.1),
    23: dict(hips=-0.6, twist=-0.4, bow=0.62, crouch=0.15, arm_yaw=0.1, arm_pitch=0.7, blade_yaw=0,
             blade_pitch=0.44, hold=0, wind=0),
    32: {},
}

REEL: Keys = {
    1: dict(right=0, right_up=0),
    3: dict(bow=-0.6, nod=-0.3, shift=-0.03, right_up=0.05, left=0, left_up=0, arm_yaw=0.9, arm_pitch=0,
            reach=0.26, blade_yaw=0.9, free_forward=0.9, free_out=1, free_elbow=0.5, tail_pitch=0.35),
    5: dict(advance=-0.12, nod=-0.55, right=-0.18, right_up=0, left_up=0.05, wind=0.5),
    10: dict(advance=-0.18, bow=0.3, crouch=0.085, left=-0.18, left_up=0, tail_pitch=-0.15),
    12: dict(nod=0.2),
    18: {},
}
FOLD: Keys = {
    3: dict(bow=0.95, nod=0.35, shift=-0.06, crouch=0.06, leap=0.04, twist=0.35, arm_yaw=1.2, arm_pitch=0.6,
            reach=0.26, blade_yaw=1.2, blade_pitch=-0.3, free_forward=0.9, free_out=0.1, free_elbow=1.7, wind=0.6),
    5: dict(advance=-0.14, left=-0.14, right=-0.14, leap=0, nod=0.65, glance=0.3, tail_pitch=0.3),
    9: dict(bow=0.8, nod=0.5, shift=-0.05, crouch=0.12, blade_yaw=1.1, free_forward=0.9, free_out=0.1),
    18: {},
}
# fmt: on
