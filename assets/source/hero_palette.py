"""The hero's materials."""

from mesh import Material

SKIN = Material("skin", 0xE9A97C, 0.65)
BLUSH = Material("blush", 0xE2906C, 0.65)
HAIR = Material("hair", 0x5E3420, 0.6)
INK = Material("ink", 0x2A1915, 0.5)
IRIS = Material("iris", 0x2C8580, 0.3)
WHITE = Material("white", 0xF8F6F0, 0.5)
RED = Material("red", 0xD6402F)
CREAM = Material("cream", 0xF1E4C8)
GOLD = Material("gold", 0xF4B63A, 0.5)
NAVY = Material("navy", 0x283A60)
DENIM = Material("denim", 0x41699F, 0.9)
FADED_DENIM = Material("faded_denim", 0x8CADD2, 0.9)
