/*
 * The fox runs a winding path by root motion, with its feet on a slope and its blaster on a moving target.
 * patrol.graph.json has its layers, feet and constraints. Run it in that file's folder:
 *
 *     example_patrol [PICTURE.png]
 *
 * Each line has the time, and then in the world: the fox, its ankles, two points on the line of aim, and the target.
 */
#include "patrol.h"

#include <sinew/io.h>

#include <stdio.h>
#include <stdlib.h>

/* The graph's parameter and constraints, by their places in the file. */
enum {
    TURN
};
enum {
    CHEST,
    HEAD,
    BLASTER
};

enum {
    FPS = 60,
    MOMENTS = 5,
    FRAMES_APART = 58
};

sinew_error failure;

void check(sinew_status status) {
    if (status != SINEW_OK) {
        fprintf(stderr, "%s\n", failure.message);
        exit(1);
    }
}

static point to_world(placement at, point p) {
    const float sine = sinf(at.heading);
    const float cosine = cosf(at.heading);
    return (point){at.origin.x + p.x * cosine + p.z * sine, at.origin.y + p.y, at.origin.z + p.z * cosine - p.x * sine};
}

/* The point this far along a node's +Z. */
static point node_in_world(const sinew_animator *fox, placement at, const char *name, float ahead) {
    const sinew_pose *pose = sinew_animator_pose(fox);
    float m[12];
    check(sinew_pose_matrix(pose, sinew_rig_find_node(pose->rig, name, NULL), SINEW_LAYOUT_ROWS_3X4, m, &failure));
    return to_world(at, (point){m[3] + ahead * m[2], m[7] + ahead * m[6], m[11] + ahead * m[10]});
}

/* Constraints take their targets in model space. */
static void set_target(sinew_animator *fox, placement at, int constraint, point world) {
    const point p = to_world((placement){{0, 0, 0}, -at.heading},
                             (point){world.x - at.origin.x, world.y - at.origin.y, world.z - at.origin.z});
    check(sinew_constraint_set_target(fox, constraint, (float[]){p.x, p.y, p.z}, 1, &failure));
}

/* Only the clips move the fox. Steering blends in a turn towards a point a little way along the path. */
static void run(sinew_animator *fox, placement *at) {
    const float ahead = 0.5F;
    const float bearing = atan2f(path_x(at->origin.z + ahead) - at->origin.x, ahead);
    check(sinew_animator_set_parameter(fox, TURN, 2 * (bearing - at->heading), &failure));
    check(sinew_animator_advance(fox, 1.0 / FPS, &failure));

    float move[3];
    float yaw;
    sinew_animator_root_delta(fox, move, &yaw);
    *at = (placement){to_world(*at, (point){move[0], move[1], move[2]}), at->heading + yaw};
    at->origin.y = ground_y(at->origin.x, at->origin.z);
}

/* A game would ask its physics. */
static void cast_ray(void *user, const sinew_ground_ray *ray, sinew_ground_hit *hit) {
    (void)user;
    const float x = ray->from[0];
    const float z = ray->from[2];
    const float y = ground_y(x, z);
    *hit = (sinew_ground_hit){{x, y, z}, {y - ground_y(x + 1, z), 1, y - ground_y(x, z + 1)}};
}

static void plant_feet(sinew_animator *fox, placement at) {
    const sinew_transform place = {
        {at.origin.x, at.origin.y, at.origin.z}, {0, sinf(at.heading / 2), 0, cosf(at.heading / 2)}, {1, 1, 1}};
    check(sinew_animator_set_world(fox, &place, &failure));
    check(sinew_feet_find_ground(fox, cast_ray, NULL, &failure));
}

static point target_at(float time) {
    const float z = 1.3F + 1.55F * time;
    return (point){path_x(z) - 0.9F * cosf(2 * time), ground_y(0, z) + 1.1F + 0.6F * cosf(3 * time), z};
}

static void print_moment(float time, const moment *now) {
    const point points[] = {now->at.origin,
                            node_in_world(now->fox, now->at, "Foot_L", 0),
                            node_in_world(now->fox, now->at, "Foot_R", 0),
                            node_in_world(now->fox, now->at, "Blaster", 0),
                            node_in_world(now->fox, now->at, "Blaster", 1),
                            now->target};
    printf("%.3f", time);
    for (size_t i = 0; i < sizeof points / sizeof *points; i++)
        printf("  %.4f %.4f %.4f", points[i].x, points[i].y, points[i].z);
    printf("\n");
}

int main(int argc, char **argv) {
    sinew_model *model;
    sinew_graph *graph;
    moment now = {0};
    moment kept[MOMENTS];
    check(sinew_model_load("character.glb", NULL, &model, &failure));
    check(sinew_graph_load("patrol.graph.json", NULL, NULL, &graph, &failure));
    check(sinew_animator_create(model, SINEW_WITH(sinew_animator_options, .graph = graph), &now.fox, &failure));

    for (int frame = 0; frame <= (MOMENTS - 1) * FRAMES_APART; frame++) {
        const float time = (float)frame / FPS;
        run(now.fox, &now.at);
        plant_feet(now.fox, now.at);
        now.target = target_at(time);
        for (int i = CHEST; i <= BLASTER; i++)
            set_target(now.fox, now.at, i, now.target);
        sinew_animator_evaluate(now.fox);

        now.muzzle = node_in_world(now.fox, now.at, "Flash", 0);
        print_moment(time, &now);
        if (frame % FRAMES_APART == 0) {
            kept[frame / FRAMES_APART] = now;
            check(sinew_animator_clone(now.fox, &kept[frame / FRAMES_APART].fox, &failure));
        }
    }

    if (argc > 1) {
#ifdef PATROL_PICTURE
        draw_moments(kept, MOMENTS, argv[1]);
#else
        fprintf(stderr, "%s is not written: this build has no renderer\n", argv[1]);
#endif
    }
    for (int i = 0; i < MOMENTS; i++)
        sinew_animator_destroy(kept[i].fox);
    sinew_animator_destroy(now.fox);
    sinew_graph_release(graph);
    sinew_model_release(model);
    return 0;
}
