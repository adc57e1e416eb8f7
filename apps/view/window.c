#include "view/window.h"

#include "cli/cli.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <string.h>

enum {
    SETTLING_FRAMES = 4 /* that the panels may need to lay themselves out after a change */
};

static window *window_of(GLFWwindow *handle) {
    window *self = glfwGetWindowUserPointer(handle);
    self->quiet_frames = 0;
    return self;
}

static void push_event(window *self, window_event event, int modifiers) {
    event.control = modifiers & GLFW_MOD_CONTROL;
    event.shift = modifiers & GLFW_MOD_SHIFT;
    event.x = self->pointer[0];
    event.y = self->pointer[1];
    if (self->event_count < WINDOW_MAX_EVENTS)
        self->events[self->event_count++] = event;
    else if (event.state && !event.down)
        *event.state = false;
}

static void on_move(GLFWwindow *handle, double x, double y) {
    window *self = window_of(handle);
    int width = 0;
    int pixels = 0;
    glfwGetWindowSize(handle, &width, NULL);
    glfwGetFramebufferSize(handle, &pixels, NULL);
    const double density = width > 0 ? (double)pixels / width : 1;
    self->pointer[0] = (float)(x * density);
    self->pointer[1] = (float)(y * density);
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    window *self = window_of(handle);
    if (button < UI_BUTTON_COUNT)
        push_event(self, (window_event){.state = &self->input.buttons[button], .down = action == GLFW_PRESS},
                   modifiers);
}

static void on_scroll(GLFWwindow *handle, double across, double down) {
    (void)across;
    window_of(handle)->wheel += (float)down;
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    static const int keys[UI_KEY_COUNT] = {GLFW_KEY_LEFT,      GLFW_KEY_RIGHT,  GLFW_KEY_HOME,  GLFW_KEY_END,
                                           GLFW_KEY_BACKSPACE, GLFW_KEY_DELETE, GLFW_KEY_ENTER, GLFW_KEY_ESCAPE,
                                           GLFW_KEY_SPACE,     GLFW_KEY_A,      GLFW_KEY_F};
    (void)scancode;
    window *self = window_of(handle);
    if (key == GLFW_KEY_Q && (modifiers & GLFW_MOD_CONTROL))
        glfwSetWindowShouldClose(handle, GLFW_TRUE);
    for (int i = 0; i < UI_KEY_COUNT; i++)
        if (keys[i] == (key == GLFW_KEY_KP_ENTER ? GLFW_KEY_ENTER : key) && action != GLFW_REPEAT)
            push_event(self, (window_event){.state = &self->input.keys[i], .down = action == GLFW_PRESS}, modifiers);
}

static void on_character(GLFWwindow *handle, unsigned character) {
    push_event(window_of(handle), (window_event){.character = character}, 0);
}

static GLFWwindow *create(const char *title, int width, int height, bool smooth, bool embedded) {
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CLIENT_API, embedded ? GLFW_OPENGL_ES_API : GLFW_OPENGL_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, embedded ? 0 : 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, embedded ? GLFW_OPENGL_ANY_PROFILE : GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, !embedded);
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, embedded ? GLFW_EGL_CONTEXT_API : GLFW_NATIVE_CONTEXT_API);
    glfwWindowHint(GLFW_SAMPLES, smooth ? 4 : 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    return glfwCreateWindow(width, height, title, NULL, NULL);
}

static int refuse(const char *what) {
    const char *cause = NULL;
    glfwGetError(&cause);
    return cli_fail("%s (%s). `sinew render` makes pictures without one", what, cause ? cause : "no cause given");
}

int window_open(window *self, const char *title, int width, int height, bool smooth) {
    if (!glfwInit())
        return refuse("there is no display for a window");
    self->handle = create(title, width, height, smooth, false);
    self->embedded = !self->handle;
    if (self->embedded)
        self->handle = create(title, width, height, smooth, true);
    if (!self->handle)
        return refuse("cannot open a window with OpenGL 3.3 or OpenGL ES 3");
    glfwMakeContextCurrent(self->handle);
    glfwSwapInterval(1);
    glfwGetWindowContentScale(self->handle, &self->scale, NULL);
    self->pointer[0] = self->pointer[1] = -1;
    glfwSetWindowUserPointer(self->handle, self);
    glfwSetCursorPosCallback(self->handle, on_move);
    glfwSetMouseButtonCallback(self->handle, on_button);
    glfwSetScrollCallback(self->handle, on_scroll);
    glfwSetKeyCallback(self->handle, on_key);
    glfwSetCharCallback(self->handle, on_character);
    return CLI_OK;
}

void window_close(window *self) {
    self->handle = NULL;
    glfwTerminate();
}

void window_show(window *self) {
    glfwShowWindow(self->handle);
}

sinew_gl_function window_load(const char *name) {
    return glfwGetProcAddress(name);
}

static void take_present_state(window *self) {
    GLFWwindow *handle = self->handle;
    self->input.x = self->pointer[0];
    self->input.y = self->pointer[1];
    self->input.control = glfwGetKey(handle, GLFW_KEY_LEFT_CONTROL) || glfwGetKey(handle, GLFW_KEY_RIGHT_CONTROL);
    self->input.shift = glfwGetKey(handle, GLFW_KEY_LEFT_SHIFT) || glfwGetKey(handle, GLFW_KEY_RIGHT_SHIFT);
}

/*
 * The panels see only the state in each frame. So that a slow frame loses no click and moves none, each frame gets one
 * run of typed characters, one move to where a button changes, or one change.
 */
static int take_events(window *self) {
    ui_input *input = &self->input;
    const window_event *event = self->events;
    input->control = event->control;
    input->shift = event->shift;
    while (input->typed_count < self->event_count && input->typed_count < UI_MAX_TYPED && !event->state)
        input->typed[input->typed_count++] = event++->character;
    if (input->typed_count > 0)
        return input->typed_count;
    const bool moved = input->x != event->x || input->y != event->y;
    input->x = event->x;
    input->y = event->y;
    if (moved)
        return 0;
    *event->state = event->down;
    return 1;
}

bool window_poll(window *self, bool idle) {
    if ((idle && self->quiet_frames > SETTLING_FRAMES) || glfwGetWindowAttrib(self->handle, GLFW_ICONIFIED))
        glfwWaitEventsTimeout(0.2);
    else
        glfwPollEvents();

    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(self->handle, &width, &height);
    self->input.width = (float)width;
    self->input.height = (float)height;
    self->input.wheel = self->wheel;
    self->input.typed_count = 0;
    self->wheel = 0;
    if (self->event_count == 0) {
        take_present_state(self);
        self->quiet_frames += self->quiet_frames <= SETTLING_FRAMES;
    } else {
        const int taken = take_events(self);
        self->event_count -= taken;
        memmove(self->events, self->events + taken, (size_t)self->event_count * sizeof *self->events);
    }
    return !glfwWindowShouldClose(self->handle);
}

void window_present(window *self) {
    glfwSwapBuffers(self->handle);
}
