/* How to open a take. */
#ifndef SINEW_TAKE_OPTIONS_H
#define SINEW_TAKE_OPTIONS_H

#include <sinew/form_files.h>
#include <sinew/sinew.h>

SINEW_BEGIN

/* All zero, or NULL, means the defaults. */
typedef struct take_options {
    const char *clip;    /* for a bare model: the clip to loop instead of its first */
    bool idle;           /* a bare model plays nothing unless `clip` says so, since something else will drive it */
    bool unplayed;       /* no frame will be played, so there may be any number */
    double duration;     /* replaces the take's own, or the length of a bare model's clip */
    double fps;          /* likewise */
    bool allow_outside;  /* a model's buffers and images may lie outside its folder */
    double scale;        /* replaces the take's own: metres a unit, in FBX and BVH files */
    size_t memory_limit; /* bytes, for each file that is loaded */
    const char
        *motion; /* for a bare model: a file whose clips are retargeted to it, and which `clip` then picks from */
    const char *motion_humanoid; /* a file of corrections to that file's humanoid map */
    /* A file of corrections to the character's humanoid map, in place of the take's own. */
    const char *humanoid;
    sinew_simd simd;
    sinew_reporter reporter;  /* hears every warning and every error; `error` gets the first error */
    sinew_file_reader reader; /* for every file, the take's own included */
} take_options;

/* The limits to load a file under. */
sinew_limits take_limits(const take_options *options);

SINEW_END

#endif
