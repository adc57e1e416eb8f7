/*
 * Compressing one clip. The stages, in order:
 *
 *   source     reads the curves, and sets aside those that stay constant
 *   skeleton   reduces the rig to the nodes that move, and finds how far each one's errors reach
 *   timelines  gathers the other curves into streams, with enough rows that straight lines between them will do
 *   steps      chooses each component's step
 *   trees      decides which rows predict which; for the other layout, `direct` finds the keys that rows count from
 *   quantise   rounds each row, as coarsely as the bound allows
 *   check      measures the error between rows too, and `settle` has those that fail rounded more finely
 *   yaws       finds the roots whose rotation must also be kept as it was authored
 *   pack       writes the bytes
 */
#ifndef SINEW_MOTION_COMPRESS_COMPRESSOR_H
#define SINEW_MOTION_COMPRESS_COMPRESSOR_H

#include "asset/compressed.h"
#include "asset/stream_direct.h"
#include "asset/stream_predicted.h"
#include "motion/compress/frame.h"
#include "motion/curve.h"

#include <sinew/compress.h>
#include <sinew/curves.h>

enum {
    SN_SHARES_OF_WORK = 8 /* tasks at a time, each with its own scratch */
};

/* The curve of one channel of a node, or of one value. */
typedef struct sn_source {
    sinew_curve_desc keys;
    int channel, index, width;
    bool varies;
    bool closed;  /* it ends as it starts, so its last row takes the first one's value */
    double gap;   /* between its ends, in the float that differs most */
    double lever; /* the most error that a change of 1 in its floats can make, as a share of the bound */

    int carrier; /* if it is a transform's and varies */
    int stream;  /* -1 if it is stored as its first key */
    int slot, slot_stride;
    float *wanted, *decoded; /* by row */

    /* For a rotation. */
    int16_t base_code[4];
    sn_quat base;
    int order[3]; /* in which its components are rounded */
} sn_source;

typedef struct sn_row {
    int around[4]; /* the rows that predict it, where it is no anchor */
    float weights[4];
    int moment; /* its time among the check's */
    uint8_t place, predictor;
    uint8_t fineness, least_fineness;
    bool stale;
} sn_row;

/* A stream being made. */
typedef struct sn_table {
    sn_stream_kind kind;
    bool stepped, direct;
    sn_source **curves; /* the rotations first */
    int curve_count, rotation_count, slot_count;

    int row_count;
    float *times; /* a jump has two rows */
    sn_row *rows;
    int *anchors;
    int anchor_count;

    float unit;
    int8_t step_codes[SN_STREAM_SLOTS];
    double steps[SN_STREAM_SLOTS]; /* 0 for a slot that stays 0 */
    int usual_fineness, finest;
    double noise;    /* in steps: how far the reader's floats may take a key from its sum */
    double limit;    /* of a row's error, with room for the streams after it */
    float *sums;     /* by row and slot: what the reader will get, in steps */
    int32_t *fields; /* likewise: what is stored */

    int *carriers; /* that have its curves, with their children and ancestors, in order */
    bool *judged;  /* by those: it is not only an ancestor */
    int carrier_count;

    int group_count;
    uint8_t slots[SN_STREAM_SLOTS]; /* predicted: by field */

    /* Direct, where every row is an anchor. */
    int16_t centres[SN_STREAM_SLOTS];
    sn_spot spots[SN_STREAM_SLOTS];
    uint8_t windows[SN_STREAM_SLOTS / SN_GROUP];
    int row_words;
} sn_table;

/* A node that keeps its place below a carrier. */
typedef struct sn_rider {
    int node;
    double shell;
    sn_frame frame;
    struct sn_rider *next;
} sn_rider;

/* A node with a curve that varies. */
typedef struct sn_carrier {
    int node;
    int parent; /* the nearest carrier above, or -1 */
    bool linked;
    sn_frame link; /* if there are nodes between the two: their product */
    sinew_transform local;
    sn_source *curves[SN_CHANNELS]; /* those that vary */
    sn_rider *riders;
    bool may_be_root;                /* for root motion */
    const sinew_curve_desc *turning; /* its rotation as authored, if root motion needs that */
    double shell, widest_shell;      /* with its riders' */
    double rider_reach;              /* in its own space */

    /* At their largest, in model space. */
    double parent_size, size;
    double reach; /* to the farthest shell, with every joint below straightened */
    double chain; /* the root of the summed squares of the reaches, from it down its longest branch */

    /* Of the points that its rotation alone can put right, in its space without its own scale. */
    sn_vec3 centre;
    sn_frame spread;    /* their second moments */
    sn_frame stiffness; /* the squared error that a small turn makes, as a quadratic form */
    sn_frame give;      /* the inverse of that */
} sn_carrier;

/* A node's transform, in doubles. */
typedef struct sn_placing {
    sn_vec3 translation, scale;
    sn_quat rotation;
} sn_placing;

/* What a task needs to pose the carriers. */
typedef struct sn_scratch {
    sn_frame *wanted, *decoded; /* by carrier, in model space */
    sn_placing *locals;         /* by carrier: as decoded so far */
    struct sn_cursor {
        double time;
        sn_side side;
        bool known;
        int row;
        double fraction;
    } * cursors; /* by stream */
} sn_scratch;

typedef struct sn_worst {
    double error;
    int index; /* a node or a value */
    double time;
} sn_worst;

typedef struct sn_compressor {
    const sinew_rig *rig;
    sinew_compress_options options;
    sn_arena *arena;
    bool direct;
    double *done;        /* the share of the work */
    double worth;        /* the share of it that this plan is */
    double straightness; /* the share of the bound that straight lines between rows may take from a cubic curve */

    sn_source *sources; /* of transforms by node and channel, and then of values in order */
    int source_count;
    sn_source **by_channel; /* 3 * node + channel; or NULL */
    bool all_closed, any_closed;

    sn_carrier *carriers; /* each after its parent, and a branch together */
    int carrier_count;
    bool *roots;  /* by node: it may give root motion, so its ends are kept exactly */
    double limit; /* the bound, less what the reader's rounding may add */

    sn_table *tables; /* of scales, then rigid, then of values */
    int table_count;
    bool compensates; /* a node makes up for its parent's error */

    float *moments; /* the times of all the transforms' keys and rows */
    int moment_count;
    bool *changed;    /* by moment: the stretch from it to the next is not checked yet */
    sn_worst *worsts; /* by those */
    sn_scratch scratch[SN_SHARES_OF_WORK];
} sn_compressor;

/* The stages. Without memory each returns false, or leaves the arena failed. */
bool sn_read_sources(sn_compressor *c, const sinew_curves *curves);
bool sn_build_skeleton(sn_compressor *c, int root_node);
bool sn_plan_tables(sn_compressor *c);
/* Chooses the bases, and leaves each slot's largest size in place of its step. */
void sn_find_extents(sn_table *table);
void sn_find_levers(sn_compressor *c);
/* False if a field would be too wide. */
bool sn_choose_steps(const sn_compressor *c, sn_table *table);
bool sn_grow_trees(const sn_compressor *c, sn_table *table);
void sn_find_usual_fineness(sn_compressor *c, sn_table *table);
/* Rounds the stale rows of the trees from one anchor up to another. Anchors come first, and the two ends before those.
 */
void sn_quantise_ends(sn_compressor *c, sn_table *table);
void sn_quantise_anchors(const sn_compressor *c, sn_table *table, int first, int end, sn_scratch *scratch);
void sn_quantise_trees(const sn_compressor *c, sn_table *table, int first, int end, sn_scratch *scratch);
bool sn_plan_check(sn_compressor *c);
/* Measures the changed stretches from one moment up to another. Errors below `floor` are not told apart. */
void sn_check_stretches(const sn_compressor *c, int first, int end, double floor, sn_scratch *scratch);
sn_worst sn_check_values(const sn_compressor *c);
/* Returns whether the transforms came within the bound. */
bool sn_settle(sn_compressor *c, sn_worst *worst);
/* Sets the carriers' `turning`. */
sinew_status sn_check_root_yaws(sn_compressor *c, const sinew_curves *curves, sinew_error *error);
/* Sets the table's `slots` and `group_count`. */
bool sn_deal_slots(const sn_compressor *c, sn_table *table);
/* For a direct stream, in place of growing trees and of dealing slots. */
bool sn_centre_rows(const sn_compressor *c, sn_table *table);
void sn_find_spots(sn_table *table);
/* The most bytes that a planned clip's streams may take to be direct, or 0 if they clearly would take more. */
double sn_direct_budget(const sn_compressor *c);
unsigned sn_bits_needed(int32_t field);
/* NULL without memory, or with `*size` past UINT32_MAX. */
const sn_compressed *sn_pack(const sn_compressor *c, uint64_t *size);

/* A curve at a time, normalised if it is a rotation. */
void sn_source_sample(const sn_source *source, double time, sn_side side, float *value);
/* Where a row's key lies among the stream's slots, before it is divided by their steps. */
sn_vec3 sn_source_point(const sn_source *source, int row);

static inline sn_side sn_row_side(const sn_table *table, int row) {
    return row + 1 < table->row_count && table->times[row + 1] == table->times[row] ? SN_BEFORE : SN_AFTER;
}

/* The row that starts the stretch on one side of a time, and how far along that is. */
const struct sn_cursor *sn_cursor_at(const sn_compressor *c, int stream, double time, sn_side side,
                                     sn_scratch *scratch);

enum {
    SN_AS_WANTED = -1,  /* as the rows should be */
    SN_AS_AUTHORED = -2 /* which differs where a gap was closed */
};

/* A carrier's transform with the curves of the first `decoded_streams` as decoded, or all in one of those two ways. */
sn_placing sn_place_carrier(const sn_compressor *c, const sn_carrier *carrier, int decoded_streams, double time,
                            sn_side side, sn_scratch *scratch);
/* The frame of its parent node, given the carriers' frames. It may be put in `room`. */
const sn_frame *sn_parent_frame(const sn_carrier *carrier, const sn_frame *frames, sn_frame *room);
void sn_pose_carrier(const sn_frame *parent, const sn_placing *local, sn_frame *frame);
/* Raises `worst` to the largest error on the shells of a carrier and its riders, and returns whether it did. */
bool sn_measure_carrier(const sn_carrier *carrier, const sn_frame *wanted, const sn_frame *decoded, sn_worst *worst);

#endif
