/*
 * sinew_gl inside a plain GLFW program: a row of characters, each at its own point in a clip. Drag to orbit.
 *
 *     example_embed_glfw character.glb Run
 */
#include <sinew/gl.h>
#include <sinew/io.h>
#include <sinew/sinew.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT 3

static sinew_error error;

static void require(bool succeeded, const char *reason) {
    if (!succeeded) {
        fprintf(stderr, "%s\n", reason);
        exit(1);
    }
}

static void check(sinew_status status) {
    require(status == SINEW_OK, error.message);
}

static GLFWwindow *open_window(void) {
    require(glfwInit(), "GLFW cannot start: is there a display?");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SAMPLES, 4);
    GLFWwindow *window = glfwCreateWindow(640, 400, "sinew", NULL, NULL);
    require(window != NULL, "there is no OpenGL 3.3");
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    return window;
}

int main(int argc, char **argv) {
    require(argc == 3, "usage: example_embed_glfw MODEL CLIP");
    sinew_model *model;
    check(sinew_model_load(argv[1], NULL, &model, &error));
    const int clip = sinew_model_find_clip(model, argv[2], &error);
    require(clip >= 0, error.message);
    sinew_box box;
    check(sinew_model_bounds(model, sinew_rig_rest_pose(sinew_model_rig(model)), &box, &error));

    /* An instance points at its animator's pose, which every update refreshes. */
    sinew_animator *animators[COUNT];
    sinew_gl_instance instances[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const sinew_play_options options = {.size = sizeof options, .offset = (float)i / COUNT};
        check(sinew_animator_create(model, NULL, &animators[i], &error));
        check(sinew_layer_play_clip(animators[i], 0, clip, SINEW_PLAYBACK_LOOP_FORWARD, 1, &options, &error));
        instances[i] = (sinew_gl_instance){sinew_animator_pose(animators[i]), SINEW_TRANSFORM_IDENTITY};
        instances[i].placement.translation[0] = (float)i * (box.max[0] - box.min[0]);
    }

    GLFWwindow *window = open_window();
    void (*set_viewport)(int, int, int, int) = (void (*)(int, int, int, int))glfwGetProcAddress("glViewport");
    sinew_gl *gl;
    sinew_gl_model *uploaded;
    check(sinew_gl_create(SINEW_WITH(sinew_gl_desc, .load = glfwGetProcAddress), &gl, &error));
    check(sinew_gl_model_create(gl, model, &uploaded, &error));

    const sinew_gl_batch row = {.size = sizeof row, .model = uploaded, .instances = instances, .instance_count = COUNT};
    sinew_gl_scene scene = {.size = sizeof scene,
                            .batches = &row,
                            .batch_count = 1,
                            .clear = true,
                            .floor = true,
                            .background = {0.9F, 0.92F, 0.95F, 1}};
    check(sinew_gl_scene_bounds(&scene, &scene.bounds, &error));
    sinew_gl_orbit orbit = SINEW_GL_ORBIT_DEFAULT;
    sinew_gl_orbit_frame(&orbit, &scene.bounds, 640.0F / 400);

    for (double before = glfwGetTime(), last_x = 0; !glfwWindowShouldClose(window); glfwPollEvents()) {
        const double now = glfwGetTime();
        check(sinew_crowd_update(animators, COUNT, now - before, NULL, &error));
        before = now;

        double x;
        glfwGetCursorPos(window, &x, NULL);
        orbit.yaw += glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) ? (float)(last_x - x) / 100 : 0;
        last_x = x;

        int width, height;
        glfwGetFramebufferSize(window, &width, &height);
        set_viewport(0, 0, width, height);
        scene.camera = sinew_gl_orbit_camera(&orbit, fmaxf((float)width, 1) / fmaxf((float)height, 1));
        check(sinew_gl_draw(gl, &scene, &error));
        glfwSwapBuffers(window);
    }

    sinew_gl_model_destroy(uploaded);
    sinew_gl_destroy(gl);
    glfwTerminate();
    for (int i = 0; i < COUNT; i++)
        sinew_animator_destroy(animators[i]);
    sinew_model_release(model);
    return 0;
}
