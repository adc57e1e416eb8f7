/* Drawing off screen, and reading the pixels back. */
#include "base/error.h"
#include "gl/pass.h"
#include "gl/scene.h"

void sn_gl_canvas_free(sinew_gl *gl) {
    gl->api.DeleteFramebuffers(SN_COUNT_OF(gl->canvas.framebuffers), gl->canvas.framebuffers);
    gl->api.DeleteRenderbuffers(SN_COUNT_OF(gl->canvas.renderbuffers), gl->canvas.renderbuffers);
    gl->canvas = (sn_gl_canvas){0};
}

static sinew_status make_canvas(sinew_gl *gl, int width, int height, sinew_error *error) {
    /* Every context that the renderer accepts has four samples. */
    static const struct {
        int framebuffer, samples;
        GLenum format, attachment;
    } buffers[] = {{0, 4, GL_RGBA8, GL_COLOR_ATTACHMENT0},
                   {0, 4, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT},
                   {1, 0, GL_RGBA8, GL_COLOR_ATTACHMENT0}};
    const sn_gl_functions *api = &gl->api;
    sn_gl_canvas *canvas = &gl->canvas;
    GLint most = 0;
    api->GetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &most);
    if (SN_MAX(width, height) > most)
        return sn_fail(error, SINEW_ERROR_LIMIT, "the picture is %dx%d, and the driver draws at most %d pixels a side",
                       width, height, most);
    sn_gl_canvas_free(gl);
    api->GenFramebuffers(SN_COUNT_OF(canvas->framebuffers), canvas->framebuffers);
    api->GenRenderbuffers(SN_COUNT_OF(canvas->renderbuffers), canvas->renderbuffers);
    bool complete = true;
    for (int i = 0; i < SN_COUNT_OF(buffers); i++) {
        api->BindRenderbuffer(GL_RENDERBUFFER, canvas->renderbuffers[i]);
        api->RenderbufferStorageMultisample(GL_RENDERBUFFER, buffers[i].samples, buffers[i].format, width, height);
        api->BindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffers[buffers[i].framebuffer]);
        api->FramebufferRenderbuffer(GL_FRAMEBUFFER, buffers[i].attachment, GL_RENDERBUFFER, canvas->renderbuffers[i]);
        complete &= api->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    }
    SN_TRY(sn_gl_check(api, "making room for the picture", error));
    if (!complete)
        return sn_fail(error, SINEW_ERROR_GRAPHICS, "the driver cannot draw a picture of %dx%d", width, height);
    canvas->width = width;
    canvas->height = height;
    return SINEW_OK;
}

static sinew_status draw_and_read(sinew_gl *gl, const sinew_gl_scene *scene, int width, int height, uint8_t *pixels,
                                  sinew_error *error) {
    const sn_gl_functions *api = &gl->api;
    const GLuint *framebuffers = gl->canvas.framebuffers;
    if (gl->canvas.width != width || gl->canvas.height != height)
        SN_TRY(make_canvas(gl, width, height, error));
    sn_gl_draw_frame(gl, scene, framebuffers[0], (const GLint[]){0, 0, width, height});
    api->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[0]);
    api->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[1]);
    api->BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    api->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[1]);
    SN_TRY(sn_gl_check(api, "drawing", error));
    api->ReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return sn_gl_check(api, "reading the picture", error);
}

/* From OpenGL's bottom row first and premultiplied alpha, to an image file's top row first and straight alpha. */
static void convert(uint8_t *pixels, size_t width, size_t height) {
    for (size_t y = 0; y < height / 2; y++) {
        uint8_t *upper = pixels + 4 * width * y;
        uint8_t *lower = pixels + 4 * width * (height - 1 - y);
        for (size_t i = 0; i < 4 * width; i++) {
            const uint8_t held = upper[i];
            upper[i] = lower[i];
            lower[i] = held;
        }
    }
    for (uint8_t *pixel = pixels; pixel < pixels + 4 * width * height; pixel += 4)
        for (int i = 0; pixel[3] > 0 && pixel[3] < 255 && i < 3; i++)
            pixel[i] = (uint8_t)SN_MIN((255 * pixel[i] + pixel[3] / 2) / pixel[3], 255);
}

sinew_status sinew_gl_capture(sinew_gl *gl, const sinew_gl_scene *scene, int width, int height, uint8_t *pixels,
                              sinew_error *error) {
    if (!gl || !pixels)
        return sn_fail_null(error, gl ? "pixels" : "gl");
    if (width < 1 || height < 1)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the picture is %dx%d, and must be 1x1 or more", width, height);
    sinew_gl_scene read;
    SN_TRY(sn_gl_read_scene(&read, scene, error));
    read.clear = true;
    SN_TRY(sn_gl_build_frame(gl, &read, error));
    sn_gl_state host;
    sn_gl_forget_errors(&gl->api);
    sn_gl_enter(&gl->api, &host);
    const sinew_status status = draw_and_read(gl, &read, width, height, pixels, error);
    sn_gl_leave(&gl->api, &host);
    if (status == SINEW_OK)
        convert(pixels, (size_t)width, (size_t)height);
    return status;
}
