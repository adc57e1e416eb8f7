/* A snapshot is a header, the state block, and the fingerprint of each layer's mask (0 for none), little-endian. */
#include "animator/animator.h"

#include "control/lifecycle.h"

enum {
    VERSION = 1
};

typedef struct header {
    char magic[4];
    uint32_t version;
    uint64_t fingerprint; /* of the definition */
    uint64_t checksum;    /* of all that follows */
} header;

static const char magic[4] = {'S', 'N', 'E', 'W'};

size_t sinew_animator_snapshot_size(const sinew_animator *animator) {
    if (!animator)
        return 0;
    const sn_definition *definition = animator->body.definition;
    return sizeof(header) + definition->state_size + (size_t)definition->machine.layer_count * sizeof(uint64_t);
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
    memcpy(state, animator->body.control, definition->state_size);
    for (int i = 0; i < definition->machine.layer_count; i++) {
        const uint64_t mask = sn_mask_fingerprint(animator->body.masks[i]);
        memcpy(state + definition->state_size + (size_t)i * sizeof mask, &mask, sizeof mask);
    }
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
    if (head.version != VERSION)
        return sn_fail(error, SINEW_ERROR_UNSUPPORTED,
                       "the snapshot has format version %u, and sinew %s reads up to %d", (unsigned)head.version,
                       SINEW_VERSION, VERSION);
    if (head.fingerprint != animator->body.definition->fingerprint)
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

sinew_status sinew_animator_restore(sinew_animator *animator, const void *snapshot, size_t size, sinew_error *error) {
    if (!animator || !snapshot)
        return sn_fail_null(error, animator ? "snapshot" : "the animator");
    SN_TRY(check_header(animator, snapshot, size, error));
    const sn_definition *definition = animator->body.definition;
    const unsigned char *state = (const unsigned char *)snapshot + sizeof(header);
    sn_stack_scratch stack;
    sn_workspace workspace;
    sn_animator_workspace(animator, &stack, &workspace);
    /* The copy is aligned, and cannot change between being checked and being used. */
    memcpy(workspace.spare_state, state, definition->state_size);
    if (!state_valid(definition, workspace.spare_state))
        return sn_fail(error, SINEW_ERROR_DATA, "the snapshot is damaged: it holds a state that cannot be");
    SN_TRY(find_masks(animator, state + definition->state_size, workspace.spare_masks, error));

    memcpy(animator->body.control, workspace.spare_state, definition->state_size);
    const int count = definition->machine.layer_count;
    for (int i = 0; i < count; i++)
        sinew_mask_retain(workspace.spare_masks[i]);
    for (int i = 0; i < count; i++) {
        sn_animator_put_mask(animator, i, workspace.spare_masks[i]);
        sinew_mask_release(workspace.spare_masks[i]);
    }
    sn_forget_update(animator);
    sn_evaluate(animator, &workspace, animator->matrices);
    return SINEW_OK;
}
