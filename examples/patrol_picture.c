/* Draws some moments of patrol.c in one picture, without a window. */
#include "patrol.h"

#include "render/headless.h"

#include <stdio.h>
#include <stdlib.h>

/* Analysers get only stb's declarations. */
#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb_image_write.h>

enum {
    WIDTH = 900,
    HEIGHT = 400,
    ROWS = 60,
    MOST_MOMENTS = 16
};

/* A band of ground along the path. */
static sinew_mesh *make_band(float width, float lift) {
    point corners[2 * ROWS];
    for (int i = 0; i < 2 * ROWS; i++) {
        const int row = i / 2;
        const float z = -0.6F + 7.8F * (float)row / ROWS;
        const float x = path_x(z) + (i % 2 ? width : -width) / 2;
        corners[i] = (point){x, ground_y(x, z) + lift, z};
    }
    const sinew_mesh_desc desc = {.size = sizeof desc,
                                  .topology = SINEW_TOPOLOGY_TRIANGLE_STRIP,
                                  .vertex_count = 2 * ROWS,
                                  .positions = (const float *)corners};
    sinew_mesh *mesh;
    check(sinew_mesh_create(&desc, &mesh, &failure));
    return mesh;
}

static sinew_model *make_ground(void) {
    const sinew_node_desc node = {.size = sizeof node, .parent = -1};
    const sinew_material materials[] = {
        {.size = sizeof *materials, .base_color = {0.3F, 0.5F, 0.25F, 1}, .double_sided = true},
        {.size = sizeof *materials, .base_color = {0.9F, 0.85F, 0.6F, 1}, .double_sided = true}};
    const sinew_part parts[] = {{.size = sizeof *parts, .mesh = make_band(1.6F, 0), .skin = -1, .material = 0},
                                {.size = sizeof *parts, .mesh = make_band(0.08F, 0.004F), .skin = -1, .material = 1}};
    sinew_rig *rig;
    sinew_model *ground;
    check(sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = &node, .node_count = 1), &rig, &failure));
    check(sinew_model_create(SINEW_WITH(sinew_model_desc, .rig = rig, .parts = parts, .part_count = 2,
                                        .materials = materials, .material_count = 2),
                             &ground, &failure));
    sinew_mesh_release(parts[0].mesh);
    sinew_mesh_release(parts[1].mesh);
    sinew_rig_release(rig);
    return ground;
}

static sinew_gl_line red_line(point from, point to, float width) {
    return (sinew_gl_line){{from.x, from.y, from.z}, {to.x, to.y, to.z}, {0.85F, 0.1F, 0.2F, 1}, width};
}

static void capture(sinew_gl *gl, sinew_gl_scene *scene, const char *file) {
    static uint8_t pixels[4 * WIDTH * HEIGHT];
    const sinew_gl_orbit orbit = {{0.8F, 1.65F, 3.6F}, 9.2F, -1.35F, 0.42F, 0.45F};
    scene->camera = sinew_gl_orbit_camera(&orbit, (float)WIDTH / HEIGHT);
    check(sinew_gl_capture(gl, scene, WIDTH, HEIGHT, pixels, &failure));
    if (!stbi_write_png(file, WIDTH, HEIGHT, 4, pixels, 0)) {
        perror(file);
        exit(1);
    }
}

void draw_moments(const moment *moments, int count, const char *file) {
    sinew_gl_instance foxes[MOST_MOMENTS];
    sinew_gl_line lines[2 * MOST_MOMENTS];
    for (int i = 0; i < count; i++) {
        const placement at = moments[i].at;
        foxes[i] = (sinew_gl_instance){
            sinew_animator_pose(moments[i].fox),
            {{at.origin.x, at.origin.y, at.origin.z}, {0, sinf(at.heading / 2), 0, cosf(at.heading / 2)}, {1, 1, 1}}};
        lines[2 * i] = red_line(moments[i].muzzle, moments[i].target, 1.5F);
        lines[2 * i + 1] = red_line(moments[i].target, moments[i].target, 12);
    }

    headless context;
    sinew_gl *gl;
    sinew_gl_model *uploaded[2];
    sinew_model *ground = make_ground();
    check(headless_open(HEADLESS_ANY, &context, &failure));
    check(sinew_gl_create(SINEW_WITH(sinew_gl_desc, .load = headless_load), &gl, &failure));
    check(sinew_gl_model_create(gl, sinew_animator_model(moments->fox), &uploaded[0], &failure));
    check(sinew_gl_model_create(gl, ground, &uploaded[1], &failure));
    const sinew_gl_instance slope = {sinew_rig_rest_pose(sinew_model_rig(ground)), SINEW_TRANSFORM_IDENTITY};
    const sinew_gl_batch batches[] = {
        {.size = sizeof *batches, .model = uploaded[0], .instances = foxes, .instance_count = count},
        {.size = sizeof *batches, .model = uploaded[1], .instances = &slope, .instance_count = 1}};
    capture(gl,
            SINEW_WITH(sinew_gl_scene, .batches = batches, .batch_count = 2, .lines = lines, .line_count = 2 * count,
                       .floor = true, .background = {0.9F, 0.93F, 0.96F, 1}, .light = {-0.5F, 1, 0.3F}),
            file);

    sinew_gl_model_destroy(uploaded[0]);
    sinew_gl_model_destroy(uploaded[1]);
    sinew_gl_destroy(gl);
    headless_close(&context);
    sinew_model_release(ground);
}
