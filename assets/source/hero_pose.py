"""Turns an animator's controls into a pose of the hero.

Controls of both sides are given as for the left one: +x is outwards and a positive yaw turns the toes out.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from hero_rig import ANKLE, BALL, HEEL, RELAXED, SKELETON, SOCKET_AXES, SOCKET_ORIGIN, HandShape
from rig import Pose
from spatial import IDENTITY, MIRROR, Point, X, Y, Z, angle_between, arc, attitude, euler, frame, turn, unit, vec

SIDES = {"L": IDENTITY, "R": MIRROR}
REACH_TOLERANCE = 0.0005


@dataclass
class Foot:
    at: Point  # The point of the sole under the ankle, before yaw and pitch.
    yaw: float = 8.0  # About the ball.
    pitch: float = 0.0  # Positive rolls onto the ball, negative onto the heel.
    toe: float = 1.0  # How flat the toes stay when the heel rises.


@dataclass
class Arm:
    fist: Point  # Where the socket goes, in rest coordinates that follow the chest.
    thumb: Point  # Where the socket's +Y, and so the bat, points.
    elbow: Point  # The direction in which the elbow sticks out.
    wrist: float = 0.0  # 0 keeps the wrist straight and only twists towards `thumb`; 1 meets it exactly.
    fingers: HandShape = field(default_factory=lambda: RELAXED)
    droop: float = 0.0  # Pulls the knuckles down, which steadies the hand when `thumb` nears the line of the forearm.


@dataclass
class Body:
    """Attitudes are (pitch forward, yaw to the left, roll to the right) in model space."""

    shift: Point
    hips: Point
    chest: Point
    head: Point
    feet: tuple[Foot, Foot]
    arms: tuple[Arm, Arm]


def blend(a: HandShape, b: HandShape, share: float) -> HandShape:
    return {bone: a[bone] + (b[bone] - a[bone]) * share for bone in a}


def _leg(pose: Pose, side: str, foot: Foot) -> None:
    flip = SIDES[side]
    yaw, pitch = turn(Y, foot.yaw), turn(X, foot.pitch)
    pivot = BALL if foot.pitch > 0 else HEEL
    rolled = pivot + pitch @ (ANKLE - pivot)
    ankle = BALL + yaw @ (rolled - BALL) + foot.at - vec(ANKLE[0], 0, 0)
    knee = flip @ yaw @ Z + 0.4 * pose.turned("hips") @ Z
    short = pose.reach(f"thigh.{side}", f"shin.{side}", f"foot.{side}", flip @ ankle, knee)
    if short > REACH_TOLERANCE:
        raise ValueError(f"foot.{side} is {short * 1000:.0f} mm out of reach")
    pose.face(f"foot.{side}", flip @ yaw @ pitch @ flip)
    pose.bend(f"toe.{side}", turn(X, max(foot.pitch, 0) * foot.toe))


def _arm(pose: Pose, side: str, arm: Arm) -> None:
    flip = SIDES[side]
    shoulder, upper, fore, hand = (f"{bone}.{side}" for bone in ("shoulder", "upper_arm", "forearm", "hand"))
    chest = pose.turned("chest") @ flip
    fist = pose.carry("chest", flip @ np.asarray(arm.fist))
    thumb, pole = chest @ unit(arm.thumb), chest @ np.asarray(arm.elbow)

    # The collarbone shrugs as the hand rises and swings forward as it reaches out or across.
    x, y, z = np.asarray(arm.fist) - SKELETON["upper_arm.L"].origin
    shrug, protract = 7 + 16 * y, 26 * z + 40 * max(-x, 0)
    pose.face(shoulder, chest @ turn(Y, -protract) @ turn(Z, shrug) @ flip)

    # The hand's place depends on its rotation, which follows the forearm, which depends on the hand's place.
    offset, handle = flip @ SOCKET_ORIGIN, flip @ SOCKET_AXES[:, 1]
    forearm = unit(fist - pose.world(upper)[0] - 0.2 * unit(pole))
    for _ in range(24):
        straight = arc(forearm, thumb, angle_between(Y, handle) / angle_between(forearm, thumb)) @ forearm
        aim = arc(straight, thumb, arm.wrist) @ straight
        axes = frame(aim, forearm - arm.droop * chest @ Y) @ frame(handle, Y).T
        short = pose.reach(upper, fore, hand, fist - axes @ offset, pole)
        forearm = unit(forearm + pose.world(fore)[1][:, 1])
    if short > REACH_TOLERANCE:
        raise ValueError(f"{hand} is {short * 1000:.0f} mm out of reach")

    # There is no twist bone, so the elbow and the wrist share the twist.
    fore_axes = pose.world(fore)[1]
    wrist = fore_axes.T @ axes @ SKELETON.local(hand)[1].T
    twist = math.degrees(math.atan2(wrist[0, 2] - wrist[2, 0], wrist[0, 0] + wrist[2, 2]))
    pose.orient(fore, fore_axes @ turn(Y, twist * 0.45))
    pose.orient(hand, axes)
    for bone, angles in arm.fingers.items():
        pose.bend(f"{bone}.{side}", flip @ euler(angles) @ flip)


def solve(body: Body) -> Pose:
    pose = Pose(SKELETON)
    pose.place("hips", SKELETON["hips"].origin + body.shift)
    hips, chest, head = (np.asarray(angles) for angles in (body.hips, body.chest, body.head))
    spine = {"hips": hips, "spine": (hips + chest) / 2, "chest": chest, "neck": (chest + head) / 2, "head": head}
    for bone, angles in spine.items():
        pose.face(bone, attitude(angles))
    for side, foot, arm in zip(SIDES, body.feet, body.arms, strict=True):
        _leg(pose, side, foot)
        _arm(pose, side, arm)
    return pose
