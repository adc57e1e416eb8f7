#include "gl/space.h"

static void heading(float *view, const sinew_gl_orbit *orbit) {
    const double yaw = orbit->yaw;
    const double pitch = orbit->pitch;
    sn_gl_heading(view, (sn_vec3){cos(yaw), 0, -sin(yaw)},
                  (sn_vec3){sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch)});
}

/* Half of the picture's height, at a distance of 1. */
static double slope_of(const sinew_gl_orbit *orbit) {
    return tan((double)orbit->field_of_view / 2);
}

static void aim_beside(sinew_gl_orbit *orbit, sn_vec3 point, double right, double up) {
    float view[12];
    heading(view, orbit);
    const sn_vec3 shift = sn_add(sn_scale(sn_vec3_load(view), right), sn_scale(sn_vec3_load(view + 4), up));
    sn_vec3_store(orbit->target, sn_add(point, shift));
}

void sinew_gl_orbit_pan(sinew_gl_orbit *orbit, float right, float up) {
    if (!orbit || !isfinite(right + up))
        return;
    const double height = 2 * orbit->distance * slope_of(orbit);
    aim_beside(orbit, sn_vec3_load(orbit->target), right * height, up * height);
}

void sinew_gl_orbit_frame(sinew_gl_orbit *orbit, const sinew_box *box, float aspect) {
    if (!orbit || !box || !(aspect > 0) || !sn_gl_box_is_real(box))
        return;
    const double margin = 1.04;
    const double tall = slope_of(orbit) / margin;
    const double wide = tall * aspect;
    const sn_vec3 centre = sn_gl_box_centre(box);
    float view[12];
    heading(view, orbit);

    /* Each side of the view is a plane that is pushed in until it meets a corner. */
    double left = -INFINITY, right = -INFINITY, bottom = -INFINITY, top = -INFINITY;
    for (int corner = 0; corner < 8; corner++) {
        const sn_vec3 point = sn_affine_direction(view, sn_sub(sn_gl_box_corner(box, corner), centre));
        left = fmax(left, point.z * wide - point.x);
        right = fmax(right, point.z * wide + point.x);
        bottom = fmax(bottom, point.z * tall - point.y);
        top = fmax(top, point.z * tall + point.y);
    }
    const double distance = fmax((left + right) / wide, (bottom + top) / tall) / 2;
    /* A long box seen end on must still lie beyond the near plane. */
    const double least = 0.55 * sn_length(sn_gl_box_size(box));
    orbit->distance = least > 0 ? (float)fmax(distance, least) : 1;
    aim_beside(orbit, centre, (right - left) / 2, (top - bottom) / 2);
}

sinew_gl_camera sinew_gl_orbit_camera(const sinew_gl_orbit *orbit, float aspect) {
    sinew_gl_camera camera = {{0}, {0}};
    if (!orbit)
        return camera;
    float view[12];
    heading(view, orbit);
    sn_affine_store(camera.view, view, SINEW_LAYOUT_COLUMNS_4X4);
    sn_vec3_store(camera.view + 12,
                  sn_sub((sn_vec3){0, 0, -orbit->distance}, sn_affine_direction(view, sn_vec3_load(orbit->target))));

    const double nearest = orbit->distance / 50.0;
    const double farthest = orbit->distance * 1000.0;
    camera.projection[0] = (float)(1 / (slope_of(orbit) * aspect));
    camera.projection[5] = (float)(1 / slope_of(orbit));
    camera.projection[10] = (float)((farthest + nearest) / (nearest - farthest));
    camera.projection[11] = -1;
    camera.projection[14] = (float)(2 * nearest * farthest / (nearest - farthest));
    return camera;
}
