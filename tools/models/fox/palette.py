"""The fox's materials."""

from ..shapes import Material

FUR = Material("fur", 0xF5822B, 0.85)
CREAM = Material("cream", 0xFFF1DC, 0.85, glow=0.2)
BROWN = Material("brown", 0x553328)
INK = Material("ink", 0x24161A, 0.25)
PINK = Material("pink", 0xFF8F8A)
GLINT = Material("glint", 0xFFFFFF, glow=0.7)
JACKET = Material("jacket", 0x1FA5A8)
TROUSERS = Material("trousers", 0x33456E)
SCARF = Material("scarf", 0xFFD23F)
GOLD = Material("gold", 0xF2B53A, 0.3)
STEEL = Material("steel", 0xDDE5EE, 0.25)
RED = Material("red", 0xE5484D, 0.35)
ENERGY = Material("energy", 0x00B4FF, glow=0.8)
LEATHER = Material("leather", 0xA8452F, double_sided=True)
