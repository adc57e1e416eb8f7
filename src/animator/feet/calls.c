/* The host's calls on an animator's feet. */
#include "animator/feet/feet.h"
#include "animator/record.h"

SN_INLINE sinew_status find_feet(const sinew_animator *animator, sn_modifier_call *call, sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    /* Feet have the first rank, so there is nothing to search for. */
    const sn_definition *definition = animator->body.definition;
    if (!definition->has_world || definition->modifiers->hooks != &sn_feet_hooks)
        return sn_fail(error, SINEW_ERROR_NOT_FOUND, "the animator has no feet");
    *call = sn_modifier_call_of(&animator->body, 0);
    return SINEW_OK;
}

static const sn_feet *feet_of(const sn_modifier_call *call) {
    return call->modifier->bound;
}

int sinew_feet_count(const sinew_animator *animator) {
    sn_modifier_call call;
    return find_feet(animator, &call, NULL) == SINEW_OK ? feet_of(&call)->leg_count : 0;
}

sinew_status sinew_feet_set_weight(sinew_animator *animator, float weight, double seconds, sinew_error *error) {
    sn_modifier_call call;
    SN_TRY(find_feet(animator, &call, error));
    SN_TRY(sn_check_finite("weight", weight, error));
    SN_TRY(sn_check_not_negative("seconds", seconds, error));
    SN_RECORD_ASIDE(animator, "setFeet weight:f time?d", weight, seconds);
    sn_feet_state *state = call.state;
    state->goal = (float)sn_clamp(weight, 0, 1);
    if (seconds > 1e-9)
        state->fade_rate = (float)(fabsf(state->goal - state->weight) / seconds);
    else
        state->weight = state->goal;
    return SINEW_OK;
}

float sinew_feet_weight(const sinew_animator *animator) {
    sn_modifier_call call;
    return find_feet(animator, &call, NULL) == SINEW_OK ? ((const sn_feet_state *)call.state)->weight : 0;
}

/* The last pose's memory, or NULL if it no longer says where the feet are. They are then taken to be at rest. */
SN_INLINE const sn_feet_memory *last_seen(const sn_modifier_call *call, bool off) {
    const sn_feet_memory *memory =
        sn_feet_memory_of(feet_of(call), call->state, ((const sn_feet_state *)call->state)->newer);
    const double unposed = ((const double *)call->state)[-1];
    return memory->body.known > 0 && unposed <= SN_LONGEST_PAUSE && !off ? memory : NULL;
}

static void note_place(sn_feet_memory *memory, const sn_world *world) {
    const sn_vec3 axes[3] = {{world->scale.x, 0, 0}, {0, world->scale.y, 0}, {0, 0, world->scale.z}};
    *memory = (sn_feet_memory){.position = world->position};
    for (int k = 0; k < 3; k++)
        sn_vec3_store(memory->body.axes[k], sn_rotate(world->rotation, axes[k]));
}

static sn_vec3 in_world(const sn_feet_memory *place, sn_vec3 a) {
    const float(*axes)[3] = place->body.axes;
    return sn_add(sn_add(sn_scale(sn_vec3_load(axes[0]), a.x), sn_scale(sn_vec3_load(axes[1]), a.y)),
                  sn_scale(sn_vec3_load(axes[2]), a.z));
}

static SN_NOINLINE void aim_at_rest(const sn_feet *feet, const sn_world *world, sinew_ground_ray *rays) {
    sn_feet_memory place;
    note_place(&place, world);
    const sn_vec3 up = in_world(&place, (sn_vec3){0, feet->reach, 0});
    for (int leg = 0; leg < feet->leg_count; leg++) {
        for (int ray = 0; ray < SINEW_RAYS_PER_FOOT; ray++, rays++) {
            const sn_vec3 middle = sn_add(world->position, in_world(&place, feet->spots[leg][ray]));
            sn_vec3_store(rays->from, sn_add(middle, up));
            sn_vec3_store(rays->to, sn_sub(middle, up));
        }
    }
}

SN_INLINE void aim_rays(const sn_modifier_call *call, bool off, sinew_ground_ray *rays) {
    const sn_feet *feet = feet_of(call);
    if (SN_UNLIKELY(!last_seen(call, off))) {
        aim_at_rest(feet, call->world, rays);
        return;
    }
    const sn_foot_report *reports = sn_feet_reports(feet, call->state);
    for (int leg = 0; leg < feet->leg_count; leg++)
        memcpy(rays + leg * SINEW_RAYS_PER_FOOT, reports[leg].rays, sizeof reports->rays);
}

int sinew_feet_rays(const sinew_animator *animator, sinew_ground_ray *rays, int capacity) {
    sn_modifier_call call;
    if (find_feet(animator, &call, NULL) != SINEW_OK)
        return 0;
    const int count = feet_of(&call)->leg_count * SINEW_RAYS_PER_FOOT;
    const bool off = sn_feet_off(&call, animator->detail);
    if (rays && capacity >= count) {
        aim_rays(&call, off, rays);
    } else if (rays && capacity > 0) {
        sinew_ground_ray all[SINEW_MAX_RAYS];
        aim_rays(&call, off, all);
        memcpy(rays, all, (size_t)capacity * sizeof *rays);
    }
    return count;
}

SN_INLINE sinew_status keep_hits(const sinew_animator *animator, const sn_modifier_call *call,
                                 const sinew_ground_hit *hits, int count, sinew_error *error) {
    if (sn_check_floats("", (const float *)hits, SN_HIT_FLOATS * (size_t)count, NULL) != SINEW_OK) {
        for (int i = 0; i < count; i++) {
            SN_TRY_AT(sn_check_floats("point", hits[i].point, 3, error), error, "hit %d", i);
            SN_TRY_AT(sn_check_floats("normal", hits[i].normal, 3, error), error, "hit %d", i);
        }
    }
    SN_RECORD_ASIDE(animator, "setGround hits:w", (const float *)hits, SN_HIT_FLOATS * count);
    memcpy(sn_feet_hits(feet_of(call), call->state), hits, (size_t)count * sizeof *hits);
    return SINEW_OK;
}

sinew_status sinew_feet_set_ground(sinew_animator *animator, const sinew_ground_hit *hits, int count,
                                   sinew_error *error) {
    sn_modifier_call call;
    SN_TRY(find_feet(animator, &call, error));
    SN_TRY(sn_check_array("hits", hits, count, error));
    const int rays = feet_of(&call)->leg_count * SINEW_RAYS_PER_FOOT;
    if (count != rays)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "there are %d hits for %d rays", count, rays);
    return keep_hits(animator, &call, hits, count, error);
}

sinew_status sinew_feet_find_ground(sinew_animator *animator, sinew_ground_function *cast, void *user,
                                    sinew_error *error) {
    sn_modifier_call call;
    SN_TRY(find_feet(animator, &call, error));
    if (!cast)
        return sn_fail_null(error, "cast");
    sinew_ground_ray rays[SINEW_MAX_RAYS];
    sinew_ground_hit hits[SINEW_MAX_RAYS];
    const int count = feet_of(&call)->leg_count * SINEW_RAYS_PER_FOOT;
    const bool off = sn_feet_off(&call, animator->detail);
    if (!off)
        aim_rays(&call, off, rays);
    memset(hits, 0, (size_t)count * sizeof *hits);
    for (int i = 0; !off && i < count; i++)
        cast(user, &rays[i], &hits[i]);
    return keep_hits(animator, &call, hits, count, error);
}

static sn_vec3 load_level(const float *from) {
    return (sn_vec3){from[0], 0, from[1]};
}

static void store_unit(float *to, sn_vec3 a) {
    sn_vec3_store(to, sn_scale(a, sn_length(a) > 0 ? 1 / sn_length(a) : 0));
}

sinew_status sinew_feet_footprint(const sinew_animator *animator, int foot, sinew_footprint *footprint,
                                  sinew_error *error) {
    sn_modifier_call call;
    SN_TRY(find_feet(animator, &call, error));
    SN_TRY(sn_check_index("foot", foot, feet_of(&call)->leg_count, error));
    if (!footprint)
        return sn_fail_null(error, "footprint");
    const sn_feet_memory *seen = last_seen(&call, sn_feet_off(&call, animator->detail));
    sn_feet_memory now;
    note_place(&now, call.world);
    const sn_feet_memory *place = seen ? seen : &now;
    const sn_foot_memory *own = seen ? &seen->feet[foot] : &feet_of(&call)->at_rest[foot];
    const sn_vec3 gradient = load_level(own->gradient);
    sn_vec3 forward = sn_turn(load_level(own->facing), own->twist);
    sn_vec3 side = {forward.z, 0, -forward.x};
    forward.y = sn_dot(forward, gradient);
    side.y = sn_dot(side, gradient);
    sn_vec3 point = sn_add(load_level(own->print), load_level(own->hold));
    point.y = own->level;
    const sn_vec3 normal = sn_cross(in_world(place, forward), in_world(place, side));
    sn_vec3_store(footprint->point, sn_add(place->position, in_world(place, point)));
    store_unit(footprint->forward, in_world(place, forward));
    store_unit(footprint->normal, sn_scale(normal, call.world->scale.x * call.world->scale.y * call.world->scale.z));
    footprint->lift = own->lift;
    footprint->planted = seen ? sn_feet_reports(feet_of(&call), call.state)[foot].grip : 0;
    return SINEW_OK;
}
