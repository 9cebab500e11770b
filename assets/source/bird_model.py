"""The skateboarding bluebird's skeleton and mesh. At rest it stands on the deck with its wings spread."""

import numpy as np

from mesh import Material, Mesh, Weights, join, ramp
from rig import Skeleton
from shapes import Canvas, blade, ellipsoid, lathe, tuft
from skateboard import DECK_TOP
from spatial import Array, Point, X, Y, Z, cos, frame, sin, turn, vec

BLUE = Material("blue", 0x3C9BE0)
DEEP_BLUE = Material("deep_blue", 0x2A68BE)
SKY = Material("sky", 0x9BD8F5)
BREAST = Material("breast", 0xFFE9C2)
BEAK = Material("beak", 0xFFAA2B, 0.45)
SCARF = Material("scarf", 0xE5483C)
CHEEK = Material("cheek", 0xFF9C9C)
WHITE = Material("white", 0xFAFAF5, 0.4)
INK = Material("ink", 0x1B1B2B, 0.25)

BOARD = vec(0, DECK_TOP - 0.01, 0)
SHOULDER, ELBOW, WRIST = vec(0.115, 0.41, 0.02), vec(0.235, 0.41, 0.02), vec(0.355, 0.41, 0.02)
HIP, HOCK, ANKLE = vec(0.06, 0.275, 0), vec(0.06, 0.195, -0.045), vec(0.06, DECK_TOP + 0.014, 0)
ROUNDED = {0: 0.45, 0.25: 0.8, 0.55: 1, 0.8: 0.9, 0.94: 0.58, 1: 0.2}


def _skeleton() -> Skeleton:
    rig = Skeleton()
    rig.add("root", None, (0, 0, 0))
    rig.add("board", "root", BOARD)
    rig.add("body", "root", (0, 0.3, 0))
    rig.add("head", "body", (0, 0.47, 0.02))
    rig.add("crest", "head", (0, 0.67, 0.04))
    rig.add("scarf_1", "body", (0, 0.47, -0.1))
    rig.add("scarf_2", "scarf_1", (0, 0.485, -0.2))
    rig.add("tail_1", "body", (0, 0.3, -0.12))
    rig.add("tail_2", "tail_1", (0, 0.32, -0.23))
    rig.add("wing_1.L", "body", SHOULDER, frame(X, Z))
    rig.add("wing_2.L", "wing_1.L", ELBOW, frame(X, Z))
    rig.add("wing_3.L", "wing_2.L", WRIST, frame(X, Z))
    rig.add("thigh.L", "body", HIP, frame(HOCK - HIP, Z))
    rig.add("shin.L", "thigh.L", HOCK, frame(ANKLE - HOCK, Z))
    rig.add("foot.L", "shin.L", ANKLE, frame(Z, Y))
    rig.add_right_side()
    return rig


SKELETON = _skeleton()


def _feather(root: Point, reach: Point, width: float, material: Material, depth: float = 0.007) -> Mesh:
    start, along = vec(*root), vec(*reach)
    return blade((start, start + along / 2 + 0.006 * Y, start + along), width, depth, Y, material, ROUNDED)


def _head() -> Mesh:
    skull = ellipsoid((0, 0.565, 0.03), (0.142, 0.128, 0.132), BLUE, 24)
    canvas = Canvas(skull, (sin(28), 0, cos(28)))
    eye = join(
        canvas.oval((-0.009, 0.586), (0.039, 0.046), 0.002, WHITE, 18),
        canvas.oval((-0.017, 0.584), (0.025, 0.032), 0.0035, INK),
        canvas.oval((-0.011, 0.598), (0.009, 0.01), 0.005, WHITE, 8),
        canvas.oval((0.034, 0.527), (0.021, 0.013), 0.002, CHEEK, 10),
        canvas.stroke([(-0.04, 0.642, 0.003), (-0.012, 0.647, 0.0055), (0.018, 0.637, 0.002)], 0.003, DEEP_BLUE),
    )
    upper = tuft([(0, 0.55, 0.14), (0, 0.549, 0.19), (0, 0.532, 0.238)], 0.04, 0.023, Y, BEAK)
    lower = tuft([(0, 0.53, 0.135), (0, 0.518, 0.17), (0, 0.508, 0.203)], 0.031, 0.014, Y, BEAK)
    crest = join(
        tuft([(0, 0.67, 0.075), (0, 0.75, 0.06), (0, 0.8, -0.01)], 0.02, 0.024, Z, DEEP_BLUE),
        tuft([(0.012, 0.67, 0.04), (0.026, 0.73, 0.0), (0.04, 0.75, -0.07)], 0.017, 0.021, Z, BLUE).symmetric(),
    )
    return join(skull, eye.symmetric(), upper, lower).bound("head") + crest.bound(
        lambda p: ramp(p[1], (0.67, "head"), (0.75, "crest"))
    )


def _scarf() -> Mesh:
    roll = [(0.024 * sin(a), 0.106 + 0.022 * cos(a)) for a in range(-150, 151, 50)]
    band = lathe(roll, SCARF, 20).placed((0, 0.457, 0.014), turn(X, 7))
    knot = ellipsoid((0, 0.472, -0.118), (0.026, 0.022, 0.022), SCARF)
    ends = _feather((0.005, 0.475, -0.11), (0.055, 0.02, -0.2), 0.03, SCARF).symmetric()
    return (band + knot).bound("body") + ends.bound(lambda p: ramp(-p[2], (0.16, "scarf_1"), (0.24, "scarf_2")))


def _wing() -> Mesh:
    def skin(p: Array) -> Weights:
        return ramp(p[0], (0.19, "wing_1.L"), (0.28, "wing_2.L"), (0.32, "wing_2.L"), (0.39, "wing_3.L"))

    taper = {0: 0.5, 0.12: 0.9, 0.3: 1, 0.45: 1, 0.6: 0.95, 0.75: 0.85, 0.9: 0.65, 1: 0.25}
    parts = [blade([(0.08, 0.41, 0), (0.24, 0.41, 0.012), (0.4, 0.41, 0.015)], 0.055, 0.022, Y, BLUE, taper)]
    for i, (x, fan) in enumerate(
        ((0.16, 84), (0.205, 74), (0.25, 62), (0.29, 47), (0.32, 30), (0.335, 13), (0.34, -6))
    ):
        reach = vec(cos(fan), 0, -sin(fan)) * (0.125 + 0.005 * min(i, 5))
        root = vec(x, 0.403 + 0.0015 * i, -0.005 + 0.005 * i)
        parts.append(_feather(root, reach, 0.029, DEEP_BLUE))
        if i < 5:
            parts.append(_feather(root, reach * 0.66, 0.026, SKY, 0.014))
    return join(*parts).bound(skin)


def _leg() -> Mesh:
    thigh = blade([HIP + 0.02 * Y, (HIP + HOCK) / 2, HOCK], 0.036, 0.036, Z, BLUE, {0: 0.8, 0.4: 1, 0.8: 0.6, 1: 0.35})
    shin = lathe([(0, 0.011), (0.04, 0.009), (0.094, 0.011)], BEAK, 8).placed(HOCK, SKELETON["shin.L"].axes)
    toes = [
        ellipsoid((0, -0.002, size * 0.8), (0.013, 0.012, size), BEAK, 8).placed(ANKLE, turn(Y, a))
        for a, size in ((-30, 0.037), (0, 0.043), (30, 0.037), (180, 0.024))
    ]
    hock = ellipsoid(HOCK, (0.015, 0.015, 0.015), BEAK, 8)
    return join(thigh.bound("thigh.L"), (shin + hock).bound("shin.L"), join(*toes).bound("foot.L"))


def bird() -> Mesh:
    # Spun about the middle of the breast, so that the breast's edge is an edge loop.
    ball = lathe([(cos(a), sin(a)) for a in range(6, 180, 12)], [BREAST] * 4 + [BLUE] * 10, 24)
    body = ball.placed((0, 0, 0), turn(X, 98)).placed((0, 0.35, 0), np.diag([0.145, 0.135, 0.16]))
    tail = join(
        _feather((0, 0.305, -0.12), (0, 0.06, -0.25), 0.038, BLUE, 0.011),
        _feather((0.015, 0.298, -0.12), (0.075, 0.045, -0.21), 0.034, DEEP_BLUE).symmetric(),
    )
    return join(
        body.bound("body"),
        tail.bound(lambda p: ramp(-p[2], (0.18, "tail_1"), (0.28, "tail_2"))),
        _head(),
        _scarf(),
        (_wing() + _leg()).symmetric(),
    )
