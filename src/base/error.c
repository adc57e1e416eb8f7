#include "base/error.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

size_t sn_printable_character(const char *text, uint32_t *code) {
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (bytes[0] < 0x80)
        return bytes[0] >= 0x20 && bytes[0] != 0x7f;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return 0;
    const size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    static const uint32_t lowest[] = {0, 0, 0xa0, 0x800, 0x10000};
    const bool surrogate = *code >= 0xd800 && *code < 0xe000;
    const bool moves_text = (*code >= 0x2028 && *code <= 0x202e) || (*code >= 0x2066 && *code <= 0x2069);
    return *code < lowest[length] || *code > 0x10ffff || surrogate || moves_text ? 0 : length;
}

static void copy_escaped(char *out, size_t capacity, const char *text) {
    const unsigned char *in = (const unsigned char *)text;
    size_t used = 0;
    while (*in && used + 8 < capacity) {
        uint32_t code;
        const size_t length = sn_printable_character((const char *)in, &code);
        if (length) {
            memcpy(out + used, in, length);
            used += length;
            in += length;
        } else {
            used += (size_t)snprintf(out + used, 5, "\\x%02x", *in++);
        }
    }
    snprintf(out + used, capacity - used, "%s", *in ? "..." : "");
}

void sn_error_set_list(sinew_error *error, sinew_status status, const char *format, va_list arguments) {
    if (!error)
        return;
    char text[sizeof error->message];
    vsnprintf(text, sizeof text, format, arguments);
    error->status = status;
    copy_escaped(error->message, sizeof error->message, text);
}

void sn_error_set(sinew_error *error, sinew_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sn_error_set_list(error, status, format, arguments);
    va_end(arguments);
}

void sn_error_prefix(sinew_error *error, const char *format, ...) {
    if (!error)
        return;
    sinew_error place;
    va_list arguments;
    va_start(arguments, format);
    sn_error_set_list(&place, error->status, format, arguments);
    va_end(arguments);
    sn_error_set(error, error->status, "%.400s: %s", place.message, error->message);
}

void sn_warn(const sinew_reporter *reporter, const char *format, ...) {
    if (!reporter || !reporter->report)
        return;
    sinew_error text;
    va_list arguments;
    va_start(arguments, format);
    sn_error_set_list(&text, SINEW_OK, format, arguments);
    va_end(arguments);
    reporter->report(reporter->user, &(sinew_problem){.severity = SINEW_SEVERITY_WARNING, .message = text.message});
}

sn_number_text sn_number(double value) {
    sn_number_text number;
    char local[sizeof number.text];
    snprintf(local, sizeof local, "%.7g", value);
    size_t used = 0;
    for (const char *c = local; *c; c++) {
        if (strchr("0123456789+-einfa", *c))
            number.text[used++] = *c;
        else if (used && number.text[used - 1] != '.')
            number.text[used++] = '.';
    }
    number.text[used] = '\0';
    return number;
}

sinew_status sn_fail_index(const char *what, int index, int count, sinew_error *error) {
    if (count <= 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "%s %d does not exist: there are none", what, index);
    return sn_fail(error, SINEW_ERROR_ARGUMENT, "%s %d does not exist: the range is 0 to %d%s", what, index, count - 1,
                   index == -1 ? " (did a find call fail?)" : "");
}

sinew_status sn_check_enum(const char *type, int value, int last, sinew_error *error) {
    if (value < 0 || value > last)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "%d is not a %s", value, type);
    return SINEW_OK;
}

sinew_status sn_check_finite(const char *what, double value, sinew_error *error) {
    if (isfinite(value))
        return SINEW_OK;
    return sn_fail(error, SINEW_ERROR_ARGUMENT, "%s is %s, and must be finite", what,
                   isnan(value) ? "NaN" : "infinite");
}

sinew_status sn_check_not_negative(const char *what, double value, sinew_error *error) {
    SN_TRY(sn_check_finite(what, value, error));
    if (value < 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "%s is %s, and must be 0 or more", what, sn_number(value).text);
    return SINEW_OK;
}

sinew_status sn_check_floats(const char *what, const float *values, size_t count, sinew_error *error) {
    /* A pass without an exit vectorises; only a failure pays for finding the place. */
    uint32_t any_bad = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, values + i, sizeof bits);
        any_bad |= (bits & 0x7f800000U) + 0x00800000U;
    }
    for (size_t i = 0; any_bad >> 31 && i < count; i++)
        if (!isfinite(values[i]))
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "%s[%zu] is %s, and must be finite", what, i,
                           isnan(values[i]) ? "NaN" : "infinite");
    return SINEW_OK;
}

sinew_status sn_check_array(const char *what, const void *items, int count, sinew_error *error) {
    if (count < 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the number of %s is %d, and must be 0 or more", what, count);
    if (count > 0 && !items)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "there are %d %s, but their array is NULL", count, what);
    return SINEW_OK;
}

/* From an expression such as "desc->nodes". */
static const char *last_field(const char *expression) {
    const char *field = expression;
    for (const char *c = expression; *c; c++)
        if (*c == '.' || *c == '>')
            field = c + 1;
    return field;
}

sinew_status sn_read_sized(void *copy, size_t size, const void *items, int index, const char *what,
                           sinew_error *error) {
    memset(copy, 0, size);
    memcpy(copy, &size, sizeof size);
    if (!items)
        return SINEW_OK;
    size_t stride;
    memcpy(&stride, items, sizeof stride);
    if (stride <= sizeof stride || stride > 4096 || stride % sizeof stride)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the size field of %s is %zu: set it to the struct's sizeof",
                       last_field(what), stride);
    const unsigned char *item = (const unsigned char *)items + stride * (size_t)index;
    if (memcmp(item, &stride, sizeof stride) != 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the size field of %s[%d] differs from the first element's",
                       last_field(what), index);
    for (size_t i = size; i < stride; i++)
        if (item[i])
            return sn_fail(error, SINEW_ERROR_UNSUPPORTED, "%s uses a field that sinew %s does not have",
                           last_field(what), SINEW_VERSION);
    memcpy(copy, item, stride < size ? stride : size);
    memcpy(copy, &size, sizeof size);
    return SINEW_OK;
}
