#include "render/stage.h"

#include "render/terrain.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_SHADER_BYTES = 1 << 20,
    LEAST_BODY_BONES = 12
};

struct stage {
    const take_file *take;
    int model_count;
    sinew_gl_model **models;
    sinew_gl_shader *shader;
    sinew_gl_batch *batches;
    sinew_gl_instance *instances;
    const bool **hidden_parts; /* for each of the cast */
    size_t instance_capacity;
    float *positions; /* room for the largest mesh */
    sinew_box body;   /* all that was measured, in model space */
    sinew_box way;    /* the same in the world */
    sinew_box close;  /* the same around the middle of the nodes, along the ground */
    terrain terrain;  /* unused if the take has no ground */
    bool turns;
    float lowest;  /* of the frame that is being measured */
    float nearest; /* the least distance from height 0 of any frame's lowest point */
};

static const sinew_box empty_box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static sinew_status read_shader(const char *path, char **text, sinew_error *error) {
    if (!path)
        return SINEW_OK;
    *text = calloc(MOST_SHADER_BYTES + 1, 1);
    if (!*text)
        return take_fail_memory(error);
    FILE *file = fopen(path, "rb");
    if (!file)
        return take_fail(error, SINEW_ERROR_FILE, "cannot read %s: %s", path, strerror(errno));
    const size_t size = fread(*text, 1, MOST_SHADER_BYTES, file);
    const int reason = ferror(file) ? errno : 0;
    fclose(file);
    if (reason)
        return take_fail(error, SINEW_ERROR_FILE, "cannot read %s: %s", path, strerror(reason));
    if (size == MOST_SHADER_BYTES)
        return take_fail(error, SINEW_ERROR_LIMIT, "%s: a shader must be smaller than 1 MiB", path);
    if (size == 0)
        return take_fail(error, SINEW_ERROR_DATA, "%s: the file is empty", path);
    if (strlen(*text) != size)
        return take_fail(error, SINEW_ERROR_DATA, "%s: this is binary or UTF-16; save the shader as UTF-8 text", path);
    return SINEW_OK;
}

static sinew_status compile(stage *self, sinew_gl *gl, const char *vertex_path, const char *fragment_path,
                            sinew_error *error) {
    char *vertex = NULL;
    char *fragment = NULL;
    sinew_status status = read_shader(vertex_path, &vertex, error);
    if (status == SINEW_OK)
        status = read_shader(fragment_path, &fragment, error);
    if (status == SINEW_OK && (vertex || fragment))
        status = sinew_gl_shader_create(gl,
                                        SINEW_WITH(sinew_gl_shader_desc, .vertex = vertex, .vertex_name = vertex_path,
                                                   .fragment = fragment, .fragment_name = fragment_path),
                                        &self->shader, error);
    free(vertex);
    free(fragment);
    return status;
}

static sinew_status upload(stage *self, sinew_gl *gl, sinew_error *error) {
    const int count = take_model_count(self->take);
    self->models = calloc((size_t)count, sizeof(sinew_gl_model *));
    self->batches = calloc((size_t)stage_most_batches(self->take), sizeof *self->batches);
    if (!self->models || !self->batches)
        return take_fail_memory(error);
    self->model_count = count;
    int most_vertices = 1;
    for (int i = 0; i < count; i++) {
        const sinew_model *model = take_model(self->take, i);
        sinew_error cause;
        if (sinew_gl_model_create(gl, model, &self->models[i], &cause) != SINEW_OK)
            return take_fail(error, cause.status, "%s: %s", take_model_path(self->take, i), cause.message);
        for (int part = 0; part < sinew_model_part_count(model); part++) {
            const int vertices = sinew_mesh_data(sinew_model_part(model, part)->mesh)->vertex_count;
            most_vertices = vertices > most_vertices ? vertices : most_vertices;
        }
    }
    self->positions = calloc((size_t)most_vertices, 3 * sizeof(float));
    return self->positions ? SINEW_OK : take_fail_memory(error);
}

sinew_status stage_create(sinew_gl *gl, const take_file *take, const char *vertex_path, const char *fragment_path,
                          stage **result, sinew_error *error) {
    stage *self = malloc(sizeof *self);
    if (!self)
        return take_fail_memory(error);
    *self = (stage){.take = take,
                    .body = empty_box,
                    .way = empty_box,
                    .close = empty_box,
                    .terrain = {gl, .ground = take_ground_of(take)}};
    sinew_status status = compile(self, gl, vertex_path, fragment_path, error);
    if (status == SINEW_OK)
        status = upload(self, gl, error);
    if (status == SINEW_OK)
        *result = self;
    else
        stage_destroy(self);
    return status;
}

void stage_destroy(stage *self) {
    if (!self)
        return;
    for (int i = 0; i < self->model_count; i++)
        sinew_gl_model_destroy(self->models[i]);
    sinew_gl_shader_destroy(self->shader);
    terrain_free(&self->terrain);
    free(self->models);
    free(self->batches);
    free(self->instances);
    free(self->hidden_parts);
    free(self->positions);
    free(self);
}

static void widen(sinew_box *box, const float *point) {
    for (int i = 0; i < 3; i++) {
        box->min[i] = point[i] < box->min[i] ? point[i] : box->min[i];
        box->max[i] = point[i] > box->max[i] ? point[i] : box->max[i];
    }
}

/* Where a character is in one frame. */
typedef struct footing {
    take_placement placement;
    float middle[3]; /* of its nodes, in model space, at height 0 */
} footing;

static footing footing_of(const take_player *player) {
    footing found = {take_player_placement(player), {0}};
    const sinew_pose *pose = take_player_pose(player, 0);
    const int count = sinew_rig_node_count(pose->rig);
    for (int node = 0; node < count; node++) {
        const float *m = pose->matrices + 12 * (size_t)node;
        if (isfinite(m[3] + m[11])) {
            found.middle[0] += m[3] / (float)count;
            found.middle[2] += m[11] / (float)count;
        }
    }
    return found;
}

static void place_point(const take_placement *placement, const float *point, float placed[3]) {
    const float *m = placement->matrix;
    for (int i = 0; i < 3; i++)
        placed[i] = m[i] * point[0] + m[4 + i] * point[1] + m[8 + i] * point[2] + m[12 + i];
}

static void measure_point(stage *self, const float *point, const footing *at) {
    float placed[3];
    place_point(&at->placement, point, placed);
    if (isfinite(placed[0] + placed[1] + placed[2])) {
        widen(&self->body, point);
        widen(&self->way, placed);
        self->lowest = fminf(self->lowest, placed[1]);
        widen(&self->close, (const float[]){point[0] - at->middle[0], point[1], point[2] - at->middle[2]});
    }
}

/* A whole body's roots are left out: one is either the hips, within the rest, or a holder that stays behind. */
static void measure_skeleton(stage *self, const sinew_pose *pose, const footing *at) {
    const int count = sinew_rig_node_count(pose->rig);
    int joined = 0;
    for (int node = 0; node < count; node++)
        joined += sinew_rig_node(pose->rig, node)->parent >= 0;
    for (int node = 0; node < count; node++) {
        const float *m = pose->matrices + 12 * (size_t)node;
        if (joined < LEAST_BODY_BONES || sinew_rig_node(pose->rig, node)->parent >= 0)
            measure_point(self, (const float[]){m[3], m[7], m[11]}, at);
    }
}

/* sinew_model_bounds() is too generous for this: the floor would lie below the feet. */
static sinew_status measure_model(stage *self, const sinew_model *model, const sinew_pose *pose, const bool *hidden,
                                  const footing *at, sinew_error *error) {
    bool has_body = false;
    for (int part = 0; part < sinew_model_part_count(model); part++) {
        has_body |= !sinew_model_part(model, part)->hidden;
        if (!sinew_model_part_visible(model, part, pose) || (hidden && hidden[part]))
            continue;
        const int count = sinew_mesh_data(sinew_model_part(model, part)->mesh)->vertex_count;
        TAKE_TRY(sinew_model_deform(
            model, part, pose, SINEW_WITH(sinew_vertices, .capacity = count, .positions = self->positions), error));
        for (size_t i = 0; i < (size_t)count; i++)
            measure_point(self, self->positions + 3 * i, at);
    }
    if (!has_body)
        measure_skeleton(self, pose, at);
    return SINEW_OK;
}

sinew_status stage_measure(stage *self, const take_player *player, sinew_error *error) {
    const footing at = footing_of(player);
    self->turns |= fabsf(at.placement.yaw) > 0.05F;
    self->nearest = self->way.min[1] <= self->way.max[1] ? self->nearest : INFINITY;
    self->lowest = INFINITY;
    for (int i = 0; i < self->model_count; i++)
        if (take_player_pose(player, i))
            TAKE_TRY(measure_model(self, take_model(self->take, i), take_player_pose(player, i),
                                   take_player_hidden(player, i), &at, error));
    self->nearest = fminf(self->nearest, fabsf(self->lowest));
    return SINEW_OK;
}

sinew_status stage_measure_take(stage *self, sinew_error *error) {
    take_player *player;
    TAKE_TRY(take_player_create(self->take, &player, error));
    const int frames = take_frame_count(self->take);
    sinew_status status = SINEW_OK;
    for (int frame = 0; frame < frames && status == SINEW_OK; frame += stage_measuring_stride(frames)) {
        status = take_player_seek(player, frame, error);
        if (status == SINEW_OK)
            status = stage_measure(self, player, error);
    }
    take_player_destroy(player);
    return status;
}

static float ground_size(const sinew_box *box) {
    return fmaxf(box->max[0] - box->min[0], box->max[2] - box->min[2]);
}

/* Whether the clips themselves carry the character far, as motion capture does. */
static bool wanders(const stage *self) {
    return ground_size(&self->body) > 1.5F * fmaxf(ground_size(&self->close), self->close.max[1] - self->close.min[1]);
}

void stage_focus(const stage *self, const stage_cast *cast, float point[3]) {
    const footing at = footing_of(cast->players[0]);
    place_point(&at.placement, cast->count == 1 && wanders(self) ? at.middle : (const float[3]){0}, point);
}

/* The room that one character needs whichever way it has faced, around the focus. */
static sinew_box room_of(const stage *self, const stage_cast *cast) {
    sinew_box room = cast->count == 1 && wanders(self) ? self->close : self->body;
    if (self->turns) {
        const float reach = fmaxf(fmaxf(-room.min[0], room.max[0]), fmaxf(-room.min[2], room.max[2]));
        room.min[0] = room.min[2] = -reach;
        room.max[0] = room.max[2] = reach;
    }
    return room;
}

/* Rows fill from the middle outwards, and every other row is staggered so that it shows between those in front. */
static void find_spot(const stage *self, const sinew_box *room, int index, int count, float spot[3]) {
    if (self->terrain.ground) {
        terrain_lane(&self->terrain, index, spot);
        return;
    }
    const float size[3] = {room->max[0] - room->min[0], room->max[1] - room->min[1], room->max[2] - room->min[2]};
    const float least = 0.5F * fmaxf(size[1], fmaxf(size[0], size[2]));
    const int columns = (int)ceil(sqrt(count));
    const int row = index / columns;
    const int column = index % columns;
    const int aside = column % 2 ? (column + 1) / 2 : -column / 2;
    spot[0] = ((float)aside - 0.5F * (float)(row % 2)) * 1.1F * fmaxf(size[0], least);
    spot[1] = 0;
    spot[2] = (float)-row * 1.1F * fmaxf(size[2], least);
}

static sinew_box bounds_of(const stage *self, const stage_cast *cast, const sinew_box *room) {
    float focus[3];
    stage_focus(self, cast, focus);
    const sinew_box *one = cast->follow ? room : &self->way;
    sinew_box all = empty_box;
    for (int i = 0; i < cast->count; i++) {
        float spot[3];
        find_spot(self, room, i, cast->count, spot);
        for (int k = 0; k < 3; k++) {
            spot[k] += cast->follow ? focus[k] : 0;
            all.min[k] = fminf(all.min[k], one->min[k] + spot[k]);
            all.max[k] = fmaxf(all.max[k], one->max[k] + spot[k]);
        }
    }
    if (self->terrain.ground) {
        /* A camera that follows keeps the whole climb in view, and so does not zoom. */
        all.min[1] = self->terrain.base;
        all.max[1] = fmaxf(all.max[1], self->way.max[1]);
        return all;
    }
    /* A model made to stand at height 0 has its floor there, though a toe may dip below or the whole of it hover. */
    all.min[1] = self->way.min[1];
    const float height = self->way.max[1] - self->way.min[1];
    /* So has one that stands there in some frames, and in others reaches a hand or a hat through it. */
    const float deepest = self->nearest < 0.02F * height ? 0.45F : 0.1F;
    if (all.min[1] > -deepest * height && all.min[1] < 0.25F * height)
        all.min[1] = 0;
    return all;
}

/* The whole crowd takes the first player's root motion, which keeps it in formation, unless each has ground to keep to.
 */
static sinew_gl_batch make_batch(const stage *self, const stage_cast *cast, const sinew_box *room, int model) {
    sinew_gl_instance *instances = self->instances + (size_t)model * (size_t)cast->count;
    int count = 0;
    for (int i = 0; i < cast->count; i++) {
        const take_placement leader = take_player_placement(cast->players[self->terrain.ground ? i : 0]);
        sinew_gl_instance instance = {take_player_pose(cast->players[i], model),
                                      {{0}, {0, sinf(leader.yaw / 2), 0, cosf(leader.yaw / 2)}, {1, 1, 1}}};
        find_spot(self, room, i, cast->count, instance.placement.translation);
        for (int k = 0; k < 3; k++)
            instance.placement.translation[k] += leader.position[k];
        if (instance.pose)
            instances[count++] = instance;
    }
    return (sinew_gl_batch){.size = sizeof(sinew_gl_batch),
                            .model = self->models[model],
                            .instances = instances,
                            .instance_count = count,
                            .shader = self->shader,
                            .skeleton = model == 0 && sinew_model_part_count(take_model(self->take, 0)) == 0};
}

/* Under the whole way, and under a character that live play has taken beyond it. */
static sinew_status lay_ground(stage *self, const stage_cast *cast, const sinew_box *room, sinew_error *error) {
    sinew_box covered = self->way;
    float focus[3];
    stage_focus(self, cast, focus);
    widen(&covered, (const float[]){focus[0] + room->min[0], focus[1] + room->min[1], focus[2] + room->min[2]});
    widen(&covered, (const float[]){focus[0] + room->max[0], focus[1] + room->max[1], focus[2] + room->max[2]});
    return terrain_cover(&self->terrain, &covered, error);
}

static sinew_gl_batch make_ground_batch(const stage *self, const stage_cast *cast) {
    sinew_gl_instance *strips = self->instances + (size_t)self->model_count * (size_t)cast->count;
    for (int i = 0; i < cast->count; i++) {
        strips[i] = (sinew_gl_instance){.pose = sinew_rig_rest_pose(sinew_model_rig(self->terrain.model))};
        terrain_lane(&self->terrain, i, strips[i].placement.translation);
    }
    return (sinew_gl_batch){sizeof(sinew_gl_batch), .model = self->terrain.uploaded, .instances = strips,
                            .instance_count = cast->count};
}

sinew_status stage_scene(stage *self, const stage_cast *cast, sinew_gl_scene *scene, sinew_error *error) {
    if (cast->count < 1)
        return take_fail(error, SINEW_ERROR_ARGUMENT, "the cast is empty");
    const size_t needed = ((size_t)self->model_count + 1) * (size_t)cast->count;
    if (needed > self->instance_capacity) {
        sinew_gl_instance *larger = realloc(self->instances, needed * sizeof *larger);
        if (!larger)
            return take_fail_memory(error);
        self->instances = larger;
        const bool **lists = realloc(self->hidden_parts, needed * sizeof *lists);
        if (!lists)
            return take_fail_memory(error);
        self->hidden_parts = lists;
        self->instance_capacity = needed;
    }
    const bool measured = self->body.min[0] <= self->body.max[0];
    const sinew_box room = measured ? room_of(self, cast) : (sinew_box){{-0.5F, 0, -0.5F}, {0.5F, 1, 0.5F}};
    if (self->terrain.ground)
        TAKE_TRY(lay_ground(self, cast, &room, error));
    *scene = (sinew_gl_scene){.size = sizeof *scene,
                              .batches = self->batches,
                              .batch_count = self->model_count,
                              .clear = true,
                              .background = {0.81F, 0.86F, 0.92F, 1},
                              .floor = true,
                              .bounds = measured ? bounds_of(self, cast, &room) : room};
    for (int i = 0; i < self->model_count; i++)
        self->batches[i] = make_batch(self, cast, &room, i);
    for (int i = 0; i < cast->count; i++)
        self->hidden_parts[i] = take_player_hidden(cast->players[i], 0);
    self->batches[0].hidden_parts = self->hidden_parts;
    if (cast->skeleton) {
        sinew_gl_batch *first = &self->batches[scene->batch_count++];
        *first = self->batches[0];
        first->instance_count = 1;
        first->skeleton = true;
        first->node_colors = cast->node_colors;
        self->batches[0].instances++;
        self->batches[0].hidden_parts++;
        self->batches[0].instance_count--;
    }
    if (self->terrain.ground)
        self->batches[scene->batch_count++] = make_ground_batch(self, cast);
    return SINEW_OK;
}

void stage_move(stage *self, sinew_gl_scene *scene, const float move[3]) {
    for (int k = 0; k < 3; k++) {
        scene->bounds.min[k] += move[k];
        scene->bounds.max[k] += move[k];
    }
    for (int batch = 0; batch < scene->batch_count; batch++) {
        sinew_gl_instance *instances = self->instances + (scene->batches[batch].instances - self->instances);
        for (int i = 0; i < scene->batches[batch].instance_count; i++)
            for (int k = 0; k < 3; k++)
                instances[i].placement.translation[k] += move[k];
    }
}
