"""A tall, thin hare, rigged as Mixamo would: its names, fingers, centimetres, and +Y along each bone."""

from math import pi

from ..conventions import along_bone, convert
from ..scene import Model, Node
from ..space import ONE, X, Y, Z, about
from . import body, face, gestures
from .skeleton import SKELETON


def model() -> Model:
    meshes = [Node("Body", parts=body.parts()), Node("Face", parts=face.parts(), targets=face.TARGETS)]
    plain = Model([*SKELETON.nodes, *meshes], gestures.CLIPS, list(SKELETON.places))
    armature = Node("Armature", rotation=about(X, pi / 2), scale=ONE * 0.01)
    return convert(plain, armature, lambda name: along_bone(plain, name, Y, Z))
