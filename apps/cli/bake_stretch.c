/* Within an update, a pose can jump only where a clip steps or wraps, a state changes, or a layer comes or goes. */
#include "cli/bake.h"

#include <sinew/curves.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PLAYING = 9 * (SINEW_MAX_CHILDREN + 1) /* on one layer: eight states and a one-shot */
};

typedef struct bake_steps {
    bool known;
    bake_list times; /* floats, in order: where any of the clip's curves jumps */
} bake_steps;

static int by_time(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static int add_curve_steps(bake_steps *steps, const sinew_curve_desc *curve) {
    const size_t width = curve->value_count / (size_t)curve->key_count;
    for (size_t i = 1; i < (size_t)curve->key_count; i++)
        if ((curve->interpolation == SINEW_INTERPOLATION_STEP || curve->times[i] == curve->times[i - 1]) &&
            memcmp(curve->values + (i - 1) * width, curve->values + i * width, width * sizeof(float)) != 0)
            CLI_TRY(bake_append(&steps->times, &curve->times[i], sizeof(float)));
    return CLI_OK;
}

static int find_steps(bake_steps *steps, const sinew_clip *clip) {
    sinew_curves *curves = NULL;
    sinew_error error;
    int status = cli_check(sinew_curves_read(clip, &curves, &error), &error);
    for (int i = 0; status == CLI_OK && i < sinew_curves_count(curves); i++)
        status = add_curve_steps(steps, sinew_curves_get(curves, i));
    sinew_curves_destroy(curves);
    if (steps->times.size)
        qsort(steps->times.items, steps->times.size / sizeof(float), sizeof(float), by_time);
    steps->known = true;
    return status;
}

static size_t steps_passed(const bake_steps *steps, float time) {
    size_t low = 0;
    for (size_t high = steps->times.size / sizeof(float); low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (((const float *)steps->times.items)[middle] <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void mix(uint64_t *stretch, uint64_t number) {
    *stretch = (*stretch ^ number ^ *stretch >> 32) * 0x9E3779B97F4A7C15U + 1;
}

static int mix_layer(bake_stretches *stretches, const sinew_animator *animator, int layer, uint64_t *stretch) {
    sinew_playing playing[MOST_PLAYING];
    const int count = sinew_layer_playing_clips(animator, layer, playing, MOST_PLAYING);
    mix(stretch, (uint64_t)fmin(sinew_layer_progress(animator, layer), 1e18));
    for (int i = 0; i < count && i < MOST_PLAYING; i++) {
        const sinew_clip *clip = sinew_animator_clip(animator, playing[i].clip);
        bake_steps *steps = &stretches->steps[playing[i].clip];
        if (!steps->known)
            CLI_TRY(find_steps(steps, clip));
        mix(stretch, (uint64_t)playing[i].clip);
        mix(stretch, steps_passed(steps, playing[i].time));
        /* The layer's progress misses the wraps of a state that fades out, and of a clip on its own clock. */
        mix(stretch, playing[i].time < sinew_clip_duration(clip) / 2);
    }
    return CLI_OK;
}

int bake_stretch_of(bake_stretches *stretches, const sinew_animator *animator, uint64_t *stretch) {
    if (!stretches->steps) {
        stretches->steps = calloc((size_t)sinew_animator_clip_count(animator) + 1, sizeof(bake_steps));
        if (!stretches->steps)
            return cli_fail("out of memory");
        stretches->clip_count = sinew_animator_clip_count(animator);
    }
    *stretch = 0;
    for (int i = 0; i < sinew_animator_event_count(animator); i++)
        *stretch += sinew_animator_event(animator, i)->type == SINEW_EVENT_ENTERED;
    for (int i = 0; i < sinew_animator_layer_count(animator); i++)
        if (sinew_layer_weight(animator, i) > 0)
            CLI_TRY(mix_layer(stretches, animator, i, stretch));
    return CLI_OK;
}

void bake_stretches_free(bake_stretches *stretches) {
    for (int i = 0; i < stretches->clip_count; i++)
        free(stretches->steps[i].times.items);
    free(stretches->steps);
}
