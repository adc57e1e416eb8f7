/*
 * Builds a character in a few lines: nodes, then clips, then a graph, and then start(). Whatever it makes is freed
 * when the test ends.
 */
#ifndef SINEW_TESTS_FEATURES_KIT_H
#define SINEW_TESTS_FEATURES_KIT_H

#include "features/space.h"

#include <sinew/sinew.h>

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))

/* A test that runs once on each SIMD path of this machine. */
#define FEATURE(name)               \
    static void name##_once(void);  \
    TEST(name) {                    \
        on_every_path(name##_once); \
    }                               \
    static void name##_once(void)

void on_every_path(void (*test)(void));
/* Forgets the character so far. Its animators live on. */
void next_character(void);

void store(float *out, vec a);
sinew_transform transform_of(vec origin, vec turn, vec scale);

/* `parent` is an earlier node, or NULL. */
void node_with(const char *name, const char *parent, vec origin, vec turn, vec scale);
void node(const char *name, const char *parent, vec origin);
/* Gives the last node morph targets. The names must last. */
void targets(const char *const *names, int count);
/* `on_node` may be NULL. */
void property(const char *name, int width, vec rest, const char *on_node);
const sinew_rig *rig(void);

/* Starts a clip, to which the next curves and events go. */
void clip(const char *name, double seconds);
/* Keys spread evenly over the clip. A rotation's are turns, and a morph weight's are for the node's first target. */
void curve(const char *name, sinew_channel channel, sinew_interpolation interpolation, const vec *keys, int count);
/* A linear rotation curve whose keys are these frames' axes. */
void orient(const char *name, const frame *keys, int count);
void event(const char *name, double time);
void span(const char *name, double time, double end_time);

#define CURVE(name, channel, ...) \
    curve(name, channel, SINEW_INTERPOLATION_LINEAR, (const vec[]){__VA_ARGS__}, COUNT(((const vec[]){__VA_ARGS__})))
#define MOVE(name, ...) CURVE(name, SINEW_CHANNEL_TRANSLATION, __VA_ARGS__)
#define TURN(name, ...) CURVE(name, SINEW_CHANNEL_ROTATION, __VA_ARGS__)

sinew_graph_builder *builder(void);

#define ADD(kind, ...) \
    assert_ok(sinew_graph_add_##kind(builder(), SINEW_WITH(sinew_##kind##_desc, __VA_ARGS__), &error))
#define LAYER(weight, ...) \
    assert_ok(sinew_graph_add_layer(builder(), SINEW_WITH(sinew_layer_desc, __VA_ARGS__), weight, &error))
#define STATE(speed, ...) \
    assert_ok(sinew_graph_add_state(builder(), SINEW_WITH(sinew_state_desc, __VA_ARGS__), speed, &error))
#define CHILD(speed, ...) \
    assert_ok(sinew_graph_add_child(builder(), -1, SINEW_WITH(sinew_child_desc, __VA_ARGS__), speed, NULL, &error))
/* For LAYER: masks it to a subtree. */
#define BELOW(name) \
    .masked = true, .mask_count = 1, .mask = SINEW_WITH(sinew_mask_entry, .path = (name), .children = true)

/* A layer at full weight with one state, both named after a clip. */
void playing(const char *clip_name);
const sinew_mask *subtree(const char *name);

/* The test's path. */
sinew_simd simd_path(void);
/* An animator on the test's path, after an update by no time. */
sinew_animator *start(void);
sinew_animator *start_with(sinew_animator_options options);

void update(sinew_animator *animator, double dt);
void set(sinew_animator *animator, const char *parameter, double value);
void go(sinew_animator *animator, int layer, const char *state, double fade, bool inertial);
void play(sinew_animator *animator, const char *clip_name, sinew_playback playback);
void shoot(sinew_animator *animator, int layer, const char *clip_name, double fade_in, double fade_out);
/* The last update's first event of a type, or NULL. */
const sinew_event *first_event(const sinew_animator *animator, sinew_event_type type);

/* Where a host has put a character by its root motion. */
typedef struct journey {
    vec position;
    double heading;
} journey;

void follow(journey *way, const sinew_animator *animator);
const sinew_clip *clip_of(const sinew_animator *animator, const char *name);
int node_index(const char *name);

frame frame_in(const sinew_pose *pose, const char *name);
frame posed(const sinew_animator *animator, const char *name);
vec place(const sinew_animator *animator, const char *name);
/* The weight of a node's first morph target. */
double morph(const sinew_animator *animator, const char *name);

int attachment_tests(void);
int constraint_tests(void);
int controller_tests(void);
int edit_tests(void);
int fade_tests(void);
int heading_tests(void);
int inertial_tests(void);
int local_pose_tests(void);
int marker_tests(void);
int model_space_tests(void);
int one_shot_tests(void);
int pose_input_tests(void);
int property_tests(void);
int reference_tests(void);
int root_motion_tests(void);
int snapshot_tests(void);
int step_tests(void);
int warp_tests(void);

#endif
