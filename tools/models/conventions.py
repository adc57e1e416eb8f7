"""Gives a skeleton the bone axes and units of another tool, without changing how the model looks or moves."""

from collections.abc import Callable
from dataclasses import replace

from .scene import Clip, Model, Node, Pose
from .space import Quat, Vec, Y, Z, turning


def along_bone(model: Model, name: str, axis: Vec, forward: Vec) -> Quat:
    """Lays `axis` towards a joint's first child, or along its parent's bone, and `forward` to the front or else up."""
    child = next((node for node in model.nodes if node.parent == name), None)
    bone = (child or next(node for node in model.nodes if node.name == name)).position.unit()
    return turning(axis, forward, bone, Z if abs(bone.z) < 0.8 else Y * bone.z)


def convert(model: Model, armature: Node, axes: Callable[[str], Quat]) -> Model:
    """Hangs unrotated joints under an armature of any rotation and uniform scale, each turned as `axes` says."""
    turns: dict[str | None, Quat] = {None: armature.rotation, **{name: axes(name) for name in model.joints}}

    def local(node: Node, position: Vec, rotation: Quat) -> tuple[Vec, Quat]:
        back = turns[node.parent].inverse()
        return back.turn(position) * (1 / armature.scale.x), back * rotation * turns[node.name]

    def joint(node: Node) -> Node:
        return Node(node.name, node.parent or armature.name, *local(node, node.position, node.rotation))

    def clip(plain: Clip) -> Clip:
        def animate(pose: Pose, phase: float) -> None:
            source = Pose(model.nodes)
            plain.animate(source, phase)
            pose.weights.update(source.weights)
            for name in model.joints:
                moved = local(source.nodes[name], source.translation[name], source.rotation[name])
                pose.translation[name], pose.rotation[name] = moved

        return replace(plain, animate=animate)

    nodes = [joint(node) if node.name in model.joints else node for node in model.nodes]
    return Model([armature, *nodes], [clip(plain) for plain in model.clips], model.joints)
