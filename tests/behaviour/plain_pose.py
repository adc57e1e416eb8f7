"""The pose of docs/behaviour.md, in plain double precision. A channel is (node, path), or (node, target's index)."""
import math

IDENTITY = [0, 0, 0, 1]


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def mix(a, share_a, b, share_b):
    return [x * share_a + y * share_b for x, y in zip(a, b)]


def unit(q):
    return [x / math.hypot(*q) for x in q]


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
        a = [x * side(a, b) for x in b] if len(a) == 4 else b
    return a


def looped(moment, channel):
    """A rotation at (clip, time, loops), with its sign running on through the loops too."""
    clip, time, loops = moment
    keys = clip[channel]
    return [x * side(keys[0][1], sample(keys, math.inf)) ** loops for x in sample(keys, time)]


def mean(weighted, signed=False):
    total = [0] * len(weighted[0][1])
    for weight, value in weighted:
        total = mix(total, 1, value, weight * (side(total, value) if len(value) == 4 and not signed else 1))
    return unit(total) if len(total) == 4 else [x / sum(weight for weight, _ in weighted) for x in total]


def fading_rotation(layer, channel):
    """The layer's rotation with each state on the side that was nearer when it was entered, or None if none is kept."""
    signs, weighted = {}, []
    for each, share in zip(layer.playing, layer.shares()):
        playing = [(w * float(share), clip, time) for clip, time, w in each.clips() if w * share and channel in clip]
        if each.lead is None or channel not in each.moment()[0]:
            if playing:
                return None
            continue
        older = [0] * 4
        for other, sign in signs.items():
            older = mix(older, 1, looped(each.entered[other], channel), sign * float(other.share))
        signs[each] = side(older, looped(each.entered[each], channel))
        for weight, clip, time in playing:
            value = sample(clip[channel], time)
            weighted.append((weight, [x * signs[each] * side(value, looped(each.moment(), channel)) for x in value]))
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
    return now, [x * side(then, looped(own.then, channel)) for x in looped(own.now(), channel)]


def contributions(layers, channel, path, rest):
    for layer in layers:
        playing = [(w, sample(clip[channel], time)) for clip, time, w in layer.clips() if w > 0 and channel in clip]
        share = mask_weight(layer.mask, path) * sum(weight for weight, _ in playing)
        if share > 0:
            kept = len(layer.playing) > 1 and channel[1] == "rotation" and fading_rotation(layer, channel)
            way = kept_way(layer, channel, path, rest)
            yield layer.additive, float(layer.weight) * share, kept or mean(playing), way


def stack(rest, layers):
    pose = rest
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


def channel_value(layers, channel, path, rest, normalize):
    return (normalized if normalize else stack)(rest, list(contributions(layers, channel, path, rest)))
