/* The feet's life in an animator. */
#include "animator/feet/binding.h"

/* The ground that was found belongs to the old place too. */
static void forget(const sn_modifier_call *call) {
    memset((sn_feet_state *)call->state + 1, 0, call->modifier->state_size - sizeof(sn_feet_state));
}

static void start(const sn_modifier_call *call) {
    *(sn_feet_state *)call->state = (sn_feet_state){.weight = 1, .goal = 1};
}

/* A memory may hold anything: a pose that gets no finite answer from it is left as animated, and starts afresh. */
static bool valid(const sn_modifier_call *call) {
    const sn_feet_state *state = call->state;
    return state->weight >= 0 && state->weight <= 1 && state->goal >= 0 && state->goal <= 1 && state->fade_rate >= 0 &&
           state->fade_rate < INFINITY && state->newer <= 1;
}

static void carry(const sn_modifier_call *call, const sn_modifier_call *old) {
    *(sn_feet_state *)call->state = *(const sn_feet_state *)old->state;
}

static void fade(const sn_modifier_call *call, double dt) {
    sn_feet_state *state = call->state;
    if (state->weight == state->goal)
        return;
    const float most = (float)SN_MIN(state->fade_rate * dt, 2);
    const float gap = state->goal - state->weight;
    state->weight = fabsf(gap) <= most ? state->goal : state->weight + copysignf(most, gap);
}

static bool idle(const sn_modifier_call *call) {
    return sn_feet_off(call, call->animator->detail);
}

SN_INLINE void enlist(const sn_modifier_call *call, sn_local_pose *pose, sn_feet_member *member) {
    const sn_feet *feet = call->modifier->bound;
    sn_feet_state *state = call->state;
    const double seconds = sn_modifier_spend_time(call);
    if (seconds > 0) {
        state->newer ^= 1;
        state->seconds = (float)SN_MIN(seconds, 1e6);
    }
    const sn_feet_memory *was = member->was = sn_feet_memory_of(feet, state, !state->newer);
    member->now = sn_feet_memory_of(feet, state, state->newer);
    member->hits = sn_feet_hits(feet, state);
    member->reports = sn_feet_reports(feet, state);
    member->pose = pose;

    const sn_world *world = call->world;
    sn_feet_cue *cue = &member->cue;
    sn_vec3_store(cue->position, world->position);
    sn_vec3_store(cue->moved, sn_sub(was->position, world->position));
    sn_vec3_store(cue->scale, world->scale);
    sn_quat_store(cue->rotation, world->rotation);
    cue->seconds = state->seconds;
    cue->recent = state->seconds > 0 && state->seconds <= SN_LONGEST_PAUSE ? was->body.known : 0;
    cue->weight = state->weight;
    member->now->position = world->position;
}

static void pose_party(const sn_modifier_call *calls, sn_local_pose *const *poses, int count) {
    const sn_feet *feet = calls->modifier->bound;
    sn_feet_member members[SN_LARGEST_PARTY];
    int enlisted = 0;
    do
        enlist(&calls[enlisted], poses[enlisted], &members[enlisted]);
    while (++enlisted < count);
    const unsigned answered = feet->kernel->pose(feet, members, count, calls->workspace->modifier_scratch);
    for (int i = 0; i < count; i++)
        if (SN_UNLIKELY(!(answered >> i & 1))) {
            memset(members[i].now, 0, sn_feet_memory_size(feet));
            memset(members[i].reports, 0, (size_t)feet->leg_count * sizeof(sn_foot_report));
        }
}

const sn_modifier_hooks sn_feet_hooks = {.bind = sn_feet_bind,
                                         .start = start,
                                         .valid = valid,
                                         .carry = carry,
                                         .teleport = forget,
                                         .advance = fade,
                                         .idle = idle,
                                         .before_constraints = pose_party};
