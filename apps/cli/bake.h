/*
 * `sinew bake` records a take as one clip: a key at each frame, and two wherever the pose jumps between frames.
 *
 * A jump's instant is found to within 3 microseconds, or a millionth of the time. It comes no sooner than 0.25 ms after
 * a frame, so that a clock that drifts still shows that frame. Past 1,024 steps and loops in one frame, only frames are
 * kept.
 */
#ifndef SINEW_CLI_BAKE_H
#define SINEW_CLI_BAKE_H

#include "cli/convert.h"

/* An array that grows; all zero is an empty one. */
typedef struct bake_list {
    void *items;           /* to free */
    size_t size, capacity; /* in bytes */
} bake_list;

int bake_append(bake_list *list, const void *items, size_t size);

/* bake_tracks.c: the keys. A row is one pose: each node's local transform, and then the pose's values. */

typedef struct bake_tracks {
    const sinew_rig *rig;
    size_t row_floats;
    float *rest; /* a row */
    struct bake_track *tracks;
    int count;
    bake_list frame_times;
    size_t byte_count; /* of the keys */
} bake_tracks;

int bake_tracks_create(const sinew_rig *rig, bake_tracks *tracks);
void bake_tracks_free(bake_tracks *tracks);
int bake_tracks_add_frame(bake_tracks *tracks, float time, const float *row);
/* Adds keys only to the tracks that do jump. */
int bake_tracks_add_jump(bake_tracks *tracks, float time, const float *before, const float *after);
/* Builds a clip from the tracks that ever leave rest, and from whatever else `desc` has. */
int bake_tracks_finish(bake_tracks *tracks, sinew_clip_desc desc, sinew_clip **clip);

/* bake_stretch.c: between two jumps, the pose is continuous. Such a stretch has a number. */

typedef struct bake_stretches {
    struct bake_steps *steps; /* by the animator's clip */
    int clip_count;
} bake_stretches;

/* Two updates from one state end in the same stretch if their numbers are equal. They may differ without a jump. */
int bake_stretch_of(bake_stretches *stretches, const sinew_animator *animator, uint64_t *stretch);
void bake_stretches_free(bake_stretches *stretches);

/* bake_events.c: the events that fire. All zero is none. */

typedef struct bake_events {
    bake_list list; /* of sinew_event_desc */
    struct {
        size_t index;
        int layer;
    } spans[SINEW_MAX_SPANS];
    int span_count; /* also those that there is no room for */
    bool lost;
} bake_events;

/* Adds those of the last update, which began at `start`. None is put later than `latest`. */
int bake_events_add(bake_events *events, const sinew_animator *animator, double start, double latest);

/* bake_record.c: plays the take. */

typedef struct bake_worn {
    bool at_start, now;
    bake_list toggle_times; /* floats */
} bake_worn;

typedef struct bake_recording {
    take_player *player;
    bake_worn *worn; /* by the take's model */
    sinew_clip *clip;
} bake_recording;

typedef struct bake_options {
    const char *name;
    bool travel; /* the root nodes carry the take's root motion */
    bool bare;   /* the take is a model that loops one clip */
} bake_options;

/* Free the recording even after a failure. */
int bake_record(const take_file *take, bake_options options, bake_recording *recording);
void bake_recording_free(bake_recording *recording);

#endif
