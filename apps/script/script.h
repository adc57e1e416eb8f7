/*
 * Lua scripts in Defold's style, driving one animator. A frame is:
 *
 *     script_before_update(script, dt, error);    init (once), on_input, timers, update, go.animate
 *     sinew_animator_update(animator, dt, error);
 *     script_after_update(script, error);         completion callbacks, on_message, late_update
 *
 * A script reaches no files or processes. Its errors name its file and line, and it is not to be run after one.
 * A NULL script does nothing, successfully.
 */
#ifndef SINEW_APPS_SCRIPT_SCRIPT_H
#define SINEW_APPS_SCRIPT_SCRIPT_H

#include <sinew/animator.h>

typedef struct script script;

/*
 * Reads a script and runs its top level; `init` waits for the first frame. The animator must outlive the script,
 * and `paths` are where its masks start.
 * `output`, which may be NULL, hears each line that it prints, as a warning with the script's file and line.
 * In a build without Lua this fails, and says so.
 */
sinew_status script_open(const char *path, sinew_animator *animator, const sinew_mask_options *paths,
                         const sinew_reporter *output, script **result, sinew_error *error);
/* Calls `final`, whose errors go to `output`. Close a script before its animator is destroyed. */
void script_close(script *self);
/*
 * Tries a script on a copy of the animator: its top level, a first frame of no length, and `final`. Nothing that it
 * prints is heard. Give the animator as the script would find it, after the commands of a take's first frame.
 */
sinew_status script_check(const char *path, const sinew_animator *animator, const sinew_mask_options *paths,
                          sinew_error *error);

/*
 * Queues a click, in pixels from the picture's bottom left corner. The next frame's `on_input` sees it pressed, and the
 * frame after that released.
 */
sinew_status script_click(script *self, double x, double y, sinew_error *error);

sinew_status script_before_update(script *self, double dt, sinew_error *error);
sinew_status script_after_update(script *self, sinew_error *error);

#endif
