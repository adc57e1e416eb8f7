/* How to open a take. */
#ifndef SINEW_TAKE_OPTIONS_H
#define SINEW_TAKE_OPTIONS_H

#include <sinew/file.h>
#include <sinew/sinew.h>

/* All zero, or NULL, means the defaults. */
typedef struct take_options {
    const char *clip;    /* for a bare model: the clip to loop instead of its first */
    bool idle;           /* a bare model plays nothing unless `clip` says so, since something else will drive it */
    double duration;     /* replaces the take's own, or the length of a bare model's clip */
    double fps;          /* likewise */
    bool allow_outside;  /* a model's buffers and images may lie outside its folder */
    size_t memory_limit; /* of each file that is loaded, as sinew_limits.memory_bytes */
    sinew_simd simd;
    sinew_reporter reporter;  /* hears every warning and every error; `error` gets the first error */
    sinew_file_reader reader; /* for every file, the take's own included */
} take_options;

#endif
