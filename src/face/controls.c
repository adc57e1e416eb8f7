/* An animator's face: its state, and the calls on it. */
#include "animator/record.h"
#include "face/face.h"

static void carry(const sn_modifier_call *call, const sn_modifier_call *old) {
    const sn_face *face = call->modifier->bound, *old_face = old->modifier->bound;
    sn_face_state *state = call->state;
    const sn_face_state *old_state = old->state;
    memcpy(state, old_state, sizeof *state);
    for (int i = 0; i < face->names.count; i++) {
        const int same = sn_names_find(&old_face->names, face->names.names[i]);
        state->values[i] = same < 0 ? 0 : old_state->values[same];
    }
}

const sn_modifier_hooks sn_face_hooks = {
    .bind = sn_face_bind, .carry = carry, .after_constraints = sn_gaze_turn_eyes, .after_matrices = sn_face_spread};

/* Never NULL. `state` is set if the face has anything in it. */
static const sn_face *face_of(const sinew_animator *animator, sn_face_state **state) {
    static const sn_face no_face = {0};
    sn_modifier_call call = {0};
    const bool found = sn_animator_find_modifier(animator, SN_RANK_FACE, 0, &call);
    if (state)
        *state = call.state;
    return found ? call.modifier->bound : &no_face;
}

static sinew_status add_expression(sinew_graph_builder *builder, const void *desc, sinew_error *error) {
    return sinew_graph_add_expression(builder, desc, error);
}

static sinew_status add_corrective(sinew_graph_builder *builder, const void *desc, sinew_error *error) {
    return sinew_graph_add_corrective(builder, desc, error);
}

static sinew_status set_gaze(sinew_graph_builder *builder, const void *desc, sinew_error *error) {
    return sinew_graph_set_gaze(builder, desc, error);
}

sinew_status sinew_animator_add_expression(sinew_animator *animator, const sinew_expression_desc *desc, int *expression,
                                           sinew_error *error) {
    sinew_expression_desc given;
    SN_TRY(SN_READ_OPTIONS(&given, desc, error));
    /* The edit may free the name, if that is the animator's own. */
    const int same = sn_names_find(&face_of(animator, NULL)->names, given.name);
    SN_TRY(sn_animator_edit(animator, add_expression, desc, error));
    if (expression)
        *expression = same >= 0 ? same : sinew_animator_expression_count(animator) - 1;
    return SINEW_OK;
}

sinew_status sinew_animator_add_corrective(sinew_animator *animator, const sinew_corrective_desc *desc,
                                           sinew_error *error) {
    return sn_animator_edit(animator, add_corrective, desc, error);
}

sinew_status sinew_animator_set_gaze(sinew_animator *animator, const sinew_gaze_desc *desc, sinew_error *error) {
    return sn_animator_edit(animator, set_gaze, desc, error);
}

sinew_status sinew_animator_add_face(sinew_animator *animator, const sinew_graph *graph, sinew_error *error) {
    return graph ? sn_animator_edit(animator, sn_graph_add_face, sn_graph_face(graph), error)
                 : sn_fail_null(error, "the graph");
}

int sinew_animator_expression_count(const sinew_animator *animator) {
    return face_of(animator, NULL)->names.count;
}

const sinew_expression_desc *sinew_animator_expression(const sinew_animator *animator, int expression) {
    const sn_face *face = face_of(animator, NULL);
    return expression >= 0 && expression < face->names.count ? face->expressions[expression].desc : NULL;
}

int sinew_animator_find_expression(const sinew_animator *animator, const char *name, sinew_error *error) {
    return sn_names_require(animator ? &face_of(animator, NULL)->names : NULL, "expression", name, error);
}

sinew_status sinew_animator_set_expression(sinew_animator *animator, int expression, float value, sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    sn_face_state *state;
    SN_TRY(sn_check_index("expression", expression, face_of(animator, &state)->names.count, error));
    SN_TRY(sn_check_finite("value", value, error));
    SN_RECORD_ASIDE(animator, "setExpression expression:s value:f",
                    sinew_animator_expression(animator, expression)->name, value);
    state->values[expression] = (float)sn_clamp(value, 0, 1);
    return SINEW_OK;
}

float sinew_animator_expression_value(const sinew_animator *animator, int expression) {
    sn_face_state *state;
    return expression >= 0 && expression < face_of(animator, &state)->names.count ? state->values[expression] : 0;
}

const sinew_gaze_desc *sinew_animator_gaze(const sinew_animator *animator) {
    const sn_gaze *gaze = face_of(animator, NULL)->gaze;
    return gaze ? gaze->declared : NULL;
}

sinew_status sinew_animator_set_gaze_target(sinew_animator *animator, const float target[3], float weight,
                                            sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    sn_face_state *state;
    if (!face_of(animator, &state)->gaze)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the model has no gaze of its own, and none has been declared");
    SN_TRY(sn_check_finite("weight", weight, error));
    if (!target && weight > 0)
        return sn_fail_null(error, "target");
    if (target) {
        SN_TRY(sn_check_floats("target", target, 3, error));
        memcpy(state->target, target, sizeof state->target);
    }
    SN_RECORD_ASIDE(animator, "setGaze target:3 weight:f", state->target, weight);
    state->target_weight = (float)sn_clamp(weight, 0, 1);
    return SINEW_OK;
}
