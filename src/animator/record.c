#include "animator/animator.h"

void sn_note_call(const sinew_animator *animator, const char *call, ...) {
    va_list arguments;
    va_start(arguments, call);
    animator->recorder->note(animator->recorder, call, &arguments);
    va_end(arguments);
}
