/*
 * The scenes whose snapshots are stored in 1.0/. They use only that release's API, and neither they nor their files may
 * ever change: a stored snapshot fits only the very definition that it was saved from.
 */
#ifndef SINEW_TESTS_RELEASE_SCENES_H
#define SINEW_TESTS_RELEASE_SCENES_H

#include <sinew/sinew.h>

#define RELEASE_FOLDER SOURCE_DIR "/tests/release/1.0/"

enum {
    SCENE_COUNT = 11,
    SCENE_FRAMES = 12,
    SCENE_FLOATS = 13 * 12 + 2 + 4 + 1 /* matrices, morph weights, root motion, and the number of events */
};

typedef struct scene {
    const char *name;
    void (*define)(sinew_animator *animator); /* what a game does again before it restores */
    void (*play)(sinew_animator *animator);   /* up to the moment that was saved */
    bool inertial;
    bool corrected; /* the release played it wrongly, so only its clocks compare */
    const char *model;
} scene;

extern const scene scenes[SCENE_COUNT];

sinew_animator *scene_open(const scene *which, sinew_simd simd);
#define SCENE_STEP 0.083

/* Notes the present frame, and those of the next second. */
void scene_play_on(sinew_animator *animator, float frames[SCENE_FRAMES][SCENE_FLOATS]);

#endif
