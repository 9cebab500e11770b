"""The bird's clips. It rides in place towards +Z; keys are {frame: value}."""

import numpy as np

from bird_model import ANKLE, BOARD, SHOULDER, SKELETON
from rig import Clip, Pose
from skateboard import HALF_WIDTH, skateboard
from spatial import IDENTITY, MIRROR, Array, Point, X, Y, Z, attitude, euler, scalar, sin, turn, vec

SIDES = {"L": IDENTITY, "R": MIRROR}
BOARD_POINTS = np.array(skateboard().points) - BOARD
CRUISE_FRAMES, TRICK_FRAMES = 60, 44
RIDE_HEIGHT, RIDE_LEAN, RIDE_WINGS = -0.02, 7, -14


def _board(pose: Pose, shift: Point, angles: Point) -> None:
    """Places the board, raised as far as it takes to keep it out of the floor."""
    rotation = attitude(angles)
    at = BOARD + shift
    at[1] = max(at[1], -(BOARD_POINTS @ rotation[1]).min())
    pose.place("board", at)
    pose.face("board", rotation)


def _body(pose: Pose, shift: Point, body: Point, head: Point) -> None:
    pose.place("body", SKELETON["body"].origin + shift)
    pose.face("body", attitude(body))
    pose.face("head", attitude(head))


def _leg(pose: Pose, side: str, ankle: Array, rotation: Array) -> None:
    short = pose.reach(f"thigh.{side}", f"shin.{side}", f"foot.{side}", ankle, pose.turned("body") @ -Z)
    if short > 0.0005:
        raise ValueError(f"foot.{side} is {short * 1000:.0f} mm out of reach")
    pose.face(f"foot.{side}", rotation @ SIDES[side] @ turn(Y, 10) @ SIDES[side])


def _stand(pose: Pose) -> None:
    for side, flip in SIDES.items():
        _leg(pose, side, pose.carry("board", flip @ ANKLE), pose.turned("board"))


def _wing(pose: Pose, side: str, raised: float, tip: float, grab: float = 0.0) -> None:
    """Raises a wing and bends its tip up; `grab` takes it to the board's edge instead."""
    flip = SIDES[side]
    free = pose.carry("body", flip @ (SHOULDER + turn(Z, raised) @ vec(0.228, 0, -0.02)))
    edge = pose.carry("board", flip @ (BOARD + vec(HALF_WIDTH + 0.028, 0.035, 0.03)))
    bow = pose.turned("body") @ flip @ X * 0.2 * grab * (1 - grab)
    pole = pose.turned("body") @ flip @ vec(0.7 * grab, -1.9 * (1 - grab), -1)
    pose.reach(f"wing_1.{side}", f"wing_2.{side}", f"wing_3.{side}", free + (edge - free) * grab + bow, pole)
    pose.bend(f"wing_3.{side}", flip @ euler((-24 * (1 - grab), 0, tip * (1 - grab) - 32 * grab)) @ flip)


def _trail(pose: Pose, wind: float, lift: float, late_lift: float, sway: float) -> None:
    """The tail, crest and scarf: they flutter with the phase `wind` and lag behind the body."""
    pose.bend("tail_1", euler((lift + 2 * sin(wind), sway, 0)))
    pose.bend("tail_2", euler((late_lift + 4 * sin(wind - 70), sway * 0.7, 0)))
    pose.bend("crest", euler((late_lift * 0.7 + 5 * sin(wind - 40), 0, sway * 0.5)))
    pose.bend("scarf_1", euler((6 + lift * 0.5 + 9 * sin(wind), sway, 0)))
    pose.bend("scarf_2", euler((late_lift + 22 * sin(wind - 90), sway, 0)))


def cruise(f: int) -> Pose:
    """Carves to the left and to the right, leaning into each turn."""
    a = 360 * f / CRUISE_FRAMES
    pose = Pose(SKELETON)
    _board(pose, (0.07 * sin(a), 0, 0), (0, 9 * sin(a + 90), 0))
    shift = (0.04 * sin(a), RIDE_HEIGHT - 0.018 * sin(a) ** 2, 0)
    _body(
        pose,
        shift,
        (RIDE_LEAN + 4 * sin(a) ** 2, 8 * sin(a + 110), 11 * sin(a)),
        (0, 10 * sin(a + 135), 4 * sin(a - 40)),
    )
    _stand(pose)
    for side, sign in (("L", 1), ("R", -1)):
        _wing(pose, side, RIDE_WINGS + 15 * sign * sin(a - 25), 10 + 15 * sign * sin(a - 80))
    _trail(pose, 5 * a, 0, 0, 12 * sin(a - 20))
    return pose


def _flight(f: int, height: float) -> float:
    return height * max((f - 10) * (30 - f), 0) / 100


def _ollie(pose: Pose, f: int, rise: float, tuck: float, bank: float, look: Point) -> None:
    """The crouch, spring and landing that every trick shares."""
    ride = RIDE_HEIGHT
    squat = scalar({0: ride, 6: -0.08, 10: 0.008, 13: 0.0, 27: -0.012, 30: -0.012, 33: -0.08, 39: -0.012, 44: ride}, f)
    lean = scalar({0: RIDE_LEAN, 6: 24, 11: -8, 20: 14, 29: 4, 34: 22, 40: 4, 44: RIDE_LEAN}, f)
    nod = scalar({0: 0, 7: 12, 12: -14, 20: 0, 30: 0, 35: 16, 41: -3, 44: 0}, f)
    _body(pose, (0, squat + rise - tuck, 0), (lean, 0, -bank), vec(nod, 0, 0) + look)
    drag = {0: 0, 4: 12, 8: 0, 13: -28, 21: 0, 29: 26, 34: -20, 39: 8, 42: 0}
    _trail(pose, 360 * 4 * f / TRICK_FRAMES, scalar(drag, f), scalar(drag, f - 2), bank * 0.4)


def _flap(f: int) -> tuple[float, float]:
    """How far a free wing is raised in a trick, and its tip, which drags."""
    keys = {0: RIDE_WINGS, 6: 38, 11: -42, 19: 42, 24: 30, 30: 48, 35: -36, 40: -8, 43: RIDE_WINGS}
    return scalar(keys, f), 10 - max(-40, min(30, scalar(keys, f) - scalar(keys, f - 1))) * 1.3


def grab_left(f: int) -> Pose:
    pose = Pose(SKELETON)
    hold = scalar({11: 0, 17: 1, 24: 1, 29: 0}, f)
    rise = _flight(f, 0.42)
    pitch = scalar({7: 0, 11: -20, 14: -24, 20: -8, 26: 5, 30: 0}, f)
    _board(pose, (0.045 * hold, rise, 0), (pitch, -14 * hold, 20 * hold))
    _ollie(pose, f, rise, 0.03 * hold, 12 * hold, vec(6, 24, 6) * hold)
    _stand(pose)
    _wing(pose, "L", *_flap(f), hold)
    _wing(pose, "R", *_flap(f))
    return pose


def kickflip(f: int) -> Pose:
    """The left foot flicks off the edge, and the board rolls once under the bird."""
    pose = Pose(SKELETON)
    rise = _flight(f, 0.26)
    pitch = scalar({7: 0, 11: -20, 13: -22, 20: -2, 26: 4, 30: 0}, f)
    _board(pose, (0, rise, 0), (pitch, 0, 0))
    ankles = {side: pose.carry("board", flip @ ANKLE) for side, flip in SIDES.items()}
    level = pose.turned("board")
    _board(pose, (0, rise, 0), (pitch, 0, scalar({13: 0, 16: -55, 24: -305, 27: -360}, f)))
    clear = scalar({12: 0, 16: 0.135, 20: 0.175, 24: 0.135, 28: 0}, f)
    flick = scalar({12: 0, 16: 1, 20: 0.8, 26: 0}, f)
    _ollie(pose, f, rise + clear * 0.9, 0, -14 * flick, vec(20, 12, 0) * flick)
    _leg(pose, "L", ankles["L"] + Y * clear + vec(0.1, 0.04, 0.06) * flick, level @ euler(vec(-30, 25, 30) * flick))
    _leg(pose, "R", ankles["R"] + Y * clear, level @ turn(X, 15 * flick))
    raised, tip = _flap(f)
    _wing(pose, "L", raised + 8 * flick, tip)
    _wing(pose, "R", raised - 30 * flick, tip)
    return pose


def clips() -> list[Clip]:
    trick = range(TRICK_FRAMES + 1)
    grab = [grab_left(f) for f in trick]
    return [
        Clip("cruise", [cruise(f) for f in range(CRUISE_FRAMES + 1)]),
        Clip("grab_left", grab),
        Clip("grab_right", [pose.mirrored() for pose in grab]),
        Clip("kickflip", [kickflip(f) for f in trick]),
    ]
