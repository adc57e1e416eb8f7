#include "pose/space.h"

#include "pose/pose.h"

bool sn_space_of(sn_space *space, const float *matrix) {
    const sn_vec3 x = sn_affine_column(matrix, 0), y = sn_affine_column(matrix, 1), z = sn_affine_column(matrix, 2);
    const sn_vec3 first = sn_cross(y, z);
    const double determinant = sn_dot(x, first);
    if (!(fabs(determinant) > 1e-90 && fabs(determinant) < INFINITY))
        return false;
    const double over = 1 / determinant;
    *space = (sn_space){{sn_scale(first, over), sn_scale(sn_cross(z, x), over), sn_scale(sn_cross(x, y), over)},
                        sn_affine_column(matrix, 3)};
    return true;
}

/* The rotation with these axes of one size, from whichever of its components is large. It is not normalised. */
SN_INLINE sn_quat rotation_of(sn_vec3 x, sn_vec3 y, sn_vec3 z, double size) {
    if (z.z < 0)
        return x.x > y.y ? (sn_quat){{size + x.x - y.y - z.z, x.y + y.x, z.x + x.z}, y.z - z.y}
                         : (sn_quat){{x.y + y.x, size - x.x + y.y - z.z, y.z + z.y}, z.x - x.z};
    return x.x < -y.y ? (sn_quat){{z.x + x.z, y.z + z.y, size - x.x - y.y + z.z}, x.y - y.x}
                      : (sn_quat){{y.z - z.y, z.x - x.z, x.y - y.x}, size + x.x + y.y + z.z};
}

SN_INLINE void store_normalised(float *to, sn_quat q) {
    sn_quat_store(to, sn_quat_scale(q, copysign(1 / sqrt(sn_quat_dot(q, q)), q.w)));
}

/* As sn_affine_to_transform(), which takes the columns that have collapsed, but without its trigonometry. */
static void decompose(sinew_transform *found, sn_vec3 x, sn_vec3 y, sn_vec3 z) {
    const sn_vec3 normal = sn_cross(x, y);
    const double mirror = sn_dot(normal, z) < 0 ? -1 : 1;
    const sn_vec3 scale = {mirror * sn_length(x), sn_length(y), sn_length(z)};
    const double area = sn_length(normal);
    sn_vec3_store(found->scale, scale);
    if (area > 0) {
        x = sn_scale(x, 1 / scale.x);
        z = sn_scale(normal, mirror / area);
        store_normalised(found->rotation, rotation_of(x, sn_cross(z, x), z, 1));
        return;
    }
    const float m[12] = {(float)x.x, (float)y.x, (float)z.x, 0,          (float)x.y, (float)y.y,
                         (float)z.y, 0,          (float)x.z, (float)y.z, (float)z.z, 0};
    memcpy(found->rotation, sn_affine_to_transform(m).rotation, sizeof found->rotation);
}

bool sn_local_below(const float *parent, const float *matrix, sinew_transform *local) {
    sn_space space;
    if (!sn_space_of(&space, parent))
        return false;
    sinew_transform found;
    sn_vec3_store(found.translation, sn_space_point(&space, sn_affine_column(matrix, 3)));
    decompose(&found, sn_space_direction(&space, sn_affine_column(matrix, 0)),
              sn_space_direction(&space, sn_affine_column(matrix, 1)),
              sn_space_direction(&space, sn_affine_column(matrix, 2)));
    float largest = 0;
    for (int k = 0; k < 3; k++)
        largest += fabsf(found.translation[k]) / 8 + fabsf(found.scale[k]) / 8;
    if (!isfinite(largest))
        return false;
    /* A mirror may be on any axis. Keep it where the node has it, with a half turn to make up the difference. */
    const bool flips[3] = {!signbit(local->scale[0]) != !signbit(found.scale[0]), signbit(local->scale[1]),
                           signbit(local->scale[2])};
    if (flips[0] + flips[1] + flips[2] == 2) {
        for (int k = 0; k < 3; k++)
            found.scale[k] *= flips[k] ? -1.0F : 1.0F;
        const sn_quat half_turn = {{!flips[0], !flips[1], !flips[2]}, 0};
        sn_quat_store(found.rotation, sn_quat_multiply(sn_quat_load(found.rotation), half_turn));
    }
    *local = found;
    return true;
}

static bool all_positive(const float *scale) {
    return scale[0] > 0 && scale[1] > 0 && scale[2] > 0;
}

/* Most parents only turn, move and scale evenly, and then the parts of a transform stay apart. */
bool sn_transform_below(const float *parent, const sinew_transform *transform, sinew_transform *local) {
    const sn_vec3 x = sn_affine_column(parent, 0), y = sn_affine_column(parent, 1), z = sn_affine_column(parent, 2);
    const double squared = sn_dot(x, x);
    const double size = sqrt(squared);
    const sn_vec3 normal = sn_cross(x, y);
    const sn_vec3 stray = sn_sub(normal, sn_scale(z, size));
    const double uneven = fabs(sn_dot(y, y) - squared) + fabs(sn_dot(x, y));
    const double noise = 2 * SN_SCALE_NOISE * squared;
    if (!(uneven < noise && sn_dot(stray, stray) < noise * noise && size > 1e-6) || !all_positive(transform->scale) ||
        !all_positive(local->scale)) {
        float matrix[12];
        sn_affine_from_transform(matrix, transform);
        return sn_local_below(parent, matrix, local);
    }
    const sn_vec3 offset = sn_sub(sn_vec3_load(transform->translation), sn_affine_column(parent, 3));
    const sn_vec3 across = sn_cross(z, offset);
    const sn_vec3 translation =
        sn_scale((sn_vec3){sn_dot(y, across), -sn_dot(x, across), sn_dot(normal, offset)}, 1 / sn_dot(normal, z));
    const sn_vec3 scale = sn_scale(sn_vec3_load(transform->scale), 1 / size);
    if (!(sn_dot(translation, translation) + sn_dot(scale, scale) < 1e76))
        return false;
    sn_vec3_store(local->translation, translation);
    sn_vec3_store(local->scale, scale);
    const sn_quat back = sn_quat_inverse(rotation_of(x, y, z, size));
    store_normalised(local->rotation, sn_quat_multiply(back, sn_quat_load(transform->rotation)));
    return true;
}
