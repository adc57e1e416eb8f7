/* A model's own springs, on a body that sways as bench/protocol.mjs says. */
#include "bench.h"

#include <math.h>
#include <string.h>

enum {
    KEYS = 61
};

static sinew_clip *make_sway(bench *b) {
    const sinew_rig *rig = sinew_model_rig(b->model);
    const int node = (int)number_field(b, "node", 0);
    float times[KEYS];
    float places[KEYS][3];
    for (int i = 0; i < KEYS; i++) {
        times[i] = (float)i / (KEYS - 1);
        memcpy(places[i], sinew_rig_node(rig, node)->rest->translation, sizeof places[i]);
        places[i][0] += 0.2F * sinf(6.2831853F * times[i]);
    }
    const sinew_curve_desc curve = {.size = sizeof curve,
                                    .channel = SINEW_CHANNEL_TRANSLATION,
                                    .index = node,
                                    .times = times,
                                    .key_count = KEYS,
                                    .values = places[0],
                                    .value_count = 3 * KEYS};
    sinew_clip *clip = NULL;
    check(b, sinew_clip_create(rig, SINEW_WITH(sinew_clip_desc, .name = "Sway", .curves = &curve, .curve_count = 1),
                               &clip, &b->error));
    return clip;
}

void set_up_springs(bench *b) {
    const sinew_clip *sway = make_sway(b);
    const sinew_animator_options options = {.size = sizeof options, .clips = &sway, .clip_count = 1, .simd = b->simd};
    sinew_animator *animator = NULL;
    check(b, sinew_animator_create(b->model, &options, &animator, &b->error));
    check(b, sinew_layer_assign(animator, 0, "Sway", "Sway", NULL, &b->error));
    check(b, sinew_animator_set_springs(animator, SINEW_WITH(sinew_springs_desc, .own = true), &b->error));
    make_crowd(b, animator);
    sinew_clip_release(sway);
}
