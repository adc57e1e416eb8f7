/* A game's controller, from a graph file. */
#include "bench.h"

#include <math.h>
#include <stdio.h>

enum {
    ACTION_FRAMES = 45, /* between one character's triggers */
    STEERING_STEPS = 256
};

static const sinew_json *field(const bench *b, const char *key) {
    return sinew_json_get(b->request, key);
}

static int find_parameter(bench *b, const sinew_animator *animator, const sinew_json *name) {
    const int parameter = sinew_animator_find_parameter(animator, sinew_json_string(name), &b->error);
    check(b, parameter < 0 ? SINEW_ERROR_NOT_FOUND : SINEW_OK);
    return parameter;
}

static sinew_animator *create_character(bench *b, const sinew_model *model) {
    sinew_graph *graph = NULL;
    sinew_animator *animator = NULL;
    check(b, sinew_graph_load(text_field(b, "graph"), NULL, NULL, &graph, &b->error));
    check(b, sinew_animator_create(model, SINEW_WITH(sinew_animator_options, .graph = graph, .simd = b->simd),
                                   &animator, &b->error));
    sinew_graph_release(graph);
    const sinew_json *values = field(b, "parameters");
    for (int i = 0; i < sinew_json_count(values); i++)
        check(b, sinew_animator_set_parameter(animator, find_parameter(b, animator, sinew_json_key(values, i)),
                                              sinew_json_number(sinew_json_at(values, i), 0), &b->error));
    const sinew_json *targets = field(b, "targets");
    for (int i = 0; i < sinew_json_count(targets); i++) {
        const char *name = sinew_json_string(sinew_json_key(targets, i));
        float target[3];
        for (int k = 0; k < 3; k++)
            target[k] = (float)sinew_json_number(sinew_json_at(sinew_json_at(targets, i), k), 0);
        check(b, sinew_constraint_set_target(animator, sinew_animator_find_constraint(animator, name, NULL), target, 1,
                                             &b->error));
    }
    sinew_mask *detail = NULL;
    if (text_field(b, "detail"))
        check(b, sinew_mask_load(text_field(b, "detail"), sinew_model_rig(model), NULL, NULL, &detail, &b->error));
    check(b, sinew_animator_set_detail(animator, detail, true, &b->error));
    sinew_mask_release(detail);
    return animator;
}

static size_t character_bytes(bench *b) {
    static meter memory;
    sinew_model *model = NULL;
    sinew_animator *clone = NULL;
    check(b, sinew_model_load(text_field(b, "model"), SINEW_WITH(sinew_load_options, .allocator = metered(&memory)),
                              &model, &b->error));
    const sinew_animator *first = create_character(b, model);
    const size_t before = memory.live;
    check(b, sinew_animator_clone(first, &clone, &b->error));
    return memory.live - before;
}

static struct {
    int axes[2], triggers[8], trigger_count;
    float steering[STEERING_STEPS][2];
    int frame;
} input;

/* Every character steers round a loop, and takes each action in turn. */
static void play_restlessly(bench *b) {
    input.frame++;
    for (int i = 0; i < b->count; i++) {
        const int own = input.frame + 7 * i;
        for (int k = 0; k < 2; k++)
            check(b, sinew_animator_set_parameter(b->crowd[i], input.axes[k], input.steering[own % STEERING_STEPS][k],
                                                  &b->error));
        if (own % ACTION_FRAMES == 0)
            check(b, sinew_animator_set_trigger(b->crowd[i], input.triggers[own / ACTION_FRAMES % input.trigger_count],
                                                true, &b->error));
    }
    check(b, sinew_crowd_update(b->crowd, b->count, FRAME_TIME, b->parallel, &b->error));
}

static void make_restless(bench *b) {
    const sinew_json *triggers = field(b, "triggers");
    for (int k = 0; k < 2; k++)
        input.axes[k] = find_parameter(b, b->crowd[0], sinew_json_key(field(b, "parameters"), k));
    for (int *count = &input.trigger_count; *count < sinew_json_count(triggers) && *count < 8; ++*count)
        input.triggers[*count] = find_parameter(b, b->crowd[0], sinew_json_at(triggers, *count));
    for (int i = 0; i < STEERING_STEPS; i++) {
        const double angle = 6.283185307179586 * i / STEERING_STEPS;
        input.steering[i][0] = (float)(2 * sin(angle));
        input.steering[i][1] = (float)(1 + 1.7 * cos(angle));
    }
    b->frame = play_restlessly;
    /* Until the characters are spread over their states. */
    for (int frame = 0; frame < ACTION_FRAMES * input.trigger_count; frame++)
        play_restlessly(b);
}

void set_up_game(bench *b) {
    if (number_field(b, "memory", 0) != 0)
        printf(", \"character_bytes\": %zu", character_bytes(b));
    make_crowd(b, create_character(b, b->model));
    if (sinew_json_count(field(b, "triggers")))
        make_restless(b);
}
