/* Chooses each rotation's base, and each slot's step. */
#include "motion/compress/compressor.h"

/*
 * The error of one step at a row's coarsest, as a share of the bound. Rows mostly come out about three times as fine;
 * these only set the channels in proportion.
 */
#define TRANSLATION_STEP 2.2
#define ROTATION_STEP 3.0
#define SCALE_STEP 1.0
/* A value may be out by a step next to 0, and otherwise by half of one. */
#define VALUE_STEP 0.95
/* A slot that never comes to this share of the bound is not stored. */
#define NEGLIGIBLE 0.05
/* A rotation that comes nearer than this cosine to the opposite of its mean needs another base. */
#define NEAR_POLE (-0.3)
/* In steps. A prediction may miss by about as much again, and that must fit a field. */
#define LARGEST_KEY 0x1p22
/* The share of a stream's largest key by which the reader's sums may be out. */
#define SUM_ROUNDING 3e-7
/* For a scale or a value, which that must not take across SN_NEAR_ZERO. */
#define LARGEST_PLAIN_KEY 0x1p20

enum {
    ROWS_STUDIED = 64
};

static double least_cosine(const sn_source *curve, int rows, sn_quat base) {
    double least = 1;
    for (int row = 0; row < rows; row++)
        least = fmin(least, sn_quat_dot(base, sn_quat_load(curve->wanted + 4 * (size_t)row)));
    return least;
}

/* A joint that turns right round still leaves most directions free, so some base is far from the opposite of every key.
 */
static sn_quat choose_base(const sn_source *curve, int rows) {
    sn_quat mean = {{0, 0, 0}, 0};
    for (int row = 0; row < rows; row++) {
        const sn_quat key = sn_quat_load(curve->wanted + 4 * (size_t)row);
        mean = (sn_quat){sn_add(mean.v, key.v), mean.w + key.w};
    }
    sn_quat best = sn_quat_normalize(mean);
    double least = least_cosine(curve, rows, best);
    const sn_quat first = sn_quat_load(curve->wanted);
    for (int i = 0; least < NEAR_POLE && i < 81; i++) {
        const int digits[4] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 % 3 - 1, i / 27 - 1};
        const sn_quat other =
            sn_quat_multiply(first, sn_quat_normalize((sn_quat){{digits[0], digits[1], digits[2]}, digits[3]}));
        const double own = least_cosine(curve, rows, other);
        best = own > least ? other : best;
        least = fmax(least, own);
    }
    return best;
}

static void set_base(sn_source *curve, int rows) {
    float base[4];
    int16_t *code = curve->base_code;
    sn_quat_store(base, choose_base(curve, rows));
    for (int k = 0; k < 4; k++)
        code[k] = (int16_t)lround(sn_clamp(base[k] / SN_BASE_UNIT, -INT16_MAX, INT16_MAX));
    curve->base = sn_quat_normalize((sn_quat){{code[0], code[1], code[2]}, code[3]});
}

static int component_count(const sn_source *curve) {
    return curve->width == 1 ? 1 : 3;
}

static bool is_whole(const sn_table *table, const sn_source *curve) {
    bool whole = table->stepped && curve->channel == SN_VALUE;
    for (int row = 0; whole && row < table->row_count; row++)
        whole = curve->wanted[row] == floorf(curve->wanted[row]);
    return whole;
}

void sn_find_extents(sn_table *table) {
    for (int i = 0; i < table->curve_count; i++) {
        sn_source *curve = table->curves[i];
        if (curve->channel == SN_ROTATION)
            set_base(curve, table->row_count);
        double extents[3] = {0, 0, 0};
        for (int row = 0; row < table->row_count; row++) {
            const sn_vec3 point = sn_source_point(curve, row);
            for (int k = 0; k < 3; k++)
                extents[k] = fmax(extents[k], fabs(sn_component(point, k)));
        }
        /* A projected point moves by half as much as its quaternion. */
        const double lever = curve->channel == SN_ROTATION ? 2 * curve->lever : curve->lever;
        const double least = curve->channel == SN_SCALE || is_whole(table, curve) ? 0 : NEGLIGIBLE;
        for (int k = 0; k < component_count(curve); k++)
            table->steps[curve->slot + k * curve->slot_stride] = extents[k] * lever > least ? extents[k] : 0;
    }
}

/* The squared error that a small move of the projected point makes, averaged over the clip. */
static void mean_stiffness(const sn_table *table, const sn_source *curve, const sn_carrier *carrier,
                           double mean[3][3]) {
    const int count = SN_MIN(table->row_count, ROWS_STUDIED);
    for (int i = 0; i < count; i++) {
        const sn_vec3 point = sn_source_point(curve, (int)((int64_t)i * table->row_count / count));
        const sn_frame half = sn_frame_turned((sn_quat){point, 1});
        const double angle = 4 * carrier->parent_size / (1 + sn_dot(point, point));
        double form[3][3];
        sn_turn_form(&carrier->stiffness, &half, form);
        for (int k = 0; k < 9; k++)
            mean[k / 3][k % 3] += form[k / 3][k % 3] * angle * angle / count;
    }
}

/*
 * The stiffest component is rounded last, and takes up what it can of the others' errors. That leaves the first with
 * little but the twist about the bone, which can be coarse.
 */
static void find_rotation_levers(const sn_table *table, sn_source *curve, const sn_carrier *carrier, double levers[3]) {
    double form[3][3] = {{0}};
    mean_stiffness(table, curve, carrier, form);
    bool taken[3] = {false, false, false};
    for (int turn = 2; turn >= 0; turn--) {
        int pick = -1;
        double best = -1;
        for (int k = 0; k < 3; k++) {
            const double own = table->steps[curve->slot + k * curve->slot_stride] > 0 ? fmax(form[k][k], 0) : -0.5;
            if (!taken[k] && own > best) {
                pick = k;
                best = own;
            }
        }
        taken[pick] = true;
        curve->order[turn] = pick;
        levers[pick] = sqrt(fmax(form[pick][pick], 0));
        for (int k = 0; k < 9 && form[pick][pick] > 0; k++)
            if (!taken[k / 3] && !taken[k % 3])
                form[k / 3][k % 3] -= form[k / 3][pick] * form[pick][k % 3] / form[pick][pick];
    }
}

/* A scale that is tiny must not be taken for 0. */
static double smallest_scale(const sn_table *table, const sn_source *curve, int component) {
    double least = INFINITY;
    for (size_t i = (size_t)component; i < 3 * (size_t)table->row_count; i += 3)
        least = curve->wanted[i] != 0 ? fmin(least, fabsf(curve->wanted[i])) : least;
    return least;
}

static double value_step(const sn_compressor *c, const sn_table *table, const sn_source *curve) {
    if (!table->stepped)
        return (VALUE_STEP - (sn_curve_is_cubic(&curve->keys) ? 1.5 * c->straightness : 0)) / curve->lever;
    /* A power of two keeps whole numbers whole. A stream's step codes give powers of 16 between its steps exactly. */
    const int exponent = ilogb(sn_clamp(VALUE_STEP / curve->lever, 1e-30, 1));
    return ldexp(1, is_whole(table, curve) ? exponent % 4 : exponent);
}

static void find_steps(const sn_compressor *c, const sn_table *table, sn_source *curve, double steps[3]) {
    const double share = c->limit / c->options.error;
    double levers[3];
    if (curve->channel == SN_ROTATION)
        find_rotation_levers(table, curve, &c->carriers[curve->carrier], levers);
    for (int k = 0; k < component_count(curve); k++) {
        const double extent = table->steps[curve->slot + k * curve->slot_stride];
        if (curve->channel == SN_ROTATION)
            steps[k] = ROTATION_STEP * c->limit / levers[k];
        else if (curve->channel == SN_TRANSLATION)
            steps[k] = TRANSLATION_STEP * share / curve->lever;
        else if (curve->channel == SN_SCALE)
            steps[k] = fmin(SCALE_STEP * share / curve->lever,
                            fmax(smallest_scale(table, curve, k) / 2, 2 * extent / LARGEST_PLAIN_KEY));
        else
            steps[k] = value_step(c, table, curve);
        steps[k] = extent > 0 ? fmin(steps[k], 1) : 0;
    }
}

bool sn_choose_steps(const sn_compressor *c, sn_table *table) {
    double wanted[SN_STREAM_SLOTS] = {0};
    double largest = 0;
    for (int i = 0; i < table->curve_count; i++) {
        sn_source *curve = table->curves[i];
        double steps[3];
        find_steps(c, table, curve, steps);
        for (int k = 0; k < component_count(curve); k++)
            largest = fmax(largest, wanted[curve->slot + k * curve->slot_stride] = steps[k]);
    }
    table->unit = (float)(largest / sn_step_of(1, INT8_MAX));
    double largest_key = 1;
    for (int slot = 0; slot < table->slot_count; slot++) {
        if (table->steps[slot] == 0)
            continue;
        if (!(wanted[slot] > 0))
            return false;
        const double root = sqrt(sqrt(wanted[slot] / largest)) * 256;
        table->step_codes[slot] =
            (int8_t)(sn_clamp(table->kind == SN_STREAM_RIGID ? round(root) : floor(root), 1, 256) - 129);
        const double step = table->direct ? sn_spot_step(sn_bits_of((float)wanted[slot]))
                                          : sn_step_of(table->unit, table->step_codes[slot]);
        largest_key = fmax(largest_key, table->steps[slot] / step);
        table->steps[slot] = step;
    }
    /* Sums of whole numbers are exact. */
    const bool exact = table->kind == SN_STREAM_VALUES && table->stepped;
    if (!(largest_key <= (table->kind == SN_STREAM_RIGID || exact ? LARGEST_KEY : LARGEST_PLAIN_KEY)))
        return false;
    table->noise = exact ? 0 : SUM_ROUNDING * largest_key;
    table->finest = (int)fmin(SN_FINEST, 8 * log2(LARGEST_KEY / largest_key));
    return true;
}
