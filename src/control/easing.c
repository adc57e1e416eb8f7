/* Eased fades. The curves are polynomials, so that they are the same on every machine. */
#include "base/vector.h"
#include "control/state.h"

double sn_ease(unsigned easing, double t) {
    if (easing == SINEW_EASING_LINEAR || t < 0)
        return t;
    return t * (easing == SINEW_EASING_IN ? t : easing == SINEW_EASING_OUT ? 2 - t : t * (3 - 2 * t));
}

/* The share of the way that is still to go with so many seconds left: the curve turned end for end. */
static double still_to_go(const sn_layer_state *layer, double seconds) {
    static const uint8_t reversed[] = {SINEW_EASING_LINEAR, SINEW_EASING_OUT, SINEW_EASING_IN, SINEW_EASING_IN_OUT};
    return sn_ease(reversed[layer->weight_easing], sn_clamp(seconds / layer->weight_span, 1e-100, 1));
}

double sn_eased_weight_after(const sn_layer_state *layer, double seconds) {
    const double left = still_to_go(layer, layer->weight_time - seconds) / still_to_go(layer, layer->weight_time);
    return sn_clamp(layer->target_weight + (layer->weight - layer->target_weight) * left, 0, 1);
}
