/* Failures and warnings, with their place in the file. */
#include "io/import/import.h"

static void add_place(const sn_import *import, const void *where, sinew_error *message) {
    if (where && import->locate)
        import->locate(import->reader, where, message);
}

void sn_import_stop(sn_import *import, sinew_status status, const void *where, const char *format, ...) {
    if (!sn_import_ok(import))
        return;
    va_list arguments;
    va_start(arguments, format);
    sn_error_set_list(&import->failure, status, format, arguments);
    va_end(arguments);
    add_place(import, where, &import->failure);
}

bool sn_import_adopt(sn_import *import, const void *where, sinew_status status) {
    if (status == SINEW_OK)
        return true;
    /* A builder's arguments came from the file. */
    import->failure.status = status == SINEW_ERROR_ARGUMENT ? SINEW_ERROR_DATA : status;
    add_place(import, where, &import->failure);
    return false;
}

SN_PRINTF(3, 0) static void warn(sn_import *import, const void *where, const char *format, va_list arguments) {
    const sinew_reporter *reporter = &import->options.reporter;
    if (!reporter->report || !sn_import_ok(import))
        return;
    sinew_error text;
    sn_error_set_list(&text, SINEW_OK, format, arguments);
    add_place(import, where, &text);
    reporter->report(reporter->user,
                     &(sinew_problem){SINEW_SEVERITY_WARNING, text.message, import->options.name, 0, 0});
}

void sn_import_warn(sn_import *import, const void *where, const char *format, ...) {
    int kind = 0;
    while (kind < SN_MOST_KINDS_OF_WARNING && import->warned[kind] && import->warned[kind] != format)
        kind++;
    if (kind == SN_MOST_KINDS_OF_WARNING || import->warned[kind])
        return;
    import->warned[kind] = format;
    va_list arguments;
    va_start(arguments, format);
    warn(import, where, format, arguments);
    va_end(arguments);
}

void sn_import_warn_each(sn_import *import, const void *where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    warn(import, where, format, arguments);
    va_end(arguments);
}

void sn_import_leave_out_texture(sn_import *import) {
    if (import->failure.status == SINEW_ERROR_MEMORY || import->failure.status == SINEW_ERROR_LIMIT)
        return;
    import->failure.status = SINEW_OK;
    sn_import_warn_each(import, NULL, "a texture is left out: %s", import->failure.message);
}
