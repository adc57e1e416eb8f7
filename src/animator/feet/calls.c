/* The host's calls on an animator's feet. */
#include "animator/feet/feet.h"
#include "animator/record.h"

static sinew_status find_feet(const sinew_animator *animator, sn_modifier_call *call, sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    /* Feet have the first rank. */
    const sn_definition *definition = animator->body.definition;
    if (!definition->graph->modifier_count || definition->graph->modifiers[0].kind->rank != SN_RANK_FEET)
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
    SN_RECORD(animator, "setFeet weight:f time?d", weight, seconds);
    sn_feet_state *state = call.state;
    state->goal = sn_within(weight, 0, 1);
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

/* The last pose, or NULL if there is none that still says where the feet are. */
static const sn_feet_memory *last_pose(const sinew_animator *animator, const sn_modifier_call *call) {
    const sn_feet *feet = feet_of(call);
    const sn_feet_memory *memory = sn_feet_memory_of(feet, call->state, ((const sn_feet_state *)call->state)->newer);
    const bool recent = ((const double *)call->state)[-1] <= SN_LONGEST_PAUSE;
    return memory->known && recent && !sn_feet_off(call, animator->detail) ? memory : NULL;
}

/* From model space to the world. */
typedef struct placing {
    sn_axes axes;
    sn_vec3 position;
} placing;

static placing placing_of(const sn_modifier_call *call, const sn_feet_memory *memory) {
    return memory ? (placing){memory->axes, memory->position}
                  : (placing){sn_world_axes(call->world), call->world->position};
}

SN_INLINE void store(float *to, sn_xyz a) {
    memcpy(to, &a, sizeof a);
}

SN_INLINE sn_xyz in_world(const placing *at, sn_xyz a) {
    const sn_xyz turned = sn_axes_apply(&at->axes, a);
    return (sn_xyz){(float)(at->position.x + turned.x), (float)(at->position.y + turned.y),
                    (float)(at->position.z + turned.z)};
}

SN_INLINE sn_xyz level_in_world(const placing *at, sn_xz a) {
    const sn_axes *m = &at->axes;
    return (sn_xyz){m->x.x * a.x + m->x.z * a.z, m->y.x * a.x + m->y.z * a.z, m->z.x * a.x + m->z.z * a.z};
}

SN_INLINE void aim_ray(sinew_ground_ray *ray, sn_xyz from, sn_xyz down) {
    store(ray->from, from);
    store(ray->to, sn_xyz_add(from, down));
}

static void aim_rays(const sinew_animator *animator, const sn_modifier_call *call, sinew_ground_ray *rays) {
    const sn_feet *feet = feet_of(call);
    const sn_feet_memory *memory = last_pose(animator, call);
    const placing at = placing_of(call, memory);
    const sn_xyz down = sn_xyz_scale((sn_xyz){at.axes.x.y, at.axes.y.y, at.axes.z.y}, -2 * feet->reach);
    for (int i = 0; i < feet->leg_count; i++, rays += SINEW_RAYS_PER_FOOT) {
        const sn_leg *leg = &feet->legs[i];
        const sn_foot_memory at_rest = {.print = leg->print, .facing = leg->facing};
        const sn_foot_memory *foot = memory ? &memory->feet[i] : &at_rest;
        const sn_xz facing = sn_twisted(foot->facing, foot->twist);
        const sn_xyz ball = in_world(&at, sn_xyz_at(sn_xz_add(foot->print, foot->hold), feet->reach));
        const sn_xyz forward = level_in_world(&at, facing);
        const sn_xyz ends[2] = {sn_xyz_sub(ball, sn_xyz_scale(forward, leg->ball + leg->heel)),
                                sn_xyz_add(ball, sn_xyz_scale(forward, leg->toe - leg->ball))};
        /* Only the end that goes first is put where it will be: the other may not have left its edge yet. */
        const bool toe_first = sn_xz_dot(foot->ahead, facing) >= 0;
        const sn_xyz first = sn_xyz_add(ends[toe_first], level_in_world(&at, foot->lead));
        aim_ray(&rays[!toe_first], ends[!toe_first], down);
        aim_ray(&rays[toe_first], first, down);
        aim_ray(&rays[2], sn_xyz_add(first, level_in_world(&at, foot->ahead)), down);
    }
}

int sinew_feet_rays(const sinew_animator *animator, sinew_ground_ray *rays, int capacity) {
    sn_modifier_call call;
    if (find_feet(animator, &call, NULL) != SINEW_OK)
        return 0;
    const int count = feet_of(&call)->leg_count * SINEW_RAYS_PER_FOOT;
    if (rays && capacity >= count) {
        aim_rays(animator, &call, rays);
    } else if (rays && capacity > 0) {
        sinew_ground_ray all[SINEW_MAX_RAYS];
        aim_rays(animator, &call, all);
        memcpy(rays, all, (size_t)capacity * sizeof *rays);
    }
    return count;
}

static sinew_status keep_hits(const sinew_animator *animator, const sn_modifier_call *call,
                              const sinew_ground_hit *hits, int count, sinew_error *error) {
    for (int i = 0; i < count; i++) {
        const float *p = hits[i].point;
        const float *n = hits[i].normal;
        if (!isfinite(p[0] + p[1] + p[2] + n[0] + n[1] + n[2]))
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "the hit of ray %d is not finite", i);
    }
    SN_RECORD(animator, "setGround hits:w", hits->point, 6 * count);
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
        aim_rays(animator, &call, rays);
    for (int i = 0; i < count; i++) {
        hits[i] = (sinew_ground_hit){{0}, {0}};
        if (!off)
            cast(user, &rays[i], &hits[i]);
    }
    return keep_hits(animator, &call, hits, count, error);
}

sinew_status sinew_feet_footprint(const sinew_animator *animator, int foot, sinew_footprint *footprint,
                                  sinew_error *error) {
    sn_modifier_call call;
    SN_TRY(find_feet(animator, &call, error));
    SN_TRY(sn_check_index("foot", foot, feet_of(&call)->leg_count, error));
    if (!footprint)
        return sn_fail_null(error, "footprint");
    const sn_leg *leg = &feet_of(&call)->legs[foot];
    const sn_feet_memory *memory = last_pose(animator, &call);
    const sn_foot_memory found =
        memory ? memory->feet[foot] : (sn_foot_memory){.print = leg->print, .facing = leg->facing};
    const placing at = placing_of(&call, memory);
    const sn_xz facing = sn_twisted(found.facing, found.twist);
    const sn_xz side = {facing.z, -facing.x};
    const sn_xyz forward = sn_axes_apply(&at.axes, sn_xyz_at(facing, sn_xz_dot(facing, found.gradient)));
    const sn_xyz normal =
        sn_xyz_cross(forward, sn_axes_apply(&at.axes, sn_xyz_at(side, sn_xz_dot(side, found.gradient))));
    const sn_vec3 scale = call.world->scale;
    store(footprint->point, in_world(&at, sn_xyz_at(sn_xz_add(found.print, found.hold), found.level.height)));
    store(footprint->forward, sn_xyz_unit(forward));
    store(footprint->normal, sn_xyz_scale(sn_xyz_unit(normal), scale.x * scale.y * scale.z < 0 ? -1 : 1));
    footprint->lift = found.lift;
    footprint->planted = found.grip;
    return SINEW_OK;
}
