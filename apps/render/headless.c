#include "render/headless.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <stdio.h>

sinew_gl_function headless_load(const char *name) {
    return eglGetProcAddress(name);
}

static EGLContext create_context(EGLDisplay display, bool es) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT,
                             EGL_NONE};
    /* The profile is the core one by default. */
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, es ? 0 : 3, EGL_NONE};
    EGLConfig config = NULL;
    EGLint count = 0;
    if (!eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) || !eglChooseConfig(display, wanted, &config, 1, &count) ||
        count == 0)
        return EGL_NO_CONTEXT;
    return eglCreateContext(display, config, EGL_NO_CONTEXT, version);
}

static bool open_on(EGLDisplay display, headless_api api, headless *self) {
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL))
        return false;
    *self = (headless){display, create_context(display, api == HEADLESS_ES)};
    if (!self->context && api == HEADLESS_ANY)
        self->context = create_context(display, true);
    if (self->context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, self->context))
        return true;
    headless_close(self);
    return false;
}

sinew_status headless_open(headless_api api, headless *self, sinew_error *error) {
    if (open_on(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL), api, self))
        return SINEW_OK;
    /* Drivers other than Mesa offer their devices instead. */
    const PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[8];
    EGLint count = 0;
    if (query && query(sizeof devices / sizeof *devices, devices, &count))
        for (int i = 0; i < count; i++)
            if (open_on(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL), api, self))
                return SINEW_OK;
    snprintf(error->message, sizeof error->message,
             "EGL offers no OpenGL 3.3 or OpenGL ES 3 context; without a GPU, install Mesa (on Debian, libegl-mesa0 "
             "and libgl1-mesa-dri)");
    return error->status = SINEW_ERROR_GRAPHICS;
}

void headless_close(headless *self) {
    if (!self->display)
        return;
    eglMakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (self->context)
        eglDestroyContext(self->display, self->context);
    /* The display is the whole process's, and stays open: closing it unloads Mesa, which leaks its globals. */
    *self = (headless){0};
}
