/* Updating many animators at once. */
#include "animator/crowd.h"

#include <sinew/crowd.h>

enum {
    CROWD_TASK = 32 /* animators: enough work to hide the cost of handing it out */
};

typedef struct crowd {
    sinew_animator *const *animators;
    int count;
    double dt;
    bool posed;
} crowd;

SN_INLINE void update_each(sinew_animator *const *animators, int count, double dt, bool posed,
                           sn_stack_scratch *stack) {
    sn_workspace workspace;
    const sn_definition *definition = NULL;
    for (int left = count; left > 0;) {
        sinew_animator *animator = *animators;
        if (SN_UNLIKELY(definition != animator->body.definition)) {
            definition = animator->body.definition;
            sn_animator_workspace(animator, stack, &workspace);
        }
        int done = 1;
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every animator has a definition
        if (SN_UNLIKELY(definition->party_size > 1) && posed) {
            done = sn_update_party(animators, left, dt, &workspace, stack);
        } else {
            sn_fetch_ahead(animators, left, definition, posed);
            SN_RECORD_ASIDE(animator, posed ? "update dt:d" : "advance dt:d", dt);
            sn_advance(animator, &workspace, dt, NULL);
            const bool followed = left > 1 && animators[1]->body.definition == definition;
            if (posed)
                sn_evaluate(animator, &workspace, (followed ? animators[1] : animator)->matrices);
        }
        animators += done;
        left -= done;
    }
}

static void update_range(const crowd *all, int first, int end) {
    sn_stack_scratch stack;
    if (SN_SHORTCUTS && all->posed)
        update_each(all->animators + first, end - first, all->dt, true, &stack);
    else
        update_each(all->animators + first, end - first, all->dt, all->posed, &stack);
}

static void update_task(void *context, int index) {
    const crowd *all = context;
    update_range(all, index * CROWD_TASK, index * CROWD_TASK + SN_MIN(CROWD_TASK, all->count - index * CROWD_TASK));
}

static sinew_status check_members(sinew_animator *const *animators, int count, sinew_error *error) {
    for (int i = 0; i < count; i++) {
        if (!animators[i])
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "animator %d is NULL", i);
        SN_TRY(sn_check_place(animators, i, error));
    }
    return SINEW_OK;
}

static sinew_status update_crowd(crowd all, const sinew_parallel *parallel, sinew_error *error) {
    SN_TRY(sn_check_array("animators", all.animators, all.count, error));
    SN_TRY(sn_check_not_negative("dt", all.dt, error));
    SN_TRY(check_members(all.animators, all.count, error));
    if (parallel && parallel->run && all.count > CROWD_TASK)
        parallel->run(parallel->user, (all.count - 1) / CROWD_TASK + 1, update_task, &all);
    else
        update_range(&all, 0, all.count);
    return SINEW_OK;
}

sinew_status sinew_crowd_update(sinew_animator *const *animators, int count, double dt, const sinew_parallel *parallel,
                                sinew_error *error) {
    return update_crowd((crowd){animators, count, dt, true}, parallel, error);
}

sinew_status sinew_crowd_advance(sinew_animator *const *animators, int count, double dt, const sinew_parallel *parallel,
                                 sinew_error *error) {
    return update_crowd((crowd){animators, count, dt, false}, parallel, error);
}
