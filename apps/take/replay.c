#include "take/replay.h"

#include "take/error.h"
#include "take/glide.h"
#include "take/place.h"

#include <sinew/feet.h>
#include <sinew/form.h>
#include <sinew/root_motion.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The last of the character's snapshots is the replay's own. */
static take_snapshot *held_of(const take_character *character) {
    return &character->snapshots[character->take->snapshot_count - 1];
}

static sinew_status hold(take_character *character, sinew_error *error) {
    return take_character_save(character, held_of(character), error);
}

void take_replay_resume(take_character *character) {
    take_snapshot *held = held_of(character);
    /* It fits unless a viewer's user has edited the animator since, and then their edit stands. */
    if (held->bytes)
        sinew_animator_restore_state(character->animator, held->bytes, held->size, NULL);
    free(held->bytes);
    *held = (take_snapshot){0};
}

static sinew_status evaluate(sinew_animator *animator, bool local, sinew_error *error) {
    if (!local) {
        sinew_animator_evaluate(animator);
        return SINEW_OK;
    }
    const int count = sinew_rig_node_count(sinew_animator_pose(animator)->rig);
    sinew_transform *transforms = calloc((size_t)count + 1, sizeof *transforms);
    const sinew_status status =
        transforms ? sinew_animator_local_pose(animator, transforms, count, error) : take_fail_memory(error);
    free(transforms);
    return status;
}

sinew_status take_play_command(take_character *character, const take_command *command, sinew_error *error) {
    take_run run;
    const sinew_status status = take_run_command(character, command, &run);
    if (status == SINEW_OK)
        return SINEW_OK;
    sinew_form form = {.document = character->take->document, .name = take_source(character->take, 0)};
    sinew_form_check(&form, take_run_place(&run), status, &run.error);
    return take_fail(error, status, "%s", form.first.message);
}

static sinew_status run_until(take_character *character, int *next, int end, sinew_error *error) {
    while (*next < end) {
        const take_command *command = &character->take->commands[(*next)++];
        TAKE_TRY(command->verb->run == take_rehearse_evaluate ? evaluate(character->animator, command->local, error)
                                                              : take_play_command(character, command, error));
    }
    return SINEW_OK;
}

static void stand_at(take_character *character, const sinew_transform *place) {
    const double x = place->rotation[0], y = place->rotation[1], z = place->rotation[2], w = place->rotation[3];
    character->place = (take_place){{place->translation[0], place->translation[1], place->translation[2]},
                                    atan2(2 * (x * z + w * y), w * w + z * z - x * x - y * y),
                                    character->place.ground};
}

sinew_status take_replay_begin(take_character *character, const take_step *step, int *next, sinew_error *error) {
    take_replay_resume(character);
    TAKE_TRY(run_until(character, next, step->update, error));
    TAKE_TRY(take_glide_apply(character, step->time, error));
    ++*next;
    return step->poses ? SINEW_OK : hold(character, error);
}

sinew_status take_replay_end(take_character *character, const take_step *step, int *next, sinew_error *error) {
    if (!step->poses) {
        take_replay_resume(character);
        TAKE_TRY(sinew_animator_advance(character->animator, character->take->commands[step->update].time, error));
    }
    take_place_end(character);
    TAKE_TRY(run_until(character, next, step->end, error));
    sinew_transform place;
    if (sinew_animator_world(character->animator, &place))
        stand_at(character, &place);
    if (step->shown)
        return SINEW_OK;
    /* This pose is only to be looked at, and the next frame takes it back. */
    TAKE_TRY(hold(character, error));
    sinew_animator_evaluate(character->animator);
    return SINEW_OK;
}

sinew_status take_restore_bytes(take_run *run) {
    run->blame = "bytes";
    run->character->glide_count = 0;
    return sinew_animator_restore(run->animator, run->command->bytes, run->command->byte_count, &run->error);
}

sinew_status take_rehearse_update(take_run *run) {
    return sinew_animator_advance(run->animator, 0, &run->error);
}

sinew_status take_rehearse_evaluate(take_run *run) {
    (void)run;
    return SINEW_OK;
}

sinew_status take_move_layer(take_run *run) {
    run->blame = "place";
    return sinew_animator_move_layer(run->animator, run->layer, run->command->slot, &run->error);
}

sinew_status take_add_constraint(take_run *run) {
    return sinew_animator_add_constraint(run->animator, run->command->definition, NULL, &run->error);
}

sinew_status take_set_place(take_run *run) {
    const take_command *command = run->command;
    const bool given = take_given(run, "translation") || take_given(run, "rotation") || take_given(run, "scale");
    TAKE_TRY((command->teleport ? sinew_animator_teleport : sinew_animator_set_world)(
        run->animator, given ? &command->transform : NULL, &run->error));
    if (given)
        stand_at(run->character, &command->transform);
    return SINEW_OK;
}

sinew_status take_aim_warp(take_run *run) {
    const take_command *command = run->command;
    const sinew_place target = {{command->point[0], command->point[1], command->point[2]}, command->yaw};
    const int warp = sinew_animator_find_warp(run->animator, command->warp, &run->error);
    run->blame = "warp";
    if (warp < 0)
        return SINEW_ERROR_NOT_FOUND;
    return sinew_animator_set_warp(run->animator, warp, take_given(run, "position") ? &target : NULL, NULL,
                                   &run->error);
}

sinew_status take_set_ground(take_run *run) {
    const int floats = sinew_json_count(run->command->weights_json);
    const int count = floats / 6;
    run->blame = "hits";
    if (floats % 6 || count > SINEW_MAX_RAYS)
        return take_fail(&run->error, SINEW_ERROR_DATA,
                         "\"hits\" has 6 numbers for each of up to %d rays, and not %d in all", SINEW_MAX_RAYS, floats);
    sinew_ground_hit hits[SINEW_MAX_RAYS];
    if (count)
        memcpy(hits, run->command->weights, (size_t)count * sizeof *hits);
    return sinew_feet_set_ground(run->animator, hits, count, &run->error);
}
