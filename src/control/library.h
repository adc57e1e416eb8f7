/*
 * An animator's clips, by index and by name, each with the state that plays it outside the graph. Definitions share a
 * library, so that an edit costs nothing for each clip. It changes only while one animator alone holds it.
 */
#ifndef SINEW_CONTROL_LIBRARY_H
#define SINEW_CONTROL_LIBRARY_H

#include "asset/model.h"
#include "control/machine.h"

enum {
    SN_MOST_CLIPS = UINT16_MAX
};

/* Names, and the clip or -1 that each leads to. */
typedef struct sn_clip_names {
    sn_names names;
    int *clips;
} sn_clip_names;

typedef struct sn_library {
    sn_asset asset;
    int count, capacity;
    const sinew_clip **clips;
    sn_bound_state *direct;
    sn_clip_names own, aliases;
    bool borrows_names; /* `own` is the model's, until the first change */
    int spanned_count;  /* of clips with an event that spans a time */
    uint64_t fingerprint;
} sn_library;

/* What sn_library_put() did. */
typedef struct sn_library_change {
    int index;
    const sinew_clip *replaced; /* the caller's to release; NULL if the clip is a new one */
    int name, namesake;         /* the number of its name, and the clip or -1 that this led to before */
} sn_library_change;

/* A model's clips. The model must outlive it. These two give NULL without memory. */
sn_library *sn_library_create(const sinew_model *model);
sn_library *sn_library_copy(const sn_library *source);
void sn_library_release(const sn_library *library);

/*
 * Adds a clip, or replaces the one with its name. Two of one name are both kept if their aliases differ, and the name
 * then leads to the one put last, unless that only changed its events.
 */
sinew_status sn_library_put(sn_library *library, const sinew_clip *clip, sn_library_change *change, sinew_error *error);
/* Takes the last change back, and its `replaced` with it. */
void sn_library_undo(sn_library *library, const sn_library_change *change);

/* Gives the clips the graph's events, in a copy if it has any. The result is the caller's to release, also on failure.
 */
sinew_status sn_library_with_events(const sn_library *library, const sinew_graph *graph, const sn_library **result,
                                    sinew_error *error);

/* By name, else by alias; or -1. */
int sn_library_find(const sn_library *library, const char *name);
/* The same, with an error that suggests the nearest name. `library` may be NULL. */
int sn_library_require(const sn_library *library, const char *name, sinew_error *error);

#endif
