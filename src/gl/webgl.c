#include "gl/webgl.h"

#ifdef __EMSCRIPTEN__
#include <emscripten.h>

/* Emscripten's tables only grow, so the numbers are kept and lent again. An object's own `name` may be the host's. */
/* clang-format off */
EM_JS(int, sn_webgl_lend_names, (int units, int blocks), {
    const lent = GL.sinewLent = GL.sinewLent || {numbers: [], loans: []};
    const mark = lent.loans.length;
    function lend(table, object) {
        if (!object || table[object.name] === object)
            return;
        if (lent.loans.length === lent.numbers.length)
            lent.numbers.push(GL.getNewId(table));
        const number = lent.numbers[lent.loans.length];
        lent.loans.push({table: table, object: object, own: Object.getOwnPropertyDescriptor(object, "name")});
        table[number] = object;
        object.name = number;
    }
    function lendBound(table, binding) {
        lend(table, GLctx.getParameter(binding));
    }
    lendBound(GL.programs, GLctx.CURRENT_PROGRAM);
    lendBound(GL.vaos, GLctx.VERTEX_ARRAY_BINDING);
    lendBound(GL.framebuffers, GLctx.DRAW_FRAMEBUFFER_BINDING);
    lendBound(GL.framebuffers, GLctx.READ_FRAMEBUFFER_BINDING);
    lendBound(GL.renderbuffers, GLctx.RENDERBUFFER_BINDING);
    lendBound(GL.buffers, GLctx.ARRAY_BUFFER_BINDING);
    lendBound(GL.buffers, GLctx.PIXEL_PACK_BUFFER_BINDING);
    lendBound(GL.buffers, GLctx.PIXEL_UNPACK_BUFFER_BINDING);
    lendBound(GL.buffers, GLctx.UNIFORM_BUFFER_BINDING);
    for (let i = 0; i < blocks; i++)
        lend(GL.buffers, GLctx.getIndexedParameter(GLctx.UNIFORM_BUFFER_BINDING, i));
    const active = GLctx.getParameter(GLctx.ACTIVE_TEXTURE);
    for (let i = 0; i < units; i++) {
        GLctx.activeTexture(GLctx.TEXTURE0 + i);
        lendBound(GL.textures, GLctx.TEXTURE_BINDING_2D);
        lendBound(GL.textures, GLctx.TEXTURE_BINDING_2D_ARRAY);
        lendBound(GL.samplers, GLctx.SAMPLER_BINDING);
    }
    GLctx.activeTexture(active);
    return mark;
})

EM_JS(void, sn_webgl_take_names_back, (int mark), {
    GL.sinewLent.loans.splice(mark).forEach(function(loan) {
        const number = loan.object.name;
        loan.table[number] = null;
        delete loan.object.name;
        if (loan.own)
            Object.defineProperty(loan.object, "name", loan.own);
        /* Emscripten remembers these two, and would not hear when JavaScript unbinds them. */
        if (GLctx.currentPixelPackBufferBinding === number)
            GLctx.currentPixelPackBufferBinding = 0;
        if (GLctx.currentPixelUnpackBufferBinding === number)
            GLctx.currentPixelUnpackBufferBinding = 0;
    });
})
/* clang-format on */

/* The linker takes this file from the library for these two. Older ones would not for EM_JS functions alone. */
int sn_gl_lend_names(int units, int blocks) {
    return sn_webgl_lend_names(units, blocks);
}

void sn_gl_take_names_back(int mark) {
    sn_webgl_take_names_back(mark);
}
#else
int sn_gl_lend_names(int units, int blocks) {
    (void)units, (void)blocks;
    return 0;
}

void sn_gl_take_names_back(int mark) {
    (void)mark;
}
#endif
