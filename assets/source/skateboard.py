"""The skateboard: nose at +Z, wheels on y = 0."""

from mesh import Material, Mesh, join
from shapes import Canvas, box, lathe
from spatial import Y, Z, cos, sin, turn, vec

DECK_TOP, HALF_WIDTH = 0.1, 0.125

GRIP_TAPE = Material("grip_tape", 0x56607A, 1.0)
PLY = Material("ply", 0xE6BE84, 0.6)
PAINT = Material("paint", 0xF0587A, 0.4)
LOGO = Material("logo", 0xFFE08A, 0.4)
STEEL = Material("steel", 0xC4CAD2, 0.35, 0.6)
WHEEL = Material("wheel", 0xFFF1D0, 0.5)


def _deck() -> Mesh:
    half = [(0.0, HALF_WIDTH), (0.12, HALF_WIDTH), (0.21, HALF_WIDTH), (0.245, HALF_WIDTH)]
    half += [(0.275 + 0.115 * sin(a), HALF_WIDTH * cos(a)) for a in (0, 18, 36, 54, 70, 82)]
    rows = []
    mesh = Mesh()
    for z, width in [(-z, width) for z, width in half[:0:-1]] + half:
        top = DECK_TOP + 0.9 * max(abs(z) - 0.21, 0) ** 1.6
        section = [(width - 0.007, 0, 1), (width, -0.004, 1.012), (width, -0.013, 1.012), (width - 0.007, -0.017, 1)]
        section += [(-x, y, stretch) for x, y, stretch in section[::-1]]
        rows.append(mesh.ring([vec(x, top + y, z * stretch) for x, y, stretch in section]))
    for a, b in zip(rows, rows[1:], strict=False):
        for i in range(8):
            mesh.bridge((a[i - 1], a[i]), (b[i - 1], b[i]), {0: GRIP_TAPE, 4: PAINT}.get(i, PLY), closed=False)
    mesh.fan(rows[0], PLY)
    mesh.fan(rows[-1], PLY)
    return mesh.outward()


def _truck(z: float) -> Mesh:
    tyre = [(0, 0.012), (0, 0.024), (0.006, 0.032), (0.034, 0.032), (0.04, 0.024), (0.034, 0.012)]
    sideways = turn(Z, -90)
    return join(
        lathe(tyre, [WHEEL] * 4 + [PAINT], 16).placed((0.085, 0.032, z), sideways).symmetric(),
        lathe([(-0.123, 0.007), (-0.07, 0.009), (0, 0.018), (0.07, 0.009), (0.123, 0.007)], STEEL, 8).placed(
            (0, 0.032, z), sideways
        ),
        lathe([(0.035, 0.014), (0.08, 0.018)], LOGO, 8).placed((0, 0, z)),
        box((0, 0.079, z), (0.06, 0.01, 0.07), STEEL),
    )


def skateboard() -> Mesh:
    deck = _deck()
    chevron = Canvas(deck, Y, -Z).patch([(0, -0.2), (0.06, -0.16), (0.06, -0.13), (0, -0.17)], 0.001, LOGO)
    star = Canvas(deck, -Y, Z).star((0, 0), 0.1, 0.001, LOGO)
    return join(deck, _truck(0.2), _truck(-0.2), star, chevron.symmetric())
