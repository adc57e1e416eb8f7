/*
 * Blend shape channels. A channel is a slider that passes through shapes at given percents: mostly one, at 100, and
 * perhaps in-betweens. Each shape is a morph target.
 */
#include "io/fbx/fbx.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BYTES_A_TARGET = 128 /* in the rig, beside its name */
};

/* At 0 percent a channel has no shape, and past its outermost stops it goes on in a straight line. */
double sn_fbx_stop_weight(const sn_fbx_channel *channel, int stop, double percent) {
    const double own = channel->stops[stop].percent;
    const int outwards = own < 0 ? -1 : 1;
    double around[4]; /* the percents of the stops from one inwards to two outwards, on this side of 0; or 0 */
    for (int i = 0; i < 4; i++) {
        const int other = stop + (i - 1) * outwards;
        around[i] = other >= 0 && other < channel->stop_count ? SN_MAX(channel->stops[other].percent * outwards, 0) : 0;
    }
    const double at = percent * outwards;
    const double inner = around[0];
    const double peak = around[1];
    const double outer = around[2];
    if (at < inner || peak <= inner) {
        /* With no stop on the other side of 0, the innermost is run backwards. */
        const int beyond = stop - outwards;
        return inner == 0 && peak > 0 && (beyond < 0 || beyond >= channel->stop_count) ? at / peak : 0;
    }
    if (at <= peak || outer <= peak)
        return (at - inner) / (peak - inner);
    return at < outer || around[3] == 0 ? (outer - at) / (outer - peak) : 0;
}

static int compare_stops(const void *left, const void *right) {
    const sn_fbx_stop *a = left;
    const sn_fbx_stop *b = right;
    return a->percent != b->percent ? (a->percent < b->percent ? -1 : 1) : a->shape->index - b->shape->index;
}

/* The last stop has the channel's name, and an in-between has its percent too: "Smile@50". */
static void name_stops(sn_fbx *fbx, const sn_fbx_object *object, const sn_fbx_channel *channel) {
    const char *name = sn_fbx_string(&fbx->document, object->record, object->name);
    for (int i = 0; name && i < channel->stop_count - 1; i++) {
        const sn_number_text percent = sn_number(channel->stops[i].percent);
        const size_t size = strlen(name) + 1 + sizeof percent.text;
        char *longer = SN_IMPORT_TAKE(fbx->import, object->record, char, size);
        if (!longer)
            return;
        snprintf(longer, size, "%s@%s", name, percent.text);
        channel->stops[i].name = longer;
    }
    channel->stops[channel->stop_count - 1].name = name;
}

static double percent_at_rest(sn_fbx_document *document, const sn_fbx_object *channel) {
    const bool in_mesh = sn_fbx_is(channel->record->name, "Shape");
    const char *name = in_mesh ? sn_fbx_string(document, channel->record, channel->name) : "DeformPercent";
    if (!name)
        return 0;
    sn_fbx_property percent = {.numbers = {sn_fbx_field(document, channel->record, "DeformPercent").number}};
    sn_fbx_read_properties(document, in_mesh ? channel->record->parent : channel->record, &name, 1, &percent);
    return percent.numbers[0];
}

static void read_channel(sn_fbx *fbx, const sn_fbx_object *object, sn_fbx_channel *channel) {
    sn_fbx_document *document = &fbx->document;
    channel->percent = percent_at_rest(document, object);

    int count = 0;
    FOR_LINKS(link, document, object->sources, SN_FBX_SHAPE) {
        count++;
    }
    /* Blender has no in-betweens, and uses this array for the weights of vertices. */
    const sn_fbx_array percents = sn_fbx_array_field(document, &fbx->scratch, fbx->from_blender ? NULL : object->record,
                                                     "FullWeights", SN_FBX_DOUBLE);
    channel->stops = SN_FBX_KEEP(fbx, object->record, sn_fbx_stop, count);
    FOR_LINKS(link, document, object->sources, SN_FBX_SHAPE) {
        const int i = channel->stop_count++;
        const double given = i < percents.count ? percents.doubles[i] : 100;
        const bool usable = fabs(given) <= DBL_MAX && (given != 0 || count > 1);
        channel->stops[i] = (sn_fbx_stop){.shape = link->object, .percent = usable ? given : 100};
    }
    if (!channel->stop_count)
        return;
    qsort(channel->stops, (size_t)channel->stop_count, sizeof(sn_fbx_stop), compare_stops);
    name_stops(fbx, object, channel);
}

bool sn_fbx_read_channels(sn_fbx *fbx) {
    const int count = fbx->objects.counts[SN_FBX_CHANNEL];
    fbx->channels = SN_FBX_KEEP(fbx, NULL, sn_fbx_channel, count);
    for (int i = 0; i < count && sn_fbx_ok(fbx); i++)
        read_channel(fbx, fbx->objects.of[SN_FBX_CHANNEL][i], &fbx->channels[i]);
    return sn_fbx_ok(fbx);
}

static void add_node_targets(sn_fbx *fbx, const sn_fbx_node *node) {
    sn_import *import = fbx->import;
    const sn_fbx_record *where = node->object->record;
    uint64_t count = 0;
    FOR_CHANNELS(link, fbx, node->mesh) {
        count += (uint64_t)fbx->channels[link->object->index].stop_count;
    }
    if (!count || !sn_import_spend(import, where, count, BYTES_A_TARGET))
        return;
    const char **names = SN_IMPORT_TAKE(import, where, const char *, count);
    float *weights = SN_IMPORT_TAKE(import, where, float, count);
    sinew_node_desc *desc = &import->nodes[node->scaled];
    desc->target_names = names;
    desc->target_weights = weights;
    FOR_CHANNELS(link, fbx, node->mesh) {
        const sn_fbx_channel *channel = &fbx->channels[link->object->index];
        for (int i = 0; i < channel->stop_count && sn_import_spend(import, where, strlen(channel->stops[i].name), 1);
             i++) {
            names[desc->target_count] = channel->stops[i].name;
            weights[desc->target_count++] = (float)sn_fbx_stop_weight(channel, i, channel->percent);
        }
    }
}

bool sn_fbx_add_targets(sn_fbx *fbx) {
    for (int i = 0; i < fbx->node_count && sn_fbx_ok(fbx); i++)
        add_node_targets(fbx, &fbx->nodes[i]);
    return sn_fbx_ok(fbx);
}
