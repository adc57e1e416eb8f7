/* The reader's entry. */
#include "io/bvh/bvh.h"
#include "io/json/unicode.h"

#define CENTIMETRE 0.01

static void locate(const void *reader, const void *where, sinew_error *message) {
    const sn_bvh *bvh = reader;
    size_t line = 1;
    for (const char *at = bvh->start; at < (const char *)where; at++)
        line += *at == '\n' || (*at == '\r' && (at + 1 == bvh->end || at[1] != '\n'));
    sn_error_prefix(message, "line %zu", line);
}

bool sn_bvh_read(sn_import *import) {
    sn_bytes text = import->file;
    if (!sn_import_adopt(import, NULL, sn_text_to_utf8(&text, true, &import->arena, &import->failure)) ||
        !sn_import_spend(import, NULL, import->arena.total, 1))
        return false;
    const char *start = (const char *)text.data;
    sn_bvh bvh = {.import = import, .start = start, .at = start, .end = start + text.size};
    bvh.metres = import->options.scale != 0 ? import->options.scale : CENTIMETRE;
    import->locate = locate;
    import->reader = &bvh;
    bool has_motion = false;
    if (!sn_bvh_read_hierarchy(&bvh, &has_motion))
        return false;
    if (!has_motion)
        sn_import_warn(import, NULL, "the file has no MOTION section, so it gives a skeleton without a clip");
    return !has_motion || sn_bvh_read_motion(&bvh);
}
