/* Retargeting a clip: one pass to see the steps, and one to pose the target. */
#include "motion/retarget/footing.h"
#include "motion/retarget/frames.h"
#include "motion/retarget/retargeter.h"

typedef struct job {
    const sinew_retargeter *retargeter;
    const sn_plan *plan;
    sn_draft draft;
    sn_frames frames;
    sn_footing footing;
    sn_transfer transfer;
    sinew_local_pose *pose;
    sinew_curve_desc *curves; /* the result's */
    int curve_count;
} job;

static void turn_frame(job *self, int frame) {
    sinew_clip_sample(self->draft.clip, sn_frames_instant(&self->frames, frame), self->pose, NULL);
    sn_transfer_turn(&self->transfer, sinew_local_pose_to_model(self->pose)->matrices);
}

/* `first` has the motions of the first frame, and the transfer those of the last. */
static void find_loop(job *self, const sn_quat *first) {
    const sn_plan *plan = self->plan;
    const sn_quat *last = self->transfer.motions;
    sn_footing *footing = &self->footing;
    footing->loop_turn = sn_heading(sn_quat_multiply(last[plan->hips], sn_quat_inverse(first[plan->hips])));
    footing->loops = footing->frame_count > 2;
    for (int i = 0; i < plan->placed_count; i++) {
        const int node = plan->placed[i];
        if (plan->links[node].drive == SN_DRIVE_BLEND)
            footing->loops &=
                fabs(sn_quat_dot(sn_quat_multiply(footing->loop_turn, first[node]), last[node])) > cos(1.5 * SN_DEGREE);
    }
}

static bool find_footing(job *self) {
    const sn_plan *plan = self->plan;
    sn_arena *arena = &self->draft.arena;
    sn_footing *footing = &self->footing;
    *footing = (sn_footing){.plan = plan, .times = self->frames.times, .frame_count = self->frames.count};
    footing->treads = SN_TAKE(arena, sn_tread, sn_footing_index(footing, plan->leg_count, 0));
    footing->pelvis = SN_TAKE(arena, sn_vec3, footing->frame_count);
    sn_quat *first = SN_TAKE(arena, sn_quat, plan->world);
    if (arena->failed)
        return false;
    for (int frame = 0; frame < footing->frame_count; frame++) {
        turn_frame(self, frame);
        sn_transfer_measure_legs(&self->transfer);
        for (int leg = 0; leg < plan->leg_count; leg++)
            footing->treads[sn_footing_index(footing, leg, frame)] = self->transfer.treads[leg];
        footing->pelvis[frame] = self->transfer.pelvis;
        if (!frame)
            memcpy(first, self->transfer.motions, (size_t)plan->world * sizeof *first);
    }
    find_loop(self, first);
    return sn_footing_solve(footing, arena);
}

/* Returns its values, to be filled in; NULL without memory. */
static float *add_curve(job *self, sinew_curve_desc curve, size_t width) {
    curve.size = sizeof curve;
    curve.value_count = (size_t)curve.key_count * width;
    float *values = SN_TAKE(&self->draft.arena, float, curve.value_count);
    curve.values = values;
    self->curves[self->curve_count++] = curve;
    return values;
}

/* Rounding makes a still curve tremble, and then it would keep all its keys. */
static void settle(sinew_curve_desc *curve) {
    const size_t width = sn_curve_width(curve);
    const float *first = curve->values;
    double size = 0;
    for (size_t k = 0; k < width; k++)
        size = fmax(size, fabsf(first[k]));
    for (const float *key = first; key < first + curve->value_count; key += width) {
        const bool opposite = width == 4 && sn_quat_dot(sn_quat_load(first), sn_quat_load(key)) < 0;
        for (size_t k = 0; k < width; k++)
            if (!(fabsf((opposite ? -key[k] : key[k]) - first[k]) <= 2e-6 * size))
                return;
    }
    curve->key_count = 1;
    curve->value_count = width;
}

static void pose_frames(job *self) {
    const sn_plan *plan = self->plan;
    const sn_frames *frames = &self->frames;
    sn_transfer *transfer = &self->transfer;
    float **keys = SN_TAKE(&self->draft.arena, float *, 2 * plan->driven_count); /* by link, then by channel */
    for (int i = 0; keys && i < 2 * plan->driven_count; i++) {
        const sinew_curve_desc curve = {.channel = (sinew_channel)(i % 2),
                                        .index = plan->order[i / 2],
                                        .key_count = frames->count,
                                        .times = frames->times};
        if ((i % 2 ? frames->turns : frames->moves)[curve.index])
            keys[i] = add_curve(self, curve, i % 2 ? 4 : 3);
    }
    if (self->draft.arena.failed)
        return;
    for (int frame = 0; frame < frames->count; frame++) {
        turn_frame(self, frame);
        if (transfer->planting && frames->stands) {
            for (int leg = 0; leg < plan->leg_count; leg++)
                transfer->treads[leg] = self->footing.treads[sn_footing_index(&self->footing, leg, frame)];
            sn_transfer_solve_legs(transfer, self->footing.sways[frame], self->footing.drops[frame].y);
        }
        sn_transfer_finish(transfer);
        for (int i = 0; i < plan->driven_count; i++) {
            if (keys[2 * i])
                memcpy(keys[2 * i] + 3 * (size_t)frame, transfer->locals[i].translation, sizeof(float[3]));
            if (keys[2 * i + 1])
                memcpy(keys[2 * i + 1] + 4 * (size_t)frame, transfer->locals[i].rotation, sizeof(float[4]));
        }
    }
    for (int i = 0; i < self->curve_count; i++)
        settle(&self->curves[i]);
}

static void add_footfall(sn_draft *draft, const char *name, double time) {
    draft->events[draft->event_count++] =
        (sinew_event_desc){.size = sizeof(sinew_event_desc), .time = time, .name = name};
}

static void keep_contacts(job *self, int index) {
    const sn_leg *leg = &self->plan->legs[index];
    const sn_footing *footing = &self->footing;
    const bool *down = &footing->down[sn_footing_index(footing, index, 0)];
    const int last = footing->frame_count - 1;
    sn_draft *draft = &self->draft;
    int changes = 1;
    for (int frame = 1; frame <= last; frame++)
        changes += down[frame] != down[frame - 1];
    float *times = SN_TAKE(&draft->arena, float, changes);
    sinew_event_desc *events = SN_TAKE(&draft->arena, sinew_event_desc, draft->event_count + changes);
    const sinew_curve_desc curve = {.channel = SINEW_CHANNEL_PROPERTY,
                                    .index = leg->contact_property,
                                    .interpolation = SINEW_INTERPOLATION_STEP,
                                    .key_count = changes,
                                    .times = times};
    float *values = leg->contact.property ? add_curve(self, curve, 1) : NULL;
    if (draft->arena.failed)
        return;
    draft->events = memcpy(events, draft->events, (size_t)draft->event_count * sizeof *events);
    for (int frame = 0, key = 0; frame <= last; frame++) {
        if (frame && down[frame] == down[frame - 1])
            continue;
        /* A loop's last frame is its first. */
        const bool wraps = footing->loops && frame == last;
        if (leg->contact.event && frame && down[frame])
            add_footfall(draft, leg->contact.event, wraps ? 0 : footing->times[frame]);
        times[key] = footing->times[frame];
        if (values)
            values[key] = down[frame];
        key++;
    }
}

static sinew_status move_body(job *self, sinew_error *error) {
    sn_arena *arena = &self->draft.arena;
    SN_TRY(sinew_local_pose_create(self->draft.rig, NULL, &self->pose, error));
    const sn_stance stance = self->retargeter->has_example
                                 ? self->retargeter->stance
                                 : sn_plan_study_clip(self->plan, self->draft.clip, self->pose, arena);
    if (arena->failed || !sn_transfer_create(&self->transfer, self->plan, &stance, arena) ||
        (self->frames.stands && !find_footing(self)))
        return sn_fail_memory(error);
    pose_frames(self);
    return SINEW_OK;
}

/* The owner of a value: the last one that starts at or before it. */
static int owner_of(const int *starts, int count, int value) {
    int low = 0;
    for (int high = count - 1; low < high;) {
        const int middle = high - (high - low) / 2;
        if (starts[middle] <= value)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static int first_value(const sinew_curve_desc *curve, const int *starts, int node_count) {
    if (curve->channel == SINEW_CHANNEL_PROPERTY)
        return starts[node_count + curve->index];
    return starts[curve->index] + (curve->channel == SINEW_CHANNEL_WEIGHT ? curve->target : 0);
}

static void move_value(job *self, const sinew_curve_desc *from, int column, int value, const int *starts) {
    const int nodes = self->plan->world;
    const int owner = owner_of(starts, nodes + sinew_rig_property_count(self->plan->to.rig), value);
    sinew_curve_desc curve = *from;
    if (owner >= nodes) {
        curve.index = owner - nodes;
        if (!column)
            self->curves[self->curve_count++] = curve;
        return;
    }
    curve.channel = SINEW_CHANNEL_WEIGHT;
    curve.index = owner;
    curve.target = value - starts[owner];
    const size_t width = sn_curve_width(from);
    float *values = add_curve(self, curve, sn_curve_stride(from) / width);
    for (size_t i = 0; values && i < from->value_count / width; i++)
        values[i] = from->values[i * width + (size_t)column];
}

/* Returns whether the clip has any curves of morph weights or properties. */
static bool move_values(job *self) {
    sn_draft *draft = &self->draft;
    const int nodes = self->plan->from.node_count;
    const int *from_starts = sn_value_starts(draft->rig, &draft->arena);
    const int *starts = sn_value_starts(self->plan->to.rig, &draft->arena);
    bool *animated = SN_TAKE(&draft->arena, bool, sinew_rig_value_count(draft->rig));
    int *curves = SN_TAKE(&draft->arena, int, sinew_rig_value_count(draft->rig));
    bool any = false;
    for (int i = 0; i < draft->curve_count && !draft->arena.failed; i++) {
        const sinew_curve_desc *curve = &draft->curves[i];
        for (int k = 0; curve->channel > SINEW_CHANNEL_SCALE && k < (int)sn_curve_width(curve); k++) {
            any = animated[first_value(curve, from_starts, nodes) + k] = true;
            curves[first_value(curve, from_starts, nodes) + k] = i;
        }
    }
    int count = 0;
    const sn_value_pair *pairs =
        any ? sn_pair_values(draft->rig, self->plan->to.rig, animated, &count, &draft->arena) : NULL;
    for (int i = 0; pairs && i < count; i++) {
        const sinew_curve_desc *curve = &draft->curves[curves[pairs[i].from]];
        move_value(self, curve, pairs[i].from - first_value(curve, from_starts, nodes), pairs[i].to, starts);
    }
    return any;
}

static sinew_status move(job *self, sinew_error *error) {
    const sn_plan *plan = self->plan;
    sn_draft *draft = &self->draft;
    if (!sn_same_nodes(draft->rig, plan->from.rig))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "it is not a clip of the motion's rig");
    SN_TRY(sn_frames_find(&self->frames, plan, draft, error));
    self->curves = SN_TAKE(&draft->arena, sinew_curve_desc,
                           2 * plan->driven_count + sinew_rig_value_count(plan->to.rig) + plan->leg_count);
    if (!self->curves)
        return sn_fail_memory(error);
    if (self->frames.any)
        SN_TRY(move_body(self, error));
    const int body_curves = self->curve_count;
    const bool has_values = move_values(self);
    if (!self->curve_count && draft->curve_count)
        sn_warn(&self->retargeter->reporter, "clip \"%.200s\" is left with no curves: %s", draft->name,
                has_values && !body_curves ? "the new rig has none of its morph targets or properties"
                                           : "it moves no node that has a counterpart in the new rig");
    for (int leg = 0; self->frames.stands && leg < plan->leg_count && !draft->arena.failed; leg++)
        keep_contacts(self, leg);
    draft->rig = plan->to.rig;
    draft->curves = self->curves;
    draft->curve_count = self->curve_count;
    return SINEW_OK;
}

sinew_status sinew_retargeter_move_clip(const sinew_retargeter *retargeter, const sinew_clip *clip, sinew_clip **result,
                                        sinew_error *error) {
    if (!retargeter)
        return sn_fail_null(error, "retargeter");
    job self = {.retargeter = retargeter, .plan = &retargeter->plan};
    SN_TRY(sn_draft_open(&self.draft, clip, result, error));
    const sinew_status status = move(&self, error);
    sinew_local_pose_destroy(self.pose);
    return sn_draft_close(&self.draft, status, result, error);
}
