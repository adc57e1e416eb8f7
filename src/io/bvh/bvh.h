/* The BVH reader: a hierarchy of joints, and then a line of values for each frame. Places are pointers into the text.
 */
#ifndef SINEW_IO_BVH_BVH_H
#define SINEW_IO_BVH_BVH_H

#include "io/import/import.h"

enum {
    SN_BVH_MOST_CHANNELS = 9
};

/* A joint's CHANNELS line. */
typedef struct sn_bvh_joint {
    int node;
    int channel_count;
    struct {
        uint8_t channel; /* a sinew_channel, up to the scale */
        uint8_t axis;
    } channels[SN_BVH_MOST_CHANNELS];
} sn_bvh_joint;

typedef struct sn_bvh {
    sn_import *import;
    const char *start, *at, *end; /* the text, which has no closing NUL */
    double metres;                /* in a unit */
    sn_bvh_joint *joints;         /* in the order of a frame's values */
    int joint_count;
    size_t channel_count; /* of all joints */
} sn_bvh;

typedef struct sn_bvh_word {
    const char *text;
    size_t length; /* 0 at the end of the file */
} sn_bvh_word;

/* Control characters count, for the NULs and the Ctrl-Z that some files end with. */
static inline bool sn_bvh_is_blank(char c) {
    return (unsigned char)c <= ' ';
}

static inline bool sn_bvh_ends_line(char c) {
    return c == '\n' || c == '\r';
}

static inline bool sn_bvh_starts_comment(const sn_bvh *bvh, const char *at) {
    return *at == '#' || *at == ';' || (*at == '/' && at + 1 < bvh->end && at[1] == '/');
}

/* Passes blanks and comments. Returns whether there is more. */
bool sn_bvh_skip(sn_bvh *bvh);
/* Passes the next word. A brace is a word of its own, and a colon ends one. */
sn_bvh_word sn_bvh_next(sn_bvh *bvh);
/* Whether a word is this one, which is given in capitals. */
bool sn_bvh_is(sn_bvh_word word, const char *capitals);
/* Fails because `word` stands where `wanted` should, and returns false. */
bool sn_bvh_unexpected(sn_bvh *bvh, sn_bvh_word word, const char *wanted);
/* Passes a number, and gives it times `factor`, which must fit a float. */
bool sn_bvh_number(sn_bvh *bvh, const char *wanted, double factor, double *number);

/* Passes everything up to and including the word MOTION, or to the end of a file that lacks it. */
bool sn_bvh_read_hierarchy(sn_bvh *bvh, bool *has_motion);
bool sn_bvh_read_motion(sn_bvh *bvh);

#endif
