/*
 * How a recording hears of the calls on an animator. Each public call that changes one has a line such as
 *
 *     SN_RECORD(animator, "stopOneShot layer:L time?d", layer, fade);
 *
 * where it can no longer fail. That is a take's command and its keys, each with a letter for the arguments that give
 * its value. After `?` a key is left out if it is 0, false or NULL. A call that no command says is "!" and its name.
 * "save" and "restore" have only the snapshot as their argument.
 *
 *     d f i u b   a double, a float, an int, a uint32_t, a bool     L S   a layer's index; then one of its states'
 *     D B         a pointer to a double or a bool                   P K   a parameter's index; a constraint's
 *     s           a string                                          C     a clip's index
 *     3 4         so many floats                                    N T   a node's index, or -1; a morph target name's
 *     w           floats and their count                            M     a mask
 *     e           a sinew_enum and one of its values                p     a sinew_pose_input
 *     X           a sinew_transform, as three keys of its own       R     root motion's node and parts
 *     Y           a sinew_constraint_desc                           Z     bytes and their count
 */
#ifndef SINEW_ANIMATOR_RECORD_H
#define SINEW_ANIMATOR_RECORD_H

#include "base/compiler.h"

#include <sinew/animator.h>
#include <sinew/enum.h>

#include <stdarg.h>

/* The start of a sinew_recording. Only starting one refers to its code, so a game that starts none links none. */
typedef struct sn_recorder {
    /* `call` is NULL when the animator is destroyed. */
    void (*note)(struct sn_recorder *recorder, const char *call, va_list *arguments);
} sn_recorder;

/* Every change comes by here, so this is also what stops an animator coasting. */
#define SN_RECORD(animator, ...)                \
    do {                                        \
        (animator)->coast_time = 0;             \
        SN_RECORD_ASIDE(animator, __VA_ARGS__); \
    } while (0)

/* For an update, and a call that changes nothing that control reads. */
#define SN_RECORD_ASIDE(animator, ...)           \
    do {                                         \
        if (SN_UNLIKELY((animator)->recorded))   \
            sn_note_call(animator, __VA_ARGS__); \
    } while (0)

void sn_note_call(const sinew_animator *animator, const char *call, ...);

#endif
