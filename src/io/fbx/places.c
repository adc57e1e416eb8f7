#include "io/fbx/places.h"

const char *sn_fbx_base_name(const char *path) {
    const char *name = path;
    for (; *path; path++)
        name = *path == '/' || *path == '\\' ? path + 1 : name;
    return name;
}

/* NULL after a failure. */
static const char *join(sn_fbx *fbx, const char *start, size_t length, const char *end) {
    char *path = start && end ? SN_FBX_KEEP(fbx, NULL, char, length + strlen(end) + 1) : NULL;
    if (!path)
        return NULL;
    memcpy(path, start, length);
    memcpy(path + length, end, strlen(end) + 1);
    return path;
}

static void add_places(sn_fbx *fbx, sn_fbx_places *places, const char *path) {
    const char *name = sn_fbx_base_name(path);
    const char *stem = sn_import_file_stem(fbx->import);
    /* The FBX SDK unpacks the images of NAME.fbx into NAME.fbm. */
    const char *folders[] = {stem ? join(fbx, stem, strlen(stem), ".fbm/") : NULL, "textures/", "Textures/"};
    places->paths[places->count++] = path;
    if (name != path)
        places->paths[places->count++] = name;
    for (int i = 0; i < SN_COUNT_OF(folders); i++)
        if (folders[i])
            places->paths[places->count++] = join(fbx, folders[i], strlen(folders[i]), name);
}

static bool names_a_usable_format(const char *extension) {
    char lower[8] = {0};
    for (size_t i = 0; extension[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)(extension[i] | 0x20);
    return !strcmp(lower, ".png") || !strcmp(lower, ".jpg") || !strcmp(lower, ".jpeg") || !strcmp(lower, ".webp");
}

sn_fbx_places sn_fbx_places_for(sn_fbx *fbx, const char *given, sn_fbx_text absolute) {
    sn_fbx_places places = {.given = given};
    /* A PNG stands in for the artist's TGA, PSD or TIFF of the same name. */
    const char *dot = strrchr(sn_fbx_base_name(given), '.');
    const char *png = dot && !names_a_usable_format(dot) ? join(fbx, given, (size_t)(dot - given), ".png") : NULL;
    if (png)
        add_places(fbx, &places, png);
    add_places(fbx, &places, given);
    if (fbx->import->options.allow_outside && absolute.length)
        places.paths[places.count++] = sn_fbx_string(&fbx->document, NULL, absolute);
    return places;
}

void sn_fbx_mention_places(sn_fbx *fbx, const char *given) {
    const sn_fbx_places places = sn_fbx_places_for(fbx, given, (sn_fbx_text){0});
    for (int i = 0; i < places.count && sn_fbx_ok(fbx); i++)
        sn_import_mention_file(fbx->import, places.paths[i]);
}

bool sn_fbx_read_first(sn_fbx *fbx, const sn_fbx_places *places, sn_bytes *bytes) {
    sn_import *import = fbx->import;
    sinew_error reason = {SINEW_ERROR_FILE, ""};
    for (int i = 0; i < places->count; i++) {
        if (sn_import_read_file(import, NULL, places->paths[i], bytes) || import->failure.status != SINEW_ERROR_FILE)
            return sn_fbx_ok(fbx);
        if (places->paths[i] == places->given)
            reason = import->failure;
        import->failure.status = SINEW_OK;
    }
    import->failure = reason;
    if (sn_fbx_base_name(places->given) != places->given)
        sn_error_prefix(&import->failure, "put \"%.200s\" beside the model", sn_fbx_base_name(places->given));
    return false;
}
