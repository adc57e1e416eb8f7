/*
 * Chooses the instants at which a take is baked. They are the file's frames wherever something moves, the keys that lie
 * between frames, both sides of each jump, and parts of a frame where a node turns fast or a curve bends sharply.
 */
#include "io/fbx/stack.h"

#include <limits.h>
#include <stdlib.h>

#define DEGREES_A_PART 15.0 /* the most that an angle should change between instants */
#define LARGE_STEP 60.0     /* degrees: between keys on neighbouring frames, less needs no parts and is no flip */
#define DEGREES_A_SLOW_STEP 0.25
#define SAG_DEGREES 1.0   /* how far a cubic angle may be from the straight line between two instants */
#define SAG_SHARE 0.01    /* the same for any other cubic curve, of its range */
#define SMALLEST_SAG 1e-3 /* so that noise adds no instants */
#define JUMP_MARGIN 2e-6  /* seconds; a sampler takes a jump as reached a microsecond early */
#define ONE_FRAME (1 + 2 * SN_FBX_SNAP)

enum {
    MOST_PARTS = 64,
    MOST_PARTS_FOR_BEND = 8,
    INSTANTS_A_SLOW_SEGMENT = 512,
    MOST_KEYS_A_FRAME = 16 /* jumps aside; curves that each have their own times would otherwise multiply */
};

/* Why a moment is wanted. */
enum {
    SAMPLED = 1,
    JUMPS_BEFORE = 2,
    JUMPS_AFTER = 4,
    ON_GRID = 8 /* a frame, or a part of one */
};

typedef struct frame {
    uint8_t reasons;
    uint8_t parts; /* between it and the next */
} frame;

/* Positions are in frames from the take's start. */
typedef struct moment {
    double position;
    int reasons;
} moment;

typedef struct planner {
    sn_fbx_stack *stack;
    sn_fbx *fbx;
    double length;
    frame *frames;
    int frame_count;
    moment *moments;
    int moment_count;
    const sn_fbx_curve *longest; /* of those marked so far, or NULL */
} planner;

static double position_of(const planner *self, double tick) {
    return (tick - self->stack->start) / self->fbx->ticks_a_frame;
}

static void add_moment(planner *self, double position, int reasons) {
    if (!sn_import_spend(self->fbx->import, self->stack->record, 2, sizeof(moment)))
        return;
    moment *moments = sn_arena_grow(&self->fbx->scratch, self->moments, self->moment_count, sizeof *moments);
    if (!moments) {
        sn_import_stop(self->fbx->import, SINEW_ERROR_MEMORY, NULL, "out of memory");
        return;
    }
    self->moments = moments;
    moments[self->moment_count++] = (moment){position, reasons};
}

static void mark(planner *self, double position, int reasons) {
    if (position < -SN_FBX_SNAP || position > self->length + SN_FBX_SNAP)
        return;
    const int nearest = (int)(position + 0.5);
    if (fabs(position - nearest) <= SN_FBX_SNAP && nearest < self->frame_count)
        self->frames[nearest].reasons |= (uint8_t)reasons;
    else
        add_moment(self, position, reasons);
}

/* Marks a stretch in which a curve moves. `density` is the instants that it needs in a frame, and may be below 1. */
static void mark_stretch(planner *self, double from, double to, double density) {
    from = SN_MAX(from, 0);
    to = SN_MIN(to, self->length);
    const int stride = (int)sn_clamp(1 / density, 1, self->frame_count);
    if (from >= to ||
        !sn_import_spend(self->fbx->import, self->stack->record, (uint64_t)((to - from) / stride), sizeof(frame)))
        return;
    const uint8_t parts = (uint8_t)sn_clamp(ceil(density), 1, MOST_PARTS);
    for (int i = (int)(from + SN_FBX_SNAP); i < self->frame_count && i < to - SN_FBX_SNAP; i += stride) {
        self->frames[i].reasons |= SAMPLED;
        self->frames[i].parts = SN_MAX(self->frames[i].parts, parts);
    }
    if (to == self->length)
        mark(self, to, SAMPLED);
}

/* The most that a segment's first and second derivatives reach, with its length as the unit of time. */
typedef struct shape {
    double speed, bend;
} shape;

static shape shape_of(const sn_fbx_curve *curve, int key) {
    const double change = (double)curve->values[key + 1] - curve->values[key];
    if (sn_fbx_segment_at(curve, key) != SN_FBX_CUBIC)
        return (shape){fabs(change), 0};
    sn_fbx_handle handles[2];
    sn_fbx_handles(curve, key, handles);
    const double seconds = (curve->times[key + 1] - curve->times[key]) / curve->ticks_a_second;
    const double start = handles[0].slope * seconds;
    const double end = handles[1].slope * seconds;
    return (shape){fmax(fabs(1.5 * change - (start + end) / 4), fmax(fabs(start), fabs(end))),
                   fmax(fabs(6 * change - 4 * start - 2 * end), fabs(6 * change - 2 * start - 4 * end))};
}

/* How far a curve that is no angle may be from the straight line between two instants. */
static double sag_allowed(const sn_fbx_curve *curve) {
    float low = curve->values[0];
    float high = low;
    for (int key = 1; key < curve->key_count; key++) {
        low = SN_MIN(low, curve->values[key]);
        high = SN_MAX(high, curve->values[key]);
    }
    return fmax(SAG_SHARE * ((double)high - low), SMALLEST_SAG);
}

/* The rotation curves of a node in one layer. */
typedef struct rotation {
    const sn_fbx_driver *driver;
    int order;
    const sn_fbx_flip **flips;
} rotation;

static sn_quat rotation_at(const rotation *angles, double tick) {
    double values[3];
    for (int i = 0; i < 3; i++) {
        values[i] = angles->driver->values[i];
        if (angles->driver->curves[i])
            sn_fbx_sample(angles->driver->curves[i], &(sn_fbx_instant){tick, 0}, 1, &values[i], 1);
    }
    return sn_fbx_from_euler((sn_vec3){values[0], values[1], values[2]}, angles->order);
}

/*
 * Baked angles wrap from 179 to -179 degrees, or swap to the other set of angles for the same rotation. Following them
 * would spin the node for one frame. A wheel that does turn so fast goes on in the same way in the frames around.
 */
static bool is_flip(const rotation *angles, const sn_fbx_curve *curve, int key) {
    const double step = (double)curve->values[key + 1] - curve->values[key];
    for (int other = key - 1; fabs(step) > 180 && other <= key + 1; other += 2)
        if (other >= 0 && other + 1 < curve->key_count &&
            ((double)curve->values[other + 1] - curve->values[other]) / step > 0.5)
            return false;
    const double cosine =
        sn_quat_dot(rotation_at(angles, curve->times[key]), rotation_at(angles, curve->times[key + 1]));
    return fabs(cosine) > cos(LARGE_STEP / 2 * SN_PI / 180);
}

static void add_flip(planner *self, const rotation *angles, const sn_fbx_curve *curve, int key) {
    sn_fbx_flip *flip = SN_FBX_SCRATCH(self->fbx, self->stack->record, sn_fbx_flip, 1);
    if (!flip)
        return;
    *flip = (sn_fbx_flip){curve->times[key], curve->times[key + 1], *angles->flips};
    *angles->flips = flip;
}

/* The instants a frame for a segment of that many frames. A slow one is exact to 1 part in 10^5 without every frame. */
static double density_for(shape segment, double frames, double sag, bool angle) {
    const double for_bend = fmin(sqrt(segment.bend / (8 * sag)) / frames, MOST_PARTS_FOR_BEND);
    const double degrees = angle ? segment.speed / frames : 0;
    const double for_frames = fmin(fmax(INSTANTS_A_SLOW_SEGMENT / frames, degrees / DEGREES_A_SLOW_STEP), 1);
    return fmax(fmax(for_bend, for_frames), degrees / DEGREES_A_PART);
}

/* Returns the density that it needs. `angles` is NULL unless the curve is one of them; `*sag` is found at first need.
 */
static double mark_segment(planner *self, const sn_fbx_curve *curve, int key, const rotation *angles, double *sag) {
    const double from = position_of(self, curve->times[key]);
    const double to = position_of(self, curve->times[key + 1]);
    const double step = fabs((double)curve->values[key + 1] - curve->values[key]);
    const sn_fbx_segment segment = sn_fbx_segment_at(curve, key);
    if (segment < SN_FBX_LINEAR || to - from <= SN_FBX_SNAP) {
        const bool after = segment == SN_FBX_HOLD_NEXT && to - from > SN_FBX_SNAP;
        if (step > 0)
            mark(self, after ? from : to, SAMPLED | (after ? JUMPS_AFTER : JUMPS_BEFORE));
        return 0;
    }
    double density = 1;
    if (to - from > ONE_FRAME) {
        const shape own = shape_of(curve, key);
        if (own.speed == 0)
            return 0;
        if (*sag == 0)
            *sag = angles ? SAG_DEGREES : sag_allowed(curve);
        density = density_for(own, to - from, *sag, angles);
    } else if (angles && step > LARGE_STEP) {
        if (is_flip(angles, curve, key))
            add_flip(self, angles, curve, key);
        else
            density = step / (to - from) / DEGREES_A_PART;
    }
    mark_stretch(self, from, to, density);
    return density;
}

/*
 * Whether a key is one of a run, a frame apart, that lies between the frames, as when a take starts on no whole frame.
 * The frames then hold as much of the motion as the keys do, and keeping both would double the clip.
 */
static bool is_offset(const planner *self, const sn_fbx_curve *curve, int key) {
    if (curve->holds || key == 0 || key + 1 == curve->key_count)
        return false;
    const double position = position_of(self, curve->times[key]);
    return fabs(position - round(position)) > SN_FBX_SNAP && position < floor(self->length) &&
           fabs(position - position_of(self, curve->times[key - 1]) - 1) <= 2 * SN_FBX_SNAP &&
           fabs(position_of(self, curve->times[key + 1]) - position - 1) <= 2 * SN_FBX_SNAP;
}

/*
 * Marks the keys, and the frames between those that are no more than a frame apart. Baked curves mostly have the same
 * keys but for a few that were dropped, so those of the longest curve so far are passed over.
 */
static void mark_keys(planner *self, const sn_fbx_curve *curve) {
    const sn_fbx_curve *known = self->longest;
    const int known_count = known ? known->key_count : 0;
    if ((known && known->times == curve->times) ||
        !sn_import_spend(self->fbx->import, self->stack->record, (uint64_t)known_count, 1))
        return;
    bool last_was_new = false;
    for (int key = 0, other = 0; key < curve->key_count; key++) {
        while (other < known_count && known->times[other] < curve->times[key])
            other++;
        const bool is_new = other == known_count || known->times[other] != curve->times[key];
        other += !is_new;
        if (is_new || last_was_new) {
            const double position = position_of(self, curve->times[key]);
            if (!is_offset(self, curve, key))
                mark(self, position, SAMPLED);
            if (key && position - position_of(self, curve->times[key - 1]) <= ONE_FRAME) {
                mark(self, floor(position), SAMPLED);
                if (position > self->length && position - ONE_FRAME < self->length)
                    mark(self, self->length, SAMPLED);
            }
        }
        last_was_new = is_new;
    }
    if (curve->key_count > known_count)
        self->longest = curve;
}

static void mark_curve(planner *self, const sn_fbx_curve *curve, const rotation *angles) {
    if (!curve || !curve->moves || !sn_fbx_ok(self->fbx))
        return;
    mark_keys(self, curve);
    const int last = curve->key_count - 1;
    const double longest = curve->holds ? 0 : self->fbx->ticks_a_frame + curve->snap;
    const float largest = angles ? (float)LARGE_STEP : INFINITY;
    double densest = 1;
    double sag = 0;
    for (int key = 0; key < last; key++) {
        /* Most segments of a baked curve need nothing more. */
        const double span = curve->times[key + 1] - curve->times[key];
        if (span <= curve->snap || span > longest || fabsf(curve->values[key + 1] - curve->values[key]) > largest)
            densest = fmax(densest, mark_segment(self, curve, key, angles, &sag));
    }
    if (curve->before.mode != 'C')
        mark_stretch(self, 0, position_of(self, curve->times[0]), densest);
    if (curve->after.mode != 'C')
        mark_stretch(self, position_of(self, curve->times[last]), self->length, densest);
}

static void mark_drivers(planner *self, const sn_fbx_driver *driver, rotation *angles) {
    for (; driver; driver = driver->above) {
        if (angles)
            angles->driver = driver;
        for (int i = 0; i < 3; i++)
            mark_curve(self, driver->curves[i], angles);
    }
}

static void mark_everything(planner *self) {
    const sn_fbx_stack *stack = self->stack;
    mark(self, 0, SAMPLED);
    for (int node = 0; node < self->fbx->node_count; node++) {
        sn_fbx_node_drivers *drivers = stack->nodes[node];
        for (int i = 0; drivers && i <= SN_FBX_VISIBILITY; i++) {
            rotation angles = {.order = self->fbx->nodes[node].order, .flips = &drivers->flips};
            mark_drivers(self, drivers->of[i].lowest, i == SN_FBX_ROTATION ? &angles : NULL);
        }
    }
    for (int i = 0; i < self->fbx->objects.counts[SN_FBX_CHANNEL]; i++)
        mark_drivers(self, stack->channels[i].lowest, NULL);
    for (int i = 0; i < stack->layer_count; i++)
        mark_curve(self, stack->layers[i].percent_curve, NULL);
}

static int compare_moments(const void *left, const void *right) {
    const double a = ((const moment *)left)->position;
    const double b = ((const moment *)right)->position;
    return (a > b) - (a < b);
}

/* Adds the marked frames to the moments, sorts those, and merges the ones that are too close. */
static void list_moments(planner *self) {
    for (int i = 0; i < self->frame_count && sn_fbx_ok(self->fbx); i++) {
        const frame marks = self->frames[i];
        if (marks.reasons)
            add_moment(self, i, marks.reasons | ON_GRID);
        for (int part = 1; part < marks.parts && i + (double)part / marks.parts < self->length; part++)
            add_moment(self, i + (double)part / marks.parts, SAMPLED | ON_GRID);
    }
    if (!sn_fbx_ok(self->fbx))
        return;
    qsort(self->moments, (size_t)self->moment_count, sizeof(moment), compare_moments);
    int kept = 1;
    for (int i = 1; i < self->moment_count; i++) {
        const moment next = self->moments[i];
        const double gap = next.position - self->moments[kept - 1].position;
        const bool needed = next.reasons != SAMPLED || i + 1 == self->moment_count;
        if (gap <= SN_FBX_SNAP / 2)
            self->moments[kept - 1].reasons |= next.reasons;
        else if (needed || gap >= 1.0 / MOST_KEYS_A_FRAME)
            self->moments[kept++] = next;
    }
    self->moment_count = kept;
}

static void add_instant(planner *self, sn_fbx_take *take, double position, int side, double seconds) {
    const int i = take->time_count++;
    self->stack->instants[i] = (sn_fbx_instant){self->stack->start + position * self->fbx->ticks_a_frame, side};
    take->times[i] = fmaxf((float)SN_MIN(seconds, take->duration), i ? take->times[i - 1] : 0);
}

static bool list_instants(planner *self, sn_fbx_take *take) {
    sn_fbx *fbx = self->fbx;
    uint64_t most = 0;
    for (int i = 0; i < self->moment_count; i++)
        most += self->moments[i].reasons & (JUMPS_BEFORE | JUMPS_AFTER) ? 4 : 1;
    self->stack->instants = SN_FBX_SCRATCH(fbx, self->stack->record, sn_fbx_instant, most);
    take->times = SN_IMPORT_TAKE(fbx->import, self->stack->record, float, most);
    for (int i = 0; i < self->moment_count && sn_fbx_ok(fbx); i++) {
        const moment at = self->moments[i];
        const double seconds = at.position * fbx->ticks_a_frame / fbx->ticks_a_second;
        /* A jump lies just clear of its frame, which then has its own value however a player's clock rounds. */
        const double margin = JUMP_MARGIN + seconds * 0x1p-22;
        const bool before = at.reasons & JUMPS_BEFORE && i;
        if (before)
            add_instant(self, take, at.position, -1, seconds - margin);
        add_instant(self, take, at.position, 0, before ? seconds - margin : seconds);
        if (at.reasons & JUMPS_AFTER && seconds + margin < take->duration) {
            add_instant(self, take, at.position, 0, seconds + margin);
            add_instant(self, take, at.position, 1, seconds + margin);
        }
    }
    self->stack->instant_count = take->time_count;
    return sn_fbx_ok(fbx);
}

bool sn_fbx_plan_timeline(sn_fbx_stack *stack, sn_fbx_take *take) {
    sn_fbx *fbx = stack->fbx;
    planner self = {.stack = stack, .fbx = fbx};
    self.length = position_of(&self, stack->stop);
    take->duration = (stack->stop - stack->start) / fbx->ticks_a_second;
    if (self.length > (double)SN_MIN(fbx->import->files.limits.keys, INT_MAX / 2))
        return sn_import_fail_limit(fbx->import, stack->record, "its number of frames", SN_LIMIT_KEYS);
    self.frame_count = (int)(self.length + SN_FBX_SNAP) + 1;
    self.frames = SN_FBX_SCRATCH(fbx, stack->record, frame, self.frame_count);
    if (!self.frames)
        return false;
    mark_everything(&self);
    list_moments(&self);
    return sn_fbx_ok(fbx) && list_instants(&self, take);
}
