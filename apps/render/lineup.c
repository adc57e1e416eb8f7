#include "render/lineup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int lineup_open(lineup *self, const job *asked, const take_file *first, sinew_gl *gl) {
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

/* The move that stands `box` next to `row` and on its floor, along the axis that is nearest to the camera's right. */
static void find_move(const job *asked, const sinew_box *row, const sinew_box *box, float move[3]) {
    const float right[3] = {cosf(asked->orbit.yaw), 0, -sinf(asked->orbit.yaw)};
    const int along = fabsf(right[0]) >= fabsf(right[2]) ? 0 : 2;
    const int across = 2 - along;
    const float gap = 0.08F * fmaxf(row->max[1] - row->min[1], box->max[1] - box->min[1]);
    move[along] = right[along] > 0 ? row->max[along] + gap - box->min[along] : row->min[along] - gap - box->max[along];
    move[1] = row->min[1] - box->min[1];
    move[across] = asked->follow ? (row->min[across] + row->max[across] - box->min[across] - box->max[across]) / 2 : 0;
}

static void append(lineup *self, int *count, const sinew_gl_scene *scene) {
    memcpy(self->batches + *count, scene->batches, (size_t)scene->batch_count * sizeof *self->batches);
    *count += scene->batch_count;
}

int lineup_join(lineup *self, const job *asked, int frame, sinew_gl_scene *scene) {
    int count = 0;
    append(self, &count, scene);
    for (int i = 0; i < asked->beside_count; i++) {
        const stage_cast cast = {&self->members[i].player, 1, asked->follow, asked->skeleton, NULL};
        sinew_gl_scene own;
        sinew_error error;
        CLI_TRY(cli_check(take_player_seek(self->members[i].player, frame, &error), &error));
        CLI_TRY(cli_check(stage_scene(self->members[i].stage, &cast, &own, &error), &error));
        float move[3];
        find_move(asked, &scene->bounds, &own.bounds, move);
        stage_move(self->members[i].stage, &own, move);
        append(self, &count, &own);
        for (int k = 0; k < 3; k++) {
            scene->bounds.min[k] = fminf(scene->bounds.min[k], own.bounds.min[k]);
            scene->bounds.max[k] = fmaxf(scene->bounds.max[k], own.bounds.max[k]);
        }
    }
    scene->batches = self->batches;
    scene->batch_count = count;
    return CLI_OK;
}
