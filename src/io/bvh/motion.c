/* The MOTION section. Its frames are counted first, as the count in a file's heading is often wrong. */
#include "base/vector.h"
#include "io/bvh/bvh.h"
#include "io/import/decimal.h"

#include <limits.h>

#define LONGEST_MOTION 1e9 /* seconds, as for any clip */

typedef struct heading {
    double frames, frame_time;
    const char *frames_at, *frame_time_at;
} heading;

/* Where a joint's next keys go, for each channel that it has. */
typedef struct joint_keys {
    float *next[3];
} joint_keys;

static bool pass_word(sn_bvh *bvh, const char *capitals, const char *wanted) {
    const sn_bvh_word word = sn_bvh_next(bvh);
    return sn_bvh_is(word, capitals) || sn_bvh_unexpected(bvh, word, wanted);
}

static bool read_after_colon(sn_bvh *bvh, const char *wanted, double *number, const char **where) {
    if (sn_bvh_skip(bvh) && *bvh->at == ':')
        bvh->at++;
    *where = bvh->at;
    return sn_bvh_number(bvh, wanted, 1, number);
}

static bool read_heading(sn_bvh *bvh, heading *head) {
    if (!pass_word(bvh, "FRAMES", "\"Frames:\"") ||
        !read_after_colon(bvh, "the number of frames", &head->frames, &head->frames_at))
        return false;
    const sn_bvh_word word = sn_bvh_next(bvh);
    if (!sn_bvh_is(word, "FRAME") && !sn_bvh_is(word, "FRAMETIME"))
        return sn_bvh_unexpected(bvh, word, "\"Frame Time:\"");
    return (sn_bvh_is(word, "FRAMETIME") || pass_word(bvh, "TIME", "\"Frame Time:\"")) &&
           read_after_colon(bvh, "the seconds that a frame lasts", &head->frame_time, &head->frame_time_at);
}

/* Passes the rest of a line, and counts its words. One that the end of the file cuts off is left out. */
static size_t count_words(sn_bvh *bvh) {
    size_t count = 0;
    const char *at = bvh->at;
    while (at < bvh->end && !sn_bvh_ends_line(*at)) {
        const char *word = at;
        if (sn_bvh_starts_comment(bvh, word))
            break;
        while (at < bvh->end && !sn_bvh_is_blank(*at))
            at++;
        double number;
        count += at > word && (at < bvh->end || sn_read_decimal(word, at, true, &number));
        at += at == word;
    }
    bvh->at = at;
    return count;
}

static void fail_line(sn_bvh *bvh, const char *line, size_t count) {
    sn_import_stop(bvh->import, SINEW_ERROR_DATA, line, "this frame has %zu values, but the joints have %zu channels",
                   count, bvh->channel_count);
}

/* A frame ends where a line does. It may take several lines, but only if the heading's count bears that out. */
static size_t count_frames(sn_bvh bvh, const heading *head) {
    size_t frames = 0;
    size_t values = 0; /* of the frame so far */
    bool wrapped = false;
    const char *odd_line = NULL; /* the first that is not one frame */
    size_t odd_count = 0;
    while (values <= bvh.channel_count && sn_bvh_skip(&bvh)) {
        const char *line = bvh.at;
        const size_t count = count_words(&bvh);
        if (!odd_line && count != bvh.channel_count) {
            odd_line = line;
            odd_count = count;
        }
        wrapped |= values > 0;
        values += count;
        if (count && values == bvh.channel_count) {
            frames++;
            values = 0;
        }
    }
    if (values > bvh.channel_count || (wrapped && (double)frames != head->frames) || (odd_line && !frames))
        fail_line(&bvh, odd_line, odd_count);
    else if (values)
        sn_import_warn(bvh.import, bvh.end - 1, "the last frame is cut short, and is left out; %zu are played", frames);
    else if ((double)frames != head->frames && bvh.channel_count)
        sn_import_warn(bvh.import, head->frames_at, "the count of frames is given as %s, but is %zu; the lines decide",
                       sn_number(head->frames).text, frames);
    return frames;
}

static bool check_length(sn_bvh *bvh, const heading *head, size_t frames) {
    if (frames > 1 && head->frame_time <= 0)
        return sn_import_fail(bvh->import, head->frame_time_at, "the frame time is %s, and must be more than 0",
                              sn_number(head->frame_time).text);
    if (frames > INT_MAX || (double)(frames - 1) * head->frame_time > LONGEST_MOTION)
        sn_import_stop(bvh->import, SINEW_ERROR_LIMIT, head->frame_time_at,
                       "%zu such frames are past the limit of a clip's length", frames);
    return sn_import_ok(bvh->import);
}

/* Gives the clip a curve for each kind of channel that a joint has, with the keys of `model` but no values yet. */
static void add_curves(sn_bvh *bvh, const sn_bvh_joint *joint, sinew_curve_desc model, sinew_curve_desc *curves,
                       int *count, joint_keys *keys) {
    for (int i = 0; i < joint->channel_count; i++) {
        const int channel = joint->channels[i].channel;
        const int width = channel == SINEW_CHANNEL_ROTATION ? 4 : 3;
        if (keys->next[channel] ||
            !sn_import_spend_curve(bvh->import, bvh->at, (uint64_t)model.key_count, width, model.interpolation))
            continue;
        model.channel = (sinew_channel)channel;
        model.index = joint->node;
        model.value_count = (size_t)model.key_count * (size_t)width;
        model.values = keys->next[channel] = SN_IMPORT_TAKE(bvh->import, bvh->at, float, model.value_count);
        curves[(*count)++] = model;
    }
}

static sn_quat turn_about(int axis, double radians) {
    const double sine = sin(radians / 2);
    return (sn_quat){{axis == 0 ? sine : 0, axis == 1 ? sine : 0, axis == 2 ? sine : 0}, cos(radians / 2)};
}

static void append_key(float **next, const float *value, size_t width) {
    if (*next)
        *next = (float *)memcpy(*next, value, width * sizeof *value) + width;
}

static bool read_joint_key(sn_bvh *bvh, const sn_bvh_joint *joint, joint_keys *keys, bool first) {
    const double factors[] = {
        [SINEW_CHANNEL_TRANSLATION] = bvh->metres, [SINEW_CHANNEL_ROTATION] = SN_PI / 180, [SINEW_CHANNEL_SCALE] = 1};
    sinew_transform local = bvh->import->rests[joint->node];
    sn_quat turn = SN_NO_TURN;
    for (int i = 0; i < joint->channel_count; i++) {
        const int channel = joint->channels[i].channel;
        const int axis = joint->channels[i].axis;
        double value = 0;
        if (!sn_bvh_number(bvh, "a number", factors[channel], &value))
            return false;
        if (channel == SINEW_CHANNEL_ROTATION)
            turn = sn_quat_multiply(turn, turn_about(axis, value));
        else
            (channel == SINEW_CHANNEL_SCALE ? local.scale : local.translation)[axis] = (float)value;
    }
    /* Angles jump at ±180° and at gimbal lock where the joint does not, so each key keeps to the side of the last. */
    const float *rotations = keys->next[SINEW_CHANNEL_ROTATION];
    const sn_quat before = first || !rotations ? SN_NO_TURN : sn_quat_load(rotations - 4);
    sn_quat_store(local.rotation, sn_quat_dot(before, turn) < 0 ? sn_quat_scale(turn, -1) : turn);
    append_key(&keys->next[SINEW_CHANNEL_TRANSLATION], local.translation, 3);
    append_key(&keys->next[SINEW_CHANNEL_ROTATION], local.rotation, 4);
    append_key(&keys->next[SINEW_CHANNEL_SCALE], local.scale, 3);
    return true;
}

static bool read_frames(sn_bvh *bvh, int frames, double frame_time) {
    sn_import *import = bvh->import;
    sn_bvh_skip(bvh);
    float *times = SN_IMPORT_TAKE(import, bvh->at, float, frames);
    joint_keys *keys = SN_IMPORT_TAKE(import, bvh->at, joint_keys, bvh->joint_count);
    sinew_curve_desc *curves = SN_IMPORT_TAKE(import, bvh->at, sinew_curve_desc, 3 * (uint64_t)bvh->joint_count);
    sinew_clip_desc *clip = sn_import_add_clip(import, bvh->at, sn_import_file_stem(import));
    if (!times || !keys || !curves || !clip)
        return false;
    clip->curves = curves;
    const sinew_curve_desc model = {.size = sizeof model, .key_count = frames, .times = times};
    for (int i = 0; i < bvh->joint_count; i++)
        add_curves(bvh, &bvh->joints[i], model, curves, &clip->curve_count, &keys[i]);
    for (int frame = 0; frame < frames && sn_import_ok(import); frame++) {
        times[frame] = frame ? (float)(frame * frame_time) : 0;
        for (int i = 0; i < bvh->joint_count; i++)
            if (!read_joint_key(bvh, &bvh->joints[i], &keys[i], frame == 0))
                return false;
    }
    return sn_import_ok(import);
}

bool sn_bvh_read_motion(sn_bvh *bvh) {
    heading head = {0};
    const size_t frames = read_heading(bvh, &head) ? count_frames(*bvh, &head) : 0;
    if (!frames)
        return sn_import_ok(bvh->import);
    return check_length(bvh, &head, frames) && read_frames(bvh, (int)frames, head.frame_time);
}
