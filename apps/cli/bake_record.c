/* Plays a take frame by frame. Copies of its animator, stopped part of the way through a frame, find the jumps. */
#include "cli/bake.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_DRIFT 2.5e-4 /* seconds */

enum {
    MOST_JUMPS = 1024 /* in one frame */
};

typedef struct recorder {
    bake_recording *result;
    take_player *player;
    bake_options options;
    bake_tracks tracks;
    bake_stretches stretches;
    bake_events events;
    float *last, *before, *after; /* rows: the frame before, and the two sides of a jump */
    bool lost_jumps;
} recorder;

/* From one frame to the next. */
typedef struct interval {
    double start, end;
    double slack; /* a few steps of a float: the least that a jump keeps from a frame */
    bool last;
    bool ends_clip; /* a bare model's clip stops here, instead of starting again */
} interval;

static void carry(sinew_transform *root, const float position[3], float yaw) {
    const sinew_transform was = *root;
    const float *t = was.translation, *q = was.rotation;
    const float s = sinf(yaw / 2), c = cosf(yaw / 2);
    *root = (sinew_transform){{position[0] + t[0] * cosf(yaw) + t[2] * sinf(yaw), position[1] + t[1],
                               position[2] + t[2] * cosf(yaw) - t[0] * sinf(yaw)},
                              {c * q[0] + s * q[2], c * q[1] + s * q[3], c * q[2] - s * q[0], c * q[3] - s * q[1]},
                              {was.scale[0], was.scale[1], was.scale[2]}};
}

/* The take's placement does not yet have the root motion of a probe's update. */
static int read_row(const recorder *r, sinew_animator *animator, bool probe, float *row) {
    const sinew_rig *rig = r->tracks.rig;
    const int nodes = sinew_rig_node_count(rig);
    sinew_transform *locals = (sinew_transform *)row;
    sinew_error error;
    CLI_TRY(cli_check(sinew_animator_local_pose(animator, locals, nodes, &error), &error));
    memcpy(locals + nodes, sinew_animator_pose(animator)->values, (size_t)sinew_rig_value_count(rig) * sizeof(float));
    const take_placement placement = take_player_placement(r->player);
    float moved[3], turned;
    sinew_animator_root_delta(animator, moved, &turned);
    for (int i = 0; r->options.travel && i < nodes; i++) {
        if (sinew_rig_node(rig, i)->parent >= 0)
            continue;
        if (probe)
            carry(&locals[i], moved, turned);
        carry(&locals[i], placement.position, placement.yaw);
    }
    return CLI_OK;
}

/* Where an update by `dt` would leave an animator. Either result may be NULL. */
static int probe(recorder *r, const sinew_animator *from, double dt, uint64_t *stretch, float *row) {
    sinew_animator *copy = NULL;
    sinew_error error;
    CLI_TRY(cli_check(sinew_animator_clone(from, &copy, &error), &error));
    int status = cli_check((row ? sinew_animator_update : sinew_animator_advance)(copy, dt, &error), &error);
    if (status == CLI_OK && stretch)
        status = bake_stretch_of(&r->stretches, copy, stretch);
    if (status == CLI_OK && row)
        status = read_row(r, copy, true, row);
    sinew_animator_destroy(copy);
    return status;
}

/* A player that drifts, or that reaches ahead for steps as sinew does, must still show the frame before a jump. */
static double earliest_jump(const interval *span) {
    return span->start + fmax(span->slack, fmin(MOST_DRIFT, (span->end - span->start) / 4));
}

/* It comes a little early, so that a player has passed it at the very instant. Frames may be too close to have one. */
static int add_jump(recorder *r, const interval *span, double offset, const float *before, const float *after) {
    const double earliest = earliest_jump(span), latest = span->end - span->slack;
    const double time = fmin(fmax(span->start + offset - span->slack / 2, earliest), latest);
    return earliest > latest ? CLI_OK : bake_tracks_add_jump(&r->tracks, (float)time, before, after);
}

/* Halves its way to the end of each stretch of the coming update. `stretch` is the first, and `r->after` its pose. */
static int find_jumps(recorder *r, const interval *span, const sinew_animator *animator, uint64_t stretch, double dt) {
    uint64_t final;
    CLI_TRY(probe(r, animator, dt, &final, NULL));
    double low = 0;
    for (int count = 0; stretch != final && low < dt && !r->lost_jumps; count++) {
        double high = dt;
        while (high - low > span->slack / 2) {
            uint64_t found;
            CLI_TRY(probe(r, animator, (low + high) / 2, &found, NULL));
            *(found == stretch ? &low : &high) = (low + high) / 2;
        }
        if (low > 0)
            CLI_TRY(probe(r, animator, low, NULL, r->before));
        else
            memcpy(r->before, r->after, r->tracks.row_floats * sizeof(float));
        CLI_TRY(probe(r, animator, high, &stretch, r->after));
        CLI_TRY(add_jump(r, span, low, r->before, r->after));
        low = high;
        r->lost_jumps = count == MOST_JUMPS;
    }
    return CLI_OK;
}

static int note_attachments(const recorder *r, const interval *span) {
    for (int i = 1; i < take_model_count(take_player_take(r->player)); i++) {
        bake_worn *worn = &r->result->worn[i];
        const bool now = take_player_pose(r->player, i) != NULL;
        if (!span)
            worn->at_start = now;
        else if (now != worn->now)
            CLI_TRY(
                bake_append(&worn->toggle_times, &(float){(float)fmin(earliest_jump(span), span->end)}, sizeof(float)));
        worn->now = now;
    }
    return CLI_OK;
}

/* An event on a frame fires in the update after it, so one that fired in the update before moves just inside that. */
static int note_events(recorder *r, const interval *span) {
    const double latest = span->last ? span->end : fmax(span->end - span->slack, span->start);
    return bake_events_add(&r->events, take_player_animator(r->player), span->start, latest);
}

static int add_frame(recorder *r, double time) {
    CLI_TRY(read_row(r, take_player_animator(r->player), false, r->last));
    return bake_tracks_add_frame(&r->tracks, (float)time, r->last);
}

/* Shows the last pose of a clip that has just wrapped. `r->before` is its pose a moment earlier. */
static int hold_last_pose(recorder *r, const interval *span) {
    sinew_animator *animator = take_player_animator(r->player);
    sinew_playing playing = {0};
    sinew_layer_playing_clips(animator, 0, &playing, 1);
    sinew_error error;
    CLI_TRY(cli_check(sinew_layer_play_clip(animator, 0, playing.clip, SINEW_PLAYBACK_ONCE_FORWARD, 1,
                                            SINEW_WITH(sinew_play_options, .offset = 1), &error),
                      &error));
    sinew_animator_evaluate(animator);
    CLI_TRY(read_row(r, animator, false, r->after));
    return add_jump(r, span, span->end - span->start, r->before, r->after);
}

static int record_interval(recorder *r, const interval *span) {
    sinew_animator *animator = take_player_animator(r->player);
    sinew_error error;
    /* The commands that are due act before any time passes. */
    double dt = 0;
    uint64_t stretch;
    CLI_TRY(cli_check(take_player_begin_advance(r->player, &dt, &error), &error));
    CLI_TRY(note_attachments(r, span));
    CLI_TRY(probe(r, animator, 0, &stretch, r->after));
    CLI_TRY(add_jump(r, span, 0, r->last, r->after));

    dt = span->end - span->start;
    CLI_TRY(cli_check((span->ends_clip ? take_player_begin_advance : take_player_begin_step)(r->player, &dt, &error),
                      &error));
    const double searched = span->ends_clip ? fmax(dt - span->slack, 0) : dt;
    CLI_TRY(find_jumps(r, span, animator, stretch, searched));
    if (span->ends_clip)
        CLI_TRY(probe(r, animator, searched, NULL, r->before));
    CLI_TRY(cli_check(sinew_animator_update(animator, dt, &error), &error));
    CLI_TRY(cli_check(take_player_end_step(r->player, &error), &error));
    CLI_TRY(note_events(r, span));
    if (span->ends_clip)
        CLI_TRY(hold_last_pose(r, span));
    return add_frame(r, span->end);
}

/* When a bare model's clip ends, if it is played a whole number of times; or else 0. */
static double end_of_clip(const recorder *r, double duration) {
    const sinew_animator *animator = take_player_animator(r->player);
    sinew_playing playing;
    if (!r->options.bare || sinew_layer_playing_clips(animator, 0, &playing, 1) != 1)
        return 0;
    const double length = sinew_clip_duration(sinew_animator_clip(animator, playing.clip));
    const double end = length > 0 ? round(duration / length) * length : 0;
    return fabs(end - duration) <= 1e-5 * duration ? end : 0;
}

static int record_frames(recorder *r, const take_file *take, double *duration) {
    sinew_error error;
    CLI_TRY(cli_check(take_player_step(r->player, &error), &error));
    CLI_TRY(note_attachments(r, NULL));
    CLI_TRY(note_events(r, &(interval){0}));
    CLI_TRY(add_frame(r, 0));

    /* A clip's end need not be on a frame, so its last interval is short, or a hundredth of a frame too long. */
    const double fps = take_fps(take), clip_end = end_of_clip(r, take_duration(take));
    const int count = clip_end > 0 ? (int)fmax(ceil(clip_end * fps - 0.01), 1) : take_frame_count(take) - 1;
    for (int frame = 1; frame <= count; frame++) {
        interval span = {
            .start = (frame - 1) / fps, .last = frame == count, .ends_clip = frame == count && clip_end > 0};
        *duration = span.end = span.ends_clip ? clip_end : frame / fps;
        span.slack = fmax(2e-6, ldexp(span.end, -21));
        if ((float)span.end <= (float)span.start)
            return cli_fail("glTF's single-precision times cannot tell frame %d from the one before: lower --fps or "
                            "--duration",
                            frame);
        CLI_TRY(record_interval(r, &span));
    }
    return CLI_OK;
}

static void warn_of_losses(const recorder *r, const take_file *take) {
    if (!r->options.travel && sinew_graph_root_motion(sinew_animator_graph(take_player_animator(r->player)), NULL))
        cli_warn("the clip stays in place; --root-motion keeps the take's travel");
    if (r->events.span_count > SINEW_MAX_SPANS)
        cli_warn("a clip holds at most %d events that span a time, so the later ones are instants", SINEW_MAX_SPANS);
    if (take_player_hidden(r->player, 0))
        cli_warn("the parts that the take hides are not hidden in the file");
    if (r->events.lost)
        cli_warn("some events are left out, as a frame had more than the take's \"eventCapacity\"");
    if (r->lost_jumps)
        cli_warn("a frame has more than %d steps or loops, so from there on only frames are kept", MOST_JUMPS);
    if (take_lua_path(take))
        cli_warn("the take's Lua script is not run");
}

static int record(recorder *r, const take_file *take) {
    sinew_error error;
    CLI_TRY(cli_check(take_player_create(take, &r->result->player, &error), &error));
    r->player = r->result->player;
    CLI_TRY(bake_tracks_create(sinew_model_rig(take_model(take, 0)), &r->tracks));
    r->result->worn = calloc((size_t)take_model_count(take), sizeof(bake_worn));
    r->last = calloc(r->tracks.row_floats, 3 * sizeof(float));
    if (!r->result->worn || !r->last)
        return cli_fail("out of memory");
    r->before = r->last + r->tracks.row_floats;
    r->after = r->before + r->tracks.row_floats;

    sinew_clip_desc desc = {.size = sizeof desc, .name = r->options.name};
    CLI_TRY(record_frames(r, take, &desc.duration));
    warn_of_losses(r, take);
    desc.events = r->events.list.items;
    desc.event_count = (int)(r->events.list.size / sizeof *desc.events);
    return bake_tracks_finish(&r->tracks, desc, &r->result->clip);
}

int bake_record(const take_file *take, bake_options options, bake_recording *recording) {
    recorder r = {.result = recording, .options = options};
    const int status = record(&r, take);
    bake_tracks_free(&r.tracks);
    bake_stretches_free(&r.stretches);
    free(r.events.list.items);
    free(r.last);
    return status;
}

void bake_recording_free(bake_recording *recording) {
    for (int i = 0; recording->worn && i < take_model_count(take_player_take(recording->player)); i++)
        free(recording->worn[i].toggle_times.items);
    free(recording->worn);
    sinew_clip_release(recording->clip);
    take_player_destroy(recording->player);
}
