/* In place of the graph's keys for springs, faces and feet, and of the running of what they declare. */
#include "animator/crowd.h"
#include "animator/modifier.h"
#include "io/graph/reader.h"

static void refuse(sn_graph_reader *reader, const sinew_json *value) {
    if (sinew_json_boolean(value, true))
        sinew_form_report(reader->form, value, SINEW_ERROR_UNSUPPORTED,
                          "for springs, feet, expressions, correctives or a gaze, import everything from 'sinew/full'");
}

const sn_modifier_key sn_modifier_keys[SN_MOST_MODIFIER_KEYS + 1] = {{"springs", 0, refuse},
                                                                     {"expressions", 0, refuse},
                                                                     {"correctives", 0, refuse},
                                                                     {"gaze", 0, refuse},
                                                                     {"feet", 0, refuse}};

sinew_status sn_modifiers_bind(sn_definition *definition, const sn_modifier_binder *binder, uint64_t *size,
                               sinew_error *error) {
    (void)definition, (void)binder, (void)size, (void)error;
    return SINEW_OK;
}

void sn_modifiers_start(const sn_body *body) {
    (void)body;
}

bool sn_modifiers_valid(const sn_body *body) {
    (void)body;
    return true;
}

void sn_modifiers_carry(const sn_body *body, const sn_body *old) {
    (void)body, (void)old;
}

/* Only a definition that has some leads to these. */

void sn_modifiers_advance(sinew_animator *animator, double dt) {
    (void)animator, (void)dt;
    __builtin_trap();
}

void sn_modifiers_widen(sinew_animator *animator, sn_workspace *workspace, sinew_mask *widened) {
    (void)animator, (void)workspace, (void)widened;
    __builtin_trap();
}

void sn_modifiers_begin(sinew_animator *const *animators, sn_local_pose *poses, int count, sn_workspace *workspace) {
    (void)animators, (void)poses, (void)count, (void)workspace;
    __builtin_trap();
}

int sn_update_party(sinew_animator *const *animators, int left, double dt, sn_workspace *workspace,
                    sn_stack_scratch *stack) {
    (void)animators, (void)left, (void)dt, (void)workspace, (void)stack;
    __builtin_trap();
}

void sn_modifiers_run(sinew_animator *animator, sn_workspace *workspace, const sinew_mask *detail,
                      sn_modifier_phase phase) {
    (void)animator, (void)workspace, (void)detail, (void)phase;
    __builtin_trap();
}

bool sn_animator_find_modifier(const sinew_animator *animator, sn_modifier_rank rank, int number,
                               sn_modifier_call *call) {
    (void)animator, (void)rank, (void)number, (void)call;
    __builtin_trap();
}
