#include "take/character.h"

#include "take/error.h"
#include "take/ground.h"

#include <stdlib.h>
#include <string.h>

sinew_status take_attach(const take_file *take, const take_item *item, sinew_reporter reporter,
                         sinew_attachment **attachment, sinew_error *error) {
    const sinew_rig *host = sinew_model_rig(take->items[0].model);
    const sinew_rig *rig = sinew_model_rig(item->model);
    if (item->node)
        return sinew_attachment_create_prop(host, rig, item->node, &item->offset, attachment, error);
    sinew_bind_options options = item->bind;
    options.reporter = reporter;
    return sinew_attachment_create_clothing(host, rig, &options, attachment, error);
}

void take_character_free(take_character *character) {
    for (int i = 0; character->worn && i < character->take->item_count; i++)
        sinew_attachment_destroy(character->worn[i].attachment);
    for (int i = 0; character->snapshots && i < character->take->snapshot_count; i++)
        free(character->snapshots[i].bytes);
    sinew_animator_destroy(character->animator);
    free(character->worn);
    free(character->hidden);
    free(character->snapshots);
    free(character->glides);
}

sinew_status take_character_update_attachments(take_character *character, sinew_error *error) {
    for (int i = 1; i < character->take->item_count; i++)
        if (character->worn[i].attachment && character->worn[i].attached)
            TAKE_TRY(sinew_attachment_update(character->worn[i].attachment, sinew_animator_pose(character->animator),
                                             error));
    return SINEW_OK;
}

static void *copy_of(const void *bytes, size_t size) {
    void *copy = malloc(size);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

/* Gives a shallow copy of `source` its own of everything. */
static sinew_status separate(take_character *character, const take_character *source, sinew_error *error) {
    const take_file *take = source->take;
    character->animator = NULL;
    character->worn = calloc((size_t)take->item_count, sizeof *character->worn);
    character->snapshots = calloc((size_t)take->snapshot_count + 1, sizeof *character->snapshots);
    character->glides =
        source->glide_count ? copy_of(source->glides, (size_t)source->glide_count * sizeof(take_glide)) : NULL;
    const bool *hidden = source->worn ? source->hidden : take->hidden;
    const size_t parts = (size_t)sinew_model_part_count(take->items[0].model);
    character->hidden = hidden && parts ? copy_of(hidden, parts * sizeof *hidden) : NULL;
    if (!character->worn || !character->snapshots || (hidden && parts && !character->hidden) ||
        (source->glide_count && !character->glides))
        return take_fail_memory(error);
    for (int i = 0; source->snapshots && i < take->snapshot_count; i++) {
        const take_snapshot *saved = &source->snapshots[i];
        character->snapshots[i] = *saved;
        character->snapshots[i].bytes = saved->bytes ? copy_of(saved->bytes, saved->size) : NULL;
        if (saved->bytes && !character->snapshots[i].bytes)
            return take_fail_memory(error);
    }
    TAKE_TRY(sinew_animator_clone(source->animator, &character->animator, error));
    for (int i = 1; i < take->item_count; i++) {
        character->worn[i].attached = source->worn ? source->worn[i].attached : take->items[i].attached;
        /* Only while a faulty take is being checked can an attachment lack its model. */
        if (take->items[i].model)
            TAKE_TRY(take_attach(take, &take->items[i], (sinew_reporter){0}, &character->worn[i].attachment, error));
    }
    return take_character_update_attachments(character, error);
}

sinew_status take_character_copy(const take_character *source, take_character *copy, sinew_error *error) {
    take_character made = *source;
    const sinew_status status = separate(&made, source, error);
    if (status == SINEW_OK)
        *copy = made;
    else
        take_character_free(&made);
    return status;
}

sinew_status take_character_create(const take_file *take, take_character *character, sinew_error *error) {
    const double ground = take_ground_carries_at(take->ground, 0, 0);
    const take_place start = {{0, ground, 0}, 0, ground};
    return take_character_copy(&(take_character){.take = take, .animator = take->animator, .place = start}, character,
                               error);
}

sinew_status take_character_save(const take_character *character, take_snapshot *snapshot, sinew_error *error) {
    const size_t size = sinew_animator_snapshot_size(character->animator);
    void *bytes = realloc(snapshot->bytes, size);
    if (!bytes)
        return take_fail_memory(error);
    *snapshot = (take_snapshot){bytes, size, character->place};
    return sinew_animator_save(character->animator, bytes, size, error);
}
