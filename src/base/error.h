/* Failures and warnings. Messages are escaped here, so that names from files stay text wherever they are shown. */
#ifndef SINEW_BASE_ERROR_H
#define SINEW_BASE_ERROR_H

#include "base/compiler.h"

#include <sinew/base.h>

#include <stdarg.h>

/* Returns from the calling function if `call` fails. */
#define SN_TRY(call)                       \
    do {                                   \
        const sinew_status tried = (call); \
        if (tried != SINEW_OK)             \
            return tried;                  \
    } while (0)

/* The same, and puts a place, given as to printf, before the message. */
#define SN_TRY_AT(call, error, ...)              \
    do {                                         \
        const sinew_status tried = (call);       \
        if (tried != SINEW_OK) {                 \
            sn_error_prefix(error, __VA_ARGS__); \
            return tried;                        \
        }                                        \
    } while (0)

/* Fills `error` (which may be NULL) and evaluates to `status`. A macro, so that analysers see the value. */
#define sn_fail(error, status, ...) (sn_error_set(error, status, __VA_ARGS__), (sinew_status)(status))
#define sn_fail_memory(error) sn_fail(error, SINEW_ERROR_MEMORY, "out of memory")
#define sn_fail_null(error, what) sn_fail(error, SINEW_ERROR_ARGUMENT, "%s is NULL", what)

/* Print floats with sn_number: printf's own conversions follow the locale. */
void sn_error_set(sinew_error *error, sinew_status status, const char *format, ...) SN_PRINTF(3, 4);
void sn_error_set_list(sinew_error *error, sinew_status status, const char *format, va_list arguments) SN_PRINTF(3, 0);
/* Puts the place, and a colon, before the message that a callee left. */
void sn_error_prefix(sinew_error *error, const char *format, ...) SN_PRINTF(2, 3);
void sn_warn(const sinew_reporter *reporter, const char *format, ...) SN_PRINTF(2, 3);

/* The length of the well-formed, printable UTF-8 character at `text`, or 0. */
size_t sn_printable_character(const char *text, uint32_t *code);

typedef struct sn_number_text {
    char text[32];
} sn_number_text;

/* A number for a message, the same in every locale: `sn_number(x).text`. */
sn_number_text sn_number(double value);

sinew_status sn_fail_index(const char *what, int index, int count, sinew_error *error);

static inline sinew_status sn_check_index(const char *what, int index, int count, sinew_error *error) {
    if (index >= 0 && index < count)
        return SINEW_OK;
    sn_fail_index(what, index, count, error);
    return SINEW_ERROR_ARGUMENT;
}

/* For an enum numbered from 0 to `last`. */
sinew_status sn_check_enum(const char *type, int value, int last, sinew_error *error);
sinew_status sn_check_finite(const char *what, double value, sinew_error *error);
/* Finite, and 0 or more. */
sinew_status sn_check_not_negative(const char *what, double value, sinew_error *error);
sinew_status sn_check_floats(const char *what, const float *values, size_t count, sinew_error *error);
/* An array and its count: the count is 0 or more, and the array is there if it is needed. */
sinew_status sn_check_array(const char *what, const void *items, int count, sinew_error *error);

/*
 * Copies element `index` of a caller's array of size-prefixed structs into `*copy`, whatever release the caller was
 * built against: fields that it lacks are zero. A NULL array gives all zeros.
 */
#define SN_READ_ELEMENT(copy, items, index, error) sn_read_sized(copy, sizeof *(copy), items, index, #items, error)
#define SN_READ_OPTIONS(copy, options, error) SN_READ_ELEMENT(copy, options, 0, error)
sinew_status sn_read_sized(void *copy, size_t size, const void *items, int index, const char *what, sinew_error *error);

#endif
