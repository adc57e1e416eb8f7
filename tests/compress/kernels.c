/* Every SIMD path reads every width of field. */
#include "compress/fixture.h"

#include "asset/compressed.h"
#include "asset/stream_direct.h"
#include "asset/stream_predicted.h"

enum {
    GROUPS = 3,
    FIELDS = GROUPS * SN_GROUP
};

/* A block for a rig of one node, with a stream of values that has one row and a step of 1. */
typedef struct block {
    sn_compressed head;
    uint8_t animated[4];
    sn_stream stream;
    union {
        struct {
            uint8_t slots[FIELDS], steps[FIELDS];
            sn_anchor anchor;
            uint8_t tree[sizeof(sn_row_head) + 2 + GROUPS * SN_WIDEST_FIELD];
        };
        struct {
            float time;
            sn_spot spots[FIELDS + SN_GROUP];
            uint8_t windows[GROUPS + 1];
            int16_t centres[FIELDS];
            uint32_t row[1 + FIELDS];
        };
    };
} block;

/* The middle group has the width. The fields include each group's two extremes, and are left in `values` by slot. */
static block make_predicted(unsigned width, uint64_t *seed, float values[FIELDS]) {
    const uint32_t start = offsetof(block, stream);
    block b = {.head = {.size = sizeof b, .streams = start},
               .stream = {.size = sizeof b - start,
                          .anchor_count = 1,
                          .unit = 0x1p-32F,
                          .form = SN_STREAM_VALUES,
                          .linear_count = FIELDS,
                          .group_count = GROUPS}};
    for (int field = 0; field < FIELDS; field++)
        b.slots[field] = (uint8_t)(field * 7 % FIELDS);
    memset(b.steps, INT8_MAX, FIELDS);
    uint8_t *tree = b.tree;
    b.anchor.tree = (uint32_t)(tree - (uint8_t *)&b) - start;
    const unsigned thirds = width > 15 ? (width - 13) / 3 : 0;
    const sn_row_head head = (uint32_t)sizeof head | thirds << SN_HEAD_WIDENING | 1U << SN_HEAD_SHARE;
    uint8_t *row = (uint8_t *)memcpy(tree, &head, sizeof head) + sizeof head;
    for (unsigned group = 0, bit = 16; group < GROUPS; group++) {
        const unsigned own = group == 1 ? width : 3 * thirds + (unsigned)random_below(seed, 16);
        row[group / 2] |= (uint8_t)((own - 3 * thirds) << group % 2 * 4);
        const int half = 1 << own >> 1;
        const int extreme = random_below(seed, SN_GROUP);
        for (int i = 0, field = (int)group * SN_GROUP; i < SN_GROUP; i++, field++) {
            const int value = i == extreme                ? -half
                              : own && i == (extreme ^ 5) ? half - 1
                                                          : random_below(seed, 2 * half) - half;
            values[field * 7 % FIELDS] = (float)value;
            for (unsigned k = 0; k < own; k++, bit++)
                row[bit / 8] |= (uint8_t)(((unsigned)value >> k & 1) << bit % 8);
        }
    }
    return b;
}

/* Each field has a word of its own, and lies anywhere among random bits there. The first two are the extremes. */
static block make_direct(unsigned width, uint64_t *seed, float values[FIELDS]) {
    const uint32_t start = offsetof(block, stream);
    block b = {.head = {.size = sizeof b, .streams = start},
               .stream = {.size = sizeof b - start,
                          .row_count = 1,
                          .row_size = sizeof b.row,
                          .form = SN_STREAM_VALUES | SN_DIRECT,
                          .linear_count = FIELDS,
                          .group_count = GROUPS + 1},
               .time = 0,
               .windows = {1, 17, 9}};
    const unsigned right = 32 - SN_MAX(width, 1);
    const int half = 1 << (31 - right);
    for (int slot = 0; slot < FIELDS; slot++) {
        const unsigned word = (unsigned)slot * 3 % SN_WINDOW;
        const unsigned left = slot % 4 == 3 ? right : slot % 4 == 2 ? 0 : (unsigned)random_below(seed, (int)right + 1);
        const int field = slot == 0 ? -half : slot == 1 ? half - 1 : random_below(seed, 2 * half) - half;
        const uint32_t others = (uint32_t)(random_unit(seed) * 0x1p32) & ~(UINT32_MAX << right >> left);
        b.spots[slot] = word | left << SN_SPOT_LEFT | right << SN_SPOT_RIGHT | sn_bits_of(0.5F);
        b.centres[slot] = (int16_t)(random_below(seed, 65536) - 32768);
        b.row[b.windows[slot / SN_GROUP] + word] = others | (uint32_t)field << right >> left;
        values[slot] = (float)(field + b.centres[slot]) / 2;
    }
    for (int slot = FIELDS; slot < FIELDS + SN_GROUP; slot++)
        b.spots[slot] = 31 << SN_SPOT_RIGHT;
    return b;
}

TEST(every_width_of_field_is_read_exactly) {
    sinew_clip *like = make_clip(RECIPE(.nodes = 1, .keys = 1, .targets = FIELDS));
    uint64_t seed = 1;
    for (sinew_simd simd = SINEW_SIMD_SCALAR; sinew_simd_name(simd); simd++) {
        if (!sinew_simd_supported(simd))
            continue;
        sinew_local_pose *pose = NULL;
        assert_ok(sinew_local_pose_create(sinew_clip_rig(like), SINEW_WITH(sinew_local_pose_options, .simd = simd),
                                          &pose, &error));
        for (unsigned i = 0; i < 4 * (SN_WIDEST_FIELD + 1); i++) {
            float values[FIELDS];
            const block b = (direct_layout ? make_direct : make_predicted)(i / 4, &seed, values);
            sinew_clip *clip = NULL;
            sinew_curves *curves = NULL;
            assert_ok(sinew_clip_with_compressed_curves(like, &b, sizeof b, &clip, &error));
            assert_ok(sinew_clip_sample(clip, 0, pose, &error));
            assert_ok(sinew_curves_read(clip, &curves, &error));
            for (int slot = 0; slot < FIELDS; slot++) {
                assert_near(sinew_local_pose_values(pose)[slot], values[slot], 0);
                assert_near(sinew_curves_get(curves, 0)->values[slot], values[slot], 0);
            }
            sinew_curves_destroy(curves);
            sinew_clip_release(clip);
        }
        sinew_local_pose_destroy(pose);
    }
    sinew_clip_release(like);
}

/* The counts leave each path's last register full, nearly empty and nearly full. */
TEST(every_path_keeps_the_bound) {
    const recipe recipes[] = {{1, .nodes = 1, .keys = 3, .targets = 1},
                              {2, SLIDING | GROWING, .nodes = 8, .keys = 19, .targets = 7},
                              {3, STEPS | GROWING, .nodes = 19, .keys = 3, .targets = 16},
                              {4, UNEVEN | REPEATS, .nodes = 21, .keys = 6, .targets = 17},
                              {5, .nodes = 81, .keys = 2, .targets = 193, .bone = 0.05}};
    for (size_t i = 0; i < sizeof recipes / sizeof *recipes; i++) {
        sinew_clip *clip = make_clip(&recipes[i]);
        sinew_clip *small = compressed(clip, NULL, NULL);
        for (sinew_simd simd = SINEW_SIMD_SCALAR; sinew_simd_name(simd); simd++) {
            if (!sinew_simd_supported(simd))
                continue;
            const sinew_compress_report found = measure(clip, small, NULL, simd);
            assert_near(found.error, 0, 1e-4);
            assert_near(found.value_error, 0, 1e-3);
        }
        sinew_clip_release(small);
        sinew_clip_release(clip);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_width_of_field_is_read_exactly),
        cmocka_unit_test(every_path_keeps_the_bound),
    };
    return RUN_IN_BOTH_LAYOUTS(tests);
}
