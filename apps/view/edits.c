#include "view/edits.h"

#include "view/memory.h"

#include <sinew/io.h>

#include <stdlib.h>
#include <string.h>

static sinew_status enter_state(const edit *change, sinew_animator *animator, int layer, double fade,
                                sinew_error *error) {
    const sinew_play_options options = {.size = sizeof options, .fade = fade};
    const int found = change->direct ? sinew_animator_find_clip(animator, change->state, error)
                                     : sinew_layer_find_state(animator, layer, change->state, error);
    if (found < 0)
        return SINEW_ERROR_NOT_FOUND;
    if (change->direct)
        return sinew_layer_play_clip(animator, layer, found, SINEW_PLAYBACK_LOOP_FORWARD, 1, &options, error);
    sinew_layer_set_paused(animator, layer, false, NULL);
    return sinew_layer_transition(animator, layer, found, &options, error);
}

static sinew_status choose_clip_set(const char *name, sinew_animator *animator, double fade, sinew_error *error) {
    const int set = name ? sinew_animator_find_clip_set(animator, name, error) : -1;
    if (name && set < 0)
        return SINEW_ERROR_NOT_FOUND;
    return sinew_animator_set_clip_set(animator, set, SINEW_WITH(sinew_play_options, .fade = fade), error);
}

static int find_subject(const edit *change, const sinew_animator *animator, sinew_error *error) {
    if (change->kind == EDIT_PARAMETER)
        return sinew_animator_find_parameter(animator, change->name, error);
    if (change->kind == EDIT_EXPRESSION)
        return sinew_animator_find_expression(animator, change->name, error);
    if (change->kind == EDIT_TARGET)
        return sinew_animator_find_target_name(animator, change->name, error);
    return sinew_animator_find_layer(animator, change->name, error);
}

sinew_status edit_apply(const edit *change, sinew_animator *animator, double fade, sinew_error *error) {
    if (change->kind == EDIT_CLIP_SET)
        return choose_clip_set(change->state, animator, fade, error);
    const int subject = find_subject(change, animator, error);
    if (subject < 0)
        return SINEW_ERROR_NOT_FOUND;
    switch (change->kind) {
    case EDIT_WEIGHT:
        return sinew_layer_blend_to_weight(animator, subject, (float)change->value, fade, error);
    case EDIT_BLEND:
        return sinew_layer_set_blend(animator, subject, (sinew_blend)change->value, error);
    case EDIT_MASK:
        return sinew_layer_set_mask(animator, subject, change->off ? NULL : change->mask, error);
    case EDIT_STATE:
        return enter_state(change, animator, subject, fade, error);
    case EDIT_REMOVE:
        return sinew_animator_remove_layer(animator, subject, error);
    case EDIT_PARAMETER:
        return sinew_animator_set_parameter(animator, subject, change->value, error);
    case EDIT_EXPRESSION:
        return sinew_animator_set_expression(animator, subject, (float)change->value, error);
    case EDIT_TARGET:
        return sinew_animator_override_target(animator, -1, subject, (float)change->value, change->off ? 0 : 1, error);
    case EDIT_CLIP_SET:
    case EDIT_CLICK:
        break;
    }
    return SINEW_OK;
}

static void forget(edits *self, int index) {
    edit *item = &self->items[index];
    free((char *)item->name);
    free((char *)item->state);
    sinew_mask_release(item->mask);
    memmove(item, item + 1, (size_t)(--self->count - index) * sizeof *item);
}

void edits_add(edits *self, const edit *change) {
    edit copy = *change;
    copy.name = view_copy_text(change->name);
    copy.state = view_copy_text(change->state);
    copy.mask = sinew_mask_retain(change->mask);
    const edit *earlier = copy.name ? edits_find(self, copy.kind, copy.name) : NULL;
    if (earlier)
        forget(self, (int)(earlier - self->items));
    self->items = view_resize(self->items, self->count + 1, sizeof *self->items);
    self->items[self->count++] = copy;
}

const edit *edits_find(const edits *self, edit_kind kind, const char *name) {
    for (int i = 0; i < self->count; i++)
        if (self->items[i].kind == kind && strcmp(self->items[i].name, name) == 0)
            return &self->items[i];
    return NULL;
}

char *mask_text(const sinew_mask *mask, const sinew_rig *rig, sinew_error *error) {
    size_t length = 0;
    if (sinew_mask_print(mask, rig, NULL, 0, &length, error) != SINEW_OK)
        return NULL;
    char *text = view_resize(NULL, 1, length + 1);
    if (sinew_mask_print(mask, rig, text, length + 1, &length, error) == SINEW_OK)
        return text;
    free(text);
    return NULL;
}

void edits_move_masks(edits *self, const sinew_rig *from, const sinew_rig *to, event_log *log) {
    for (int i = self->count - 1; i >= 0; i--) {
        edit *item = &self->items[i];
        if (!item->mask)
            continue;
        sinew_error error;
        char *text = mask_text(item->mask, from, &error);
        sinew_mask *moved = NULL;
        if (text && sinew_mask_load_memory(text, strlen(text), to, NULL, NULL, &moved, &error) == SINEW_OK) {
            sinew_mask_release(item->mask);
            item->mask = moved;
        } else {
            log_add(log, "%s: your mask no longer fits: %s", item->name, error.message);
            forget(self, i);
        }
        free(text);
    }
}

void edits_clear(edits *self) {
    while (self->count > 0)
        forget(self, self->count - 1);
    free(self->items);
    *self = (edits){0};
}
