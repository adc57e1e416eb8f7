#include "gl/functions.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

#ifdef __EMSCRIPTEN__
#define FIND(name) ((sinew_gl_function)gl##name)
#else
#define FIND(name) find(load, "gl" #name, &missing)

static sinew_gl_function find(sinew_gl_function (*load)(const char *name), const char *name, const char **missing) {
    const sinew_gl_function function = load ? load(name) : NULL;
    if (!function && !*missing)
        *missing = name;
    return function;
}

static void load_compatibility(sn_gl_functions *api, sinew_gl_function (*load)(const char *name)) {
    enum {
        CONTEXT_FLAGS = 0x821E,
        FORWARD_COMPATIBLE_BIT = 1,
        CONTEXT_PROFILE_MASK = 0x9126,
        CORE_PROFILE_BIT = 1
    };
    GLint flags = 0, profile = 0;
    api->GetIntegerv(CONTEXT_FLAGS, &flags);
    api->GetIntegerv(CONTEXT_PROFILE_MASK, &profile);
    /* A context that was created without asking for a profile may name neither. */
    if (profile & CORE_PROFILE_BIT || flags & FORWARD_COMPATIBLE_BIT)
        return;
    const char *missing = NULL;
    api->PixelTransferf = (void(GL_APIENTRYP)(GLenum, GLfloat))FIND(PixelTransferf);
    api->GetTexEnvfv = (void(GL_APIENTRYP)(GLenum, GLenum, GLfloat *))FIND(GetTexEnvfv);
    api->TexEnvf = (void(GL_APIENTRYP)(GLenum, GLenum, GLfloat))FIND(TexEnvf);
    /* A host whose loader knows only the core profile keeps to it. */
    api->compatibility = !missing;
}
#endif

static sinew_status read_version(sn_gl_functions *api, sinew_error *error) {
    const char *version = api->GetString ? (const char *)api->GetString(GL_VERSION) : NULL;
    if (!version)
        return sn_fail(error, SINEW_ERROR_GRAPHICS, "no OpenGL context is current, or `load` finds no glGetString");
    api->es = strncmp(version, "OpenGL ES", strlen("OpenGL ES")) == 0;
    char *rest;
    const long major = strtol(version + strcspn(version, "0123456789"), &rest, 10);
    const long minor = *rest == '.' ? strtol(rest + 1, NULL, 10) : 0;
    if (major < 3 || (major == 3 && minor < 3 && !api->es))
        return sn_fail(error, SINEW_ERROR_UNSUPPORTED,
                       "the context is \"%s\", and the renderer needs OpenGL 3.3, OpenGL ES 3 or WebGL 2", version);
    return SINEW_OK;
}

sinew_status sn_gl_load(sn_gl_functions *api, sinew_gl_function (*load)(const char *name), sinew_error *error) {
    const char *missing = NULL;
    (void)load;
#define LOAD(name, upper) api->name = (PFNGL##upper##PROC)FIND(name);
    SN_GL_FUNCTIONS(LOAD)
    SN_TRY(read_version(api, error));
    if (api->es) {
        LOAD(DepthRangef, DEPTHRANGEF)
    } else {
#ifndef __EMSCRIPTEN__
        api->DepthRange = (void(GL_APIENTRYP)(double, double))FIND(DepthRange);
        api->PolygonMode = (void(GL_APIENTRYP)(GLenum, GLenum))FIND(PolygonMode);
        if (!missing)
            load_compatibility(api, load);
#endif
    }
    return missing ? sn_fail(error, SINEW_ERROR_UNSUPPORTED, "`load` finds no %s", missing) : SINEW_OK;
}

void sn_gl_forget_errors(const sn_gl_functions *api) {
    /* A lost context may report errors for ever. */
    for (int i = 0; i < 16 && api->GetError() != GL_NO_ERROR; i++) {
    }
}

sinew_status sn_gl_check(const sn_gl_functions *api, const char *doing, sinew_error *error) {
    const GLenum code = api->GetError();
    if (code == GL_NO_ERROR)
        return SINEW_OK;
    sn_gl_forget_errors(api);
    if (code == GL_OUT_OF_MEMORY)
        return sn_fail(error, SINEW_ERROR_GRAPHICS, "the graphics driver ran out of memory while %s", doing);
    return sn_fail(error, SINEW_ERROR_GRAPHICS, "the graphics driver reported error 0x%04x while %s", code, doing);
}
