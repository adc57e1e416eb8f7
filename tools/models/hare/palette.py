"""The hare's materials."""

from ..shapes import Material

FUR = Material("fur", 0xC9A583, 0.85)
LID = Material("lid", 0xA98263, 0.85)
CREAM = Material("cream", 0xFFF1DC, 0.85, glow=0.2)
WHITE = Material("white", 0xFFFFFF, glow=0.45)
INK = Material("ink", 0x24161A, 0.4)
THROAT = Material("throat", 0x5A1A26, 0.9)
PINK = Material("pink", 0xFF8F8A, glow=0.15)
BROWN = Material("brown", 0x553328)
SWEATER = Material("sweater", 0xD9434E)
TROUSERS = Material("trousers", 0x4B3F72)
