#include "take/commands.h"

#include "take/clip_names.h"
#include "take/error.h"
#include "take/face.h"
#include "take/feet.h"
#include "take/glide.h"
#include "take/parts.h"
#include "take/place.h"
#include "take/replay.h"
#include "take/springs.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* For the result of a find call, which has filled in the error if it is -1. */
static sinew_status found(take_run *run, const char *key, int index, int *result) {
    *result = index;
    if (index >= 0)
        return SINEW_OK;
    run->blame = key;
    return SINEW_ERROR_NOT_FOUND;
}

bool take_given(const take_run *run, const char *key) {
    return sinew_json_type_of(sinew_json_get(run->command->json, key)) > SINEW_JSON_NULL;
}

static sinew_status find_clip(take_run *run, int *clip) {
    return found(run, "clip", sinew_json_find_clip(run->animator, run->command->clip, &run->error), clip);
}

/* NULL for "clip": null. */
static sinew_status find_clip_name(take_run *run, const char **name) {
    *name = NULL;
    if (sinew_json_type_of(run->command->clip) <= SINEW_JSON_NULL)
        return SINEW_OK;
    int index;
    TAKE_TRY(find_clip(run, &index));
    *name = take_clip_name(run->animator, index);
    return SINEW_OK;
}

static sinew_status find_state(take_run *run, int *state) {
    return found(run, "state", sinew_layer_find_state(run->animator, run->layer, run->command->state, &run->error),
                 state);
}

static sinew_status find_constraint(take_run *run, int *constraint) {
    return found(run, "constraint",
                 sinew_animator_find_constraint(run->animator, run->command->constraint, &run->error), constraint);
}

static sinew_play_options play_options(const take_command *command) {
    return (sinew_play_options){sizeof(sinew_play_options), command->time, command->offset, command->inertial,
                                .easing = (sinew_easing)command->easing};
}

static double value_of(const take_command *command) {
    return sinew_json_number(command->value, sinew_json_boolean(command->value, false));
}

static sinew_status add_layer(take_run *run) {
    const take_command *command = run->command;
    return sinew_animator_add_layer(run->animator, command->layer, command->weight, command->mask,
                                    (sinew_blend)command->blend, NULL, &run->error);
}

static sinew_status remove_layer(take_run *run) {
    run->blame = "layer";
    return sinew_animator_remove_layer(run->animator, run->layer, &run->error);
}

static sinew_status assign_animation(take_run *run) {
    const take_command *command = run->command;
    const char *clip;
    TAKE_TRY(find_clip_name(run, &clip));
    const sinew_assign_options options = {.size = sizeof options,
                                          .set_speed = take_given(run, "speed"),
                                          .speed = command->speed,
                                          .set_loop = take_given(run, "loop"),
                                          .loop = command->loop,
                                          .set_mirror = take_given(run, "mirror"),
                                          .mirror = command->mirror,
                                          .reporter = run->character->reporter};
    return sinew_layer_assign(run->animator, run->layer, command->state, clip, &options, &run->error);
}

static sinew_status assign_pose(take_run *run) {
    return sinew_layer_assign_pose(run->animator, run->layer, run->command->state, &run->error);
}

static sinew_status set_pose(take_run *run) {
    return sinew_layer_set_pose(run->animator, run->layer, run->command->pose, &run->error);
}

static sinew_status set_parameter(take_run *run) {
    const take_command *command = run->command;
    int parameter;
    TAKE_TRY(found(run, "parameter", sinew_animator_find_parameter(run->animator, command->parameter, &run->error),
                   &parameter));
    const sinew_parameter_type type = sinew_graph_parameter(sinew_animator_graph(run->animator), parameter)->type;
    const double value = value_of(command);
    run->blame = "value";
    if (sinew_json_type_of(command->value) == SINEW_JSON_BOOLEAN &&
        (type == SINEW_PARAMETER_FLOAT || type == SINEW_PARAMETER_INTEGER))
        return take_fail(&run->error, SINEW_ERROR_DATA, "the parameter \"%.200s\" takes a number, not true or false",
                         command->parameter);
    if (command->time > 0 && type != SINEW_PARAMETER_FLOAT)
        return take_fail(&run->error, SINEW_ERROR_DATA, "only a FLOAT parameter can glide over a \"time\"");
    if (command->single_frame && type != SINEW_PARAMETER_TRIGGER)
        return take_fail(&run->error, SINEW_ERROR_DATA, "only a TRIGGER parameter can be set for a \"singleFrame\"");
    if (type == SINEW_PARAMETER_TRIGGER && value == 1)
        return sinew_animator_set_trigger(run->animator, parameter, command->single_frame, &run->error);
    const float before = (float)sinew_animator_parameter(run->animator, parameter);
    TAKE_TRY(sinew_animator_set_parameter(run->animator, parameter, value, &run->error));
    take_glide_stop(run->character, parameter, false);
    if (command->time == 0)
        return SINEW_OK;
    const take_glide glide = {.index = parameter, .time = command->time, .from = {before}, .to = {(float)value}};
    return take_glide_start(run->character, glide, &run->error);
}

static sinew_status transition(take_run *run) {
    int state;
    TAKE_TRY(find_state(run, &state));
    const sinew_play_options options = play_options(run->command);
    return sinew_layer_transition(run->animator, run->layer, state, &options, &run->error);
}

static sinew_status play(take_run *run) {
    if (!run->command->state)
        return sinew_layer_set_paused(run->animator, run->layer, false, &run->error);
    int state;
    TAKE_TRY(find_state(run, &state));
    return sinew_layer_play(run->animator, run->layer, state, &run->error);
}

static sinew_status pause_layer(take_run *run) {
    return sinew_layer_set_paused(run->animator, run->layer, true, &run->error);
}

static sinew_status set_weight(take_run *run) {
    return sinew_layer_set_weight(run->animator, run->layer, run->command->weight, &run->error);
}

static sinew_status blend_to_weight(take_run *run) {
    return sinew_layer_ease_to_weight(run->animator, run->layer, run->command->weight, run->command->time,
                                      (sinew_easing)run->command->easing, &run->error);
}

static sinew_status set_clip_set(take_run *run) {
    const char *name = sinew_json_string(run->command->clip_set);
    int set = -1;
    if (name)
        TAKE_TRY(found(run, "clipSet", sinew_animator_find_clip_set(run->animator, name, &run->error), &set));
    const sinew_play_options options = play_options(run->command);
    return sinew_animator_set_clip_set(run->animator, set, &options, &run->error);
}

static sinew_status set_seed(take_run *run) {
    run->blame = "seed";
    if (run->command->seed != floor(run->command->seed))
        return take_fail(&run->error, SINEW_ERROR_DATA, "\"seed\" must be a whole number");
    sinew_animator_set_seed(run->animator, (uint32_t)run->command->seed);
    return SINEW_OK;
}

static sinew_status set_mask(take_run *run) {
    return sinew_layer_set_mask(run->animator, run->layer, run->command->mask, &run->error);
}

static sinew_status set_blend_type(take_run *run) {
    return sinew_layer_set_blend(run->animator, run->layer, (sinew_blend)run->command->blend, &run->error);
}

static sinew_status set_speed(take_run *run) {
    run->blame = "speed";
    return sinew_animator_set_speed(run->animator, run->command->speed, &run->error);
}

static sinew_status play_anim(take_run *run) {
    int clip;
    TAKE_TRY(find_clip(run, &clip));
    const sinew_play_options options = play_options(run->command);
    return sinew_layer_play_clip(run->animator, run->layer, clip, (sinew_playback)run->command->playback,
                                 run->command->rate, &options, &run->error);
}

static sinew_status set_cursor(take_run *run) {
    return sinew_layer_set_cursor(run->animator, run->layer, run->command->cursor, &run->error);
}

static sinew_status set_rate(take_run *run) {
    return sinew_layer_set_rate(run->animator, run->layer, run->command->rate, &run->error);
}

static sinew_status set_blend_weights(take_run *run) {
    return sinew_animator_override_weights(run->animator, run->command->weights,
                                           sinew_json_count(run->command->weights_json), &run->error);
}

static sinew_status set_morph_target(take_run *run) {
    const take_command *command = run->command;
    const sinew_rig *rig = sinew_model_rig(sinew_animator_model(run->animator));
    int node = -1;
    int target;
    if (command->node)
        TAKE_TRY(found(run, "node", sinew_rig_find_node(rig, command->node, &run->error), &node));
    TAKE_TRY(found(run, "target",
                   sinew_animator_find_target_name(run->animator, sinew_json_string(command->target), &run->error),
                   &target));
    const double value = value_of(command);
    return sinew_animator_override_target(run->animator, node, target, fabs(value) <= FLT_MAX ? (float)value : INFINITY,
                                          command->weight, &run->error);
}

static sinew_status play_one_shot(take_run *run) {
    const take_command *command = run->command;
    int clip;
    TAKE_TRY(find_clip(run, &clip));
    return sinew_layer_play_one_shot(run->animator, run->layer, clip, command->rate, command->fade_in,
                                     command->fade_out, &run->error);
}

static sinew_status stop_one_shot(take_run *run) {
    return sinew_layer_stop_one_shot(run->animator, run->layer, run->command->time, &run->error);
}

static sinew_status set_reference(take_run *run) {
    const char *clip;
    TAKE_TRY(find_clip_name(run, &clip));
    return sinew_layer_set_reference(run->animator, run->layer, clip, run->command->time, &run->error);
}

static sinew_status set_root_motion(take_run *run) {
    return sinew_animator_set_root_motion(run->animator, run->command->node, run->command->root_parts, &run->error);
}

static sinew_status set_target(take_run *run) {
    int constraint;
    TAKE_TRY(find_constraint(run, &constraint));
    return take_glide_target(run, constraint);
}

static sinew_status set_transform(take_run *run) {
    int constraint;
    TAKE_TRY(find_constraint(run, &constraint));
    return sinew_constraint_set_transform(run->animator, constraint, &run->command->transform, run->command->weight,
                                          &run->error);
}

static sinew_status set_detail(take_run *run) {
    return sinew_animator_set_detail(run->animator, run->command->mask, run->command->rigid, &run->error);
}

static sinew_status attach(take_run *run) {
    run->character->worn[run->command->slot].attached = true;
    return SINEW_OK;
}

static sinew_status detach(take_run *run) {
    run->character->worn[run->command->slot].attached = false;
    return SINEW_OK;
}

static sinew_status save(take_run *run) {
    return take_character_save(run->character, &run->character->snapshots[run->command->slot], &run->error);
}

static sinew_status restore(take_run *run) {
    if (run->command->bytes)
        return take_restore_bytes(run);
    const take_snapshot *snapshot = &run->character->snapshots[run->command->slot];
    run->blame = "snapshot";
    if (!snapshot->bytes)
        return take_fail(&run->error, SINEW_ERROR_NOT_FOUND,
                         "no \"save\" of this snapshot comes before its \"restore\"");
    TAKE_TRY(sinew_animator_restore(run->animator, snapshot->bytes, snapshot->size, &run->error));
    run->character->place = snapshot->place;
    run->character->travel = (take_travel){0};
    run->character->glide_count = 0;
    return SINEW_OK;
}

static sinew_status set_paused(take_run *run) {
    sinew_animator_set_paused(run->animator, run->command->paused);
    return SINEW_OK;
}

static sinew_status reset_layer(take_run *run) {
    return sinew_layer_reset(run->animator, run->layer, &run->error);
}

static sinew_status reset(take_run *run) {
    sinew_animator_reset(run->animator);
    run->character->glide_count = 0;
    return SINEW_OK;
}

const take_verb take_verbs[] = {
    {"addLayer", add_layer, {"!layer", "weight", "mask", "blendType"}},
    {"removeLayer", remove_layer, {"!layer"}},
    {"assignAnimation", assign_animation, {"layer", "!state", "!clip", "speed", "loop", "mirror"}},
    {"assignPose", assign_pose, {"layer", "!state"}},
    {"setPose", set_pose, {"layer", "!pose"}},
    {"set", set_parameter, {"!parameter", "!value", "singleFrame", "time"}},
    {"transition", transition, {"layer", "!state", "time", "offset", "inertial", "easing"}},
    {"play", play, {"layer", "state"}},
    {"pause", pause_layer, {"layer"}},
    {"setWeight", set_weight, {"layer", "!weight"}},
    {"blendToWeight", blend_to_weight, {"layer", "!weight", "!time", "easing"}},
    {"setMask", set_mask, {"layer", "!mask"}},
    {"setBlendType", set_blend_type, {"layer", "!blendType"}},
    {"setSpeed", set_speed, {"!speed"}},
    {"playAnim",
     play_anim,
     {"layer", "!clip", "playback", "blendDuration", "offset", "playbackRate", "inertial", "easing"}},
    {"setCursor", set_cursor, {"layer", "!cursor"}},
    {"setRate", set_rate, {"layer", "!playbackRate"}},
    {"setBlendWeights", set_blend_weights, {"!weights"}},
    {"setMorphTarget", set_morph_target, {"!target", "!value", "blend", "node"}},
    {"setExpression", take_set_expression, {"!expression", "!value", "time"}},
    {"setGaze", take_set_gaze, {"!target", "weight", "time", "world"}},
    {"playOneShot", play_one_shot, {"layer", "!clip", "playbackRate", "fadeIn", "fadeOut"}},
    {"stopOneShot", stop_one_shot, {"layer", "time"}},
    {"setReference", set_reference, {"layer", "!clip", "time"}},
    {"setRootMotion", set_root_motion, {"!rootMotion"}},
    {"setTarget", set_target, {"!constraint", "target", "rotation", "weight", "pole", "time", "world"}},
    {"setTransform", set_transform, {"!constraint", "translation", "rotation", "scale", "weight"}},
    {"setWorld", take_set_world, {"position", "headingDegrees", "time"}},
    {"teleport", take_teleport, {"position", "headingDegrees"}},
    {"setFeet", take_set_feet, {"!weight", "time"}},
    {"setSpringWeight", take_set_spring_weight, {"!weight", "chain"}},
    {"setWind", take_set_wind, {"!wind"}},
    {"setWarp", take_set_warp, {"!warp", "!position", "headingDegrees"}},
    {"setClipSet", set_clip_set, {"!clipSet", "time", "inertial", "easing"}},
    {"setSeed", set_seed, {"!seed"}},
    {"hide", take_hide, {"!nodes"}},
    {"show", take_show, {"!nodes"}},
    {"setDetail", set_detail, {"!mask", "rigid"}},
    {"attach", attach, {"!attachment"}},
    {"detach", detach, {"!attachment"}},
    {"save", save, {"snapshot"}},
    {"restore", restore, {"snapshot", "bytes"}},
    {"update", take_rehearse_update, {"!dt"}},
    {"advance", take_rehearse_update, {"!dt"}},
    {"evaluate", take_rehearse_evaluate, {"local"}},
    {"moveLayer", take_move_layer, {"!layer", "!place"}},
    {"addConstraint", take_add_constraint, {"!definition"}},
    {"setPlace", take_set_place, {"translation", "rotation", "scale", "teleport"}},
    {"setGround", take_set_ground, {"!hits"}},
    {"aimWarp", take_aim_warp, {"!warp", "position", "yaw"}},
    {"setPaused", set_paused, {"!paused"}},
    {"resetLayer", reset_layer, {"layer"}},
    {"reset", reset, {NULL}}};

const int take_verb_count = sizeof take_verbs / sizeof *take_verbs;

bool take_command_is(const take_command *command, const char *verb) {
    return strcmp(command->verb->name, verb) == 0;
}

bool take_is_edit(const take_command *command) {
    const take_verb *verb = command->verb;
    return verb->run == add_layer || verb->run == remove_layer || verb->run == assign_animation ||
           verb->run == assign_pose || verb->run == set_reference || verb->run == set_root_motion ||
           verb->run == take_move_layer || verb->run == take_add_constraint;
}

sinew_status take_run_command(take_character *character, const take_command *command, take_run *run) {
    *run = (take_run){.character = character, .animator = character->animator, .command = command};
    if (command->layer && command->verb->run != add_layer)
        TAKE_TRY(
            found(run, "layer", sinew_animator_find_layer(run->animator, command->layer, &run->error), &run->layer));
    return command->verb->run(run);
}

const sinew_json *take_run_place(const take_run *run) {
    const sinew_json *member = run->blame ? sinew_json_get(run->command->json, run->blame) : NULL;
    return member ? member : run->command->json;
}
