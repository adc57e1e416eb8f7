/* The host's calls on an animator's springs. */
#include "springs/springs.h"

#include "animator/record.h"

static sinew_status find_springs(const sinew_animator *animator, sn_modifier_call *call, sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    if (!sn_animator_find_modifier(animator, SN_RANK_SPRINGS, 0, call))
        return sn_fail(error, SINEW_ERROR_NOT_FOUND, "the animator has no springs");
    return SINEW_OK;
}

static sinew_status find_weight(const sinew_animator *animator, int chains, sn_modifier_call *call, float **weight,
                                sinew_error *error) {
    SN_TRY(find_springs(animator, call, error));
    const sn_springs *springs = call->modifier->bound;
    sn_springs_state *state = call->state;
    if (chains != SINEW_ALL_SPRINGS)
        SN_TRY(sn_check_index("chain", chains, springs->names.count, error));
    *weight = chains == SINEW_ALL_SPRINGS ? &state->weight : &sn_springs_weights(state)[chains];
    return SINEW_OK;
}

int sinew_animator_find_springs(const sinew_animator *animator, const char *name, sinew_error *error) {
    sn_modifier_call call;
    if (find_springs(animator, &call, error) != SINEW_OK)
        return -1;
    return sn_names_require(&((const sn_springs *)call.modifier->bound)->names, "chain", name, error);
}

sinew_status sinew_springs_set_weight(sinew_animator *animator, int chains, float weight, sinew_error *error) {
    sn_modifier_call call;
    float *place;
    SN_TRY(find_weight(animator, chains, &call, &place, error));
    SN_TRY(sn_check_finite("the weight", weight, error));
    *place = (float)sn_clamp(weight, 0, 1);
    const sn_springs *springs = call.modifier->bound;
    SN_RECORD_ASIDE(animator, "setSpringWeight weight:f chain?s", *place,
                    chains < 0 ? NULL : springs->names.names[chains]);
    if (chains == SINEW_ALL_SPRINGS && *place == 0)
        sn_springs_forget(&call);
    return SINEW_OK;
}

float sinew_springs_weight(const sinew_animator *animator, int chains) {
    sn_modifier_call call;
    float *place;
    return find_weight(animator, chains, &call, &place, NULL) == SINEW_OK ? *place : 0;
}

sinew_status sinew_springs_set_wind(sinew_animator *animator, const float wind[3], sinew_error *error) {
    sn_modifier_call call;
    SN_TRY(find_springs(animator, &call, error));
    if (!wind)
        return sn_fail_null(error, "the wind");
    SN_TRY(sn_check_spring_vector("the wind", wind, error));
    SN_RECORD_ASIDE(animator, "setWind wind:3", wind);
    memcpy(((sn_springs_state *)call.state)->wind, wind, 3 * sizeof *wind);
    return SINEW_OK;
}
