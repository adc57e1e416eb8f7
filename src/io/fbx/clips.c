/* Turns the baked tracks into the rest pose and the clips, in metres and our axes. */
#include "io/fbx/fbx.h"

typedef struct clip_maker {
    sn_fbx *fbx;
    const sn_fbx_take *take;
    sinew_clip_desc *clip; /* NULL for the rest pose */
} clip_maker;

static bool add_curve(clip_maker *self, sinew_curve_desc curve, sn_fbx_track track, int width) {
    sn_import *import = self->fbx->import;
    sinew_clip_desc *clip = self->clip;
    const sn_fbx_record *where = self->take->stack->record;
    sinew_curve_desc *curves = sn_import_grow(import, where, (void *)clip->curves, clip->curve_count, sizeof *curves);
    if (!sn_import_spend_curve(import, where, (uint64_t)track.count, width, curve.interpolation))
        return false;
    curve.size = sizeof curve;
    curve.key_count = track.count;
    curve.times = self->take->times;
    curve.values = track.values;
    curve.value_count = (size_t)track.count * (size_t)width;
    curves[clip->curve_count++] = curve;
    clip->curves = curves;
    return true;
}

static bool is_finite(const float *values, size_t count) {
    int infinite = 0;
    for (size_t i = 0; i < count; i++)
        infinite |= !(fabsf(values[i]) < INFINITY);
    return !infinite;
}

/* Gives a node of the rig a track of the file's node `source`, as its rest value or as a curve. */
static void add_track(clip_maker *self, int source, int node, sinew_channel channel, sn_fbx_track track) {
    sn_import *import = self->fbx->import;
    const int width = channel == SINEW_CHANNEL_ROTATION ? 4 : 3;
    if (!track.count)
        return;
    if (!is_finite(track.values, (size_t)track.count * (size_t)width)) {
        sn_import_stop(import, SINEW_ERROR_DATA, self->fbx->nodes[source].object->record,
                       "its transform is too large for floats");
    } else if (self->clip) {
        add_curve(self, (sinew_curve_desc){.channel = channel, .index = node}, track, width);
    } else {
        sinew_transform *rest = &import->rests[node];
        float *const fields[] = {rest->translation, rest->rotation, rest->scale};
        memcpy(fields[channel], track.values, (size_t)width * sizeof(float));
    }
}

/* The rest pose's tracks and all scales are still needed as they are, by other takes and nodes. */
static sn_fbx_track copy_of(clip_maker *self, sn_fbx_track track, int width) {
    const size_t count = (size_t)track.count * (size_t)width;
    float *values = count ? SN_IMPORT_TAKE(self->fbx->import, NULL, float, count) : NULL;
    return values ? (sn_fbx_track){memcpy(values, track.values, count * sizeof *values), track.count}
                  : (sn_fbx_track){0};
}

static void stretch(sn_fbx_track track, sn_vec3 factors) {
    for (float *value = track.values; track.count--; value += 3)
        sn_vec3_store(value, sn_fbx_times(sn_vec3_load(value), factors));
}

static void turn_root(sn_fbx_motion motion, sn_quat turn) {
    for (float *value = motion.translation.values; motion.translation.count--; value += 3)
        sn_vec3_store(value, sn_rotate(turn, sn_vec3_load(value)));
    for (float *value = motion.rotation.values; motion.rotation.count--; value += 4)
        sn_quat_store(value, sn_quat_multiply(turn, sn_quat_load(value)));
}

static void add_transform(clip_maker *self, int index) {
    sn_fbx *fbx = self->fbx;
    const sn_fbx_node *node = &fbx->nodes[index];
    sn_fbx_motion motion = sn_fbx_flatten(fbx, self->take, index);
    if (!self->clip) {
        motion.translation = copy_of(self, motion.translation, 3);
        motion.rotation = copy_of(self, motion.rotation, 4);
    }
    const double outer_unit = node->parent < 0 ? fbx->space.unit : node->unit;
    stretch(motion.translation, sn_fbx_stretch(&fbx->space, outer_unit));
    if (outer_unit != node->unit) {
        const double ratio = outer_unit / node->unit;
        motion.scale = copy_of(self, motion.scale, 3);
        stretch(motion.scale, (sn_vec3){ratio, ratio, ratio});
    }
    for (size_t i = 0; fbx->space.mirrored && i < (size_t)motion.rotation.count; i++) {
        motion.rotation.values[4 * i + 1] *= -1;
        motion.rotation.values[4 * i + 2] *= -1;
    }
    if (node->parent < 0)
        turn_root(motion, fbx->space.turn);
    add_track(self, index, index, SINEW_CHANNEL_TRANSLATION, motion.translation);
    add_track(self, index, index, SINEW_CHANNEL_ROTATION, motion.rotation);
    add_track(self, index, index, SINEW_CHANNEL_SCALE, motion.scale);
    if (node->needs_helper)
        add_track(self, index, node->scaled, SINEW_CHANNEL_SCALE, motion.total_scale);
}

static void add_weights(clip_maker *self, const sn_fbx_node *node) {
    sn_fbx *fbx = self->fbx;
    sinew_curve_desc curve = {.channel = SINEW_CHANNEL_WEIGHT, .index = node->scaled};
    FOR_CHANNELS(link, fbx, node->mesh) {
        const sn_fbx_channel *channel = &fbx->channels[link->object->index];
        const sn_fbx_track percents = self->take->percents[link->object->index];
        for (int stop = 0; percents.count && stop < channel->stop_count; stop++) {
            const sn_fbx_track weights = copy_of(self, percents, 1);
            for (int i = 0; i < weights.count; i++)
                weights.values[i] = (float)sn_fbx_stop_weight(channel, stop, weights.values[i]);
            sinew_curve_desc own = curve;
            own.target += stop;
            if (!add_curve(self, own, weights, 1))
                return;
        }
        curve.target += channel->stop_count;
    }
}

static void add_visibility(clip_maker *self, int index) {
    const sn_fbx_track track = self->take->motions[index].visibility;
    const sinew_curve_desc curve = {.channel = SINEW_CHANNEL_PROPERTY,
                                    .index = self->fbx->nodes[index].visibility,
                                    .interpolation = SINEW_INTERPOLATION_STEP};
    if (track.count && curve.index >= 0)
        add_curve(self, curve, track, 1);
}

static void add_take(sn_fbx *fbx, const sn_fbx_take *take) {
    clip_maker self = {.fbx = fbx, .take = take};
    if (take->stack) {
        const sn_fbx_record *where = take->stack->record;
        self.clip = sn_import_add_clip(fbx->import, where, sn_fbx_string(&fbx->document, where, take->stack->name));
        if (!self.clip)
            return;
        self.clip->duration = take->duration;
    }
    for (int i = 0; i < fbx->node_count && sn_fbx_ok(fbx); i++) {
        add_transform(&self, i);
        if (self.clip) {
            add_weights(&self, &fbx->nodes[i]);
            add_visibility(&self, i);
        }
    }
}

bool sn_fbx_add_clips(sn_fbx *fbx) {
    for (int i = 0; i < fbx->take_count && sn_fbx_ok(fbx); i++)
        add_take(fbx, &fbx->takes[i]);
    return sn_fbx_ok(fbx);
}
