/* What a build without Lua has in place of scripts. */
#include "script/script.h"

#include "take/take.h"

static sinew_status refuse(sinew_error *error) {
    return take_fail(error, SINEW_ERROR_UNSUPPORTED,
                     "this build cannot run Lua scripts: install Lua 5.4 (liblua5.4-dev) and build again");
}

sinew_status script_open(const char *path, sinew_animator *animator, const sinew_mask_options *paths,
                         const sinew_reporter *output, script **result, sinew_error *error) {
    (void)path, (void)animator, (void)paths, (void)output, (void)result;
    return refuse(error);
}

void script_close(script *self) {
    (void)self;
}

sinew_status script_check(const char *path, const sinew_animator *animator, const sinew_mask_options *paths,
                          sinew_error *error) {
    (void)path, (void)animator, (void)paths;
    return refuse(error);
}

sinew_status script_click(script *self, double x, double y, sinew_error *error) {
    (void)x, (void)y;
    return script_after_update(self, error);
}

sinew_status script_before_update(script *self, double dt, sinew_error *error) {
    (void)dt;
    return script_after_update(self, error);
}

sinew_status script_after_update(script *self, sinew_error *error) {
    return self ? refuse(error) : SINEW_OK;
}
