"""The guides that keep a fade over other layers going the same way round."""
from plain_parameters import clamped


class Guide:
    """A state's heaviest clip when a fade over the layers below began."""

    def __init__(self, layer, playing, weight, ago):
        self.layer, self.playing, self.weight, self.leaf = layer, playing, float(weight), playing.heaviest()
        self.then = playing.moment(self.leaf, ago)

    def players(self):
        return [each for each in self.layer.playing if each.name == self.playing.name]

    def now(self):
        return self.players()[-1].moment(self.leaf) if self.players() else self.then


def guides(layer, ago):
    weight, ago = clamped(layer.weight(ago)), 0 if layer.paused else ago
    pairs = [(each, weight * share) for each, share in zip(layer.playing, layer.shares(ago)) if each.heaviest()]
    for index, (each, share) in enumerate(pairs):
        later = 0 if layer.additive else sum(other for _, other in pairs[index:]) - share
        if share:
            yield Guide(layer, each, share / (1 - later), ago)


def note_way(layer, changed):
    """The layers below `changed` have been updated already."""
    layers, ahead = list(layer.world.layers.values()), changed.dt - changed.elapsed
    below = [guide for each in layers[: layer.index] for guide in guides(each, ahead * (each.index < changed.index))]
    pairs = [pair for pair in zip(layer.playing, layer.shares()) if pair[0].heaviest()]
    kept = bool(pairs) and not layer.additive and len(below) < 8
    layer.way = below + [Guide(layer, max(pairs, key=lambda pair: pair[1])[0], 1, 0)] if kept else []
    layer.fresh = kept


def note_change(layer, begins, interrupts):
    if begins and not (interrupts and layer.way and all(guide.players() for guide in layer.way)):
        note_way(layer, layer)
    elif not begins and not interrupts:
        layer.way, layer.fresh = [], False
    for each in layer.world.layers.values():
        if each.fresh and not layer.elapsed and each.index >= layer.index:
            note_way(each, layer)
