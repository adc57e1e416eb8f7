#include "cli/bake.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int list_tracks(bake_recording *recording) {
    const int nodes = sinew_rig_node_count(recording->rig), properties = sinew_rig_property_count(recording->rig);
    if (nodes == 0)
        return cli_fail("the model has no nodes to animate");
    bake_track *track = recording->tracks = calloc(4 * (size_t)nodes + (size_t)properties, sizeof *track);
    if (!track)
        return cli_fail("out of memory");
    for (int i = 0; i < nodes; i++) {
        const sinew_node_desc *node = sinew_rig_node(recording->rig, i);
        *track++ = (bake_track){SINEW_CHANNEL_TRANSLATION, i, 3, node->rest->translation, NULL};
        *track++ = (bake_track){SINEW_CHANNEL_ROTATION, i, 4, node->rest->rotation, NULL};
        *track++ = (bake_track){SINEW_CHANNEL_SCALE, i, 3, node->rest->scale, NULL};
        if (node->target_count)
            *track++ = (bake_track){SINEW_CHANNEL_WEIGHTS, i, node->target_count, node->target_weights, NULL};
    }
    for (int i = 0; i < properties; i++) {
        const sinew_property_desc *property = sinew_rig_property(recording->rig, i);
        /* glTF can only animate what it can point to. */
        if (property->name[0] == '/')
            *track++ = (bake_track){SINEW_CHANNEL_PROPERTY, i, property->width, property->rest, NULL};
        else
            cli_warn("the property \"%s\" is left out: it is not a part of the glTF file", property->name);
    }
    recording->track_count = (size_t)(track - recording->tracks);
    return CLI_OK;
}

static int list_times(bake_recording *recording, double fps) {
    recording->times = malloc((size_t)recording->frame_count * sizeof(float));
    if (!recording->times)
        return cli_fail("out of memory");
    for (int frame = 0; frame < recording->frame_count; frame++) {
        recording->times[frame] = (float)(frame / fps);
        if (frame && recording->times[frame] <= recording->times[frame - 1])
            return cli_fail("glTF's single-precision times cannot tell frame %d from the one before: lower --fps or "
                            "--duration",
                            frame);
    }
    return CLI_OK;
}

/* Gives a track its keys, all at rest. */
static int start_track(bake_recording *recording, bake_track *track) {
    const size_t frames = (size_t)recording->frame_count, key_size = (size_t)track->width * sizeof(float);
    if (key_size > (BAKE_MAX_BYTES - recording->byte_count) / frames)
        return cli_fail("the keys of %zu frames would be larger than the limit of 1 GiB: lower --fps or --duration",
                        frames);
    recording->byte_count += frames * key_size;
    /* NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): a take has a frame, and a track a width */
    track->values = malloc(frames * key_size);
    if (!track->values)
        return cli_fail("out of memory");
    for (size_t frame = 0; frame < frames; frame++)
        memcpy(track->values + frame * (size_t)track->width, track->rest, key_size);
    return CLI_OK;
}

/* Of a rotation's two quaternions, takes the one nearer to the key before, for players that do not check. */
static void align_sign(float *key) {
    const float *before = key - 4;
    if (key[0] * before[0] + key[1] * before[1] + key[2] * before[2] + key[3] * before[3] < 0)
        for (int i = 0; i < 4; i++)
            key[i] = -key[i];
}

static int record_key(bake_recording *recording, bake_track *track, int frame, const float *value) {
    bool moved = false;
    for (int i = 0; i < track->width; i++) {
        if (!isfinite(value[i]))
            return cli_fail("the pose at frame %d is too large for single precision", frame);
        moved |= value[i] != track->rest[i];
    }
    if (moved && !track->values)
        CLI_TRY(start_track(recording, track));
    if (!track->values)
        return CLI_OK;
    float *key = track->values + (size_t)frame * (size_t)track->width;
    memcpy(key, value, (size_t)track->width * sizeof(float));
    if (track->channel == SINEW_CHANNEL_ROTATION && frame > 0)
        align_sign(key);
    return CLI_OK;
}

static const float *track_value(const bake_track *track, const sinew_transform *locals, const sinew_pose *pose) {
    switch (track->channel) {
    case SINEW_CHANNEL_TRANSLATION:
        return locals[track->index].translation;
    case SINEW_CHANNEL_ROTATION:
        return locals[track->index].rotation;
    case SINEW_CHANNEL_SCALE:
        return locals[track->index].scale;
    case SINEW_CHANNEL_WEIGHTS:
        return sinew_pose_weights(pose, track->index);
    default:
        return sinew_pose_property(pose, track->index);
    }
}

static void carry(sinew_transform *root, const take_placement *placement) {
    const sinew_transform was = *root;
    const float *m = placement->matrix, *t = was.translation, *q = was.rotation;
    for (int i = 0; i < 3; i++)
        root->translation[i] = m[i] * t[0] + m[4 + i] * t[1] + m[8 + i] * t[2] + m[12 + i];
    const float s = sinf(placement->yaw / 2), c = cosf(placement->yaw / 2);
    const float turned[4] = {c * q[0] + s * q[2], c * q[1] + s * q[3], c * q[2] - s * q[0], c * q[3] - s * q[1]};
    memcpy(root->rotation, turned, sizeof turned);
}

static int record_frame(bake_recording *recording, take_player *player, bool travel, sinew_transform *locals) {
    const int nodes = sinew_rig_node_count(recording->rig);
    sinew_error error;
    CLI_TRY(cli_check(take_player_step(player, &error), &error));
    sinew_animator *animator = take_player_animator(player);
    CLI_TRY(cli_check(sinew_animator_local_pose(animator, locals, nodes, &error), &error));
    const take_placement placement = take_player_placement(player);
    for (int i = 0; travel && i < nodes; i++)
        if (sinew_rig_node(recording->rig, i)->parent < 0)
            carry(&locals[i], &placement);
    for (size_t i = 0; i < recording->track_count; i++) {
        bake_track *track = &recording->tracks[i];
        const float *value = track_value(track, locals, sinew_animator_pose(animator));
        CLI_TRY(record_key(recording, track, take_player_frame(player), value));
    }
    return CLI_OK;
}

static int record_frames(bake_recording *recording, take_player *player, bool travel) {
    sinew_transform *locals = malloc((size_t)sinew_rig_node_count(recording->rig) * sizeof *locals);
    if (!locals)
        return cli_fail("out of memory");
    int status = CLI_OK;
    for (int frame = 0; status == CLI_OK && frame < recording->frame_count; frame++)
        status = record_frame(recording, player, travel, locals);
    free(locals);
    if (!travel && sinew_graph_root_motion(sinew_animator_graph(take_player_animator(player)), NULL))
        cli_warn("the clip stays in place; --root-motion keeps the take's travel");
    return status;
}

int bake_record(const take_file *take, bool travel, bake_recording *recording) {
    recording->rig = sinew_model_rig(take_model(take, 0));
    recording->frame_count = take_frame_count(take);
    CLI_TRY(list_tracks(recording));
    CLI_TRY(list_times(recording, take_fps(take)));

    take_player *player = NULL;
    sinew_error error;
    CLI_TRY(cli_check(take_player_create(take, &player, &error), &error));
    const int status = record_frames(recording, player, travel);
    take_player_destroy(player);
    /* A glTF animation needs a channel, even if nothing moves. */
    return status == CLI_OK && recording->byte_count == 0 ? start_track(recording, recording->tracks) : status;
}

void bake_recording_free(bake_recording *recording) {
    for (size_t i = 0; i < recording->track_count; i++)
        free(recording->tracks[i].values);
    free(recording->tracks);
    free(recording->times);
}
