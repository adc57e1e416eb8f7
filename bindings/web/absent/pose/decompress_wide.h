/* Comes before the library's own on the include path of the core's kernels, which meet no compressed clip. */
#ifndef SINEW_POSE_DECOMPRESS_WIDE_H
#define SINEW_POSE_DECOMPRESS_WIDE_H

#include "asset/compressed.h"
#include "pose/quat_wide.h"

enum {
    SLOT_ROOM = 1
};

typedef int decoded;

#define decode(stream, time, fields, keys) ((void)(fields), (void)(keys), __builtin_trap(), 0.0F)
#define lerp_slots(keys, fraction, slot) wide_splat(fraction)
#define sample_compressed(...) __builtin_trap()

#endif
