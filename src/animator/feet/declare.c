/* Feet as a graph holds them. */
#include "animator/feet/feet.h"

#define STEEPEST_SLOPE (80.001 * SN_PI / 180)
#define LONGEST 1e6

static sinew_status check_size(const char *what, float value, double most, sinew_error *error) {
    return value >= 0 && value <= most ? SINEW_OK
                                       : sn_fail(error, SINEW_ERROR_ARGUMENT, "%s must be from 0 to %s, not %s", what,
                                                 sn_number(most).text, sn_number(value).text);
}

static sinew_status check(const sinew_feet_desc *desc, sinew_error *error) {
    SN_TRY(sn_check_array("legs", desc->legs, desc->leg_count, error));
    if (desc->leg_count > SINEW_MAX_LEGS)
        return sn_fail(error, SINEW_ERROR_LIMIT, "there are %d legs, and the limit is %d", desc->leg_count,
                       SINEW_MAX_LEGS);
    SN_TRY(check_size("reach", desc->reach, LONGEST, error));
    SN_TRY(check_size("max_slope", desc->max_slope, STEEPEST_SLOPE, error));
    SN_TRY(check_size("max_hold", desc->max_hold, LONGEST, error));
    SN_TRY(check_size("ankle_height", desc->ankle_height, LONGEST, error));
    SN_TRY(check_size("heel", desc->heel, LONGEST, error));
    SN_TRY(check_size("ball", desc->ball, LONGEST, error));
    return check_size("toe", desc->toe, LONGEST, error);
}

static uint64_t hash(uint64_t sum, const void *declared) {
    const sinew_feet_desc *desc = declared;
    for (const sinew_leg_desc *leg = desc->legs; leg && leg < desc->legs + desc->leg_count; leg++)
        sum = sn_hash_string(sn_hash_string(sn_hash_string(sum, leg->foot), leg->knee), leg->hip);
    return SN_HASH_NUMBERS(sn_hash_string(sum, desc->body), desc->leg_count, desc->reach, desc->max_slope,
                           desc->max_hold, desc->ankle_height, desc->heel, desc->ball, desc->toe, desc->slide);
}

static sinew_status add(sinew_graph_builder *builder, const void *desc, sinew_error *error) {
    return sinew_graph_add_feet(builder, desc, error);
}

static const sn_modifier_kind kind = {"feet", SN_RANK_FEET, add, hash, &sn_feet_hooks};

sinew_status sinew_graph_add_feet(sinew_graph_builder *builder, const sinew_feet_desc *desc, sinew_error *error) {
    if (!builder)
        return sn_fail_null(error, "builder");
    sinew_feet_desc feet;
    sinew_leg_desc legs[SINEW_MAX_LEGS];
    SN_TRY(SN_READ_OPTIONS(&feet, desc, error));
    SN_TRY(check(&feet, error));
    for (int i = 0; i < feet.leg_count; i++) {
        SN_TRY(SN_READ_ELEMENT(&legs[i], feet.legs, i, error));
        if (!legs[i].foot)
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "leg %d needs a foot", i);
    }
    for (int i = 0; i < feet.leg_count; i++) {
        legs[i].size = sizeof *legs;
        sn_builder_keep(builder, &legs[i].foot);
        sn_builder_keep(builder, &legs[i].knee);
        sn_builder_keep(builder, &legs[i].hip);
    }
    sn_builder_keep(builder, &feet.body);
    feet.size = sizeof feet;
    feet.legs =
        feet.leg_count ? sn_arena_copy(sn_builder_arena(builder), legs, (size_t)feet.leg_count, sizeof *legs) : NULL;
    sinew_feet_desc *earlier = (sinew_feet_desc *)sinew_graph_feet(&builder->graph);
    if (!earlier)
        return sn_graph_add_modifier(builder, &kind, &feet, sizeof feet, error);
    SN_TRY(sn_builder_check_kept(builder, error));
    *earlier = feet;
    return SINEW_OK;
}

sinew_status sinew_animator_add_feet(sinew_animator *animator, const sinew_feet_desc *desc, sinew_error *error) {
    return sn_animator_edit(animator, add, desc, error);
}

const sinew_feet_desc *sinew_graph_feet(const sinew_graph *graph) {
    return sn_graph_modifier_desc(graph, SN_RANK_FEET, 0);
}
