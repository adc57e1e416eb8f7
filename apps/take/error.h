/* Failing as the library does: with a status, and a message for whoever asks. */
#ifndef SINEW_TAKE_ERROR_H
#define SINEW_TAKE_ERROR_H

#include <sinew/base.h>

SINEW_BEGIN

/* Returns from the calling function if `call` fails. */
#define TAKE_TRY(call)                     \
    do {                                   \
        const sinew_status tried = (call); \
        if (tried != SINEW_OK)             \
            return tried;                  \
    } while (0)

#if defined(__GNUC__) && !defined(__MINGW32__)
#define TAKE_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define TAKE_PRINTF(text, first)
#endif

/* Fills `error`, which may be NULL, with control characters escaped. The macros evaluate to the status. */
void take_set_error(sinew_error *error, sinew_status status, const char *format, ...) TAKE_PRINTF(3, 4);
#define take_fail(error, status, ...) (take_set_error(error, status, __VA_ARGS__), (sinew_status)(status))
#define take_fail_memory(error) take_fail(error, SINEW_ERROR_MEMORY, "out of memory")

SINEW_END

#endif
