/* In place of the readers of compressed clips. With nothing here to make or open one, every clip is of floats. */
#include "asset/compressed.h"

#include <sinew/compress.h>

sinew_status sn_clip_as_floats(const sinew_clip *clip, sinew_clip **floats, sinew_error *error) {
    (void)error;
    *floats = sinew_clip_retain(clip);
    return SINEW_OK;
}

bool sn_compressed_root_track(const sinew_clip *clip, int node, int channel, float **keys, sn_track *track) {
    (void)clip, (void)node, (void)channel, (void)keys, (void)track;
    __builtin_trap();
}

bool sn_compressed_track_near(const sinew_clip *clip, int node, int channel, float time, sn_key_room *room,
                              sn_track *track) {
    (void)clip, (void)node, (void)channel, (void)time, (void)room, (void)track;
    __builtin_trap();
}

sn_track sn_stream_track_near(const sn_stream *stream, int curve, float time, sn_key_room *room) {
    (void)stream, (void)curve, (void)time, (void)room;
    __builtin_trap();
}

float sn_compressed_reach_key(const sn_compressed *block, float time, float limit) {
    (void)block, (void)time, (void)limit;
    __builtin_trap();
}

sinew_status sn_compressed_open(sinew_clip *clip, const void *bytes, size_t size, sn_arena *arena, sinew_error *error) {
    (void)clip, (void)bytes, (void)size, (void)arena, (void)error;
    __builtin_trap();
}

const void *sinew_clip_compressed_curves(const sinew_clip *clip, size_t *size) {
    (void)clip, (void)size;
    __builtin_trap();
}

unsigned sn_compressed_stepped_rotations(const sinew_clip *clip, int tile) {
    (void)clip, (void)tile;
    __builtin_trap();
}
