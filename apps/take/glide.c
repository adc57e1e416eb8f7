#include "take/glide.h"

#include "take/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool has_arrived(const take_glide *glide, double time) {
    return time + TAKE_TOLERANCE >= glide->start + glide->time;
}

static void value_at(const take_glide *glide, double time, float value[4]) {
    const double part = has_arrived(glide, time) ? 1 : (time - glide->start) / glide->time;
    for (int i = 0; i < 4; i++)
        value[i] = (float)(glide->from[i] * (1 - part) + glide->to[i] * part);
}

static void to_model_space(const take_place *place, float point[3]) {
    const double x = point[0] - place->position[0];
    const double z = point[2] - place->position[2];
    point[0] = (float)(x * cos(place->yaw) - z * sin(place->yaw));
    point[1] = (float)(point[1] - place->position[1]);
    point[2] = (float)(x * sin(place->yaw) + z * cos(place->yaw));
}

static sinew_status apply(take_character *character, const take_glide *glide, double time, sinew_error *error) {
    float value[4];
    value_at(glide, time, value);
    if (!glide->is_target)
        return glide->of_face ? sinew_animator_set_expression(character->animator, glide->index, value[0], error)
                              : sinew_animator_set_parameter(character->animator, glide->index, value[0], error);
    float pole[3] = {glide->pole[0], glide->pole[1], glide->pole[2]};
    if (glide->world) {
        to_model_space(&character->place, value);
        to_model_space(&character->place, pole);
    }
    if (glide->of_face)
        return sinew_animator_set_gaze_target(character->animator, value, value[3], error);
    TAKE_TRY(sinew_constraint_set_target(character->animator, glide->index, value, value[3], error));
    const sinew_constraint_desc *desc = sinew_graph_constraint(sinew_animator_graph(character->animator), glide->index);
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
        float now[4];
        value_at(slot, character->time, now);
        /* A point in the other space is no place to start from. */
        const int first = slot->world == glide.world ? 0 : 3;
        memcpy(glide.from + first, now + first, (size_t)(4 - first) * sizeof *now);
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

sinew_status take_glide_target(take_run *run, int constraint) {
    const take_command *command = run->command;
    take_glide glide = {constraint, true, command->world, .time = command->time, .has_pole = take_given(run, "pole")};
    for (int i = 0; i < 3; i++) {
        glide.from[i] = glide.to[i] = command->point[i];
        glide.pole[i] = command->pole[i];
    }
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
