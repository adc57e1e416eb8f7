/* The calls that update one animator, in whole or in part. */
#include "animator/stages.h"

static sinew_status check_update(const sinew_animator *animator, double dt, sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    return dt >= 0 && dt < SN_LONGEST_STEP ? SINEW_OK : sn_check_not_negative("dt", dt, error);
}

static sinew_status update(sinew_animator *animator, double dt, bool posed, const sn_observer *observer,
                           sinew_error *error) {
    SN_TRY(check_update(animator, dt, error));
    SN_RECORD_ASIDE(animator, posed ? "update dt:d" : "advance dt:d", dt);
    sn_stack_scratch stack;
    sn_workspace workspace;
    sn_animator_workspace(animator, &stack, &workspace);
    sn_advance(animator, &workspace, dt, observer);
    if (posed)
        sn_evaluate(animator, &workspace, NULL);
    return SINEW_OK;
}

sinew_status sinew_animator_update(sinew_animator *animator, double dt, sinew_error *error) {
    return update(animator, dt, true, NULL, error);
}

sinew_status sinew_animator_advance(sinew_animator *animator, double dt, sinew_error *error) {
    return update(animator, dt, false, NULL, error);
}

sinew_status sinew_animator_explain(sinew_animator *animator, double dt,
                                    void (*tell)(void *user, const sinew_decision *decision), void *user,
                                    sinew_error *error) {
    return update(animator, dt, true, tell ? &(sn_observer){tell, user} : NULL, error);
}

void sinew_animator_inspect(const sinew_animator *animator, void (*tell)(void *user, const sinew_decision *decision),
                            void *user) {
    for (int i = 0; tell && i < sinew_animator_layer_count(animator); i++) {
        const sn_layer layer = sn_body_layer(&animator->body, i);
        sn_inspect(&(sn_observer){tell, user}, &layer);
    }
}

void sinew_animator_evaluate(sinew_animator *animator) {
    if (!animator)
        return;
    SN_RECORD_ASIDE(animator, "evaluate");
    sn_stack_scratch stack;
    sn_workspace workspace;
    sn_animator_workspace(animator, &stack, &workspace);
    sn_evaluate(animator, &workspace, NULL);
}

sinew_status sinew_animator_local_pose(sinew_animator *animator, sinew_transform *transforms, int capacity,
                                       sinew_error *error) {
    if (!animator || (!transforms && capacity))
        return sn_fail_null(error, animator ? "transforms" : "the animator");
    const int count = animator->pose.rig->node_count;
    if (capacity < count)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "there is room for %d transforms, and the rig has %d nodes",
                       capacity, count);
    SN_RECORD_ASIDE(animator, "evaluate local:b", true);
    sn_stack_scratch stack;
    sn_workspace workspace;
    sn_animator_workspace(animator, &stack, &workspace);
    sn_find_local_pose(animator, &workspace);
    for (int node = 0; node < count; node++)
        transforms[node] = sn_pose_get(&workspace.pose, node);
    return SINEW_OK;
}
