#include "take/glide.h"

#include "take/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool has_arrived(const take_glide *glide, double time) {
    return time + TAKE_TOLERANCE >= glide->start + glide->time;
}

static float rotation_dot(const float *a, const float *b) {
    a += TAKE_GLIDE_ROTATION;
    b += TAKE_GLIDE_ROTATION;
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static void value_at(const take_glide *glide, double time, float value[TAKE_GLIDE_FLOATS]) {
    const double part = has_arrived(glide, time) ? 1 : (time - glide->start) / glide->time;
    const double side = rotation_dot(glide->from, glide->to) < 0 ? -1 : 1;
    for (int i = 0; i < TAKE_GLIDE_FLOATS; i++)
        value[i] = (float)(glide->from[i] * (1 - part) * (i >= TAKE_GLIDE_ROTATION ? side : 1) + glide->to[i] * part);
}

static void turn_to_model_space(const take_place *place, float q[4]) {
    const float sine = (float)sin(-place->yaw / 2), cosine = (float)cos(place->yaw / 2);
    const float turned[4] = {cosine * q[0] + sine * q[2], cosine * q[1] + sine * q[3], cosine * q[2] - sine * q[0],
                             cosine * q[3] - sine * q[1]};
    memcpy(q, turned, sizeof turned);
}

static void to_model_space(const take_place *place, float point[3]) {
    const double x = point[0] - place->position[0];
    const double z = point[2] - place->position[2];
    point[0] = (float)(x * cos(place->yaw) - z * sin(place->yaw));
    point[1] = (float)(point[1] - place->position[1]);
    point[2] = (float)(x * sin(place->yaw) + z * cos(place->yaw));
}

static sinew_status apply(take_character *character, const take_glide *glide, double time, sinew_error *error) {
    float value[TAKE_GLIDE_FLOATS];
    value_at(glide, time, value);
    if (!glide->is_target)
        return glide->of_face ? sinew_animator_set_expression(character->animator, glide->index, value[0], error)
                              : sinew_animator_set_parameter(character->animator, glide->index, value[0], error);
    float pole[3] = {glide->pole[0], glide->pole[1], glide->pole[2]};
    if (glide->world) {
        to_model_space(&character->place, value);
        to_model_space(&character->place, pole);
        turn_to_model_space(&character->place, value + TAKE_GLIDE_ROTATION);
    }
    sinew_animator *animator = character->animator;
    if (glide->of_face)
        return sinew_animator_set_gaze_target(animator, value, value[TAKE_GLIDE_WEIGHT], error);
    const sinew_constraint_desc *desc = sinew_graph_constraint(sinew_animator_graph(animator), glide->index);
    if (glide->has_point)
        TAKE_TRY(sinew_constraint_set_target(animator, glide->index, value, value[TAKE_GLIDE_WEIGHT], error));
    else
        TAKE_TRY(sinew_constraint_set_weight(animator, glide->index, value[TAKE_GLIDE_WEIGHT], error));
    if (glide->has_rotation)
        TAKE_TRY(sinew_constraint_set_rotation(animator, glide->index, value + TAKE_GLIDE_ROTATION, error));
    if (glide->has_pole || desc->type == SINEW_CONSTRAINT_TWO_BONE_IK)
        return sinew_constraint_set_pole(character->animator, glide->index, glide->has_pole ? pole : NULL, error);
    return SINEW_OK;
}

static take_glide *find(const take_character *character, int index, bool is_target, bool of_face) {
    for (int i = 0; i < character->glide_count; i++)
        if (character->glides[i].index == index && character->glides[i].is_target == is_target &&
            character->glides[i].of_face == of_face)
            return &character->glides[i];
    return NULL;
}

void take_glide_stop(take_character *character, int index, bool is_target) {
    take_glide *glide = find(character, index, is_target, false);
    if (glide)
        *glide = character->glides[--character->glide_count];
}

sinew_status take_glide_start(take_character *character, take_glide glide, sinew_error *error) {
    glide.start = character->time;
    take_glide *slot = find(character, glide.index, glide.is_target, glide.of_face);
    if (slot) {
        float now[TAKE_GLIDE_FLOATS];
        value_at(slot, character->time, now);
        glide.from[TAKE_GLIDE_WEIGHT] = now[TAKE_GLIDE_WEIGHT];
        /* The other space is no place to start from. */
        if (slot->world == glide.world && slot->has_point == glide.has_point)
            memcpy(glide.from, now, TAKE_GLIDE_WEIGHT * sizeof *now);
        if (slot->world == glide.world && rotation_dot(now, now) > 0 && rotation_dot(glide.to, glide.to) > 0)
            memcpy(glide.from + TAKE_GLIDE_ROTATION, now + TAKE_GLIDE_ROTATION, 4 * sizeof *now);
    }
    TAKE_TRY(apply(character, &glide, character->time, error));
    if (!slot) {
        take_glide *glides = realloc(character->glides, (size_t)(character->glide_count + 1) * sizeof *glides);
        if (!glides)
            return take_fail_memory(error);
        character->glides = glides;
        slot = &glides[character->glide_count++];
    }
    *slot = glide;
    return SINEW_OK;
}

/* Zeros stay so. */
static void set_rotation(take_glide *glide, const float *q) {
    const double length = sqrt((double)q[0] * q[0] + (double)q[1] * q[1] + (double)q[2] * q[2] + (double)q[3] * q[3]);
    for (int k = 0; k < 4; k++)
        glide->to[TAKE_GLIDE_ROTATION + k] = length > 0 ? (float)(q[k] / length) : 0;
}

/* A command without a target changes the weight, and leaves a point, its space and its pole as they were. */
sinew_status take_glide_target(take_run *run, int constraint) {
    const take_command *command = run->command;
    const sinew_constraint_desc *desc = sinew_graph_constraint(sinew_animator_graph(run->animator), constraint);
    const take_glide *last = find(run->character, constraint, true, false);
    take_glide glide = last && !command->target ? *last : (take_glide){constraint, true, .world = command->world};
    const bool declared = desc->target_node || desc->weight > 0;
    if (!command->target && !last && !declared && sinew_constraint_weight(run->animator, constraint) == 0)
        return take_fail(&run->error, SINEW_ERROR_DATA, "the constraint has no target yet, so this needs a \"target\"");
    if (command->world && desc->target_node)
        return take_fail(&run->error, SINEW_ERROR_DATA, "this target is in the space of \"%.200s\", not the \"world\"",
                         desc->target_node);
    glide.time = command->time;
    glide.has_point |= command->target != NULL;
    glide.has_pole |= take_given(run, "pole");
    if (command->target)
        memcpy(glide.to, command->point, sizeof command->point);
    if (take_given(run, "pole"))
        memcpy(glide.pole, command->pole, sizeof glide.pole);
    /* Like a pole, a rotation goes with its target. One from the graph stays until a command gives another. */
    glide.has_rotation = (last && last->has_rotation) || sinew_json_get(command->json, "rotation");
    if (sinew_json_get(command->json, "rotation"))
        set_rotation(&glide, command->transform.rotation);
    memcpy(glide.from, glide.to, sizeof glide.from);
    if (!last && declared && !glide.world && command->target)
        memcpy(glide.from, desc->target, sizeof desc->target);
    glide.from[TAKE_GLIDE_WEIGHT] = declared ? sinew_constraint_weight(run->animator, constraint) : 0;
    glide.to[TAKE_GLIDE_WEIGHT] = command->weight;
    return take_glide_start(run->character, glide, &run->error);
}

static bool is_running(const take_glide *glide, double time) {
    return glide->world || !has_arrived(glide, time);
}

sinew_status take_glide_apply(take_character *character, double time, sinew_error *error) {
    for (int i = character->glide_count; i--;) {
        const take_glide *glide = &character->glides[i];
        if (is_running(glide, character->time))
            TAKE_TRY(apply(character, glide, time, error));
        else if (!glide->is_target)
            character->glides[i] = character->glides[--character->glide_count];
    }
    return SINEW_OK;
}

bool take_glide_running(const take_character *character) {
    for (int i = 0; i < character->glide_count; i++)
        if (is_running(&character->glides[i], character->time))
            return true;
    return false;
}

bool take_glide_in_world(const take_character *character) {
    for (int i = 0; i < character->glide_count; i++)
        if (character->glides[i].world)
            return true;
    return false;
}
