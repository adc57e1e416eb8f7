"""The demo character: a skinned fox that faces +Z, with its left side at +X."""

from ..scene import Model, Node
from . import actions, body, face, gaits, gear, skeleton


def model() -> Model:
    meshes = [Node("Body", parts=body.parts()), Node("Face", parts=face.parts(), targets=face.TARGETS)]
    nodes = [*skeleton.NODES, *gear.held(), *meshes]
    return Model(nodes, [*gaits.CLIPS, *actions.CLIPS, *face.CLIPS], list(skeleton.PLACES))
