"""The pose of docs/layers.md, in plain double precision. A channel is (node, path)."""
import math
from operator import mul

IDENTITY = [0, 0, 0, 1]


def dot(a, b):
    return sum(map(mul, a, b))


def mix(a, share_a, b, share_b):
    return [x * share_a + y * share_b for x, y in zip(a, b)]


def scaled(a, factor):
    return [x * factor for x in a]


def unit(q):
    return scaled(q, 1 / math.hypot(*q))


def side(a, b):
    return -1 if dot(a, b) < 0 else 1


def product(a, b):
    turn = [a[3] * b[i] + a[i] * b[3] + a[j] * b[k] - a[k] * b[j] for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1))]
    return [*turn, a[3] * b[3] - dot(a[:3], b[:3])]


def slerp(a, b, t):
    angle = max(math.acos(min(abs(dot(a, b)), 1)), 1e-9)
    return unit(mix(a, math.sin((1 - t) * angle), b, side(a, b) * math.sin(t * angle)))


def sample(keys, time):
    """`keys` are (time, value), from 0 on. A rotation's sign runs on from the first key without a jump."""
    a = keys[0][1]
    for (start, _), (end, b) in zip(keys, keys[1:]):
        if time < end:
            t = (time - start) / (end - start)
            return slerp(a, b, t) if len(a) == 4 else mix(a, 1 - t, b, t)
        a = scaled(b, side(a, b)) if len(a) == 4 else b
    return a


def looped(moment, channel):
    """A rotation at (clip, time, loops), with its sign running on through the loops too."""
    clip, time, loops = moment
    keys = clip[channel]
    return scaled(sample(keys, time), side(keys[0][1], sample(keys, math.inf)) if loops % 2 else 1)


def mean(weighted, signed=False):
    total = [0] * len(weighted[0][1])
    for weight, value in weighted:
        total = mix(total, 1, value, weight * (side(total, value) if len(value) == 4 and not signed else 1))
    return unit(total) if len(total) == 4 else scaled(total, 1 / sum(weight for weight, _ in weighted))


class Still:
    """What the pose needs of a layer at one instant."""

    def __init__(self, layer):
        self.layer, self.weight = layer, float(layer.weight())
        self.states = [(each, float(share), each.clips()) for each, share in zip(layer.playing, layer.shares())]
        self.clips = [(clip, time, w * share) for _, share, clips in self.states for clip, time, w in clips]


def fading_rotation(still, channel):
    """The layer's rotation with each state on the side that was nearer when it was entered, or None if none is kept."""
    signs, weighted = {}, []
    for each, share, clips in still.states:
        playing = [(w * share, clip, time) for clip, time, w in clips if w * share and channel in clip]
        lead = each.lead and each.moment()
        if not lead or channel not in lead[0]:
            if playing:
                return None
            continue
        older = [0] * 4
        for other, sign in signs.items():
            older = mix(older, 1, looped(each.entered[other], channel), sign * float(other.share))
        signs[each] = side(older, looped(each.entered[each], channel))
        for weight, clip, time in playing:
            value = sample(clip[channel], time)
            weighted.append((weight, scaled(value, signs[each] * side(value, looped(lead, channel)))))
    return mean(weighted, signed=True)


def mask_weight(mask, path):
    """For the last node of `path`, a list of names. Keys are single names."""
    if mask is None:
        return 1
    for name in reversed(path):
        if name in mask and (name == path[-1] or mask[name].get("children")):
            return mask[name].get("weight", 1)
    return 0


def added(pose, rest, value, weight):
    return product(pose, slerp(IDENTITY, product([-x for x in rest[:3]] + rest[3:], value), weight))


def kept_way(layer, channel, path, rest):
    """Guides to what is beneath a fading layer and to the layer, with the signs that were nearer at first; or None."""
    if channel[1] != "rotation" or not layer.way or channel not in layer.way[-1].then[0]:
        return None
    then, now = rest, rest
    for guide in (each for each in layer.way[:-1] if channel in each.then[0]):
        w = guide.weight * mask_weight(guide.layer.mask, path)
        first, last = looped(guide.then, channel), looped(guide.now(), channel)
        if guide.layer.additive:
            then, now = added(then, rest, first, w), added(now, rest, last, w)
        else:
            then, now = (mix(a, 1 - w, b, w * side(then, first)) for a, b in ((then, first), (now, last)))
    own = layer.way[-1]
    return now, scaled(looped(own.now(), channel), side(then, looped(own.then, channel)))


def contribution(still, channel, path, rest):
    layer = still.layer
    playing = [(w, sample(clip[channel], time)) for clip, time, w in still.clips if w > 0 and channel in clip]
    share = mask_weight(layer.mask, path) * sum(weight for weight, _ in playing)
    if not share:
        return []
    kept = len(layer.playing) > 1 and channel[1] == "rotation" and fading_rotation(still, channel)
    return [(layer.additive, still.weight * share, kept or mean(playing), kept_way(layer, channel, path, rest))]


def driven(pose, still, path):
    """Morph weights after a layer's `targets`. Their names end with their indices."""
    layer, pose = still.layer, list(pose)
    for target, parameter in layer.targets.items():
        index, value = int(target[-1]), float(layer.world.parameters[parameter])
        pose[index] += still.weight * mask_weight(layer.mask, path) * (value - (0 if layer.additive else pose[index]))
    return pose


def stack(pose, rest, layers):
    for additive, w, value, way in layers:
        if len(rest) != 4:
            pose = mix(pose, 1, mix(value, 1, rest if additive else pose, -1), w)
        elif additive:
            pose = added(pose, rest, value, w)
        else:
            sign = side(pose, way[0]) * side(value, way[1]) if way else side(pose, value)
            pose = unit(mix(pose, 1 - w, value, w * sign))
    return pose


def normalized(rest, layers):
    counted = []
    for additive, w, value, _ in layers:
        if w > 0:
            counted = (counted if additive else []) + [(w, value)]
    return mean(counted) if counted else layers[0][2] if layers else rest


def channel_value(stills, channel, path, rest, normalize):
    parts = [contribution(still, channel, path, rest) for still in stills]
    pose = normalized(rest, sum(parts, [])) if normalize else rest
    for still, part in zip(stills, parts):
        pose = pose if normalize else stack(pose, rest, part)
        pose = driven(pose, still, path) if channel[1] == "weights" else pose
    return pose
