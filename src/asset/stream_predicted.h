/*
 * The predicted layout of a stream.
 *
 * About every sixteenth row is an anchor, which holds values. Those between two anchors form a binary tree, and each
 * holds only what its ancestors fail to predict. A key is therefore a weighted sum of at most six rows.
 *
 *     anchor                               1                               anchor
 *                      2                                   3
 *              4               5                   6               7
 *          8       9      10      11          12      13      14      15            time ->
 */
#ifndef SINEW_ASSET_STREAM_PREDICTED_H
#define SINEW_ASSET_STREAM_PREDICTED_H

#include "asset/stream.h"

enum {
    SN_TREE_DEPTH = 4,
    SN_TREE_PLACES = 1 << SN_TREE_DEPTH, /* place 0 is the anchor, and the children of p are 2p and 2p + 1 */
    SN_PATH_ROWS = SN_TREE_DEPTH + 2,
    SN_SPARE_SLOT = SN_STREAM_SLOTS
};

/* With this, no sum of rows overflows a float when it is squared. */
#define SN_LARGEST_UNIT (1.0F / 4096)

typedef struct sn_anchor {
    float time;
    uint32_t tree; /* in bytes from the stream's start */
} sn_anchor;

/* By field. A slot without a field is 0. */
static inline const uint8_t *sn_stream_slots(const sn_stream *stream) {
    return sn_stream_body(stream);
}

/* By field; see sn_step_of(). */
static inline const int8_t *sn_stream_steps(const sn_stream *stream) {
    return (const void *)(sn_stream_slots(stream) + SN_GROUP * stream->group_count);
}

/* The trees follow these. */
static inline const sn_anchor *sn_stream_anchors(const sn_stream *stream) {
    return (const void *)(sn_stream_steps(stream) + SN_GROUP * stream->group_count);
}

static inline float sn_step_of(float unit, int code) {
    const float squared = (float)((code + 129) * (code + 129));
    return squared * squared * unit;
}

/* A tree starts with one of these for each place up to the last that has a row. One without a row is 0. */
typedef uint32_t sn_row_head;

enum {
    SN_HEAD_WIDENING = 14, /* where each part starts; the offset is at 0 */
    SN_HEAD_FINENESS = 16,
    SN_HEAD_PREDICTOR = 22,
    SN_HEAD_SHARE = 24,
    SN_HEAD_NUDGE = 29,
    SN_FROM_EARLIER = 1, /* a predictor's flags: it takes the row before the two that it lies between */
    SN_FROM_LATER = 2,
    SN_SHARES = 32
};

static inline sn_row_head sn_head_at(const uint8_t *tree, unsigned place) {
    sn_row_head head;
    memcpy(&head, tree + sizeof head * place, sizeof head);
    return head;
}

/* Of the row, in bytes from the tree's start. It begins with four bits of width for each group. */
static inline unsigned sn_head_offset(sn_row_head head) {
    return head & ((1U << SN_HEAD_WIDENING) - 1);
}

/* Bits that are added to each of the row's widths. */
static inline unsigned sn_head_widening(sn_row_head head) {
    return 3 * (head >> SN_HEAD_WIDENING & 3);
}

static inline unsigned sn_head_predictor(sn_row_head head) {
    return head >> SN_HEAD_PREDICTOR & 3;
}

/* For an anchor, the number of places. Otherwise how far along its time is, or 0 if that is stored before the row. */
static inline unsigned sn_head_share(sn_row_head head) {
    return head >> SN_HEAD_SHARE & (SN_SHARES - 1);
}

static inline float sn_head_scale(sn_row_head head) {
    return sn_fineness_scale(head >> SN_HEAD_FINENESS & SN_FINEST);
}

/* The nudge, from 0 to 7, moves it by -4 to 3 of the floats' own steps, to just where the key was. */
static inline float sn_shared_time(float from, float to, unsigned share, unsigned nudge) {
    const float time = from + (to - from) * ((float)share * (1.0F / SN_SHARES));
    return sn_float_of(sn_bits_of(time) + nudge - 4);
}

/* `from` and `to` are the times of the rows that it lies between. */
static inline float sn_row_time(const uint8_t *tree, sn_row_head head, float from, float to) {
    if (sn_head_share(head))
        return sn_shared_time(from, to, sn_head_share(head), head >> SN_HEAD_NUDGE);
    float time;
    memcpy(&time, tree + sn_head_offset(head) - sizeof time, sizeof time);
    return time;
}

/* Whether a row this far outside the two that are `span` apart may help to predict. Nearer ones amplify noise. */
static inline bool sn_can_predict(float gap, float span) {
    return span > 1e-20F && gap >= span / 16 && gap <= span * 4096;
}

/*
 * The weights of the polynomial through two, three or four rows, at a time between the middle two. A stepped stream
 * predicts the row before, which keeps whole numbers whole.
 */
static inline void sn_predict(const float times[4], float time, unsigned predictor, bool stepped, float weights[4]) {
    const float span = times[2] - times[1];
    const float rate = span > 1e-20F && !stepped ? 1 / span : 0;
    const float t = (time - times[1]) * rate;
    weights[0] = weights[3] = 0;
    weights[1] = 1 - t;
    weights[2] = t;
    if (!predictor)
        return;
    const float before = predictor & SN_FROM_EARLIER ? (times[1] - times[0]) * rate : 1;
    const float after = predictor & SN_FROM_LATER ? (times[3] - times[2]) * rate : 1;
    const float bend = t * (t - 1);
    const float earlier = predictor == (SN_FROM_EARLIER | SN_FROM_LATER) ? (1 + after - t) / (1 + before + after)
                                                                         : (float)(predictor & SN_FROM_EARLIER);
    weights[0] = bend * earlier / (before * (before + 1));
    weights[3] = bend * (1 - earlier) / (after * (after + 1));
    weights[2] = t + weights[0] * before - weights[3] * (after + 1);
    weights[1] = 1 - weights[0] - weights[2] - weights[3];
}

/* The rows from the anchors down to a time. Each key is its own row, scaled, plus a weighted sum of earlier keys. */
typedef struct sn_descent {
    int count; /* the rows past these repeat the first */
    const uint8_t *rows[SN_PATH_ROWS];
    sn_row_head heads[SN_PATH_ROWS];
    float times[SN_PATH_ROWS];
    uint8_t predictors[SN_PATH_ROWS][4]; /* from the third row on: indices of those */
    float weights[SN_PATH_ROWS][4];
    uint8_t ends[2]; /* the keys on both sides of the time */
    float fraction;
} sn_descent;

/* Before the first key and from the last on, it gives the nearest two with a fraction of 0 or 1. */
void sn_stream_locate(const sn_stream *stream, float time, sn_descent *path);

/* One signed field of a group. It reads up to four bytes from the field's first. */
static inline int32_t sn_field(const uint8_t *group, unsigned width, unsigned index) {
    uint32_t word;
    memcpy(&word, group + width * index / 8, sizeof word);
    const uint32_t sign = 1U << width >> 1;
    return (int32_t)((word >> width * index % 8 & ((1U << width) - 1)) ^ sign) - (int32_t)sign;
}

static inline unsigned sn_row_width(const uint8_t *row, unsigned widening, unsigned group) {
    return (row[group / 2] >> 4 * (group % 2) & 15U) + widening;
}

/* Where a row's group starts. The last group may stop after its last field that has a slot. */
static inline const uint8_t *sn_row_group(const sn_stream *stream, const uint8_t *row, unsigned widening,
                                          unsigned group) {
    size_t offset = (stream->group_count + 1U) / 2 + widening * group;
    for (unsigned i = 0; i < group; i++)
        offset += sn_row_width(row, 0, i);
    return row + offset;
}

#endif
