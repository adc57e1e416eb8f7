#include "take/error.h"

#include <sinew/form.h>

#include <stdarg.h>
#include <stdio.h>

void take_set_error(sinew_error *error, sinew_status status, const char *format, ...) {
    if (!error)
        return;
    char text[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    /* A form escapes control characters, as every message must. */
    sinew_form form = {0};
    sinew_form_report(&form, NULL, status, "%s", text);
    *error = form.first;
}
