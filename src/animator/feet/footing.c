/*
 * Where each foot and the body belong. Heights are carried along the slope that they stand on, and only what that
 * leaves is closed by a spring. So a slope is followed without lag, and a stair's edge without a jump.
 */
#include "animator/feet/feet.h"

/* In lengths of a leg. */
#define LOW_LIFT 0.05F       /* a foot this low may be planted, and at twice this it is not */
#define SLOW_SPEED 0.5F      /* a second: likewise for its speed, with SLOW_SHARE of the body's */
#define DEEPEST_DIP 0.04F    /* an ankle that is animated too low, as blends are, is raised by this much at most */
#define DEEPEST_CROUCH 0.35F /* of the body, below the mean level of its feet */
#define LEAST_DROP 0.3F      /* from a hip to its ankle, which a foot keeps when it rises for a step ahead */
#define LONGEST_LEAP 2.0F    /* a body that goes further in one pose, besides FASTEST_SPEED, was put there */
#define FASTEST_SPEED 40.0F

#define SLOW_SHARE 0.4F
#define MOST_TWIST 0.6F /* radians */

/* In seconds. */
#define LOOK_AHEAD 0.1F

/* Rates, for each second. */
#define FOOT_RATE 45.0F
#define BODY_RATE 14.0F
#define TILT_RATE 20.0F
#define LEAN_RATE 10.0F
#define RELEASE_RATE 10.0F

/* From the last pose to this one. */
typedef struct passage {
    bool fresh; /* there was none, and everything goes straight to its goal */
    float seconds, per_second;
    sn_axes from_world, carry; /* `carry` and `shift` lead from the last pose's model space */
    sn_xyz shift;
    sn_xz travel; /* the body's, over the ground */
    float body;   /* its level in the last pose */
    float pace;   /* and its speed */
    float tilt_decay;
} passage;

/* What a ray met. */
typedef struct contact {
    bool met;
    sn_xyz point;
    sn_xz gradient;
} contact;

/* What a foot asks of the body. */
typedef struct support {
    bool grounded;
    float lowest; /* of its level and of the ground that it is heading for */
} support;

/* Close to exp(-x) for x of 0 or more, and the same on every machine. */
SN_INLINE float decay(float x) {
    return 1 / (1 + x * (1 + x * (0.48F + 0.235F * x)));
}

/* What has all but died away would go on to become a denormal. */
SN_INLINE float flushed(float value) {
    return fabsf(value) < 1e-12F ? 0 : value;
}

/* The same for one long step as for many short ones. */
SN_INLINE sn_level follow(sn_level level, float goal, float rate, float seconds) {
    const float kept = decay(rate * seconds);
    const float gap = level.height - goal;
    const float drift = (level.rate + rate * gap) * seconds;
    return (sn_level){goal + flushed((gap + drift) * kept), flushed((level.rate - rate * drift) * kept)};
}

/* 1 up to `limit`, and smoothly down to 0 at twice that. */
SN_INLINE float below(float value, float limit) {
    const float t = sn_within(2 - value / limit, 0, 1);
    return t * t * (3 - 2 * t);
}

SN_INLINE sn_axes axes_of(sn_rotor q) {
    const sn_xyz v = q.v;
    const sn_xyz twice = sn_xyz_add(v, v);
    return (sn_axes){{1 - twice.y * v.y - twice.z * v.z, twice.x * v.y - twice.z * q.w, twice.x * v.z + twice.y * q.w},
                     {twice.x * v.y + twice.z * q.w, 1 - twice.x * v.x - twice.z * v.z, twice.y * v.z - twice.x * q.w},
                     {twice.x * v.z - twice.y * q.w, twice.y * v.z + twice.x * q.w, 1 - twice.x * v.x - twice.y * v.y}};
}

SN_INLINE sn_xyz narrowed(sn_vec3 a) {
    return (sn_xyz){(float)a.x, (float)a.y, (float)a.z};
}

SN_INLINE sn_xyz times(sn_xyz a, sn_xyz b) {
    return (sn_xyz){a.x * b.x, a.y * b.y, a.z * b.z};
}

/* A row times a matrix. */
SN_INLINE sn_xyz row_times(sn_xyz row, const sn_axes *m) {
    return sn_xyz_add(sn_xyz_add(sn_xyz_scale(m->x, row.x), sn_xyz_scale(m->y, row.y)), sn_xyz_scale(m->z, row.z));
}

sn_axes sn_world_axes(const sn_world *world) {
    const sn_axes turn = axes_of((sn_rotor){narrowed(world->rotation.v), (float)world->rotation.w});
    const sn_xyz scale = narrowed(world->scale);
    return (sn_axes){times(turn.x, scale), times(turn.y, scale), times(turn.z, scale)};
}

SN_INLINE sn_xz carry_direction(const passage *step, sn_xz a) {
    return (sn_xz){step->carry.x.x * a.x + step->carry.x.z * a.z, step->carry.z.x * a.x + step->carry.z.z * a.z};
}

SN_INLINE sn_xyz carry_point(const passage *step, sn_xz at, float height) {
    return sn_xyz_add(sn_axes_apply(&step->carry, sn_xyz_at(at, height)), step->shift);
}

SN_INLINE void find_passage(const sn_feet *feet, float seconds, const sn_world *world, const sn_feet_memory *was,
                            const sn_feet_memory *now, passage *step) {
    const sn_axes *m = &now->axes;
    const sn_xyz scale = narrowed(world->scale);
    const sn_xyz squares = times(scale, scale);
    const sn_axes back = {sn_xyz_scale((sn_xyz){m->x.x, m->y.x, m->z.x}, 1 / squares.x),
                          sn_xyz_scale((sn_xyz){m->x.y, m->y.y, m->z.y}, 1 / squares.y),
                          sn_xyz_scale((sn_xyz){m->x.z, m->y.z, m->z.z}, 1 / squares.z)};
    step->from_world = back;
    step->carry =
        (sn_axes){row_times(back.x, &was->axes), row_times(back.y, &was->axes), row_times(back.z, &was->axes)};
    step->shift = sn_axes_apply(&back, narrowed(sn_sub(was->position, now->position)));
    const sn_xyz body = carry_point(step, was->body, was->level.height);
    step->body = body.y;
    step->travel = sn_xz_sub(now->body, sn_xz_of(body));
    const float distance = sn_xz_length(step->travel);
    step->fresh =
        !was->known || !(seconds > 0 && seconds <= SN_LONGEST_PAUSE) ||
        !(distance + fabsf(body.y - was->level.height) < feet->size * (LONGEST_LEAP + FASTEST_SPEED * seconds));
    step->seconds = seconds;
    step->per_second = step->fresh ? 0 : 1 / SN_MAX(seconds, 1e-5F);
    step->pace = step->fresh ? 0 : distance * step->per_second;
    step->tilt_decay = decay(TILT_RATE * seconds);
}

SN_INLINE contact read_hit(const sn_feet *feet, const passage *step, const sn_feet_memory *now,
                           const sinew_ground_hit *hit) {
    const sn_xyz normal = row_times((sn_xyz){hit->normal[0], hit->normal[1], hit->normal[2]}, &now->axes);
    const sn_xyz point = sn_axes_apply(&step->from_world, narrowed(sn_sub(sn_vec3_load(hit->point), now->position)));
    const float steepest = sn_xz_length(sn_xz_of(normal)) / feet->max_gradient;
    return (contact){normal.y > 0 && fabsf(point.y) < 1.25F * feet->reach, point,
                     sn_xz_scale(sn_xz_of(normal), -1 / (SN_MAX(normal.y, steepest) + SN_TINY))};
}

/* The height at a place of the plane through a point. */
SN_INLINE float height_at(sn_xyz point, sn_xz gradient, sn_xz place) {
    return point.y + sn_xz_dot(gradient, sn_xz_sub(place, sn_xz_of(point)));
}

/* The footprint stays where it is while the foot rolls on its heel or its ball, so whatever moves it is sliding. */
SN_INLINE float read_sole(const sn_feet *feet, const sn_leg *leg, const sn_similarity *frame, sn_foot_memory *foot) {
    const sn_axes sole = axes_of(sn_rotor_after(frame->turn, leg->sole));
    const sn_xz up = {sole.x.y, sole.z.y};
    const sn_xz forward = {sole.x.z, sole.z.z};
    const float under = frame->origin.y - leg->ankle_height * sole.y.y;
    const float pitch = sole.y.z;
    const float lift = under + SN_MIN(leg->ball * pitch, -leg->heel * pitch);
    foot->facing = (sn_xz){-sole.z.x, sole.x.x};
    const float flattening = pitch > 0 ? (leg->heel + leg->ball) * (1 - fabsf(sole.y.y)) : 0;
    foot->print = sn_xz_add(sn_xz_sub(sn_xz_of(frame->origin), sn_xz_scale(up, leg->ankle_height)),
                            sn_xz_add(sn_xz_scale(forward, leg->ball), sn_xz_scale(foot->facing, flattening)));
    foot->lift = SN_MAX(lift, 0);
    return sn_within(-under, 0, DEEPEST_DIP * feet->size);
}

/* A foot that is leaving the ground will at least catch up with its hip, and a fast one will go on for a while. */
SN_INLINE void look_ahead(const sn_feet *feet, const passage *step, sn_xz hip, sn_xz slip, float speed,
                          sn_foot_memory *foot) {
    foot->lead = sn_xz_scale(slip, 1 - foot->grip);
    const float onward = SN_MAX(speed - step->pace, 0) * LOOK_AHEAD;
    const sn_xz way = sn_xz_scale(step->travel, step->per_second / SN_MAX(step->pace, SLOW_SPEED * feet->size));
    const float behind = sn_xz_dot(sn_xz_sub(hip, foot->print), way) + step->pace * LOOK_AHEAD;
    foot->ahead =
        behind > onward ? sn_xz_scale(way, behind) : sn_xz_scale(slip, onward * step->per_second / (speed + SN_TINY));
}

/* As far as it grips, a foot's hold takes up its sliding. As far as it does not, the hold dies away. */
SN_INLINE void hold_foot(const sn_feet *feet, const passage *step, const sn_foot_memory *was, sn_xz slip,
                         sn_foot_memory *foot) {
    const float kept = decay((1 - foot->grip) * RELEASE_RATE * step->seconds);
    const sn_xz hold = sn_xz_sub(sn_xz_scale(carry_direction(step, was->hold), kept), sn_xz_scale(slip, foot->grip));
    const float length = sn_xz_length(hold);
    foot->hold = sn_xz_scale(hold, length > feet->max_hold ? feet->max_hold / length : length > 1e-12F ? 1 : 0);
    const float most = feet->max_hold > 0 ? MOST_TWIST : 0;
    const float swivel = sn_xz_cross(carry_direction(step, was->facing), foot->facing);
    foot->twist = flushed(sn_within(was->twist * kept - swivel * foot->grip, -most, most));
}

/* Tilts the sole, and gives the height at the footprint of the lowest such plane that clears the heel and the toe. */
SN_INLINE contact find_underfoot(const sn_feet *feet, const passage *step, const sn_feet_memory *now,
                                 const sinew_ground_hit *hits, const sn_foot_memory *was, sn_foot_memory *foot) {
    contact heel = read_hit(feet, step, now, &hits[0]);
    contact toe = read_hit(feet, step, now, &hits[1]);
    if (!heel.met)
        heel = toe.met ? toe : (contact){.point = sn_xyz_at(foot->print, 0)};
    if (!toe.met)
        toe = heel;
    foot->gradient = sn_xz_scale(sn_xz_add(heel.gradient, toe.gradient), 0.5F);
    if (!step->fresh) {
        const sn_xz gap =
            sn_xz_scale(sn_xz_sub(carry_direction(step, was->gradient), foot->gradient), step->tilt_decay);
        foot->gradient = sn_xz_dot(gap, gap) > 1e-12F ? sn_xz_add(foot->gradient, gap) : foot->gradient;
    }
    const float height =
        SN_MAX(height_at(heel.point, foot->gradient, foot->print), height_at(toe.point, foot->gradient, foot->print));
    return (contact){heel.met, sn_xyz_at(foot->print, height), foot->gradient};
}

/* A swinging foot rises for a step that lies ahead, and the body sinks for one that goes down. */
SN_INLINE void heed_step(const sn_feet *feet, const passage *step, const sn_feet_memory *now,
                         const sinew_ground_hit *hit, const sn_foot_memory *foot, float highest, float *goal,
                         float *lowest) {
    const contact ahead = read_hit(feet, step, now, hit);
    if (!ahead.met)
        return;
    /* By both planes, so that a mere change of slope is no step. */
    const sn_xz place = sn_xz_add(foot->print, foot->hold);
    const float by_own = height_at(ahead.point, ahead.gradient, place);
    const float by_sole = height_at(ahead.point, foot->gradient, place);
    *lowest = SN_MIN(*lowest, SN_MAX(by_own, by_sole) + foot->lift);
    *goal = SN_MAX(*goal, SN_MIN(SN_MIN(by_own, by_sole), highest));
}

/* The foot turns as one piece about its footprint, so that on any slope it rolls as it was animated. */
SN_INLINE void move_foot(const sn_foot_memory *foot, sn_xyz ankle, float dip, sn_stride *stride) {
    const float half = foot->twist / 2;
    const sn_xz g = foot->gradient;
    const float w = 1 + sqrtf(1 + sn_xz_dot(g, g));
    const float t = half * (1 + half * half / 3);
    stride->turn = sn_rotor_unit((sn_xyz){-g.z - g.x * t, w * t, g.x - g.z * t}, w);
    const sn_xyz arm = sn_xyz_sub(ankle, sn_xyz_at(foot->print, foot->lift));
    stride->move =
        sn_xyz_add(sn_xyz_sub(sn_turned(stride->turn, arm), arm), sn_xyz_at(foot->hold, foot->level.height + dip));
}

SN_INLINE support step_foot(const sn_feet *feet, const passage *step, const sn_feet_memory *was, sn_feet_memory *now,
                            const sinew_ground_hit *hits, int index, sn_feet_pose *posed) {
    const sn_leg *leg = &feet->legs[index];
    const sn_foot_memory *before = &was->feet[index];
    sn_foot_memory foot = {0};
    const float dip = read_sole(feet, leg, &posed->frames[leg->foot], &foot);
    hits += index * SINEW_RAYS_PER_FOOT;
    const contact ground = find_underfoot(feet, step, now, hits, before, &foot);
    support given = {ground.met, ground.point.y};
    foot.grip = below(foot.lift, LOW_LIFT * feet->size);
    foot.level.height = ground.point.y;
    if (!step->fresh) {
        const sn_xyz hip = posed->frames[leg->hip].origin;
        const sn_xyz last = carry_point(step, before->print, before->level.height);
        const sn_xz slip = sn_xz_sub(foot.print, sn_xz_of(last));
        const float speed = sn_xz_length(slip) * step->per_second;
        foot.grip *= below(speed, SLOW_SPEED * feet->size + SLOW_SHARE * step->pace);
        /* With no ground to stay on, it goes where the character goes. */
        const float stood = (ground.met ? last.y + sn_xz_dot(foot.gradient, slip) : before->level.height) -
                            sn_xz_dot(foot.gradient, carry_direction(step, before->hold));
        hold_foot(feet, step, before, slip, &foot);
        look_ahead(feet, step, sn_xz_of(hip), slip, speed, &foot);

        const float held = sn_xz_dot(foot.gradient, foot.hold);
        float goal = given.lowest += held;
        const float room = hip.y - posed->frames[leg->foot].origin.y - LEAST_DROP * feet->size;
        if (foot.grip < 0.5F)
            heed_step(feet, step, now, &hits[2], &foot, step->body + room, &goal, &given.lowest);
        /* One that has run into a step is in more of a hurry. */
        const float rate =
            FOOT_RATE * (1 + sn_within((ground.point.y - stood - foot.lift) / (LOW_LIFT * feet->size), 0, 1.5F));
        foot.level = follow((sn_level){stood + held, before->level.rate}, goal, rate, step->seconds);
        given.lowest = SN_MIN(given.lowest, foot.level.height);
    }
    move_foot(&foot, posed->frames[leg->foot].origin, dip, &posed->strides[index]);
    now->feet[index] = foot;
    return given;
}

/* Pitches a long body to the ground between its hind feet and its front ones. */
static void lean_body(const sn_feet *feet, const passage *step, const sn_feet_memory *was, sn_feet_memory *now,
                      sn_feet_pose *posed) {
    sn_xz span = {0, 0};
    sn_xz run = {0, 0};
    float rise = 0;
    posed->middle = (sn_xyz){0, 0, 0};
    for (int i = 0; i < feet->leg_count; i++) {
        const sn_leg *leg = &feet->legs[i];
        const sn_xyz hip = posed->frames[leg->hip].origin;
        posed->middle = sn_xyz_add(posed->middle, sn_xyz_scale(hip, 1 / (float)feet->leg_count));
        span = sn_xz_add(span, sn_xz_scale(sn_xz_of(hip), leg->end));
        run = sn_xz_add(run, sn_xz_scale(now->feet[i].print, leg->end));
        rise += now->feet[i].level.height * leg->end;
    }
    const sn_xz along = sn_xz_scale(span, 1 / SN_MAX(sn_xz_length(span), 0.5F * feet->span));
    const float goal =
        sn_within(rise / SN_MAX(sn_xz_dot(run, along), 0.7F * feet->span), -feet->max_gradient, feet->max_gradient);
    now->lean = step->fresh ? goal : goal + flushed((was->lean - goal) * decay(LEAN_RATE * step->seconds));
    posed->lean = sn_xz_scale(along, now->lean);
}

/* How much higher than its foot's level the body may be before a leg is too straight. `hip` is at that level. */
SN_INLINE float find_slack(const sn_leg *leg, const sn_similarity *frames, sn_xyz hip, float level, sn_stride *stride) {
    const sn_xyz knee = frames[leg->knee].origin;
    const sn_xyz ankle = frames[leg->foot].origin;
    stride->length = sn_xyz_length(sn_xyz_sub(ankle, frames[leg->hip].origin));
    stride->full = sn_xyz_length(sn_xyz_sub(knee, frames[leg->hip].origin)) + sn_xyz_length(sn_xyz_sub(ankle, knee));
    sn_xyz up = sn_xyz_sub(hip, sn_xyz_add(ankle, stride->move));
    up.y += level;
    const float length = sn_xyz_length(up);
    return (SN_MAX(stride->length, SN_EASY_REACH * stride->full) - length) * length /
           (SN_MAX(up.y, length / 2) + SN_TINY);
}

/* The body makes for the mean level of its feet, or as much lower as keeps each leg at ease. */
SN_INLINE void raise_body(const sn_feet *feet, const passage *step, const support *supports, const sn_feet_memory *was,
                          sn_feet_memory *now, sn_feet_pose *posed) {
    const float share = 1 / (float)feet->leg_count;
    float mean = 0;
    float easy = INFINITY;
    float ceiling = INFINITY;
    sn_xz gradient = {0, 0};
    bool grounded = false;
    for (int i = 0; i < feet->leg_count; i++) {
        const sn_leg *leg = &feet->legs[i];
        sn_xyz hip = posed->frames[leg->hip].origin;
        float pitched = 0;
        if (feet->span > 0) {
            const sn_xyz leant =
                sn_xyz_add(posed->middle, sn_turned(sn_rotor_onto(posed->lean), sn_xyz_sub(hip, posed->middle)));
            pitched = leant.y - hip.y;
            hip = sn_xyz_at(sn_xz_of(leant), hip.y);
        }
        const float level = now->feet[i].level.height;
        const float slack = find_slack(leg, posed->frames, hip, level, &posed->strides[i]);
        mean += (level - pitched) * share;
        easy = SN_MIN(easy, supports[i].lowest - pitched + SN_MIN(slack, slack / 2));
        ceiling = SN_MIN(ceiling, level - pitched + slack);
        gradient = sn_xz_add(gradient, now->feet[i].gradient);
        grounded |= supports[i].grounded;
    }
    const float deepest = mean - DEEPEST_CROUCH * feet->size;
    ceiling = SN_MAX(ceiling, deepest);
    now->level = (sn_level){sn_within(easy, deepest, mean), 0};
    if (!step->fresh) {
        const float stood = step->body + sn_xz_dot(gradient, step->travel) * share;
        const sn_level carried = {grounded ? stood : was->level.height, was->level.rate};
        now->level = follow(carried, now->level.height, BODY_RATE, step->seconds);
    }
    if (now->level.height > ceiling)
        now->level = (sn_level){ceiling, SN_MIN(now->level.rate, 0)};
    posed->rise = now->level.height;
}

bool sn_feet_find_footing(const sn_feet *feet, sn_feet_state *state, const sn_world *world, sn_feet_pose *posed) {
    const sn_feet_memory *was = sn_feet_memory_of(feet, state, !state->newer);
    sn_feet_memory *now = sn_feet_memory_of(feet, state, state->newer);
    *now = (sn_feet_memory){world->position, sn_world_axes(world), true,
                            .body = sn_xz_of(posed->frames[feet->body].origin)};
    passage step;
    find_passage(feet, state->seconds, world, was, now, &step);
    support supports[SINEW_MAX_LEGS];
    float sum = 0;
    for (int i = 0; i < feet->leg_count; i++) {
        supports[i] = step_foot(feet, &step, was, now, sn_feet_hits(feet, state), i, posed);
        sum += posed->strides[i].move.x + posed->strides[i].move.y + posed->strides[i].move.z;
    }
    if (feet->span > 0)
        lean_body(feet, &step, was, now, posed);
    raise_body(feet, &step, supports, was, now, posed);
    return isfinite(sum + posed->rise + now->lean);
}
