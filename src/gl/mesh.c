#include "gl/mesh.h"

#include "base/error.h"
#include "gl/renderer.h"

enum {
    VERTEX_FLOATS = 18,
    TEXEL_BYTES = 4 * sizeof(float)
};

/* A texture that holds `bands` runs of texels, each from the start of a row. */
typedef struct grid {
    int width, rows; /* of one run */
} grid;

typedef struct layout {
    grid influences, targets;
    int layers, bands;
} layout;

/* As square as it can be, since drivers pad thin textures. Returns false if it does not fit. */
static bool fit_grid(const sinew_gl *gl, double texels, int bands, grid *result) {
    const double most = gl->desc.max_texture_size;
    double width = fmin(fmax(ceil(sqrt(texels * bands)), 1), most);
    if (ceil(texels / width) * bands > most)
        width = most;
    if (ceil(texels / width) * bands > most)
        return false;
    *result = (grid){(int)width, (int)ceil(texels / width)};
    return true;
}

static size_t texels_of(grid area) {
    return (size_t)area.width * (size_t)area.rows;
}

static sinew_status plan_textures(const sinew_gl *gl, const sn_gl_mesh *mesh, size_t *room, layout *plan,
                                  sinew_error *error) {
    const sinew_mesh_desc *data = mesh->data;
    const int per_band = SN_MIN(data->target_count, gl->desc.max_texture_layers / 3);
    plan->layers = 3 * per_band;
    plan->bands = per_band ? (data->target_count - 1) / per_band + 1 : 0;
    if (!fit_grid(gl, 2.0 * mesh->influence_sets * data->vertex_count, 1, &plan->influences) ||
        !fit_grid(gl, data->vertex_count, plan->bands, &plan->targets))
        return sn_fail(error, SINEW_ERROR_LIMIT,
                       "%d vertices with %d joints each and %d morph targets do not fit in textures of %dx%dx%d",
                       data->vertex_count, data->influence_count, data->target_count, gl->desc.max_texture_size,
                       gl->desc.max_texture_size, gl->desc.max_texture_layers);
    const double texels =
        (double)texels_of(plan->influences) + (double)texels_of(plan->targets) * plan->bands * plan->layers;
    const double bytes = TEXEL_BYTES * texels + 4.0 * VERTEX_FLOATS * data->vertex_count + 4.0 * data->index_count;
    if (bytes >= (double)*room)
        return sn_fail(error, SINEW_ERROR_LIMIT,
                       "%d vertices with %d morph targets would take the model past max_model_bytes, which is %zu",
                       data->vertex_count, data->target_count, gl->desc.max_model_bytes);
    *room -= (size_t)bytes;
    return SINEW_OK;
}

/* A missing attribute is filled in, since a constant one would be part of the host's state. */
static void upload_vertices(const sn_gl_functions *api, sn_gl_mesh *mesh, float *scratch) {
    const sinew_mesh_desc *data = mesh->data;
    const struct {
        const float *values;
        int width;
        float otherwise;
    } attributes[SN_ATTRIBUTE_WORLD] = {{data->positions, 3, 0},    {data->normals, 3, 0},
                                        {data->tangents, 4, 0},     {data->colors, 4, 1},
                                        {data->texcoords[0], 2, 0}, {data->texcoords[1], 2, 0}};
    api->GenVertexArrays(1, &mesh->vertex_array);
    api->BindVertexArray(mesh->vertex_array);
    api->GenBuffers(2, mesh->buffers);
    api->BindBuffer(GL_ARRAY_BUFFER, mesh->buffers[0]);
    size_t used = 0;
    for (GLuint i = 0; i < SN_ATTRIBUTE_WORLD; i++) {
        sn_gl_point_attribute(api, i, attributes[i].width, used);
        for (size_t k = 0; k < (size_t)attributes[i].width * (size_t)data->vertex_count; k++)
            scratch[used++] = attributes[i].values ? attributes[i].values[k] : attributes[i].otherwise;
    }
    api->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(used * sizeof(float)), scratch, GL_STATIC_DRAW);
    api->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffers[1]);
    api->BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)sizeof(uint32_t) * data->index_count, data->indices,
                    GL_STATIC_DRAW);
}

static void upload_influences(const sinew_gl *gl, sn_gl_mesh *mesh, grid area, float *scratch) {
    const size_t count = (size_t)mesh->data->influence_count;
    memset(scratch, 0, texels_of(area) * TEXEL_BYTES);
    for (size_t i = 0; i < count * (size_t)mesh->data->vertex_count; i++) {
        float *set = scratch + 8 * (i / count * (size_t)mesh->influence_sets + i % count / 4);
        set[i % count % 4] = (float)mesh->data->joints[i];
        set[i % count % 4 + 4] = mesh->data->weights[i];
    }
    mesh->influences = sn_gl_texture_create(gl, SN_UNIT_INFLUENCES);
    gl->api.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, area.width, area.rows, 0, GL_RGBA, GL_FLOAT, scratch);
}

static sinew_status upload_targets(const sinew_gl *gl, const sinew_mesh *source, sn_gl_mesh *mesh, const layout *plan,
                                   float *scratch, sinew_error *error) {
    const grid area = plan->targets;
    mesh->unbanded_targets = plan->layers / 3;
    mesh->targets = sn_gl_texture_create(gl, SN_UNIT_MORPH);
    gl->api.TexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA32F, area.width, area.rows * plan->bands, plan->layers, 0,
                       GL_RGBA, GL_FLOAT, NULL);
    for (int layer = 0; layer < 3 * mesh->data->target_count; layer++) {
        SN_TRY(sinew_mesh_morph_texture(source, layer, scratch, area.width * area.rows, error));
        gl->api.TexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, layer / plan->layers * area.rows, layer % plan->layers,
                              area.width, area.rows, 1, GL_RGBA, GL_FLOAT, scratch);
    }
    return SINEW_OK;
}

/* A running vote, which finds the joint with over half of the weight if there is one, and else a common one. */
static int find_main_joint(const sinew_mesh_desc *data) {
    uint32_t leader = 0;
    double lead = 0;
    for (size_t i = 0; i < (size_t)data->influence_count * (size_t)data->vertex_count; i++) {
        lead += data->joints[i] == leader ? data->weights[i] : -data->weights[i];
        if (lead < 0) {
            leader = data->joints[i];
            lead = -lead;
        }
    }
    return (int)leader;
}

sinew_status sn_gl_upload_mesh(const sinew_gl *gl, const sinew_mesh *mesh, size_t *room, sn_gl_mesh *uploaded,
                               sinew_error *error) {
    const sinew_mesh_desc *data = sinew_mesh_data(mesh);
    *uploaded = (sn_gl_mesh){.data = data, .influence_sets = (data->influence_count + 3) / 4};
    if (data->vertex_count == 0)
        return SINEW_OK;
    layout plan;
    SN_TRY(plan_textures(gl, uploaded, room, &plan, error));
    const size_t texels = SN_MAX(texels_of(plan.influences), plan.bands ? texels_of(plan.targets) : 0);
    const size_t floats = SN_MAX(4 * texels, VERTEX_FLOATS * (size_t)data->vertex_count);
    float *scratch = sn_allocate_raw(&gl->desc.allocator, floats, sizeof(float));
    if (!scratch)
        return sn_fail_memory(error);

    sinew_box box = sn_gl_box_empty();
    for (size_t i = 0; i < (size_t)data->vertex_count; i++)
        sn_gl_box_add_point(&box, sn_vec3_load(data->positions + 3 * i));
    uploaded->centre = sn_gl_box_centre(&box);
    uploaded->main_joint = find_main_joint(data);
    upload_vertices(&gl->api, uploaded, scratch);
    if (uploaded->influence_sets)
        upload_influences(gl, uploaded, plan.influences, scratch);
    const sinew_status status = plan.bands ? upload_targets(gl, mesh, uploaded, &plan, scratch, error) : SINEW_OK;
    sn_free(&gl->desc.allocator, scratch);
    return status == SINEW_OK ? sn_gl_check(&gl->api, "uploading it", error) : status;
}

void sn_gl_mesh_free(const sinew_gl *gl, const sn_gl_mesh *mesh) {
    gl->api.DeleteVertexArrays(1, &mesh->vertex_array);
    gl->api.DeleteBuffers(2, mesh->buffers);
    gl->api.DeleteTextures(2, (const GLuint[]){mesh->influences, mesh->targets});
}
