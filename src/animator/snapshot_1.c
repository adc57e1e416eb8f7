#include "animator/snapshot_1.h"

#include "asset/model.h"

const sinew_rig *sn_rig_1(const sn_definition *definition) {
    const sinew_model *former = definition->settings.model->data.former;
    return former ? former->data.rig : definition->rig;
}

static uint64_t fingerprint_of(const sinew_clip *clip, const sinew_model_desc *model) {
    for (int i = 0; model->former && i < model->clip_count; i++) {
        if (model->clips[i]->curve_fingerprints.authored != clip->curve_fingerprints.authored)
            continue;
        /* Its name and events may have been changed since it was loaded. */
        return sn_clip_hash(clip, model->former->data.clips[i]->curve_fingerprints.version_1);
    }
    return sn_clip_hash(clip, clip->curve_fingerprints.version_1);
}

uint64_t sn_fingerprint_1(const sn_definition *definition) {
    const sn_library *library = definition->library;
    uint64_t hash = sn_definition_hash(definition, sn_rig_1(definition)->hinted_fingerprint);
    for (int name = 0; name < library->own.names.count; name++) {
        if (library->own.clips[name] < 0)
            continue;
        const uint64_t own =
            fingerprint_of(library->clips[library->own.clips[name]], &definition->settings.model->data);
        hash = sn_hash(hash, &own, sizeof own);
    }
    return hash;
}

/* An index that was too large stays so. */
static uint16_t renumber(const sn_library *library, int index) {
    for (int name = 0; name < library->own.names.count; name++)
        if (library->own.clips[name] >= 0 && index-- == 0)
            return (uint16_t)library->own.clips[name];
    return UINT16_MAX;
}

static void renumber_clips(const sn_definition *definition, sn_control *control) {
    for (int i = 0; i < definition->machine.layer_count; i++) {
        sn_layer_state *layer = sn_layer_of(&definition->machine, control, i).state;
        for (int k = 0; k < SN_SLOTS + SN_SHOTS; k++) {
            sn_slot *slot = k < SN_SLOTS ? &layer->slots[k] : &layer->shots[k - SN_SLOTS].slot;
            if (slot->flags & SN_DIRECT)
                slot->state = renumber(definition->library, slot->state);
        }
        if (layer->previous_kind == SN_PREVIOUS_DIRECT)
            layer->previous = renumber(definition->library, layer->previous);
    }
}

#define LAYER_SIZE_1 offsetof(sn_layer_state, weight_span)

size_t sn_control_size_1(const sn_machine *machine) {
    return machine->starts_offset - (size_t)machine->layer_count * (sizeof(sn_layer_state) - LAYER_SIZE_1);
}

void sn_load_control_1(const sn_definition *definition, sn_control *control, const unsigned char *in) {
    const sn_machine *machine = &definition->machine;
    memcpy(control, in, machine->layers_offset);
    in += machine->layers_offset;
    for (int i = 0; i < machine->layer_count; i++, in += LAYER_SIZE_1)
        memcpy(sn_layer_of(machine, control, i).state, in, LAYER_SIZE_1);
    const size_t clocks = machine->layers->clocks_offset;
    memcpy(sn_state_at(control, clocks), in, machine->starts_offset - clocks);
    renumber_clips(definition, control);
}
