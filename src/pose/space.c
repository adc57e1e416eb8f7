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

/* The rotation with these axes, from whichever of its components is large. It is not normalised. */
static sn_quat rotation_of(sn_vec3 x, sn_vec3 y, sn_vec3 z) {
    if (z.z < 0)
        return x.x > y.y ? (sn_quat){{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z}, y.z - z.y}
                         : (sn_quat){{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y}, z.x - x.z};
    return x.x < -y.y ? (sn_quat){{z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}, x.y - y.x}
                      : (sn_quat){{y.z - z.y, z.x - x.z, x.y - y.x}, 1 + x.x + y.y + z.z};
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
        const sn_quat q = rotation_of(x, sn_cross(z, x), z);
        sn_quat_store(found->rotation, sn_quat_scale(q, copysign(1 / sqrt(sn_quat_dot(q, q)), q.w)));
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
