"""The baseball bat: 0.85 m along +Y from the knob."""

from hero_rig import HANDLE_RADIUS
from mesh import Material, Mesh
from shapes import lathe

WOOD = Material("maple", 0xDFAC68, 0.42)
TAPE = Material("tape", 0xEFEAE0, 0.9)
SEAM = Material("tape_seam", 0xB9B2A6, 0.9)
BAND = Material("band", 0xD6402F, 0.42)


def bat() -> Mesh:
    # y, radius, and the colour of the band below.
    rows = [(0.0, 0.016, WOOD), (0.005, 0.026, WOOD), (0.014, 0.027, WOOD), (0.022, 0.017, WOOD)]
    for wrap in range(9):
        y = 0.025 + 0.03 * wrap
        rows += [(y, HANDLE_RADIUS, SEAM), (y + 0.027, HANDLE_RADIUS + 0.0005, TAPE)]
    rows += [(0.296, 0.016, SEAM), (0.37, 0.0185, WOOD), (0.45, 0.0245, WOOD), (0.52, 0.0305, WOOD)]
    rows += [(0.55, 0.0327, BAND), (0.562, 0.0334, WOOD), (0.572, 0.034, BAND), (0.65, 0.037, WOOD)]
    rows += [(0.81, 0.038, WOOD), (0.833, 0.0355, WOOD), (0.845, 0.028, WOOD), (0.85, 0.015, WOOD)]
    return lathe([(y, radius) for y, radius, _ in rows], [colour for _, _, colour in rows[1:]], 16)
