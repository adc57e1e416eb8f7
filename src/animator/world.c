/* The host's calls on the character's place in the world. */
#include "animator/modifier.h"

#include <sinew/world.h>

static sinew_status put(sinew_animator *animator, const sinew_transform *place, sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    if (!place)
        return SINEW_OK;
    /* This runs for each character in each frame, so only a place that is not finite pays for the full check. */
    const sn_vec3 position = sn_vec3_load(place->translation);
    const sn_vec3 scale = sn_vec3_load(place->scale);
    const sn_quat rotation = sn_quat_load(place->rotation);
    const double square = sn_quat_dot(rotation, rotation);
    const sn_vec3 sum = sn_add(position, scale);
    if (SN_UNLIKELY(!isfinite(sum.x + sum.y + sum.z + square)))
        return sn_read_transform(&(sinew_transform){0}, place, error);
    if (SN_UNLIKELY(scale.x * scale.y * scale.z == 0))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a place in the world cannot have a scale of 0");
    sn_world *world = sn_world_of(&animator->body);
    if (!world)
        return SINEW_OK;
    world->position = position;
    world->scale = scale;
    /* For one that only rounding keeps from unit length, a step of Newton's method is as good as the square root. */
    world->rotation =
        fabs(square - 1) < 1e-6 ? sn_quat_scale(rotation, 1.5 - 0.5 * square) : sn_quat_normalize(rotation);
    return SINEW_OK;
}

sinew_status sinew_animator_set_world(sinew_animator *animator, const sinew_transform *place, sinew_error *error) {
    SN_TRY(put(animator, place, error));
    sn_world *world = sn_world_of(&animator->body);
    if (world)
        world->hosted = place != NULL;
    SN_RECORD_ASIDE(animator, "setPlace place:X", place);
    return SINEW_OK;
}

sinew_status sinew_animator_teleport(sinew_animator *animator, const sinew_transform *place, sinew_error *error) {
    SN_TRY(put(animator, place, error));
    SN_RECORD_ASIDE(animator, "setPlace place:X teleport:b", place, true);
    for (int i = 0; i < animator->body.definition->modifier_count; i++) {
        const sn_modifier_call call = sn_modifier_call_of(&animator->body, i);
        if (call.modifier->hooks->teleport)
            call.modifier->hooks->teleport(&call);
    }
    return SINEW_OK;
}

bool sinew_animator_world(const sinew_animator *animator, sinew_transform *place) {
    const sn_world *world = animator ? sn_world_of(&animator->body) : NULL;
    if (place)
        *place = (sinew_transform)SINEW_TRANSFORM_IDENTITY;
    if (place && world) {
        sn_vec3_store(place->translation, world->position);
        sn_quat_store(place->rotation, world->rotation);
        sn_vec3_store(place->scale, world->scale);
    }
    return world != NULL;
}
