/* `sinew view`: its options, the camera, and the loop of frames. */
#include "view/paint.h"
#include "view/panels.h"

#include <sinew/json.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_FRAME 0.25 /* seconds; after a stall the animation does not leap */
#define MAX_PITCH 1.5F

typedef struct viewer {
    window frame;
    paint brush;
    sinew_gl *gl;
    session playing;
    panels controls;
    sinew_gl_orbit orbit;
    float framed_distance;
    float framed_aspect; /* of the picture that the model fits; 0 once the user has panned or zoomed */
    float followed[3];   /* the stage's focus in the last frame */
    bool tracing;
} viewer;

static void print_string(const char *text) {
    char quoted[8192];
    fputs(sinew_json_print_string(text, quoted, sizeof quoted) < sizeof quoted ? quoted : "\"\"", stdout);
}

static void trace_widget(void *user, const char *id, const char *value, ui_rect place) {
    (void)user;
    print_string(id);
    fputs(":{\"value\":", stdout);
    print_string(value);
    printf(",\"place\":[%d,%d,%d,%d]},", (int)place.x, (int)place.y, (int)place.width, (int)place.height);
}

/* Ends the frame's line with the picture's place, and says whether the window has caught up with its input. */
static void trace_frame(const viewer *self, ui_rect picture) {
    printf("\"picture\":{\"value\":\"%s\",\"place\":[%d,%d,%d,%d]}}\n", self->frame.event_count > 0 ? "busy" : "ready",
           (int)picture.x, (int)picture.y, (int)picture.width, (int)picture.height);
    fflush(stdout);
}

static void handle_gesture(viewer *self, ui_rect picture) {
    const ui_gesture gesture = ui_read_gesture();
    sinew_gl_orbit *orbit = &self->orbit;
    const float radians_per_pixel = 4 / picture.height;
    orbit->yaw -= gesture.orbit[0] * radians_per_pixel;
    orbit->pitch = fminf(fmaxf(orbit->pitch + gesture.orbit[1] * radians_per_pixel, -MAX_PITCH), MAX_PITCH);
    sinew_gl_orbit_pan(orbit, -gesture.pan[0] / picture.height, gesture.pan[1] / picture.height);
    if (gesture.wheel != 0)
        orbit->distance = fminf(fmaxf(orbit->distance * powf(0.88F, gesture.wheel), self->framed_distance / 1000),
                                self->framed_distance * 100);
    if (gesture.wheel != 0 || gesture.pan[0] != 0 || gesture.pan[1] != 0)
        self->framed_aspect = 0;
    if (gesture.clicked)
        session_edit(
            &self->playing,
            &(edit){.kind = EDIT_CLICK, .x = gesture.x - picture.x, .y = picture.y + picture.height - gesture.y}, 0);
}

static void aim_camera(viewer *self, const stage_cast *cast, sinew_gl_scene *scene, float aspect) {
    float focus[3];
    stage_focus(self->playing.set, cast, focus);
    for (int axis = 0; axis < 3; axis += 2) {
        self->orbit.target[axis] += focus[axis] - self->followed[axis];
        self->followed[axis] = focus[axis];
    }
    if (self->controls.frame_model || (self->framed_aspect > 0 && self->framed_aspect != aspect)) {
        self->framed_aspect = aspect;
        self->controls.frame_model = false;
        sinew_gl_orbit_frame(&self->orbit, &scene->bounds, aspect);
        self->framed_distance = self->orbit.distance;
    }
    scene->camera = sinew_gl_orbit_camera(&self->orbit, aspect);
}

static sinew_status draw_picture(viewer *self, ui_rect picture, sinew_error *error) {
    panels *controls = &self->controls;
    if (controls->skeleton)
        panels_color_nodes(controls);
    const stage_cast cast = {.players = self->playing.players,
                             .count = self->playing.player_count,
                             .follow = true,
                             .skeleton = controls->skeleton,
                             .node_colors = controls->skeleton ? controls->node_colors : NULL};
    sinew_gl_scene scene;
    const sinew_status status = stage_scene(self->playing.set, &cast, &scene, error);
    if (status != SINEW_OK)
        return status;
    scene.floor = controls->floor;
    memcpy(scene.background, (float[]){0.17F, 0.185F, 0.235F, 1}, sizeof scene.background);
    aim_camera(self, &cast, &scene, picture.width / picture.height);
    paint_aim(&self->brush, picture);
    return sinew_gl_draw(self->gl, &scene, error);
}

static void smooth(double *average, double value, double elapsed) {
    *average += (value - *average) * fmin(elapsed / 0.5, 1);
}

static void run_frame(viewer *self, double elapsed) {
    panels *controls = &self->controls;
    const ui_input *input = &self->frame.input;
    if (self->tracing)
        fputs("{", stdout);
    ui_begin_frame(input, (float)elapsed);
    const ui_rect picture = panels_show(controls, input->width, input->height);
    const bool visible = picture.width >= 1 && picture.height >= 1;
    if (visible)
        handle_gesture(self, picture);

    const double playing_dt = controls->paused ? 0 : fmin(elapsed, LONGEST_FRAME) * (double)controls->speed;
    session_advance(&self->playing, controls->step ? 1 / take_fps(self->playing.take) : playing_dt);
    controls->step = false;
    if (!controls->paused) {
        smooth(&controls->frame_seconds, elapsed, elapsed);
        smooth(&controls->update_seconds, self->playing.update_seconds, elapsed);
    }

    sinew_error error;
    if (visible && draw_picture(self, picture, &error) != SINEW_OK)
        session_show_error(&self->playing, &error);
    panels_show_overlays(controls, picture);
    paint_panels(&self->brush);
    window_present(&self->frame);
    if (self->tracing)
        trace_frame(self, picture);
}

static int open_viewer(viewer *self, const cli_arguments *arguments) {
    session_files files = {.take = cli_operand(arguments),
                           .lua = cli_text(arguments, "lua"),
                           .vertex_shader = cli_text(arguments, "vertex-shader"),
                           .fragment_shader = cli_text(arguments, "fragment-shader")};
    int width = 1280;
    int height = 800;
    int crowd = 1;
    CLI_TRY(cli_size(arguments, "size", 8192, &width, &height));
    CLI_TRY(cli_integer(arguments, "crowd", 1, SESSION_MAX_CROWD, &crowd));
    CLI_TRY(cli_take_options(arguments, &files.options));
    files.options.idle = files.lua != NULL;
    const bool draft = cli_given(arguments, "draft");
    self->tracing = cli_given(arguments, "trace");
    self->orbit = (sinew_gl_orbit)SINEW_GL_ORBIT_DEFAULT;
    self->controls = (panels){.playing = &self->playing,
                              .skeleton = cli_given(arguments, "skeleton"),
                              .floor = !draft,
                              .speed = 1,
                              .frame_model = true};

    char title[256];
    snprintf(title, sizeof title, "%.200s - sinew", files.take);
    CLI_TRY(window_open(&self->frame, title, width, height, !draft));
    sinew_error error;
    const sinew_gl_desc desc = {.size = sizeof desc, .load = window_load, .reporter = cli_warnings()};
    CLI_TRY(cli_check(sinew_gl_create(&desc, &self->gl, &error), &error));
    CLI_TRY(cli_check(session_open(&self->playing, self->gl, &files, crowd, &error), &error));
    if (sinew_model_faces_back(take_model(self->playing.take, 0)))
        self->orbit.yaw += STAGE_HALF_TURN;
    const uint8_t *glyphs =
        ui_create(self->frame.scale, (ui_observer){self->tracing ? trace_widget : NULL, NULL}, &width, &height);
    return paint_create(&self->brush, &self->frame, glyphs, width, height);
}

static int run(const cli_arguments *arguments) {
    viewer *self = calloc(1, sizeof *self);
    if (!self)
        return cli_fail("out of memory");
    const int status = open_viewer(self, arguments);
    if (status == CLI_OK) {
        window_show(&self->frame);
        for (double last = cli_seconds(); window_poll(&self->frame, self->controls.paused);) {
            const double now = cli_seconds();
            session_watch(&self->playing, now);
            run_frame(self, now - last);
            last = now;
        }
    }
    ui_destroy();
    panels_destroy(&self->controls);
    session_close(&self->playing);
    sinew_gl_destroy(self->gl);
    window_close(&self->frame);
    free(self);
    return status;
}

static const cli_option options[] = {
    {.name = "lua", .value = "FILE", .help = "a script in Defold's style, in place of the one that the take names"},
    {.name = "vertex-shader", .value = "FILE", .help = "a vertex shader in Defold's convention"},
    {.name = "fragment-shader", .value = "FILE", .help = "a fragment shader in Defold's convention"},
    {.name = "size", .value = "WxH", .help = "of the window (1280x800)"},
    {.name = "crowd", .value = "N", .help = "start with this many characters, up to 10000"},
    {.name = "skeleton", .help = "start with the skeleton shown"},
    {.name = "draft", .help = "no anti-aliasing, floor or shadows: faster without a GPU"},
    {.name = "trace", .help = "print each frame's controls, with their values and places, as a line of JSON"},
    {0}};

const cli_command cli_view_command = {
    .name = "view",
    .operand = "TAKE",
    .summary = "Play a take or a model in a window, with controls for layers, masks, parameters and morphs",
    .details =
        "Drag to orbit, right-drag to pan and scroll to zoom. A click goes to the Lua script. Space pauses, the\n"
        "right arrow steps, F frames the model and Ctrl+Q quits. Files are reloaded when they change.\n",
    .options = options,
    .opens_take = true,
    .run = run};
