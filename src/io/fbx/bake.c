/* Evaluates each take into tracks of translations, quaternions and scales. */
#include "io/fbx/stack.h"

typedef struct baker {
    sn_fbx_stack stack;
    double *room[SN_FBX_TERMS]; /* for a signal each; taken when a term is first driven */
    /* Of the node at hand. */
    const sn_fbx_node *node;
    const sn_fbx_node_drivers *drivers;
    double at_rest[SN_FBX_TERMS][3];
    sn_fbx_signal terms[SN_FBX_TERMS];
} baker;

/* Tracks become the clips' curves, so they last as long as the import. */
static sn_fbx_track make_track(baker *self, int count, int width) {
    float *values = SN_IMPORT_TAKE(self->stack.fbx->import, self->stack.record, float, (size_t)count *(size_t)width);
    return (sn_fbx_track){values, values ? count : 0};
}

static double *room_for(baker *self, sn_fbx_term term) {
    if (!self->room[term])
        self->room[term] =
            SN_FBX_SCRATCH(self->stack.fbx, self->stack.record, double, 3 * (size_t)self->stack.instant_count);
    return self->room[term];
}

static bool evaluate_terms(baker *self) {
    const sn_fbx_node *node = self->node;
    for (sn_fbx_term term = 0; term < SN_FBX_TERMS; term++) {
        const bool ignored = !node->rotation_active && (term == SN_FBX_PRE_ROTATION || term == SN_FBX_POST_ROTATION);
        const sn_fbx_driver *lowest = ignored ? NULL : self->drivers->of[term].lowest;
        double *room = lowest ? room_for(self, term) : self->at_rest[term];
        if (!room)
            return false;
        self->terms[term] = sn_fbx_blend_layers(&self->stack, lowest, ignored ? (sn_vec3){0} : node->terms[term], term,
                                                node->order, room);
    }
    return sn_fbx_ok(self->stack.fbx);
}

/* The values that a track needs which depends on the terms from `first` to `last`; 0 if the take drives none. */
static int values_needed(const baker *self, sn_fbx_term first, sn_fbx_term last) {
    int count = 0;
    for (sn_fbx_term term = first; term <= last; term++)
        if (self->drivers->of[term].lowest || !self->stack.record)
            count = SN_MAX(count, self->terms[term].count);
    return count;
}

static sn_fbx_track bake_vectors(baker *self, sn_fbx_term term) {
    const sn_fbx_track track = make_track(self, values_needed(self, term, term), 3);
    for (size_t i = 0; i < 3 * (size_t)track.count; i++)
        track.values[i] = (float)self->terms[term].values[i];
    return track;
}

static sn_quat fixed_order_at(const baker *self, sn_fbx_term term, int instant) {
    const sn_vec3 angles = sn_fbx_signal_at(self->terms[term], instant);
    return sn_fbx_is_zero(angles) ? SN_NO_TURN : sn_fbx_from_euler(angles, SN_FBX_XYZ);
}

/* The first instant that is later than `tick`, or their count. */
static int instant_after(const sn_fbx_stack *stack, double tick) {
    int low = 0;
    for (int high = stack->instant_count; low < high;) {
        const int middle = low + (high - low) / 2;
        if (stack->instants[middle].tick <= tick)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Other curves may have put instants inside a flip. Those that are not frames of the file go the short way. */
static void smooth_flip(const sn_fbx_stack *stack, const sn_fbx_flip *flip, sn_fbx_track track) {
    const double frame = stack->fbx->ticks_a_frame;
    const int first = instant_after(stack, flip->from + SN_FBX_SNAP * frame) - 1;
    const int last = instant_after(stack, flip->to - SN_FBX_SNAP * frame);
    if (first < 0 || last >= track.count || last - first < 2 ||
        !sn_import_spend(stack->fbx->import, stack->record, (uint64_t)(last - first), sizeof(sn_quat)))
        return;
    const sn_fbx_instant *instants = stack->instants;
    const sn_quat from = sn_quat_load(sn_fbx_at(track, first, 4));
    const sn_quat to = sn_quat_load(sn_fbx_at(track, last, 4));
    for (int i = first + 1; i < last; i++) {
        const double share = (instants[i].tick - instants[first].tick) / (instants[last].tick - instants[first].tick);
        if (fabs(remainder(instants[i].tick - stack->start, frame)) > SN_FBX_SNAP * frame)
            sn_quat_store(track.values + 4 * (size_t)i, sn_quat_slerp(from, to, share));
    }
}

static sn_fbx_track bake_rotations(baker *self) {
    const int fixed_count = values_needed(self, SN_FBX_PRE_ROTATION, SN_FBX_POST_ROTATION);
    const int count = values_needed(self, SN_FBX_ROTATION, SN_FBX_ROTATION);
    const sn_fbx_track track = make_track(self, SN_MAX(count, fixed_count), 4);
    sn_quat before = SN_NO_TURN;
    sn_quat after = SN_NO_TURN;
    for (int i = 0; i < track.count; i++) {
        if (!i || fixed_count > 1) {
            before = fixed_order_at(self, SN_FBX_PRE_ROTATION, i);
            after = sn_quat_inverse(fixed_order_at(self, SN_FBX_POST_ROTATION, i));
        }
        sn_quat rotation = sn_fbx_from_euler(sn_fbx_signal_at(self->terms[SN_FBX_ROTATION], i), self->node->order);
        rotation = before.w == 1 ? rotation : sn_quat_multiply(before, rotation);
        rotation = after.w == 1 ? rotation : sn_quat_multiply(rotation, after);
        sn_quat_store(track.values + 4 * (size_t)i, rotation);
    }
    for (const sn_fbx_flip *flip = self->drivers->flips; flip; flip = flip->next)
        smooth_flip(&self->stack, flip, track);
    return track;
}

static bool is_zero(sn_fbx_signal signal) {
    return signal.count == 1 && sn_fbx_is_zero(sn_fbx_signal_at(signal, 0));
}

/* About a pivot, turning and scaling move the origin too. `rotations` has at least one value. */
static sn_fbx_track bake_origins(baker *self, sn_fbx_track rotations) {
    const sn_fbx_signal *terms = self->terms;
    const bool pivots = !is_zero(terms[SN_FBX_ROTATION_PIVOT]) || !is_zero(terms[SN_FBX_SCALING_OFFSET]) ||
                        !is_zero(terms[SN_FBX_SCALING_PIVOT]);
    if (!pivots && is_zero(terms[SN_FBX_ROTATION_OFFSET]) &&
        !values_needed(self, SN_FBX_ROTATION_OFFSET, SN_FBX_TERMS - 1))
        return bake_vectors(self, SN_FBX_TRANSLATION);
    const int own = values_needed(self, SN_FBX_TRANSLATION, pivots ? SN_FBX_POST_ROTATION : SN_FBX_TRANSLATION);
    const int shifted = values_needed(self, SN_FBX_ROTATION_OFFSET, SN_FBX_TERMS - 1);
    const sn_fbx_track track = make_track(self, SN_MAX(own, shifted), 3);
    for (int i = 0; i < track.count; i++) {
        sn_vec3 values[SN_FBX_TERMS];
        for (int term = 0; term < SN_FBX_TERMS; term++)
            values[term] = sn_fbx_signal_at(terms[term], i);
        const sn_quat rotation = sn_quat_normalize(sn_quat_load(sn_fbx_at(rotations, i, 4)));
        sn_vec3_store(track.values + 3 * (size_t)i, sn_fbx_origin(values, rotation));
    }
    return track;
}

static sn_fbx_track bake_numbers(baker *self, const sn_fbx_driver *lowest, double rest) {
    double *room = lowest ? room_for(self, SN_FBX_TRANSLATION) : NULL;
    if (!room)
        return (sn_fbx_track){0};
    const sn_fbx_signal signal = sn_fbx_blend_layers(&self->stack, lowest, (sn_vec3){.x = rest}, SN_FBX_TERMS, 0, room);
    const sn_fbx_track track = make_track(self, signal.count, 1);
    for (int i = 0; i < track.count; i++)
        track.values[i] = (float)sn_fbx_signal_at(signal, i).x;
    return track;
}

static void bake_node(baker *self, sn_fbx_take *take, int index) {
    sn_fbx *fbx = self->stack.fbx;
    sn_fbx_motion *motion = &take->motions[index];
    self->node = &fbx->nodes[index];
    if (!evaluate_terms(self))
        return;
    motion->rotation = bake_rotations(self);
    motion->scale = bake_vectors(self, SN_FBX_SCALING);
    if (sn_fbx_ok(fbx))
        motion->translation = bake_origins(self, SN_FBX_TRACK(fbx, take, index, rotation));
    motion->visibility = bake_numbers(self, self->drivers->of[SN_FBX_VISIBILITY].lowest, self->node->visible);
    for (int i = 0; i < motion->visibility.count; i++)
        motion->visibility.values[i] = motion->visibility.values[i] >= 0.5F ? 1.0F : 0.0F;
}

static bool bake_rest(sn_fbx *fbx, sn_fbx_take *take) {
    static const sn_fbx_node_drivers none;
    baker self = {.stack = {.fbx = fbx, .instant_count = 1}, .drivers = &none};
    take->time_count = 1;
    for (int i = 0; i < fbx->node_count && sn_fbx_ok(fbx); i++)
        bake_node(&self, take, i);
    return sn_fbx_ok(fbx);
}

static bool bake_take(sn_fbx *fbx, sn_fbx_take *take) {
    const sn_fbx_record *record = take->stack->record;
    const int channel_count = fbx->objects.counts[SN_FBX_CHANNEL];
    baker self = {.stack = {.fbx = fbx, .record = record}};
    sn_fbx_stack *stack = &self.stack;
    stack->nodes = SN_FBX_SCRATCH(fbx, record, sn_fbx_node_drivers *, fbx->node_count);
    stack->channels = SN_FBX_SCRATCH(fbx, record, sn_fbx_property_drivers, channel_count);
    take->percents = SN_FBX_KEEP(fbx, record, sn_fbx_track, channel_count);
    if (!sn_fbx_ok(fbx) || !sn_fbx_read_stack(stack, take->stack) || !sn_fbx_plan_timeline(stack, take))
        return false;
    for (int i = 0; i < fbx->node_count && sn_fbx_ok(fbx); i++)
        if ((self.drivers = stack->nodes[i]))
            bake_node(&self, take, i);
    for (int i = 0; i < channel_count && sn_fbx_ok(fbx); i++)
        take->percents[i] = bake_numbers(&self, stack->channels[i].lowest, fbx->channels[i].percent);
    return sn_fbx_ok(fbx);
}

bool sn_fbx_bake_takes(sn_fbx *fbx) {
    fbx->take_count = 1 + fbx->objects.counts[SN_FBX_STACK];
    fbx->takes = SN_FBX_KEEP(fbx, NULL, sn_fbx_take, fbx->take_count);
    for (int i = 0; i < fbx->take_count && sn_fbx_ok(fbx); i++) {
        sn_fbx_take *take = &fbx->takes[i];
        take->stack = i ? fbx->objects.of[SN_FBX_STACK][i - 1] : NULL;
        take->motions = SN_FBX_KEEP(fbx, i ? take->stack->record : NULL, sn_fbx_motion, fbx->node_count);
        if (take->motions && (i ? bake_take(fbx, take) : bake_rest(fbx, take)))
            sn_arena_free(&fbx->scratch);
    }
    return sn_fbx_ok(fbx);
}
