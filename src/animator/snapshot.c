/*
 * A snapshot is a header, the state block up to its inertial offsets, the fingerprint of each layer's mask (0 for
 * none), and those offsets in the nodes' order, after a bit for each channel that has any. It is little-endian;
 * docs/snapshots.md has the whole format.
 */
#include "animator/inertia.h"
#include "animator/input.h"
#include "animator/modifier.h"
#include "animator/snapshot_1.h"
#include "animator/stages.h"
#include "control/lifecycle.h"

enum {
    VERSION = 2
};

typedef struct header {
    char magic[4];
    uint32_t version;
    uint64_t fingerprint; /* of the definition */
    uint64_t checksum;    /* of all that follows */
} header;

static const char magic[4] = {'S', 'N', 'E', 'W'};

/* What a snapshot holds. Version 1 had no fade starts, no poses from the host, no `in_place`, and every channel. */
typedef struct format {
    size_t control, rest; /* the sizes of the two runs of the state block that are saved as they are */
    size_t channels_size, inertia_head;
    size_t pose_floats; /* in a layer's offsets, and again in their velocities */
    int value_count;
    uint32_t version;
} format;

static format format_of(const sn_definition *definition, uint32_t version) {
    const size_t nodes = (size_t)definition->rig->node_count;
    if (version == 1) {
        const int value_count = sn_rig_1(definition)->value_count;
        return (format){sn_control_size_1(&definition->machine), definition->inputs_offset - definition->goals_offset,
                        .pose_floats = nodes * sizeof(sinew_transform) / sizeof(float) + (size_t)value_count,
                        .value_count = value_count, .version = version};
    }
    return (format){definition->machine.size,
                    definition->inertia_offset - definition->goals_offset,
                    definition->inertial_count ? (nodes * SN_CHANNELS + 31) / 32 * 4 : 0,
                    sizeof(float),
                    definition->packing.floats,
                    definition->rig->value_count,
                    version};
}

/* Where the channels' bits start, after the header. */
static size_t channels_start(const sn_definition *definition, format saved) {
    return saved.control + saved.rest + (size_t)definition->machine.layer_count * sizeof(uint64_t);
}

static size_t layer_offsets_size(format saved) {
    return saved.inertia_head + 2 * saved.pose_floats * sizeof(float);
}

static size_t size_of(const sn_definition *definition, format saved) {
    return sizeof(header) + channels_start(definition, saved) + saved.channels_size +
           (size_t)definition->inertial_count * layer_offsets_size(saved);
}

size_t sinew_animator_snapshot_size(const sinew_animator *animator) {
    return animator ? size_of(animator->body.definition, format_of(animator->body.definition, VERSION)) : 0;
}

/* Channels are numbered through the nodes. */
static bool has_channel(format saved, const unsigned char *channels, int channel) {
    return !saved.channels_size || channels[channel / 8] >> channel % 8 & 1;
}

static const sn_packed_part *part_of(const sn_definition *definition, int channel) {
    return sn_packed_part_of(&definition->packing, definition->rig->lanes[channel / SN_CHANNELS],
                             channel % SN_CHANNELS);
}

static unsigned char *save_pose(const sn_definition *definition, const float *packed, unsigned char *out) {
    const sinew_rig *rig = definition->rig;
    for (int i = 0; i < rig->node_count * SN_CHANNELS; i++) {
        const sn_packed_part *part = part_of(definition, i);
        for (int k = 0; part && k < sn_channel_width(i % SN_CHANNELS); k++, out += sizeof(float))
            memcpy(out, packed + sn_packed_place(part, rig->lanes[i / SN_CHANNELS], k), sizeof(float));
    }
    memcpy(out, packed + definition->packing.values_start, (size_t)rig->value_count * sizeof(float));
    return out + (size_t)rig->value_count * sizeof(float);
}

/* The offsets of channels that nothing here can move are left out. */
static void load_pose(const sn_definition *definition, format saved, const unsigned char *channels, float *packed,
                      const unsigned char *in) {
    const sinew_rig *rig = definition->rig;
    const unsigned char *values = in + (saved.pose_floats - (size_t)saved.value_count) * sizeof(float);
    for (int i = 0; i < rig->node_count * SN_CHANNELS; i++) {
        const sn_packed_part *part = part_of(definition, i);
        const int width = has_channel(saved, channels, i) ? sn_channel_width(i % SN_CHANNELS) : 0;
        for (int k = 0; k < width && in < values; k++, in += sizeof(float))
            if (part)
                memcpy(packed + sn_packed_place(part, rig->lanes[i / SN_CHANNELS], k), in, sizeof(float));
    }
    memcpy(packed + definition->packing.values_start, values, (size_t)saved.value_count * sizeof(float));
}

/* Offsets that have died away are saved as zeros: they differ between SIMD paths, and nothing reads them. */
static void save_offsets(const sn_body *body, format saved, unsigned char *out) {
    const sn_definition *definition = body->definition;
    memset(out, 0, saved.channels_size + (size_t)definition->inertial_count * layer_offsets_size(saved));
    for (int i = 0; i < definition->rig->node_count * SN_CHANNELS; i++)
        out[i / 8] |= (unsigned char)((part_of(definition, i) != NULL) << i % 8);
    out += saved.channels_size;
    for (int i = 0; i < definition->machine.layer_count; i++) {
        if (sn_has_offsets(body, i)) {
            const sn_inertia *inertia = sn_inertia_of(definition, body->control, i);
            memcpy(out, &inertia->in_place, saved.inertia_head);
            save_pose(definition, inertia->motion + saved.pose_floats,
                      save_pose(definition, inertia->motion, out + saved.inertia_head));
        }
        out += definition->parts[i].inertia ? layer_offsets_size(saved) : 0;
    }
}

static void load_state(const sn_definition *definition, format saved, sn_control *control, const unsigned char *in) {
    memset(control, 0, definition->state_size);
    if (saved.version == 1)
        sn_load_control_1(definition, control, in);
    else
        memcpy(control, in, saved.control);
    memcpy(sn_state_at(control, definition->goals_offset), in + saved.control, saved.rest);
    const unsigned char *channels = in + channels_start(definition, saved);
    in = channels + saved.channels_size;
    for (int i = 0; i < definition->machine.layer_count; i++) {
        if (sn_has_offsets(&(sn_body){definition, .control = control}, i)) {
            sn_inertia *inertia = sn_inertia_of(definition, control, i);
            memcpy(&inertia->in_place, in, saved.inertia_head);
            for (size_t half = 0; half < 2; half++)
                load_pose(definition, saved, channels, inertia->motion + half * definition->packing.floats,
                          in + saved.inertia_head + half * saved.pose_floats * sizeof(float));
        }
        in += definition->parts[i].inertia ? layer_offsets_size(saved) : 0;
    }
}

sinew_status sinew_animator_save(const sinew_animator *animator, void *buffer, size_t capacity, sinew_error *error) {
    if (!animator || !buffer)
        return sn_fail_null(error, animator ? "buffer" : "the animator");
    const sn_definition *definition = animator->body.definition;
    const size_t size = sinew_animator_snapshot_size(animator);
    if (capacity < size)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the buffer holds %zu bytes, and a snapshot takes %zu", capacity,
                       size);
    unsigned char *state = (unsigned char *)buffer + sizeof(header);
    /* This changes nothing that a caller can see. */
    sn_animator_settle((sinew_animator *)animator);
    memcpy(state, animator->body.control, definition->inertia_offset);
    for (int i = 0; i < definition->machine.layer_count; i++) {
        const uint64_t mask = sn_mask_fingerprint(animator->body.masks[i]);
        memcpy(state + definition->inertia_offset + (size_t)i * sizeof mask, &mask, sizeof mask);
    }
    const format saved = format_of(definition, VERSION);
    if (definition->inertial_count)
        save_offsets(&animator->body, saved, state + channels_start(definition, saved));
    header head = {{0}, VERSION, definition->fingerprint, sn_hash(0, state, size - sizeof head)};
    memcpy(head.magic, magic, sizeof magic);
    memcpy(buffer, &head, sizeof head);
    SN_RECORD_ASIDE(animator, "save", buffer);
    return SINEW_OK;
}

static sinew_status check_header(const sinew_animator *animator, const unsigned char *bytes, size_t size, format *saved,
                                 sinew_error *error) {
    header head;
    if (size < sizeof head || memcmp(bytes, magic, sizeof magic) != 0)
        return sn_fail(error, SINEW_ERROR_DATA, "this is not a sinew snapshot");
    memcpy(&head, bytes, sizeof head);
    if (head.version < 1 || head.version > VERSION)
        return sn_fail(error, SINEW_ERROR_UNSUPPORTED,
                       "the snapshot has format version %u, and sinew %s reads up to %d", (unsigned)head.version,
                       SINEW_VERSION, VERSION);
    const sn_definition *definition = animator->body.definition;
    if (head.fingerprint != (head.version == 1 ? sn_fingerprint_1(definition) : definition->fingerprint))
        return sn_fail(error, SINEW_ERROR_DATA,
                       "the snapshot is of another animator: its rig, clips, graph or options differ");
    *saved = format_of(definition, head.version);
    const size_t channels = sizeof head + channels_start(definition, *saved);
    /* The snapshot says which channels it has, so that a later release may hold others. */
    if (saved->channels_size && size >= channels + saved->channels_size) {
        saved->pose_floats = (size_t)saved->value_count;
        for (int i = 0; i < definition->rig->node_count * SN_CHANNELS; i++)
            if (has_channel(*saved, bytes + channels, i))
                saved->pose_floats += (size_t)sn_channel_width(i % SN_CHANNELS);
    }
    const size_t whole = size_of(definition, *saved);
    if (size < whole)
        return sn_fail(error, SINEW_ERROR_DATA, "the snapshot is cut short: it has %zu of its %zu bytes", size, whole);
    if (head.checksum != sn_hash(0, bytes + sizeof head, whole - sizeof head))
        return sn_fail(error, SINEW_ERROR_DATA, "the snapshot is damaged: its checksum does not match");
    return SINEW_OK;
}

static bool all_finite(const sn_control *control, size_t start, size_t end) {
    return sn_check_floats("", sn_state_at(control, start), (end - start) / sizeof(float), NULL) == SINEW_OK;
}

static bool state_valid(const sn_definition *definition, sn_control *control) {
    /* The goals and overrides are checked as floats. Their few integers are small, and so are finite as floats too. */
    if (!all_finite(control, definition->goals_offset, definition->inputs_offset) ||
        !all_finite(control, definition->inertia_offset, definition->state_size))
        return false;
    for (int i = 0; i < definition->machine.layer_count; i++)
        if (definition->parts[i].input && !sn_input_valid(definition, control, i))
            return false;
    for (int i = 0; i < definition->constraints.count; i++)
        if (sn_goals(definition, control)[i].weight > 1)
            return false;
    for (int i = 0; i < definition->rig->weight_count; i++)
        if (fabsf(sn_target_overrides(sn_overrides_of(definition, control))[i].blend - 0.5F) > 0.5F)
            return false;
    return sn_control_valid(&definition->machine, control) &&
           sn_modifiers_valid(&(sn_body){definition, .control = control});
}

static const sinew_mask *find_among(const sinew_mask *const *masks, int count, uint64_t fingerprint, int value_count) {
    for (int i = 0; i < count; i++) {
        const sinew_mask *mask = masks[i];
        if (mask && fingerprint ==
                        (value_count == mask->rig->value_count ? mask->fingerprint : sn_mask_hash(mask, value_count)))
            return mask;
    }
    return NULL;
}

static sinew_status find_masks(const sinew_animator *animator, const unsigned char *fingerprints, int value_count,
                               const sinew_mask **masks, sinew_error *error) {
    const sn_definition *definition = animator->body.definition;
    const int count = definition->machine.layer_count;
    for (int i = 0; i < count; i++) {
        uint64_t wanted;
        memcpy(&wanted, fingerprints + (size_t)i * sizeof wanted, sizeof wanted);
        masks[i] = find_among(animator->body.masks, count, wanted, value_count);
        if (!masks[i])
            masks[i] = find_among(definition->masks, count, wanted, value_count);
        if (!masks[i])
            masks[i] = find_among(animator->former_masks, SN_FORMER_MASKS, wanted, value_count);
        if (wanted && !masks[i])
            return sn_fail(error, SINEW_ERROR_NOT_FOUND,
                           "layer \"%.200s\" had a mask that this animator does not hold: set it on a layer once, and "
                           "restore again",
                           definition->graph->layers[i].desc.name);
    }
    return SINEW_OK;
}

static sinew_status restore(sinew_animator *animator, const void *snapshot, size_t byte_count, bool posed,
                            sinew_error *error) {
    if (!animator || !snapshot)
        return sn_fail_null(error, animator ? "snapshot" : "the animator");
    format saved;
    SN_TRY(check_header(animator, snapshot, byte_count, &saved, error));
    const sn_definition *definition = animator->body.definition;
    const unsigned char *state = (const unsigned char *)snapshot + sizeof(header);
    /* The copy is aligned, and cannot change between being checked and being used. */
    sn_stack_scratch stack;
    sn_control *copy = sn_animator_scratch(animator, &stack);
    const sinew_mask **masks = sn_state_at(copy, definition->state_size);
    load_state(definition, saved, copy, state);
    if (!state_valid(definition, copy))
        return sn_fail(error, SINEW_ERROR_DATA, "the snapshot is damaged: it holds a state that cannot be");
    SN_TRY(find_masks(animator, state + saved.control + saved.rest, saved.value_count, masks, error));

    memcpy(animator->body.control, copy, definition->state_size);
    animator->waiting_end = 0;
    const int count = definition->machine.layer_count;
    for (int i = 0; i < count; i++)
        sinew_mask_retain(masks[i]);
    for (int i = 0; i < count; i++) {
        sn_animator_put_mask(animator, i, masks[i]);
        sinew_mask_release(masks[i]);
    }
    sn_forget_update(animator);
    SN_RECORD(animator, "restore", snapshot);
    if (!posed)
        return SINEW_OK;
    sn_workspace workspace;
    sn_animator_workspace(animator, &stack, &workspace);
    sn_evaluate(animator, &workspace, NULL);
    if (!definition->adjusted)
        return SINEW_OK;
    /* That pose has stepped whatever has a history, and the next must find it as it was saved. */
    load_state(definition, saved, copy, state);
    if (state_valid(definition, copy))
        memcpy(sn_state_at(animator->body.control, definition->goals_offset),
               sn_state_at(copy, definition->goals_offset), definition->inertia_offset - definition->goals_offset);
    return SINEW_OK;
}

sinew_status sinew_animator_restore(sinew_animator *animator, const void *snapshot, size_t byte_count,
                                    sinew_error *error) {
    return restore(animator, snapshot, byte_count, true, error);
}

sinew_status sinew_animator_restore_state(sinew_animator *animator, const void *snapshot, size_t byte_count,
                                          sinew_error *error) {
    return restore(animator, snapshot, byte_count, false, error);
}
