#include "gl/space.h"

#include "base/error.h"

void sn_gl_heading(float *view, sn_vec3 right, sn_vec3 back) {
    sn_affine_identity(view);
    sn_vec3_store(view, right);
    sn_vec3_store(view + 4, sn_cross(back, right));
    sn_vec3_store(view + 8, back);
}

sinew_status sn_gl_placement(float *matrix, const sinew_transform *placement, sinew_error *error) {
    sinew_transform transform;
    SN_TRY(sn_read_transform(&transform, placement, error));
    const sn_quat rotation = sn_quat_load(placement->rotation);
    if (sn_quat_dot(rotation, rotation) == 0 && sn_length(sn_vec3_load(placement->scale)) == 0)
        sn_vec3_store(transform.scale, (sn_vec3){1, 1, 1});
    sn_affine_from_transform(matrix, &transform);
    return SINEW_OK;
}

bool sn_gl_mirrors(const float *matrix) {
    return sn_dot(sn_vec3_load(matrix), sn_cross(sn_vec3_load(matrix + 4), sn_vec3_load(matrix + 8))) < 0;
}

void sn_gl_normal_matrix(float *columns, const float *matrix) {
    float inverse[12];
    sn_affine_invert(inverse, matrix);
    inverse[3] = inverse[7] = inverse[11] = 0;
    sn_affine_store(columns, inverse, SINEW_LAYOUT_ROWS_4X4);
}

sinew_box sn_gl_box_empty(void) {
    return (sinew_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

bool sn_gl_box_is_real(const sinew_box *box) {
    const sn_vec3 size = sn_gl_box_size(box);
    return size.x >= 0 && size.y >= 0 && size.z >= 0 && sn_length(size) < 1e30;
}

void sn_gl_box_add_point(sinew_box *box, sn_vec3 point) {
    float floats[3];
    sn_vec3_store(floats, point);
    for (int i = 0; i < 3; i++) {
        box->min[i] = fminf(box->min[i], floats[i]);
        box->max[i] = fmaxf(box->max[i], floats[i]);
    }
}

void sn_gl_box_add_box(sinew_box *box, const sinew_box *other, const float *matrix) {
    if (!sn_gl_box_is_real(other))
        return;
    for (int corner = 0; corner < 8; corner++)
        sn_gl_box_add_point(box, sn_affine_point(matrix, sn_gl_box_corner(other, corner)));
}

sn_vec3 sn_gl_box_centre(const sinew_box *box) {
    return sn_lerp(sn_vec3_load(box->min), sn_vec3_load(box->max), 0.5);
}

sn_vec3 sn_gl_box_size(const sinew_box *box) {
    return sn_sub(sn_vec3_load(box->max), sn_vec3_load(box->min));
}

sn_vec3 sn_gl_box_corner(const sinew_box *box, int corner) {
    return (sn_vec3){(corner & 1 ? box->max : box->min)[0], (corner & 2 ? box->max : box->min)[1],
                     (corner & 4 ? box->max : box->min)[2]};
}
