/*
 * A snapshot is a header, the state block up to its inertial offsets, the fingerprint of each layer's mask (0 for
 * none), and those offsets in the nodes' order. It is little-endian; docs/snapshots.md has the whole format.
 */
#include "animator/animator.h"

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

/* The part of the state block that is saved as it is. */
static size_t plain_size(const sn_definition *definition) {
    return definition->overrides_offset + sn_overrides_size(definition->rig);
}

/* Where the offsets start, after the header. */
static size_t offsets_start(const sn_definition *definition) {
    return plain_size(definition) + (size_t)definition->machine.layer_count * sizeof(uint64_t);
}

static size_t saved_pose_size(const sinew_rig *rig) {
    return (size_t)rig->node_count * sizeof(sinew_transform) + (size_t)rig->value_count * sizeof(float);
}

size_t sinew_animator_snapshot_size(const sinew_animator *animator) {
    if (!animator)
        return 0;
    const sn_definition *definition = animator->body.definition;
    size_t size = sizeof(header) + offsets_start(definition);
    for (int i = 0; definition->inertial && i < definition->machine.layer_count; i++)
        size += definition->offsets_offsets[i] ? 2 * saved_pose_size(definition->rig) : 0;
    return size;
}

static void save_pose(const sinew_rig *rig, const float *flat, unsigned char *out) {
    const sn_tile *tiles = (const void *)flat;
    for (int node = 0; node < rig->node_count; node++, out += sizeof(sinew_transform)) {
        const sinew_transform offset = sn_lane_get(tiles, rig->lanes[node]);
        memcpy(out, &offset, sizeof offset);
    }
    memcpy(out, tiles + rig->tile_count, (size_t)rig->value_count * sizeof(float));
}

static void load_pose(const sinew_rig *rig, float *flat, const unsigned char *in) {
    sn_tile *tiles = (void *)flat;
    memset(flat, 0, sn_flat_floats(rig) * sizeof *flat);
    for (int node = 0; node < rig->node_count; node++, in += sizeof(sinew_transform)) {
        sinew_transform offset;
        memcpy(&offset, in, sizeof offset);
        sn_lane_set(tiles, rig->lanes[node], &offset);
    }
    memcpy(tiles + rig->tile_count, in, (size_t)rig->value_count * sizeof(float));
}

/* `which` is 0 for a layer's offsets, and 1 for their velocities. */
static float *flat_offsets(const sn_definition *definition, const sn_control *control, int layer, int which) {
    return (float *)sn_state_at(control, definition->offsets_offsets[layer]) +
           (size_t)which * sn_flat_floats(definition->rig);
}

/* Offsets that have died away are saved as zeros: they differ between SIMD paths, and nothing reads them. */
static void save_offsets(const sn_body *body, unsigned char *out) {
    const sn_definition *definition = body->definition;
    for (int i = 0; i < definition->machine.layer_count; i++) {
        const sn_layer layer = sn_body_layer(body, i);
        const sn_inertia_clock *clock = sn_layer_inertia(&layer);
        for (int which = 0; clock && which < 2; which++, out += saved_pose_size(definition->rig)) {
            if (clock->time > 0)
                save_pose(definition->rig, flat_offsets(definition, body->control, i, which), out);
            else
                memset(out, 0, saved_pose_size(definition->rig));
        }
    }
}

static void load_state(const sn_definition *definition, sn_control *control, const unsigned char *in) {
    memcpy(control, in, plain_size(definition));
    in += offsets_start(definition);
    for (int i = 0; i < definition->machine.layer_count; i++)
        for (int which = 0; definition->offsets_offsets[i] && which < 2;
             which++, in += saved_pose_size(definition->rig))
            load_pose(definition->rig, flat_offsets(definition, control, i, which), in);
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
    memcpy(state, animator->body.control, plain_size(definition));
    for (int i = 0; i < definition->machine.layer_count; i++) {
        const uint64_t mask = sn_mask_fingerprint(animator->body.masks[i]);
        memcpy(state + plain_size(definition) + (size_t)i * sizeof mask, &mask, sizeof mask);
    }
    save_offsets(&animator->body, state + offsets_start(definition));
    header head = {{0}, VERSION, definition->fingerprint, sn_hash(0, state, size - sizeof head)};
    memcpy(head.magic, magic, sizeof magic);
    memcpy(buffer, &head, sizeof head);
    return SINEW_OK;
}

static sinew_status check_header(const sinew_animator *animator, const unsigned char *bytes, size_t size,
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
    if (head.fingerprint != (head.version == 1 ? sn_definition_fingerprint_1(definition) : definition->fingerprint))
        return sn_fail(error, SINEW_ERROR_DATA,
                       "the snapshot is of another animator: its rig, clips, graph or options differ");
    if (size < sinew_animator_snapshot_size(animator))
        return sn_fail(error, SINEW_ERROR_DATA, "the snapshot is cut short: it has %zu of its %zu bytes", size,
                       sinew_animator_snapshot_size(animator));
    if (head.checksum != sn_hash(0, bytes + sizeof head, sinew_animator_snapshot_size(animator) - sizeof head))
        return sn_fail(error, SINEW_ERROR_DATA, "the snapshot is damaged: its checksum does not match");
    return SINEW_OK;
}

/* Everything after control's part is floats, but for a few counts that read as tiny ones. */
static bool state_valid(const sn_definition *definition, const sn_control *control) {
    const size_t floats = (definition->state_size - definition->goals_offset) / sizeof(float);
    if (sn_check_floats("", sn_state_at(control, definition->goals_offset), floats, NULL) != SINEW_OK)
        return false;
    for (int i = 0; i < definition->constraint_count; i++)
        if (sn_goals(definition, control)[i].weight > 1)
            return false;
    for (int i = 0; i < definition->rig->weight_count; i++)
        if (fabsf(sn_target_overrides(sn_overrides_of(definition, control))[i].blend - 0.5F) > 0.5F)
            return false;
    return sn_control_valid(&definition->machine, control);
}

static const sinew_mask *find_among(const sinew_mask *const *masks, int count, uint64_t fingerprint) {
    for (int i = 0; i < count; i++)
        if (masks[i] && masks[i]->fingerprint == fingerprint)
            return masks[i];
    return NULL;
}

static sinew_status find_masks(const sinew_animator *animator, const unsigned char *fingerprints,
                               const sinew_mask **masks, sinew_error *error) {
    const sn_definition *definition = animator->body.definition;
    const int count = definition->machine.layer_count;
    for (int i = 0; i < count; i++) {
        uint64_t wanted;
        memcpy(&wanted, fingerprints + (size_t)i * sizeof wanted, sizeof wanted);
        masks[i] = find_among(animator->body.masks, count, wanted);
        if (!masks[i])
            masks[i] = find_among(definition->masks, count, wanted);
        if (!masks[i])
            masks[i] = find_among(animator->former_masks, SN_FORMER_MASKS, wanted);
        if (wanted && !masks[i])
            return sn_fail(error, SINEW_ERROR_NOT_FOUND,
                           "layer \"%.200s\" had a mask that this animator does not hold: set it on a layer once, and "
                           "restore again",
                           definition->graph->layers[i].desc.name);
    }
    return SINEW_OK;
}

sinew_status sinew_animator_restore(sinew_animator *animator, const void *snapshot, size_t byte_count,
                                    sinew_error *error) {
    if (!animator || !snapshot)
        return sn_fail_null(error, animator ? "snapshot" : "the animator");
    SN_TRY(check_header(animator, snapshot, byte_count, error));
    const sn_definition *definition = animator->body.definition;
    const unsigned char *state = (const unsigned char *)snapshot + sizeof(header);
    sn_stack_scratch stack;
    sn_workspace workspace;
    sn_animator_workspace(animator, &stack, &workspace);
    /* The copy is aligned, and cannot change between being checked and being used. */
    load_state(definition, workspace.spare_state, state);
    if (!state_valid(definition, workspace.spare_state))
        return sn_fail(error, SINEW_ERROR_DATA, "the snapshot is damaged: it holds a state that cannot be");
    SN_TRY(find_masks(animator, state + plain_size(definition), workspace.spare_masks, error));

    memcpy(animator->body.control, workspace.spare_state, definition->state_size);
    const int count = definition->machine.layer_count;
    for (int i = 0; i < count; i++)
        sinew_mask_retain(workspace.spare_masks[i]);
    for (int i = 0; i < count; i++) {
        sn_animator_put_mask(animator, i, workspace.spare_masks[i]);
        sinew_mask_release(workspace.spare_masks[i]);
    }
    sn_forget_update(animator);
    sn_evaluate(animator, &workspace, NULL);
    return SINEW_OK;
}
