/* Nothing in the core starts a recording. With this empty, the linker drops each call's description too. */
#include "animator/record.h"

void sn_note_call(const sinew_animator *animator, const char *call, ...) {
    (void)animator, (void)call;
}
