/* Makes and loads BVH files. */
#ifndef SINEW_TESTS_IO_BVH_MAKER_H
#define SINEW_TESTS_IO_BVH_MAKER_H

#include "io/maker.h"

/* Three nodes and nine channels, in 15 lines. */
#define LEG                                                                                                  \
    "HIERARCHY\nROOT Hips\n{\n OFFSET 1 2 3\n CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation " \
    "Yrotation\n"                                                                                            \
    " JOINT Left Knee\n {\n  OFFSET 0 -50 0\n  CHANNELS 3 Zrotation Xrotation Yrotation\n"                   \
    "  End Site\n  {\n   OFFSET 0 -40 0\n  }\n }\n}\n"
/* Lines 16 to 18. */
#define MOTION(frames, time) "MOTION\nFrames: " #frames "\nFrame Time: " #time "\n"
#define STAND "0 100 0 0 0 0 0 0 0\n"
#define KICK "200 100 0 90 0 0 0 -90 0\n"
#define KICKING_LEG LEG MOTION(2, .5) STAND KICK

/* As load() and assert_refused(). */
sinew_model *load_bvh_bytes(maker *m, const void *bytes, size_t size, const char *warning);
sinew_model *load_bvh(maker *m, const char *bvh, const char *warning);
void assert_bvh_refused(maker *m, const char *bvh, sinew_status status, const char *words);

/* A chain of joints with three rotations each, and random frames. The caller frees it. */
text make_chain(int joints, int frames);

#endif
