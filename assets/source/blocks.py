"""Writes the box models: rigid meshes on unrotated nodes that sit at the joints. Sizes here are centimetres."""

from pathlib import Path

import numpy as np

from glb import write_prop, write_rigid
from mesh import Material, Mesh, join, other_side
from rig import Skeleton
from shapes import box
from spatial import Point

Span = tuple[float, float]

FOX = Material("fox", 0xEE8435)
CREAM = Material("cream", 0xFBEFD9)
COCOA = Material("cocoa", 0x6B4230)
INK = Material("ink", 0x241C20, 0.4)
WHITE = Material("white", 0xFFFFFF, 0.4)
PINK = Material("pink", 0xF28C8C)
TEAL = Material("teal", 0x2BA69A)
YELLOW = Material("yellow", 0xF7C640)
SKIN = Material("skin", 0xD99A6C)
TAN = Material("tan", 0xC48255)
RED = Material("red", 0xDC4E3E)
WOOD = Material("wood", 0xCD9658)
DARK_WOOD = Material("dark_wood", 0xA06C3C)
IRON = Material("iron", 0x93A3B5, 0.45, 0.3)
EDGE = Material("edge", 0xDDE8F0, 0.3, 0.3)


def block(x: float | Span, y: Span, z: float | Span, material: Material) -> Mesh:
    """A box between coordinates; a single number is a half-width about 0."""
    spans = np.array([span if isinstance(span, tuple) else (-span, span) for span in (x, y, z)]) / 100
    return box(spans.mean(axis=1), spans[:, 1] - spans[:, 0], material)


def pair(x: Span, y: Span, z: float | Span, material: Material) -> Mesh:
    return block(x, y, z, material).symmetric()


class Model:
    def __init__(self) -> None:
        self.skeleton = Skeleton()
        self.skeleton.add("root", None, (0, 0, 0))
        self.meshes: dict[str, Mesh] = {}

    def part(self, name: str, parent: str, pivot: Point, *blocks: Mesh) -> None:
        """Adds a node with blocks given in model space. A left part brings its right twin."""
        self.skeleton.add(name, parent, np.array(pivot) / 100)
        mesh = self.meshes[name] = join(*blocks)
        if name.endswith(".L"):
            both = mesh.symmetric()
            self.meshes[other_side(name)] = Mesh(both.points, both.weights, both.faces[len(mesh.faces) :])

    def write(self, path: Path) -> None:
        self.skeleton.add_right_side()
        write_rigid(path, self.skeleton, self.meshes)


def creature() -> Model:
    """A fox with a collar."""
    model = Model()
    model.part(
        "body",
        "root",
        (0, 54, 0),
        block(19, (36, 72), 42, FOX),
        block(10, (34, 40), (-24, 38), CREAM),
        block(12, (40, 60), (42, 45), CREAM),
        *(block(13, (72, 73), (z, z + 5), COCOA) for z in (-30, -18, -6)),
        block(20, (58, 74), (27, 43), TEAL),
        block(3.5, (52, 59), (45, 48), YELLOW),
    )
    model.part(
        "head",
        "body",
        (0, 68, 40),
        block(21, (62, 96), (34, 66), FOX),
        block(23, (61, 73), (42, 67), CREAM),
        block(8, (63, 75), (66, 79), CREAM),
        block(4, (71, 77), (76, 81), INK),
        block(3, (60, 63), (71, 77), PINK),
        pair((8, 17), (77, 88), (66, 66.6), WHITE),
        pair((8, 14), (77, 86), (66.6, 67.2), INK),
        pair((11, 13), (82.5, 85), (67.2, 67.6), WHITE),
        pair((8, 20), (96, 107), (42, 49), FOX),
        pair((11, 20), (107, 113), (42, 49), COCOA),
        pair((11, 17), (96, 104), (49, 49.6), PINK),
    )
    model.part(
        "tail",
        "body",
        (0, 64, -42),
        block(5, (59, 69), (-50, -39), FOX),
        block(10, (57, 77), (-76, -50), FOX),
        block(9, (61, 79), (-86, -76), CREAM),
        block(5, (67, 78), (-93, -86), CREAM),
    )
    for name, z in (("leg_front.L", 31), ("leg_hind.L", -31)):
        model.part(
            name,
            "body",
            (14, 40, z),
            block((7.5, 20.5), (17, 45), (z - 7, z + 7), FOX),
            block((8.5, 19.5), (6, 17), (z - 6, z + 6), COCOA),
            block((7.5, 20.5), (0, 6), (z - 7, z + 9), CREAM),
        )
    return model


def figure() -> Model:
    """A miner in dungarees."""
    model = Model()
    model.part(
        "body",
        "root",
        (0, 65, 0),
        block(19, (88, 120), 11, RED),
        block(20, (62, 88), 12, TEAL),
        block(12, (88, 104), (11, 12), TEAL),
        pair((7, 12), (88, 121), 11.6, TEAL),
        pair((8, 11), (100, 103), (12, 13), YELLOW),
        block(5, (90, 97), (12, 12.6), CREAM),
        block(20.6, (72, 77), 12.6, COCOA),
        block(4, (71, 78), (12.6, 13.6), YELLOW),
        block(6, (120, 124), 6, TAN),
    )
    model.part(
        "head",
        "body",
        (0, 121, 0),
        block(17, (122, 150), 15, SKIN),
        block(18, (129, 150), (-16, -3), COCOA),
        pair((17, 18), (140, 150), (-3, 9), COCOA),
        pair((17, 19.5), (132, 139), (-2, 3), TAN),
        block(20, (149, 152), (-18, 21), YELLOW),
        block(17, (152, 157), 15, YELLOW),
        block(11, (157, 160), 11, YELLOW),
        block(4.5, (152, 159), (15, 18), IRON),
        block(3, (153.5, 157.5), (18, 18.8), WHITE),
        pair((5, 12), (135, 143), (15, 15.5), WHITE),
        pair((5, 9.5), (135, 141.5), (15.5, 16), INK),
        pair((4.5, 12.5), (144.5, 146.5), (15, 16), COCOA),
        block(2.5, (131.5, 136), (15, 18), TAN),
        pair((10.5, 15), (130, 133), (15, 15.4), PINK),
        block(4.5, (126, 128), (15, 15.5), COCOA),
        pair((4.5, 6.5), (127.5, 129.5), (15, 15.5), COCOA),
    )
    model.part("upper_arm.L", "body", (26, 114, 0), block((19.5, 32.5), (86, 120), 6.5, RED))
    model.part(
        "forearm.L",
        "upper_arm.L",
        (26, 86, 0),
        block((21, 31), (63, 90), 5, SKIN),
        block((20, 32), (80, 86), 6, CREAM),
    )
    model.part(
        "hand.L",
        "forearm.L",
        (26, 58, 0),
        block((20.3, 31.7), (52, 64), 6, YELLOW),
        block((21, 26), (57, 62), (6, 8.5), YELLOW),
    )
    model.part(
        "leg.L",
        "body",
        (10, 65, 0),
        block((1.5, 18.5), (20, 68), 9, TEAL),
        block((5, 15), (32, 42), (9, 9.6), CREAM),
        block((1, 19), (15, 20), 10, CREAM),
        block((2, 18), (8, 15), 8.5, COCOA),
        block((2, 18), (3, 8), (-8.5, 14), COCOA),
        block((1.5, 18.5), (0, 3), (-9, 15), WOOD),
    )
    return model


def boat() -> Mesh:
    # Half-width and extent of each length of the hull, from stern to bow.
    hull = ((47, -120, -90), (55, -90, 54), (44, 54, 80), (31, 80, 102), (17, 102, 120))
    strakes = ((0, 11, DARK_WOOD), (11, 22, TEAL), (22, 31, CREAM), (31, 36, RED))
    parts = []
    for i, (width, aft, fore) in enumerate(hull):
        behind = hull[i - 1][0] - 7 if i else 0
        ahead = hull[i + 1][0] - 7 if i + 1 < len(hull) else 0
        parts.append(block(width - 7, (0, 4), (aft + 7 * (i == 0), fore - 7 * (ahead == 0)), DARK_WOOD))
        for low, high, colour in strakes:
            parts.append(pair((width - 7, width), (low, high), (aft, fore), colour))
            for inner, z in ((behind, (aft, aft + 7)), (ahead, (fore - 7, fore))):
                if inner < width - 7:
                    parts.append(pair((inner, width - 7), (low, high), z, colour))
    for x, aft, fore in ((0.5, -113, 102), (12.5, -113, 98), (24.5, -113, 78), (36.5, -85, 52)):
        parts.append(pair((x, x + 11), (4, 5), (aft, fore), WOOD))
    return join(
        *parts,
        block(40, (22, 26), (-113, -92), WOOD),
        block(24, (26, 30), (80, 95), WOOD),
        block(4, (36, 46), (111, 119), WOOD),
        # The oarlocks: a pin on either side of each paddle.
        *(pair((50, 53), (36, 46), (z, z + 2.5), IRON) for z in (-39.5, -29)),
    )


def paddle() -> Mesh:
    return join(
        block(2.8, (0, 18), 2.8, COCOA),
        block(2.2, (18, 112), 2.2, WOOD),
        block(6, (104, 112), 1.5, WOOD),
        block(10, (112, 132), 1.5, WOOD),
        block(10, (132, 138), 1.5, CREAM),
        block(10, (138, 150), 1.5, RED),
    )


def pickaxe() -> Mesh:
    parts = [
        block(2.6, (0, 3), 2.6, DARK_WOOD),
        block(2.2, (3, 19), 2.2, RED),
        block(1.8, (19, 60), 1.8, WOOD),
        block(3.4, (49, 58.5), 4, YELLOW),
    ]
    for half, y, (near, far), colour in (
        (2.6, (50.5, 57.5), (4, 12), IRON),
        (2.2, (49, 55), (12, 18), IRON),
        (1.7, (46, 51.5), (18, 22.5), IRON),
        (1.2, (42.5, 48), (22.5, 25.5), EDGE),
    ):
        parts += [block(half, y, (near, far), colour), block(half, y, (-far, -near), colour)]
    return join(*parts)


def build(out: Path) -> None:
    creature().write(out / "creature.glb")
    figure().write(out / "figure.glb")
    for prop in (boat, paddle, pickaxe):
        write_prop(out / f"{prop.__name__}.glb", prop())
