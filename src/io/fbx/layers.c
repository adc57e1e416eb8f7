/* Blends the layers of a take, property by property. */
#include "io/fbx/stack.h"

static bool replaces(const sn_fbx_layer *layer) {
    return layer->base || layer->blend == SN_FBX_OVERRIDE;
}

static bool moves(const sn_fbx_curve *curve) {
    return curve && curve->moves;
}

static bool any_moves(const sn_fbx_driver *driver) {
    for (; driver; driver = driver->above)
        if (moves(driver->curves[0]) || moves(driver->curves[1]) || moves(driver->curves[2]) ||
            (!replaces(driver->layer) && moves(driver->layer->percent_curve)))
            return true;
    return false;
}

static void sample_or_fill(const sn_fbx_stack *stack, const sn_fbx_curve *curve, double value, int count, double *out,
                           int stride) {
    if (curve)
        sn_fbx_sample(curve, stack->instants, count, out, stride);
    for (int i = 0; !curve && i < count; i++, out += stride)
        *out = value;
}

/* A mirroring scale keeps its sign, at any weight but 0. */
static double signed_power(double scale, double weight) {
    return weight > 0 ? copysign(pow(fabs(scale), weight), scale) : 1;
}

static void blend_rotation(double *below, const double *own, double weight, bool additive, int order) {
    const sn_quat from = sn_fbx_from_euler((sn_vec3){below[0], below[1], below[2]}, order);
    const sn_quat to = sn_fbx_from_euler((sn_vec3){own[0], own[1], own[2]}, order);
    const sn_vec3 angles =
        sn_fbx_to_euler(sn_quat_slerp(from, additive ? sn_quat_multiply(from, to) : to, weight), order);
    below[0] = angles.x;
    below[1] = angles.y;
    below[2] = angles.z;
}

/* `own` is the layer's three values and then its weight in percent. */
static void blend(const sn_fbx_layer *layer, sn_fbx_term term, int order, const double *own, double *below) {
    const double weight = sn_clamp(own[3] / 100, 0, 1);
    const bool additive = layer->blend == SN_FBX_ADDITIVE;
    if (term == SN_FBX_ROTATION && layer->whole_rotations) {
        blend_rotation(below, own, weight, additive, order);
        return;
    }
    const double kept = additive ? 1 : 1 - weight;
    for (int i = 0; i < 3; i++) {
        if (term == SN_FBX_SCALING && layer->multiplies_scales)
            below[i] = signed_power(below[i], kept) * signed_power(own[i], weight);
        else
            below[i] = below[i] * kept + own[i] * weight;
    }
}

sn_fbx_signal sn_fbx_blend_layers(sn_fbx_stack *stack, const sn_fbx_driver *lowest, sn_vec3 rest, sn_fbx_term term,
                                  int order, double *room) {
    const int count = any_moves(lowest) ? stack->instant_count : 1;
    const double at_rest[3] = {rest.x, rest.y, rest.z};
    for (int i = 0; i < 3 && !(lowest && replaces(lowest->layer)); i++)
        sample_or_fill(stack, NULL, at_rest[i], count, room + i, 3);
    for (const sn_fbx_driver *driver = lowest; driver; driver = driver->above) {
        const sn_fbx_layer *layer = driver->layer;
        if (!replaces(layer) && !stack->layer_values)
            stack->layer_values = SN_FBX_SCRATCH(stack->fbx, stack->record, double, 4 * (size_t)stack->instant_count);
        /* What a layer takes in time, with no memory to show for it. */
        const size_t effort = replaces(layer) ? sizeof(float) : 32 * sizeof(double);
        if (!sn_import_spend(stack->fbx->import, stack->record, (uint64_t)count, effort))
            return (sn_fbx_signal){room, 1};
        double *own = replaces(layer) ? room : stack->layer_values;
        for (int i = 0; i < 3; i++)
            sample_or_fill(stack, driver->curves[i], driver->values[i], count, own + i, replaces(layer) ? 3 : 4);
        if (replaces(layer))
            continue;
        sample_or_fill(stack, layer->percent_curve, layer->percent, count, own + 3, 4);
        for (size_t i = 0; i < (size_t)count; i++)
            blend(layer, term, order, own + 4 * i, room + 3 * i);
    }
    return (sn_fbx_signal){room, count};
}
