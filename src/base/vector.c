#include "base/vector.h"

#include "base/error.h"

sn_quat sn_quat_blend(sn_quat from, sn_quat to, double t) {
    if (sn_quat_dot(from, to) < 0)
        to = sn_quat_scale(to, -1);
    return sn_quat_normalize((sn_quat){sn_lerp(from.v, to.v, t), from.w + (to.w - from.w) * t});
}

sn_quat sn_quat_slerp(sn_quat from, sn_quat to, double t) {
    const sn_vec3 turn = sn_quat_log(sn_quat_multiply(sn_quat_inverse(from), to));
    return sn_quat_multiply(from, sn_quat_exp(sn_scale(turn, t)));
}

sn_quat sn_quat_exp(sn_vec3 turn) {
    const double angle = sn_length(turn);
    return angle > 0 ? (sn_quat){sn_scale(turn, sin(angle / 2) / angle), cos(angle / 2)} : SN_NO_TURN;
}

sn_vec3 sn_quat_log(sn_quat q) {
    const double sine = sn_length(q.v);
    return sn_scale(q.v, sine > 0 ? (q.w < 0 ? -2 : 2) * atan2(sine, fabs(q.w)) / sine : 0);
}

sn_vec3 sn_perpendicular(sn_vec3 a) {
    const sn_vec3 across = fabs(a.y) > fabs(a.x) + fabs(a.z) ? (sn_vec3){a.y, -a.x, 0} : (sn_vec3){a.z, 0, -a.x};
    const double length = sn_length(across);
    return length > 0 ? sn_scale(across, 1 / length) : (sn_vec3){1, 0, 0};
}

sn_quat sn_quat_between(sn_vec3 from, sn_vec3 to) {
    const double lengths = sn_length(from) * sn_length(to);
    const double w = lengths + sn_dot(from, to);
    if (!(lengths > 0 && isfinite(lengths)))
        return SN_NO_TURN;
    if (w < 1e-14 * lengths)
        return sn_quat_normalize((sn_quat){sn_cross(from, sn_perpendicular(from)), 0});
    return sn_quat_normalize((sn_quat){sn_cross(from, to), w});
}

void sn_affine_identity(float *out) {
    static const float identity[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    memcpy(out, identity, sizeof identity);
}

void sn_affine_from_transform(float *out, const sinew_transform *transform) {
    const sn_quat rotation = sn_quat_load(transform->rotation);
    for (int k = 0; k < 3; k++) {
        const sn_vec3 column = sn_scale(sn_rotate(rotation, (sn_vec3){k == 0, k == 1, k == 2}), transform->scale[k]);
        out[k] = (float)column.x;
        out[4 + k] = (float)column.y;
        out[8 + k] = (float)column.z;
        out[4 * k + 3] = transform->translation[k];
    }
}

bool sn_affine_invert(float *out, const float *m) {
    const sn_vec3 columns[4] = {sn_affine_column(m, 0), sn_affine_column(m, 1), sn_affine_column(m, 2),
                                sn_affine_column(m, 3)};
    const double determinant = sn_dot(columns[0], sn_cross(columns[1], columns[2]));
    bool exists = determinant != 0;
    for (int k = 0; exists && k < 3; k++) {
        const sn_vec3 row = sn_scale(sn_cross(columns[(k + 1) % 3], columns[(k + 2) % 3]), 1 / determinant);
        const double shift = -sn_dot(row, columns[3]);
        exists = sn_length(row) + fabs(shift) < 1e30;
        sn_vec3_store(out + 4 * k, row);
        out[4 * k + 3] = (float)shift;
    }
    if (!exists)
        sn_affine_identity(out);
    return exists;
}

sinew_transform sn_affine_to_transform(const float *m) {
    sn_vec3 x = sn_affine_column(m, 0);
    const sn_vec3 y = sn_affine_column(m, 1);
    const sn_vec3 z = sn_affine_column(m, 2);
    const double mirror = sn_dot(x, sn_cross(y, z)) < 0 ? -1 : 1;
    sinew_transform transform;
    sn_vec3_store(transform.translation, sn_affine_column(m, 3));
    sn_vec3_store(transform.scale, (sn_vec3){mirror * sn_length(x), sn_length(y), sn_length(z)});

    /* Swing x into place, then twist about it to bring y as near as it can come. */
    x = sn_dot(x, x) > 0 ? sn_scale(x, mirror) : sn_cross(y, z);
    const sn_quat swing = sn_quat_between((sn_vec3){1, 0, 0}, x);
    const sn_vec3 up = sn_rotate(sn_quat_inverse(swing), sn_dot(y, y) > 0 ? y : sn_cross(z, x));
    const sn_quat twist = sn_quat_exp((sn_vec3){atan2(up.z, up.y), 0, 0});
    sn_quat_store(transform.rotation, sn_quat_multiply(swing, twist));
    return transform;
}

int sn_layout_floats(sinew_layout layout) {
    if ((unsigned)layout > SINEW_LAYOUT_COLUMNS_4X4)
        return 0;
    return layout >= SINEW_LAYOUT_ROWS_4X4 ? 16 : 12;
}

void sn_affine_store(float *out, const float *m, sinew_layout layout) {
    const int rows = sn_layout_floats(layout) / 4;
    const bool by_rows = layout == SINEW_LAYOUT_ROWS_3X4 || layout == SINEW_LAYOUT_ROWS_4X4;
    for (int row = 0; row < rows; row++)
        for (int k = 0; k < 4; k++)
            out[by_rows ? 4 * row + k : rows * k + row] = row < 3 ? m[4 * row + k] : (float)(k == 3);
}

sinew_status sn_read_transform(sinew_transform *copy, const sinew_transform *transform, sinew_error *error) {
    sinew_transform checked = transform ? *transform : (sinew_transform)SINEW_TRANSFORM_IDENTITY;
    SN_TRY(sn_check_floats("translation", checked.translation, 3, error));
    SN_TRY(sn_check_floats("rotation", checked.rotation, 4, error));
    SN_TRY(sn_check_floats("scale", checked.scale, 3, error));
    sn_quat_store(checked.rotation, sn_quat_normalize(sn_quat_load(checked.rotation)));
    *copy = checked;
    return SINEW_OK;
}
