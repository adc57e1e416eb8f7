/* Playing a take: its clock, its script, and the things that follow the character. */
#include "take/internal.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void clear(take_player *player) {
    for (int i = 0; player->worn && i < player->take->item_count; i++)
        sinew_attachment_destroy(player->worn[i].attachment);
    for (int i = 0; player->snapshots && i < player->take->snapshot_count; i++)
        free(player->snapshots[i].bytes);
    sinew_animator_destroy(player->animator);
    free(player->worn);
    free(player->snapshots);
    free(player->glides);
}

void take_player_destroy(take_player *player) {
    if (player)
        clear(player);
    free(player);
}

static sinew_status update_attachments(take_player *player, sinew_error *error) {
    for (int i = 1; i < player->take->item_count; i++)
        if (player->worn[i].attachment && player->worn[i].attached)
            TAKE_TRY(sinew_attachment_update(player->worn[i].attachment, sinew_animator_pose(player->animator), error));
    return SINEW_OK;
}

static void *copy_of(const void *bytes, size_t size) {
    void *copy = malloc(size);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

/* Gives a shallow copy of `source` its own of everything. */
static sinew_status separate(take_player *player, const take_player *source, sinew_error *error) {
    const take_file *take = source->take;
    player->animator = NULL;
    player->worn = calloc((size_t)take->item_count, sizeof *player->worn);
    player->snapshots = calloc((size_t)take->snapshot_count + 1, sizeof *player->snapshots);
    player->glides =
        source->glide_count ? copy_of(source->glides, (size_t)source->glide_count * sizeof(take_glide)) : NULL;
    if (!player->worn || !player->snapshots || (source->glide_count && !player->glides))
        return take_fail_memory(error);
    for (int i = 0; source->snapshots && i < take->snapshot_count; i++) {
        const take_snapshot *saved = &source->snapshots[i];
        player->snapshots[i] = *saved;
        player->snapshots[i].bytes = saved->bytes ? copy_of(saved->bytes, saved->size) : NULL;
        if (saved->bytes && !player->snapshots[i].bytes)
            return take_fail_memory(error);
    }
    TAKE_TRY(sinew_animator_clone(source->animator, &player->animator, error));
    for (int i = 1; i < take->item_count; i++) {
        player->worn[i].attached = source->worn ? source->worn[i].attached : take->items[i].attached;
        /* Only while a faulty take is being checked can an attachment lack its model. */
        if (take->items[i].model)
            TAKE_TRY(take_attach(take, &take->items[i], (sinew_reporter){0}, &player->worn[i].attachment, error));
    }
    return update_attachments(player, error);
}

sinew_status take_player_clone(const take_player *player, take_player **clone, sinew_error *error) {
    take_player *made = copy_of(player, sizeof *player);
    if (!made)
        return take_fail_memory(error);
    const sinew_status status = separate(made, player, error);
    if (status == SINEW_OK)
        *clone = made;
    else
        take_player_destroy(made);
    return status;
}

sinew_status take_player_create(const take_file *take, take_player **player, sinew_error *error) {
    return take_player_clone(&(take_player){.take = take, .animator = take->animator, .frame = -1}, player, error);
}

sinew_status take_player_restart(take_player *player, sinew_error *error) {
    take_player *fresh;
    TAKE_TRY(take_player_create(player->take, &fresh, error));
    clear(player);
    *player = *fresh;
    free(fresh);
    return SINEW_OK;
}

static sinew_status run_due_commands(take_player *player, sinew_error *error) {
    const take_file *take = player->take;
    while (player->next_command < take->command_count &&
           take->commands[player->next_command].at <= player->time + TAKE_TOLERANCE) {
        take_run run;
        const sinew_status status = take_run_command(player, &take->commands[player->next_command++], &run);
        if (status != SINEW_OK) {
            sinew_form form = {.document = take->document, .name = take->sources[0]};
            sinew_form_check(&form, take_run_place(&run), status, &run.error);
            return take_fail(error, status, "%s", form.first.message);
        }
    }
    return SINEW_OK;
}

static sinew_status begin(take_player *player, double end, sinew_error *error) {
    player->step_end = end;
    TAKE_TRY(run_due_commands(player, error));
    return take_glide_apply(player, end, error);
}

sinew_status take_player_begin_step(take_player *player, double *dt, sinew_error *error) {
    *dt = player->frame < 0 ? 0 : 1 / player->take->fps;
    return begin(player, player->between_frames ? player->time + *dt : (player->frame + 1.0) / player->take->fps,
                 error);
}

sinew_status take_player_begin_advance(take_player *player, double *dt, sinew_error *error) {
    if (!(*dt >= 0) || isinf(*dt))
        return take_fail(error, SINEW_ERROR_ARGUMENT, "dt must be finite, and 0 or more");
    if (player->frame < 0)
        *dt = 0;
    player->between_frames |= *dt > 0;
    return begin(player, player->time + *dt, error);
}

static void end_clock(take_player *player) {
    player->time = player->step_end;
    player->frame = (int)fmin(floor(player->time * player->take->fps + 1e-3), INT_MAX - 1);
    float moved[3];
    float turned;
    sinew_animator_root_delta(player->animator, moved, &turned);
    take_place *place = &player->place;
    place->position[0] += moved[0] * cos(place->yaw) + moved[2] * sin(place->yaw);
    place->position[1] += moved[1];
    place->position[2] += moved[2] * cos(place->yaw) - moved[0] * sin(place->yaw);
    place->yaw += turned;
}

static bool has_world_target(const take_player *player) {
    for (int i = 0; i < player->glide_count; i++)
        if (player->glides[i].world)
            return true;
    return false;
}

sinew_status take_player_end_step(take_player *player, sinew_error *error) {
    end_clock(player);
    if (has_world_target(player)) {
        /* Only now is it known where this update has carried the character. */
        TAKE_TRY(take_glide_apply(player, player->time, error));
        sinew_animator_evaluate(player->animator);
    }
    return update_attachments(player, error);
}

sinew_status take_player_step(take_player *player, sinew_error *error) {
    double dt;
    TAKE_TRY(take_player_begin_step(player, &dt, error));
    TAKE_TRY(sinew_animator_update(player->animator, dt, error));
    return take_player_end_step(player, error);
}

sinew_status take_player_advance(take_player *player, double dt, sinew_error *error) {
    if (player->frame < 0)
        TAKE_TRY(take_player_step(player, error));
    TAKE_TRY(take_player_begin_advance(player, &dt, error));
    TAKE_TRY(sinew_animator_update(player->animator, dt, error));
    return take_player_end_step(player, error);
}

/* A detail mask that is not rigid leaves nodes as they were last posed, so no frame before one may be skipped. */
static bool needs_every_pose(const take_file *take) {
    for (int i = 0; i < take->command_count; i++)
        if (!take->commands[i].rigid)
            return true;
    return false;
}

sinew_status take_player_approach(take_player *player, int frame, sinew_error *error) {
    if (frame < 0 || frame > TAKE_MAX_FRAMES)
        return take_fail(error, SINEW_ERROR_ARGUMENT, "frame %d is not from 0 to %d", frame, TAKE_MAX_FRAMES);
    if (frame <= player->frame || player->between_frames)
        TAKE_TRY(take_player_restart(player, error));
    const bool posing = player->frame < frame - 1 && needs_every_pose(player->take);
    while (player->frame < frame - 1) {
        double dt;
        TAKE_TRY(take_player_begin_step(player, &dt, error));
        TAKE_TRY((posing ? sinew_animator_update : sinew_animator_advance)(player->animator, dt, error));
        end_clock(player);
    }
    return SINEW_OK;
}

sinew_status take_player_seek(take_player *player, int frame, sinew_error *error) {
    if (frame >= 0 && frame == player->frame && !player->between_frames)
        return SINEW_OK;
    TAKE_TRY(take_player_approach(player, frame, error));
    return take_player_step(player, error);
}

bool take_player_has_commands(const take_player *player) {
    return player->next_command < player->take->command_count || take_glide_running(player);
}

void take_player_skip_commands(take_player *player) {
    player->next_command = player->take->command_count;
    player->glide_count = 0;
}

const take_file *take_player_take(const take_player *player) {
    return player->take;
}

sinew_animator *take_player_animator(const take_player *player) {
    return player->animator;
}

int take_player_frame(const take_player *player) {
    return player->frame;
}

double take_player_time(const take_player *player) {
    return player->time;
}

const sinew_pose *take_player_pose(const take_player *player, int model) {
    if (model == 0)
        return sinew_animator_pose(player->animator);
    const bool attached = model > 0 && model < player->take->item_count && player->worn[model].attached;
    return attached ? sinew_attachment_pose(player->worn[model].attachment) : NULL;
}

take_placement take_player_placement(const take_player *player) {
    const take_place *place = &player->place;
    const float x = (float)place->position[0];
    const float y = (float)place->position[1];
    const float z = (float)place->position[2];
    const float cosine = (float)cos(place->yaw);
    const float sine = (float)sin(place->yaw);
    return (take_placement){
        {x, y, z}, (float)place->yaw, {cosine, 0, -sine, 0, 0, 1, 0, 0, sine, 0, cosine, 0, x, y, z, 1}};
}
