/* The `play` workload with feet on stairs: placing each character, and aiming and answering its rays, are timed too. */
#include "bench.h"

#define SPEED 2.0
#define TREAD 0.3F
#define RISE 0.08F

static void cast_on_stairs(void *user, const sinew_ground_ray *ray, sinew_ground_hit *hit) {
    (void)user;
    const float height = RISE * (float)(int)(ray->from[2] * (1 / TREAD) + 0.5F);
    *hit = (sinew_ground_hit){{ray->from[0], height, ray->from[2]}, {0, 1, 0}};
}

static void place_and_answer(bench *b) {
    b->phase += SPEED * FRAME_TIME;
    const sinew_transform place = {{0, (float)b->phase * RISE / TREAD, (float)b->phase}, {0, 0, 0, 1}, {1, 1, 1}};
    for (int i = 0; i < b->count; i++) {
        check(b, sinew_animator_set_world(b->crowd[i], &place, &b->error));
        check(b, sinew_feet_find_ground(b->crowd[i], cast_on_stairs, NULL, &b->error));
    }
}

static void climb(bench *b) {
    place_and_answer(b);
    check(b, sinew_crowd_update(b->crowd, b->count, FRAME_TIME, b->parallel, &b->error));
}

static void climb_one_by_one(bench *b) {
    place_and_answer(b);
    for (int i = 0; i < b->count; i++)
        check(b, sinew_animator_update(b->crowd[i], FRAME_TIME, &b->error));
}

void set_up_feet(bench *b) {
    sinew_animator *first = create_playing(b, b->model);
    check(b, sinew_animator_add_feet(first, NULL, &b->error));
    make_crowd(b, first);
    b->frame = number_field(b, "one_by_one", 0) != 0 ? climb_one_by_one : climb;
}
