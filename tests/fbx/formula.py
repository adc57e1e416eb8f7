"""FBX's transform formula as Autodesk's manual gives it, in plain 4x4 matrices."""

import math
from functools import reduce

ORDERS = ["XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"]
ZERO, ONE = (0, 0, 0), (1, 1, 1)


def product(*matrices):
    return reduce(lambda a, b: [[sum(x * y for x, y in zip(row, column)) for column in zip(*b)] for row in a], matrices)


def apply(matrix, point):
    return [sum(x * y for x, y in zip(row, (*point, 1))) for row in matrix[:3]]


def scaling(by):
    return [[(*by, 1)[row] * (row == column) for column in range(4)] for row in range(4)]


def translation(by, sign=1):
    return [[*row[:3], sign * shift] for row, shift in zip(scaling(ONE), by)] + [[0, 0, 0, 1]]


def transposed(matrix):
    return [list(column) for column in zip(*matrix)]


def rotation(degrees, order="XYZ"):
    def about(axis):
        matrix, i, j = scaling(ONE), (axis + 1) % 3, (axis + 2) % 3
        matrix[i][i] = matrix[j][j] = math.cos(math.radians(degrees[axis]))
        matrix[j][i] = math.sin(math.radians(degrees[axis]))
        matrix[i][j] = -matrix[j][i]
        return matrix

    return product(*(about("XYZ".index(letter)) for letter in reversed(order)))


def whole_rotation(node):
    own = rotation(node.get("R", ZERO), ORDERS[node.get("RotationOrder", 0)])
    return product(rotation(node.get("PreRotation", ZERO)), own, transposed(rotation(node.get("PostRotation", ZERO))))


def local(node):
    def shift(name, sign=1):
        return translation(node.get(name, ZERO), sign)

    turning = shift("RotationOffset"), shift("RotationPivot"), whole_rotation(node), shift("RotationPivot", -1)
    sizing = shift("ScalingOffset"), shift("ScalingPivot"), scaling(node.get("S", ONE)), shift("ScalingPivot", -1)
    return product(shift("T"), *turning, *sizing)


def geometric(node):
    shift, turn = node.get("GeometricTranslation", ZERO), node.get("GeometricRotation", ZERO)
    return product(translation(shift), rotation(turn), scaling(node.get("GeometricScaling", ONE)))


def chain(nodes):
    """The world matrices of nodes that are each the child of the one before, and all inherit scale in the same way."""
    worlds, turn, size = [local(nodes[0])], whole_rotation(nodes[0]), scaling(nodes[0].get("S", ONE))
    for node in nodes[1:]:
        world = product(worlds[-1], local(node))
        kind = node.get("InheritType", 1)
        if kind != 1:
            turn = product(turn, whole_rotation(node))
            size = product(size if kind == 0 else scaling(ONE), scaling(node.get("S", ONE)))
            world = product(translation(apply(world, ZERO)), turn, size)
        worlds.append(world)
    return worlds
