#include "render/lineup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int lineup_open(lineup *self, const job *asked, const take_file *first, sinew_gl *gl) {
    self->first = first;
    int batch_count = stage_most_batches(first);
    for (int i = 0; i < asked->beside_count; i++) {
        const take_file *take = asked->beside[i];
        stage **own = &self->members[i].stage;
        sinew_error error;
        CLI_TRY(cli_check(stage_create(gl, take, asked->vertex_shader, asked->fragment_shader, own, &error), &error));
        CLI_TRY(cli_check(stage_measure_take(*own, &error), &error));
        CLI_TRY(cli_check(take_player_create(take, &self->members[i].player, &error), &error));
        batch_count += stage_most_batches(take);
    }
    self->batches = calloc((size_t)batch_count, sizeof *self->batches);
    return self->batches ? CLI_OK : cli_fail("out of memory");
}

void lineup_close(lineup *self) {
    for (int i = 0; i < JOB_MOST_BESIDE; i++) {
        take_player_destroy(self->members[i].player);
        stage_destroy(self->members[i].stage);
    }
    free(self->batches);
}

/* The height of the ground under a take: 0 for a rig that rests on it, even if a tail later swings far below. */
static float ground_of(const take_file *take, const sinew_box *bounds) {
    const sinew_pose *rest = sinew_rig_rest_pose(sinew_model_rig(take_model(take, 0)));
    float low = INFINITY;
    float high = -INFINITY;
    for (int node = 0; node < sinew_rig_node_count(rest->rig); node++) {
        low = fminf(low, rest->matrices[12 * (size_t)node + 7]);
        high = fmaxf(high, rest->matrices[12 * (size_t)node + 7]);
    }
    return fabsf(low) < 0.1F * (high - low) ? 0 : bounds->min[1];
}

/* The level move that stands `box` next to `row`, along the axis that is nearest to the camera's right. */
static void find_move(const job *asked, const sinew_box *row, const sinew_box *box, float move[3]) {
    const float right[3] = {cosf(asked->orbit.yaw), 0, -sinf(asked->orbit.yaw)};
    const int along = fabsf(right[0]) >= fabsf(right[2]) ? 0 : 2;
    const int across = 2 - along;
    const float gap = 0.08F * fmaxf(row->max[1] - row->min[1], box->max[1] - box->min[1]);
    move[along] = right[along] > 0 ? row->max[along] + gap - box->min[along] : row->min[along] - gap - box->max[along];
    move[across] = asked->follow ? (row->min[across] + row->max[across] - box->min[across] - box->max[across]) / 2 : 0;
}

static void append(lineup *self, int *count, const sinew_gl_scene *scene) {
    memcpy(self->batches + *count, scene->batches, (size_t)scene->batch_count * sizeof *self->batches);
    *count += scene->batch_count;
}

int lineup_join(lineup *self, const job *asked, int frame, sinew_gl_scene *scene) {
    const float ground = ground_of(self->first, &scene->bounds);
    int count = 0;
    append(self, &count, scene);
    for (int i = 0; i < asked->beside_count; i++) {
        const stage_cast cast = {&self->members[i].player, 1, asked->follow, asked->skeleton, NULL};
        sinew_gl_scene own;
        sinew_error error;
        CLI_TRY(cli_check(take_player_seek(self->members[i].player, frame, &error), &error));
        CLI_TRY(cli_check(stage_scene(self->members[i].stage, &cast, &own, &error), &error));
        float move[3] = {0, ground - ground_of(asked->beside[i], &own.bounds), 0};
        find_move(asked, &scene->bounds, &own.bounds, move);
        stage_move(self->members[i].stage, &own, move);
        append(self, &count, &own);
        own.bounds.min[1] = scene->bounds.min[1]; /* the floor is drawn there */
        for (int k = 0; k < 3; k++) {
            scene->bounds.min[k] = fminf(scene->bounds.min[k], own.bounds.min[k]);
            scene->bounds.max[k] = fmaxf(scene->bounds.max[k], own.bounds.max[k]);
        }
    }
    scene->batches = self->batches;
    scene->batch_count = count;
    return CLI_OK;
}
