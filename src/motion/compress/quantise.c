/*
 * Rounds rows to whole steps. It goes down the hierarchy, and aims each node from where its parent has really come out,
 * so that errors do not add up along a chain. Each row is tried ever more finely until it is within the bound.
 */
#include "motion/compress/compressor.h"

#define WIDEST_FIELD ((double)(1 << (SN_WIDEST_FIELD - 1)) - 1)

/* Below a parent that has shrunk by about this factor along any axis, making up for a small error takes a large move.
 */
#define MOST_SHRUNK 20.0

enum {
    TRIAL_ROWS = 16,
    CLOSE_TRIES = 8 /* after which the fineness goes up by a whole bit at a time */
};

/* One try at one row. */
typedef struct attempt {
    const sn_compressor *c;
    sn_table *table;
    sn_scratch *scratch;
    int row;
    bool compensates;
    double scale;                      /* 0 to take the prediction as it is */
    double predicted[SN_STREAM_SLOTS]; /* in steps */
} attempt;

/* Rounds one slot, and returns what the reader will get. */
static double round_slot(const attempt *a, int slot, double wanted) {
    const size_t at = (size_t)a->row * (size_t)a->table->slot_count + (size_t)slot;
    const double step = a->table->steps[slot];
    const double exact = step * a->scale > 0 ? (wanted - a->predicted[slot] * step) / (step * a->scale) : 0;
    const double clamped = sn_clamp(exact, -WIDEST_FIELD, WIDEST_FIELD);
    const int32_t field = (int32_t)(clamped + copysign(0.5, clamped));
    const float sum = (float)(a->predicted[slot] + field * a->scale);
    a->table->fields[at] = field;
    a->table->sums[at] = sum;
    return a->table->kind != SN_STREAM_RIGID && fabsf(sum) < SN_NEAR_ZERO ? 0 : sum * step;
}

static sn_vec3 round_vector(const attempt *a, const sn_source *curve, sn_vec3 wanted) {
    float *decoded = curve->decoded + (size_t)a->row * (size_t)curve->width;
    for (int k = 0; k < curve->width; k++)
        decoded[k] = (float)round_slot(a, curve->slot + k * curve->slot_stride, sn_component(wanted, k));
    return curve->width == 3 ? sn_vec3_load(decoded) : wanted;
}

/* Each component takes up what it can of the errors of those before it. */
static sn_quat round_rotation(const attempt *a, const sn_source *curve, const sn_carrier *carrier, sn_quat wanted) {
    const sn_vec3 point = sn_project(sn_quat_multiply(sn_quat_inverse(curve->base), sn_quat_normalize(wanted)));
    const sn_frame half = sn_frame_turned((sn_quat){point, 1});
    double form[3][3];
    sn_turn_form(&carrier->stiffness, &half, form);
    const int i = curve->order[0];
    const int j = curve->order[1];
    const int k = curve->order[2];
    const double exact[3] = {point.x, point.y, point.z};
    double got[3];
    got[i] = round_slot(a, curve->slot + i * curve->slot_stride, exact[i]);
    const double first = got[i] - exact[i];
    const double shift =
        (form[i][k] * form[j][k] - form[i][j] * form[k][k]) / (form[j][j] * form[k][k] - form[j][k] * form[j][k]);
    got[j] = round_slot(a, curve->slot + j * curve->slot_stride, exact[j] + shift * first);
    got[k] = round_slot(a, curve->slot + k * curve->slot_stride,
                        exact[k] - (form[i][k] * first + form[j][k] * (got[j] - exact[j])) / form[k][k]);
    const sn_quat decoded = sn_quat_multiply(curve->base, sn_unproject((sn_vec3){got[0], got[1], got[2]}));
    sn_quat_store(curve->decoded + 4 * (size_t)a->row, decoded);
    return decoded;
}

/* The rotation that brings a carrier's points nearest to where they belong. `miss` takes them there, in the parent's
 * space. */
static sn_quat aim(const sn_carrier *carrier, sn_quat rotation, const sn_frame *miss) {
    const sn_frame turned = sn_frame_turned(rotation);
    sn_vec3 torque = sn_cross(carrier->centre, sn_frame_back(&turned, miss->origin));
    for (int k = 0; k < 3; k++)
        torque = sn_add(torque, sn_cross(carrier->spread.axes[k],
                                         sn_frame_back(&turned, sn_frame_direction(miss, turned.axes[k]))));
    return sn_quat_multiply(rotation, (sn_quat){sn_scale(sn_frame_back(&carrier->give, torque), 0.5), 1});
}

/* A rotation that ends on the negative of its first key has other slots there, so only fineness can close it. */
static bool turns_full_circle(const sn_table *table, const sn_source *curve) {
    const float *last = curve->wanted + 4 * ((size_t)table->row_count - 1);
    return curve->closed && sn_quat_dot(sn_quat_load(curve->wanted), sn_quat_load(last)) < 0;
}

static const sn_source *own_curve(const attempt *a, const sn_carrier *carrier, int channel) {
    const sn_source *curve = carrier->curves[channel];
    return curve && curve->stream == a->table - a->c->tables ? curve : NULL;
}

/* Rounds a carrier's curves in this stream, and puts the results in `local`. */
static void round_carrier(const attempt *a, const sn_carrier *carrier, const sn_frame *parent, sn_placing *local) {
    const sn_source *moving = own_curve(a, carrier, SN_TRANSLATION);
    const sn_source *turning = own_curve(a, carrier, SN_ROTATION);
    const sn_source *scaling = own_curve(a, carrier, SN_SCALE);
    if (scaling)
        local->scale = round_vector(a, scaling, sn_source_point(scaling, a->row));
    if (!moving && !turning)
        return;
    if (moving)
        local->translation = sn_source_point(moving, a->row);
    sn_frame miss = {{{0, 0, 0}, {0, 0, 0}, {0, 0, 0}}, {0, 0, 0}};
    sn_frame dual;
    const bool aims = a->compensates && sn_frame_dual(parent, &dual) &&
                      sqrt(sn_frame_squared_size(&dual)) * carrier->parent_size < MOST_SHRUNK;
    if (aims) {
        sn_frame room;
        const sn_frame *wanted = sn_parent_frame(carrier, a->scratch->wanted, &room);
        for (int k = 0; k < 3; k++)
            miss.axes[k] = sn_frame_back(&dual, sn_sub(wanted->axes[k], parent->axes[k]));
        miss.origin = sn_frame_back(&dual, sn_sub(a->scratch->wanted[carrier - a->c->carriers].origin,
                                                  sn_frame_point(parent, local->translation)));
    }
    if (moving) {
        const sn_vec3 wanted = sn_add(local->translation, miss.origin);
        local->translation = round_vector(a, moving, wanted);
        miss.origin = sn_sub(wanted, local->translation);
    }
    if (turning && a->row + 1 == a->table->row_count && turns_full_circle(a->table, turning)) {
        local->rotation = round_rotation(a, turning, carrier, sn_quat_scale(sn_quat_load(turning->decoded), -1));
    } else if (turning) {
        const sn_quat wanted = sn_quat_load(turning->wanted + 4 * (size_t)a->row);
        local->rotation = round_rotation(a, turning, carrier, aims ? aim(carrier, wanted, &miss) : wanted);
    }
}

/* Whether the reader is sure to get 0 for each scale or value that is 0, and for none that is over a step. */
static bool keeps_zeros(const attempt *a) {
    const sn_table *table = a->table;
    const float *sums = table->sums + (size_t)a->row * (size_t)table->slot_count;
    for (int i = 0; table->kind != SN_STREAM_RIGID && i < table->curve_count; i++) {
        const sn_source *curve = table->curves[i];
        for (int k = 0, slot = curve->slot; k < curve->width; k++, slot += curve->slot_stride) {
            const float wanted = curve->wanted[(size_t)a->row * (size_t)curve->width + (size_t)k];
            const bool clear = table->steps[slot] > 0 && fabsf(wanted) > 2 * SN_NEAR_ZERO * table->steps[slot];
            if (wanted == 0 ? fabsf(sums[slot]) >= SN_NEAR_ZERO - table->noise
                            : clear && sums[slot] * copysignf(1, wanted) < SN_NEAR_ZERO + table->noise)
                return false;
        }
    }
    return true;
}

/* Returns whether the row is within the bound. Unless it is the `last` try, it gives up at the first node that is not.
 */
static bool try_row(const attempt *a, bool last) {
    const sn_table *table = a->table;
    sn_scratch *scratch = a->scratch;
    bool within = true;
    for (int i = 0; table->kind == SN_STREAM_VALUES && i < table->curve_count; i++)
        round_vector(a, table->curves[i], sn_source_point(table->curves[i], a->row));
    for (int i = 0; i < table->carrier_count && (within || last); i++) {
        const int index = table->carriers[i];
        const sn_carrier *carrier = &a->c->carriers[index];
        sn_frame room;
        const sn_frame *parent = sn_parent_frame(carrier, scratch->decoded, &room);
        sn_placing local = scratch->locals[index];
        round_carrier(a, carrier, parent, &local);
        sn_pose_carrier(parent, &local, &scratch->decoded[index]);
        sn_worst worst = {.error = table->limit};
        within &= !table->judged[i] ||
                  !sn_measure_carrier(carrier, &scratch->wanted[index], &scratch->decoded[index], &worst);
    }
    return within && keeps_zeros(a);
}

static void begin(attempt *a, bool predicts) {
    const sn_compressor *c = a->c;
    const sn_table *table = a->table;
    const sn_row *row = &table->rows[a->row];
    const size_t slots = (size_t)table->slot_count;
    for (size_t slot = 0; slot < slots; slot++)
        a->predicted[slot] = table->centres[slot];
    for (int k = 0; predicts && k < 4; k++)
        for (size_t slot = 0; slot < slots; slot++)
            a->predicted[slot] += (double)table->sums[(size_t)row->around[k] * slots + slot] * row->weights[k];
    const double time = table->times[a->row];
    const sn_side side = sn_row_side(table, a->row);
    for (int i = 0; i < table->carrier_count; i++) {
        const int index = table->carriers[i];
        const sn_carrier *carrier = &c->carriers[index];
        sn_frame room;
        const sn_placing wanted = sn_place_carrier(c, carrier, SN_AS_WANTED, time, side, a->scratch);
        sn_pose_carrier(sn_parent_frame(carrier, a->scratch->wanted, &room), &wanted, &a->scratch->wanted[index]);
        a->scratch->locals[index] = sn_place_carrier(c, carrier, (int)(table - c->tables), time, side, a->scratch);
    }
}

/* Returns the first fineness that passes, or else the finest that is worth trying. */
static int search(attempt *a, int least) {
    const int finest = SN_MIN(least + CLOSE_TRIES + 24, a->table->finest);
    for (int fineness = SN_MIN(least, finest);;
         fineness = SN_MIN(fineness + (fineness - least < CLOSE_TRIES ? 1 : 4), finest)) {
        a->scale = sn_fineness_scale((unsigned)fineness);
        if (try_row(a, fineness == finest) || fineness == finest)
            return fineness;
    }
}

static void quantise_row(const sn_compressor *c, sn_table *table, int index, bool compensates, sn_scratch *scratch) {
    sn_row *row = &table->rows[index];
    attempt a = {.c = c, .table = table, .scratch = scratch, .row = index, .compensates = compensates};
    begin(&a, row->place != 0);
    if (table->kind == SN_STREAM_VALUES || !row->place || row->least_fineness || !try_row(&a, false))
        row->fineness = (uint8_t)search(&a, SN_MAX(row->least_fineness, table->usual_fineness));
}

void sn_find_usual_fineness(sn_compressor *c, sn_table *table) {
    const int count = table->kind == SN_STREAM_VALUES ? 0 : SN_MIN(table->row_count, TRIAL_ROWS);
    int least = 0;
    for (int i = 0; i < count; i++) {
        attempt a = {.c = c,
                     .table = table,
                     .scratch = c->scratch,
                     .row = (int)((int64_t)i * table->row_count / count),
                     .compensates = c->compensates};
        begin(&a, false);
        const int own = search(&a, i ? SN_MAX(least - 2, 0) : 0);
        least = i ? SN_MIN(least, own) : own;
    }
    table->usual_fineness = SN_MAX(least - 1, 0);
}

static bool any_turns_full_circle(const sn_table *table) {
    for (int i = 0; i < table->rotation_count; i++)
        if (turns_full_circle(table, table->curves[i]))
            return true;
    return false;
}

/* Equal keys are rounded alike if their rows are as fine, and if neither makes up for a parent that does not close. */
void sn_quantise_ends(sn_compressor *c, sn_table *table) {
    const int last = table->row_count - 1;
    sn_row *const ends[2] = {&table->rows[0], &table->rows[last]};
    if (!ends[0]->stale && !ends[1]->stale)
        return;
    ends[0]->stale = ends[1]->stale = true;
    const bool compensates = c->compensates && (c->all_closed || !c->any_closed);
    const bool alike = c->any_closed || table->kind == SN_STREAM_VALUES;
    if (any_turns_full_circle(table))
        ends[0]->least_fineness = (uint8_t)table->finest;
    do {
        for (int i = 0; i < 2; i++) {
            if (alike)
                ends[i]->least_fineness =
                    SN_MAX(SN_MAX(ends[0]->least_fineness, ends[1]->least_fineness), ends[!i]->fineness);
            quantise_row(c, table, i ? last : 0, compensates, c->scratch);
        }
    } while (alike && ends[0]->fineness != ends[1]->fineness);
}

void sn_quantise_anchors(const sn_compressor *c, sn_table *table, int first, int end, sn_scratch *scratch) {
    for (int i = SN_MAX(first, 1); i < SN_MIN(end, table->anchor_count - 1); i++)
        if (table->rows[table->anchors[i]].stale)
            quantise_row(c, table, table->anchors[i], c->compensates, scratch);
}

void sn_quantise_trees(const sn_compressor *c, sn_table *table, int first, int end, sn_scratch *scratch) {
    for (int i = first; i < SN_MIN(end, table->anchor_count - 1); i++) {
        int rows[SN_TREE_PLACES] = {0};
        for (int row = table->anchors[i] + 1; row < table->anchors[i + 1]; row++)
            rows[table->rows[row].place] = row;
        for (int place = 1; place < SN_TREE_PLACES; place++) {
            sn_row *row = &table->rows[rows[place]];
            for (int k = 0; rows[place] && k < 4; k++)
                row->stale |= table->rows[row->around[k]].stale;
            if (rows[place] && row->stale)
                quantise_row(c, table, rows[place], c->compensates, scratch);
        }
    }
}
