#include "take/place.h"

#include "take/error.h"
#include "take/ground.h"

#include <sinew/root_motion.h>

#include <math.h>

#define RADIANS_PER_DEGREE 0.017453292519943295

static void follow_ground(take_character *character) {
    take_place *place = &character->place;
    const double height = take_ground_carries_at(character->take->ground, place->position[0], place->position[2]);
    place->position[1] += height - place->ground;
    place->ground = height;
}

static sinew_transform transform_of(const take_place *place) {
    return (sinew_transform){{(float)place->position[0], (float)place->position[1], (float)place->position[2]},
                             {0, (float)sin(place->yaw / 2), 0, (float)cos(place->yaw / 2)},
                             {1, 1, 1}};
}

static void travel(take_character *character, double time) {
    take_travel *way = &character->travel;
    const double left = way->end - character->time;
    const double part = time + TAKE_TOLERANCE >= way->end ? 1 : (time - character->time) / left;
    double *const parts[4] = {&character->place.position[0], &character->place.position[1],
                              &character->place.position[2], &character->place.yaw};
    for (int k = 0; k < 4; k++) {
        *parts[k] += way->left[k] * part;
        way->left[k] *= 1 - part;
    }
    follow_ground(character);
}

sinew_status take_set_world(take_run *run) {
    const take_command *command = run->command;
    const take_place *place = &run->character->place;
    take_travel way = {.end = run->character->time + command->time};
    for (int k = 0; k < 3 && take_given(run, "position"); k++)
        way.left[k] = command->point[k] - place->position[k] + (k == 1 ? place->ground : 0);
    if (take_given(run, "headingDegrees"))
        way.left[3] = command->heading * RADIANS_PER_DEGREE - place->yaw;
    run->character->travel = way;
    if (command->time == 0)
        travel(run->character, way.end);
    return SINEW_OK;
}

sinew_status take_teleport(take_run *run) {
    TAKE_TRY(take_set_world(run));
    const sinew_transform place = transform_of(&run->character->place);
    return sinew_animator_teleport(run->animator, &place, &run->error);
}

sinew_status take_set_warp(take_run *run) {
    const take_command *command = run->command;
    const int warp = sinew_animator_find_warp(run->animator, command->warp, &run->error);
    if (warp < 0) {
        run->blame = "warp";
        return SINEW_ERROR_NOT_FOUND;
    }
    const take_place *place = &run->character->place;
    const double yaw = take_given(run, "headingDegrees") ? command->heading * RADIANS_PER_DEGREE : place->yaw;
    const sinew_place target = {{command->point[0], command->point[1], command->point[2]}, (float)yaw};
    const sinew_place character = {
        {(float)place->position[0], (float)(place->position[1] - place->ground), (float)place->position[2]},
        (float)place->yaw};
    return sinew_animator_set_warp(run->animator, warp, take_given(run, "position") ? &target : NULL, &character,
                                   &run->error);
}

bool take_place_moving(const take_character *character) {
    return character->time + TAKE_TOLERANCE < character->travel.end;
}

sinew_status take_place_begin(take_character *character, double time, sinew_error *error) {
    if (take_place_moving(character))
        travel(character, time);
    if (!sinew_animator_world(character->animator, NULL))
        return SINEW_OK;
    follow_ground(character);
    const sinew_transform place = transform_of(&character->place);
    TAKE_TRY(sinew_animator_set_world(character->animator, &place, error));
    /* The update's own root motion carries it on from there, as it will the take's place. */
    return sinew_animator_set_world(character->animator, NULL, error);
}

void take_place_end(take_character *character) {
    float moved[3];
    float turned;
    sinew_animator_root_delta(character->animator, moved, &turned);
    take_place *place = &character->place;
    place->position[0] += moved[0] * cos(place->yaw) + moved[2] * sin(place->yaw);
    place->position[1] += moved[1];
    place->position[2] += moved[2] * cos(place->yaw) - moved[0] * sin(place->yaw);
    place->yaw += turned;
    /* Feet have been posed at this height, so with them the ground's rise waits for the next update. */
    if (!sinew_animator_world(character->animator, NULL))
        follow_ground(character);
}
