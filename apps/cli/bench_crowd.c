#include "cli/bench.h"

#include "take/crowd.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CACHE_LINE = 64
};

static double phase_of(const bench_crowd *crowd, int character) {
    return take_crowd_phase(character) * fmax(take_duration(crowd->take), 1);
}

static sinew_status add_character(bench_crowd *crowd, const take_player *first, int index, sinew_error *error) {
    if (crowd->players) {
        TAKE_TRY(take_player_clone(first, &crowd->players[index], error));
        crowd->animators[index] = take_player_animator(crowd->players[index]);
        return take_player_advance(crowd->players[index], phase_of(crowd, index), error);
    }
    TAKE_TRY(sinew_animator_clone(take_player_animator(first), &crowd->animators[index], error));
    return sinew_animator_update(crowd->animators[index], phase_of(crowd, index), error);
}

static sinew_status add_characters(bench_crowd *crowd, take_player *first, sinew_error *error) {
    const size_t count = (size_t)crowd->settings.count;
    TAKE_TRY(take_player_step(first, error));
    const bool scripted = take_player_has_commands(first);
    crowd->animators = calloc(count, sizeof(sinew_animator *));
    crowd->players = scripted ? calloc(count, sizeof(take_player *)) : NULL;
    if (!crowd->animators || (scripted && !crowd->players))
        return take_fail_memory(error);
    for (int i = 0; i < crowd->settings.count; i++)
        TAKE_TRY(add_character(crowd, first, i, error));
    return SINEW_OK;
}

static sinew_status add_lanes(bench_crowd *crowd, sinew_error *error) {
    const sinew_model *model = take_model(crowd->take, 0);
    for (int i = 0; i < sinew_model_part_count(model); i++) {
        const int count = sinew_mesh_data(sinew_model_part(model, i)->mesh)->vertex_count;
        crowd->vertex_count += count;
        crowd->widest_mesh = count > crowd->widest_mesh ? count : crowd->widest_mesh;
    }
    crowd->lanes = calloc((size_t)crowd->settings.threads, sizeof *crowd->lanes);
    for (int i = 0; crowd->lanes && i < crowd->settings.threads; i++) {
        crowd->lanes[i].positions = calloc((size_t)crowd->widest_mesh + 1, 6 * sizeof(float));
        if (!crowd->lanes[i].positions)
            return take_fail_memory(error);
        crowd->lanes[i].normals = crowd->lanes[i].positions + 3 * (size_t)crowd->widest_mesh;
    }
    return crowd->lanes ? SINEW_OK : take_fail_memory(error);
}

/* Near and far are mixed in the list, as in a game. The first update, in which everyone appears, is made here. */
static sinew_status add_throttle(bench_crowd *crowd, sinew_error *error) {
    const bench_settings *settings = &crowd->settings;
    const size_t count = (size_t)settings->count;
    TAKE_TRY(take_crowd_throttle(crowd->take, settings->count, (sinew_throttle_output)settings->output,
                                 &crowd->throttle, error));
    if (settings->budget >= 0)
        TAKE_TRY(sinew_throttle_set_budget(crowd->throttle, settings->budget, error));
    const size_t palettes = settings->output == SINEW_THROTTLE_PAIRS ? 2 : settings->output == SINEW_THROTTLE_PALETTES;
    const size_t floats =
        count * palettes * 12 * (size_t)sinew_model_palette_layout(take_model(crowd->take, 0), NULL, NULL);
    crowd->importances = calloc(2 * count, sizeof(float));
    crowd->upload = floats ? calloc(floats + CACHE_LINE / sizeof(float), sizeof(float)) : NULL;
    if (!crowd->importances || (floats && !crowd->upload))
        return take_fail_memory(error);
    const uint64_t prime = 2654435761U; /* its multiples shuffle any smaller count */
    for (uint64_t i = 0; i < count; i++)
        crowd->importances[i] =
            take_crowd_importance(crowd->take, ((double)(i * prime % count) + 0.5) / settings->count);
    crowd->frame = (sinew_throttle_frame){sizeof crowd->frame,
                                          crowd->animators,
                                          crowd->importances,
                                          settings->count,
                                          .palette_floats = floats,
                                          .blends = crowd->importances + count,
                                          .parallel = sinew_pool_parallel(crowd->pool)};
    /* A mapped buffer is aligned. */
    if (floats)
        crowd->frame.palettes = crowd->upload + (CACHE_LINE - (uintptr_t)crowd->upload % CACHE_LINE) / sizeof(float);
    return sinew_throttle_update(crowd->throttle, &crowd->frame, 0, error);
}

sinew_status bench_crowd_create(bench_crowd *crowd, sinew_error *error) {
    if (crowd->settings.threads > 1)
        TAKE_TRY(sinew_pool_create(crowd->settings.threads, NULL, &crowd->pool, error));
    if (crowd->settings.skin)
        TAKE_TRY(add_lanes(crowd, error));
    take_player *first;
    TAKE_TRY(take_player_create(crowd->take, &first, error));
    const sinew_status status = add_characters(crowd, first, error);
    take_player_destroy(first);
    return status == SINEW_OK && crowd->settings.output >= 0 ? add_throttle(crowd, error) : status;
}

void bench_crowd_destroy(bench_crowd *crowd) {
    for (int i = 0; crowd->animators && i < crowd->settings.count; i++) {
        if (crowd->players)
            take_player_destroy(crowd->players[i]);
        else
            sinew_animator_destroy(crowd->animators[i]);
    }
    for (int i = 0; crowd->lanes && i < crowd->settings.threads; i++)
        free(crowd->lanes[i].positions);
    sinew_pool_destroy(crowd->pool);
    sinew_throttle_destroy(crowd->throttle);
    free(crowd->upload);
    free(crowd->importances);
    free(crowd->lanes);
    free(crowd->players);
    free(crowd->animators);
}

static void seek_at_random(bench_crowd *crowd) {
    for (int i = 0; i < crowd->settings.count; i++) {
        for (int layer = sinew_animator_layer_count(crowd->animators[i]); layer--;) {
            crowd->seed = crowd->seed * 1664525U + 1013904223U;
            /* A layer that plays nothing has no cursor, which is no fault. */
            sinew_layer_set_cursor(crowd->animators[i], layer, crowd->seed * 0x1p-32, NULL);
        }
    }
}

static void deform_share(void *context, int index) {
    const bench_crowd *crowd = context;
    const sinew_model *model = take_model(crowd->take, 0);
    bench_lane *lane = &crowd->lanes[index];
    sinew_vertices vertices = {sizeof vertices, .capacity = crowd->widest_mesh, .positions = lane->positions,
                               .simd = crowd->settings.simd, .raw_directions = true};
    for (int i = index; i < crowd->settings.count; i += crowd->settings.threads) {
        const sinew_pose *pose = sinew_animator_pose(crowd->animators[i]);
        for (int part = 0; part < sinew_model_part_count(model) && lane->status == SINEW_OK; part++) {
            vertices.normals = sinew_mesh_data(sinew_model_part(model, part)->mesh)->normals ? lane->normals : NULL;
            lane->status = sinew_model_deform(model, part, pose, &vertices, &lane->error);
        }
    }
}

static sinew_status deform(bench_crowd *crowd, const sinew_parallel *parallel, sinew_error *error) {
    if (parallel)
        parallel->run(parallel->user, crowd->settings.threads, deform_share, crowd);
    else
        deform_share(crowd, 0);
    for (int i = 0; i < crowd->settings.threads; i++) {
        if (crowd->lanes[i].status != SINEW_OK) {
            *error = crowd->lanes[i].error;
            return error->status;
        }
    }
    return SINEW_OK;
}

sinew_status bench_crowd_step(bench_crowd *crowd, bench_times *times, sinew_error *error) {
    const bench_settings *settings = &crowd->settings;
    const sinew_parallel *parallel = crowd->pool ? sinew_pool_parallel(crowd->pool) : NULL;
    double dt = 1 / take_fps(crowd->take);
    for (int i = 0; crowd->players && i < settings->count; i++)
        TAKE_TRY(take_player_begin_step(crowd->players[i], &dt, error));
    const double start = cli_seconds();
    if (settings->seek)
        seek_at_random(crowd);
    if (crowd->throttle)
        TAKE_TRY(sinew_throttle_update(crowd->throttle, &crowd->frame, dt, error));
    else
        TAKE_TRY((settings->no_pose ? sinew_crowd_advance : sinew_crowd_update)(crowd->animators, settings->count, dt,
                                                                                parallel, error));
    const double updated = cli_seconds();
    times->update += updated - start;
    if (settings->skin) {
        TAKE_TRY(deform(crowd, parallel, error));
        times->skin += cli_seconds() - updated;
    }
    for (int i = 0; crowd->players && i < settings->count; i++)
        TAKE_TRY(take_player_end_step(crowd->players[i], error));
    return SINEW_OK;
}

static uint64_t fold(uint64_t hash, const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, numbers + i, sizeof bits);
        hash = (hash ^ bits) * 0x100000001b3U;
    }
    return hash;
}

uint64_t bench_crowd_checksum(const bench_crowd *crowd) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (int i = 0; i < crowd->settings.count; i++) {
        if (crowd->settings.no_pose)
            sinew_animator_evaluate(crowd->animators[i]);
        const sinew_pose *pose = sinew_animator_pose(crowd->animators[i]);
        hash = fold(hash, pose->matrices, 12 * (size_t)sinew_rig_node_count(pose->rig));
        hash = fold(hash, pose->values, (size_t)sinew_rig_value_count(pose->rig));
    }
    return fold(hash, crowd->frame.palettes, crowd->frame.palette_floats);
}
