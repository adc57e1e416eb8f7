#include "asset/root_path.h"

#include "asset/compressed.h"
#include "asset/graph.h"
#include "asset/sample.h"
#include "base/error.h"

#include <sinew/root_motion.h>

/* The uprightness at 70 degrees of tilt, down to which a key's twist pins the heading. */
#define PINNED 0.671
/* At 120 degrees: a clip that is never upright and starts past this has no twist to start from. */
#define OVERTURNED 0.25
/* At 10 degrees: a clip whose last key is its first, turned about +Y and tilted by less, is a loop. */
#define SAME_TILT 0.992
/* Seconds by which a step is reached early, as rounding may leave a frame just short of its key. */
#define STEP_REACH 1e-5

struct sn_root_path {
    sn_root_path *next;
    int node;
    bool turns;         /* the yaw is taken */
    unsigned travel;    /* whichever parts are taken */
    int heading_count;  /* by rotation key; 0 if the node stays upright and within a quarter turn */
    sn_track tracks[2]; /* translation and rotation, without keys where the clip has none */
    float *keys[2];     /* of those tracks, where they had to be decompressed */
    double headings[];
};

static void **list_of(const sinew_clip *clip) {
    return (void **)&(clip->owner ? clip->owner : clip)->root_paths;
}

const sn_root_path *sn_root_path_of(const sn_root *root, const sinew_clip *clip) {
    const sn_root_path *path = sn_atomic_load_pointer(list_of(clip));
    while (path && (path->node != root->node || path->turns != ((root->parts & SINEW_ROOT_YAW) != 0)))
        path = path->next;
    return path;
}

void sn_root_paths_free(const sinew_clip *clip) {
    for (sn_root_path *path = clip->root_paths, *next; path; path = next) {
        next = path->next;
        for (int channel = 0; channel < 2; channel++)
            sn_free(&clip->arena->allocator, path->keys[channel]);
        sn_free(&clip->arena->allocator, path);
    }
}

bool sn_root_path_covers(const sn_root_path *path, int channel) {
    return path->tracks[channel].key_count;
}

unsigned sn_root_path_travel(const sn_root *root, const sn_root_path *path) {
    return path->travel & root->parts;
}

bool sn_root_path_steps(const sn_root_path *path) {
    for (int channel = 0; channel < 2; channel++)
        if (path->tracks[channel].key_count > 1 && path->tracks[channel].interpolation == SINEW_INTERPOLATION_STEP)
            return true;
    return false;
}

static bool varies(const sn_track *track, int component) {
    const bool cubic = track->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE;
    for (int key = 0; key < track->key_count; key++)
        if (sn_track_value(track, key, SN_KEY_VALUE, component) != sn_track_value(track, 0, SN_KEY_VALUE, component) ||
            (cubic && (sn_track_value(track, key, SN_IN_TANGENT, component) != 0 ||
                       sn_track_value(track, key, SN_OUT_TANGENT, component) != 0)))
            return true;
    return false;
}

static unsigned find_travel(const sn_root *root, const sn_track *tracks) {
    for (int k = 0; k < 4; k++)
        if (varies(&tracks[SN_ROTATION], k))
            return SINEW_ROOT_X | SINEW_ROOT_Y | SINEW_ROOT_Z | SINEW_ROOT_YAW;
    unsigned travel = 0;
    for (int k = 0; k < 3; k++)
        for (int axis = varies(&tracks[SN_TRANSLATION], k) ? 0 : 3; axis < 3; axis++)
            travel |= (unsigned)(root->to_model[4 * axis + k] != 0) << axis;
    return travel;
}

static sn_quat change_at_key(const sn_root *root, const sn_track *track, int key) {
    float rotation[4];
    for (int k = 0; k < 4; k++)
        rotation[k] = sn_track_value(track, key, SN_KEY_VALUE, k);
    return sn_quat_normalize(sn_root_change(root, rotation));
}

static bool stays_upright_and_ahead(const sn_root *root, const sn_track *track) {
    for (int key = 0; key < track->key_count; key++) {
        const sn_quat change = change_at_key(root, track, key);
        if (sn_root_uprightness(root, change) < SN_UPRIGHT || fabs(sn_dot(change.v, root->yaw_axis)) > fabs(change.w))
            return false;
    }
    return true;
}

/* The angular velocity about the vertical, summed from a key to the next. */
static double turn_after(const sn_root *root, const sn_track *track, int key) {
    /* Going by the middle tells which way round a step of half a turn goes. */
    const int parts = track->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE ? 4 : 2;
    const double start = sn_track_time(track, key);
    const double span = sn_track_time(track, key + 1) - start;
    sn_quat last = change_at_key(root, track, key);
    double turn = 0;
    for (int part = span > 0 ? 1 : parts; part <= parts; part++) {
        float rotation[4];
        if (part < parts)
            sn_track_sample(track, start + span * part / parts, rotation);
        const sn_quat next = part < parts ? sn_root_change(root, rotation) : change_at_key(root, track, key + 1);
        turn += sn_dot(sn_quat_log(sn_quat_multiply(next, sn_quat_inverse(last))), root->yaw_axis);
        last = next;
    }
    return turn;
}

/* Moves a key's heading to `wanted`, give or take whole turns, and spreads the change over the keys since `pinned`. */
static void pin(double *headings, int pinned, int key, double wanted) {
    const double change = sn_angle_near(wanted, headings[key]) - headings[key];
    for (int i = pinned + 1; i <= key; i++)
        headings[i] += pinned < 0 ? change : change * (i - pinned) / (key - pinned);
}

/* The heading follows the turning about the vertical, and is pinned to the twist wherever that can be trusted. */
static void find_headings(const sn_root *root, const sn_track *track, double *headings) {
    const int last = track->key_count - 1;
    const sn_quat first = change_at_key(root, track, 0);
    headings[0] = sn_root_uprightness(root, first) > OVERTURNED ? sn_angle_near(sn_root_twist(root, first), 0) : 0;
    int pinned = -1;
    for (int key = 0; key <= last; key++) {
        if (key > 0)
            headings[key] = headings[key - 1] + turn_after(root, track, key - 1);
        const sn_quat change = change_at_key(root, track, key);
        if (sn_root_uprightness(root, change) > PINNED) {
            pin(headings, pinned, key, sn_root_twist(root, change));
            pinned = key;
        }
    }
    /* A wobble sums to a little turning, which would steer a crawl or a swim off its course loop after loop. */
    const sn_quat whole = sn_quat_multiply(change_at_key(root, track, last), sn_quat_inverse(first));
    if (pinned < last && last > 0 && sn_root_uprightness(root, whole) > SAME_TILT)
        pin(headings, SN_MAX(pinned, 0), last, headings[0] + sn_root_twist(root, whole));
}

/* False without memory. */
static bool find_track(const sinew_clip *clip, sn_root_path *path, int channel) {
    if (clip->curves.compressed)
        return sn_compressed_root_track(clip, path->node, channel, &path->keys[channel], &path->tracks[channel]);
    sn_clip_track(clip, path->node, channel, &path->tracks[channel]);
    return true;
}

sinew_status sn_root_path_prepare(const sn_root *root, const sinew_clip *clip, sinew_error *error) {
    if (sn_root_path_of(root, clip))
        return SINEW_OK;
    const sinew_allocator *allocator = &clip->arena->allocator;
    sn_root_path head = {.node = root->node, .turns = root->parts & SINEW_ROOT_YAW};
    const bool found = find_track(clip, &head, SN_TRANSLATION) && (!head.turns || find_track(clip, &head, SN_ROTATION));
    const sn_track *turning = &head.tracks[SN_ROTATION];
    head.heading_count = stays_upright_and_ahead(root, turning) ? 0 : turning->key_count;
    sn_root_path *path =
        found ? sn_allocate(allocator, 1, sizeof head + (size_t)head.heading_count * sizeof(double)) : NULL;
    if (!path) {
        for (int channel = 0; channel < 2; channel++)
            sn_free(allocator, head.keys[channel]);
        return sn_fail_memory(error);
    }
    *path = head;
    path->travel = find_travel(root, path->tracks);
    if (path->heading_count)
        find_headings(root, turning, path->headings);
    /* Two threads may both add the same path, which does no harm. */
    do
        path->next = sn_atomic_load_pointer(list_of(clip));
    while (!sn_atomic_swap_pointer(list_of(clip), path->next, path));
    return SINEW_OK;
}

static double time_on(const sn_track *track, double time) {
    return track->interpolation == SINEW_INTERPOLATION_STEP && time > 0 ? time + STEP_REACH : time;
}

static double heading_at(const sn_root_path *path, double time) {
    const sn_track *track = &path->tracks[SN_ROTATION];
    const int key = sn_track_key(track, time);
    const double start = sn_track_time(track, key);
    if (key + 1 == track->key_count || time <= start || track->interpolation == SINEW_INTERPOLATION_STEP)
        return path->headings[key];
    const double fraction = (time - start) / (sn_track_time(track, key + 1) - start);
    return path->headings[key] + (path->headings[key + 1] - path->headings[key]) * fraction;
}

sn_root_place sn_root_path_at(const sn_root *root, const sn_root_path *path, double time) {
    const sn_track *moving = &path->tracks[SN_TRANSLATION];
    const sn_track *turning = &path->tracks[SN_ROTATION];
    sn_root_place place = {.yaw = 0};
    memcpy(place.translation, root->rest->translation, sizeof place.translation);
    if (moving->key_count)
        sn_track_sample(moving, time_on(moving, time), place.translation);
    if (!turning->key_count)
        return place;
    float rotation[4];
    sn_track_sample(turning, time_on(turning, time), rotation);
    const sn_quat change = sn_root_change(root, rotation);
    place.heading =
        path->heading_count ? heading_at(path, time_on(turning, time)) : sn_angle_near(sn_root_twist(root, change), 0);
    place.yaw = path->heading_count ? sn_root_yaw(root, change, place.heading) : place.heading;
    return place;
}

sinew_status sinew_clip_root_motion(const sinew_clip *clip, int node, unsigned parts, double time,
                                    sinew_transform *in_place, float translation[3], float *yaw, sinew_error *error) {
    if (!clip)
        return sn_fail_null(error, "the clip");
    sn_root root;
    SN_TRY(sn_check_index("node", node, clip->rig->node_count, error));
    SN_TRY(sn_check_root_parts(parts, error));
    SN_TRY(sn_check_finite("time", time, error));
    SN_TRY(sn_root_make(&root, clip->rig, node, parts, error));
    SN_TRY(sn_root_path_prepare(&root, clip, error));
    time = sn_clamp(time, 0, clip->duration);
    const sn_root_place place = sn_root_path_at(&root, sn_root_path_of(&root, clip), time);
    const sn_move frame = sn_root_frame(&root, place.translation, place.yaw);
    if (in_place) {
        *in_place = sn_clip_transform(clip, node, time);
        memcpy(in_place->translation, place.translation, sizeof place.translation);
        sn_root_remove(&root, frame, in_place);
    }
    if (translation)
        sn_vec3_store(translation, frame.translation);
    if (yaw)
        *yaw = (float)frame.yaw;
    return SINEW_OK;
}
