/* Draws an example's frames without a window, and writes them as the program's `render` command would. */
#include "film.h"

#include "render/gif.h"
#include "render/headless.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum {
    WIDTH = 480,
    HEIGHT = 400,
    MOST_FRAMES = 1000,
    CENSUS_STRIDE = 40
};

static const double frame_time = 1.0 / 25;

static sinew_animator *copies[MOST_FRAMES];
static sinew_transform placements[MOST_FRAMES];
static int frame_count;
static uint8_t pixels[4 * WIDTH * HEIGHT];

typedef struct studio {
    sinew_gl *gl;
    sinew_gl_model *model;
    film_view view;
} studio;

void film_add(const sinew_animator *animator, sinew_transform placement, sinew_error *error) {
    if (frame_count < MOST_FRAMES && !sinew_animator_clone(animator, &copies[frame_count], error))
        placements[frame_count++] = placement;
}

static bool draw(const studio *self, int frame, sinew_error *error) {
    const float *at = self->view.target;
    const float yaw = self->view.yaw;
    const sinew_gl_orbit orbit = {{at[0], at[1], at[2]}, self->view.distance, yaw, 0.14F, 0.45F};
    const sinew_gl_instance instance = {sinew_animator_pose(copies[frame]), placements[frame]};
    const sinew_gl_batch *batch =
        SINEW_WITH(sinew_gl_batch, .model = self->model, .instances = &instance, .instance_count = 1);
    const sinew_gl_scene *scene = SINEW_WITH(
        sinew_gl_scene, .camera = sinew_gl_orbit_camera(&orbit, (float)WIDTH / HEIGHT), .batches = batch,
        .batch_count = 1, .floor = true, .bounds = {{at[0] - 1.3F, 0, at[2] - 1.3F}, {at[0] + 1.3F, 2, at[2] + 1.3F}},
        .background = {0.81F, 0.86F, 0.92F, 1}, .light = {0.62F * sinf(yaw - 0.9F), 0.8F, 0.62F * cosf(yaw - 0.9F)});
    return sinew_gl_capture(self->gl, scene, WIDTH, HEIGHT, pixels, error) == SINEW_OK;
}

static bool write_gif(const studio *self, FILE *file, double step, sinew_error *error) {
    census seen = {0};
    bool fine = true;
    for (int frame = 0; fine && frame < frame_count; frame += CENSUS_STRIDE)
        fine = draw(self, frame, error) && census_add(&seen, pixels, (size_t)WIDTH * HEIGHT);
    gif *writer = fine ? gif_open(file, WIDTH, HEIGHT, &seen, false) : NULL;
    census_free(&seen);
    if (!writer)
        return false;
    const int stride = (int)fmax(round(frame_time / step), 1);
    for (int frame = 0; fine && frame < frame_count; frame += stride)
        fine = draw(self, frame, error) && gif_add(writer, pixels, (frame + stride) * step);
    return gif_close(writer) && fine;
}

static void shoot(const char *path, double step, film_view view, sinew_error *error) {
    headless context = {0};
    studio self = {.view = view};
    if (!headless_open(HEADLESS_ANY, &context, error) &&
        !sinew_gl_create(SINEW_WITH(sinew_gl_desc, .load = headless_load), &self.gl, error) &&
        !sinew_gl_model_create(self.gl, sinew_animator_model(copies[0]), &self.model, error)) {
        FILE *file = fopen(path, "wb");
        const bool written = file && write_gif(&self, file, step, error);
        if ((!file || fclose(file) != 0 || !written) && !error->status) {
            error->status = SINEW_ERROR_FILE;
            snprintf(error->message, sizeof error->message, "cannot write %s: %s", path, strerror(errno));
        }
    }
    sinew_gl_model_destroy(self.model);
    sinew_gl_destroy(self.gl);
    headless_close(&context);
}

void film_finish(const char *path, double step, film_view view, sinew_error *error) {
    if (path && frame_count && !error->status)
        shoot(path, step, view, error);
    while (frame_count)
        sinew_animator_destroy(copies[--frame_count]);
}
