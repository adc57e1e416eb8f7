/* In place of the wording of decisions. Their verdicts and conditions are still told. */
#include <sinew/debug.h>

#include <string.h>

sinew_reason sinew_decision_reason(const sinew_animator *animator, const sinew_decision *decision) {
    (void)animator, (void)decision;
    sinew_reason reason;
    strcpy(reason.text, "for the reason in words, import everything from 'sinew/full'");
    return reason;
}

sinew_reason sinew_layer_why(const sinew_animator *animator, int layer, const char *state) {
    (void)layer, (void)state;
    return sinew_decision_reason(animator, NULL);
}
