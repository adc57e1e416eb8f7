#include "io/fbx/images.h"

#include "io/import/base64.h"

#include <stdio.h>

enum {
    MOST_PLACES = 6,
    BYTES_AN_IMAGE = 16384 /* mostly for the time that looking for its file takes */
};

/* The two names that a texture or a video has for its file. */
typedef struct file_names {
    sn_fbx_text relative, absolute;
} file_names;

static file_names names_of(sn_fbx *fbx, const sn_fbx_object *object) {
    const char *absolute = object->kind == SN_FBX_VIDEO ? "Filename" : "FileName";
    return (file_names){sn_fbx_field(&fbx->document, object->record, "RelativeFilename").text,
                        sn_fbx_field(&fbx->document, object->record, absolute).text};
}

/* The number of the picture that an object stands for, or -1. */
static int picture_of(sn_fbx_images *images, const sn_fbx_object *object, file_names names) {
    sn_fbx *fbx = images->fbx;
    const sn_fbx_text text = names.relative.length   ? names.relative
                             : names.absolute.length ? names.absolute
                                                     : object->name;
    const char *name = sn_fbx_string(&fbx->document, object->record, text);
    const int number = name ? sn_names_add(&images->names, &fbx->import->arena, name) : -1;
    return sn_import_check_arena(fbx->import) ? number : -1;
}

/* The record that has a video's bytes, or NULL. */
static const sn_fbx_record *content_of(sn_fbx *fbx, const sn_fbx_object *video) {
    const sn_fbx_record *record = video ? sn_fbx_child(&fbx->document, video->record, "Content") : NULL;
    sn_fbx_cursor cursor = sn_fbx_values(&fbx->document, record);
    return sn_fbx_next(&cursor).text.length ? record : NULL;
}

bool sn_fbx_find_embedded(sn_fbx_images *images) {
    sn_fbx *fbx = images->fbx;
    const int *counts = fbx->objects.counts;
    images->pictures = SN_FBX_KEEP(fbx, NULL, sn_fbx_picture, counts[SN_FBX_VIDEO] + counts[SN_FBX_TEXTURE]);
    for (int i = 0; i < counts[SN_FBX_VIDEO] && sn_fbx_ok(fbx); i++) {
        const sn_fbx_object *video = fbx->objects.of[SN_FBX_VIDEO][i];
        const sn_fbx_record *content = content_of(fbx, video);
        const int number = content ? picture_of(images, video, names_of(fbx, video)) : -1;
        if (number >= 0 && !images->pictures[number].content)
            images->pictures[number].content = content;
    }
    return sn_fbx_ok(fbx);
}

/* As text, the bytes are pieces of base64, each with its own padding. */
static bool read_embedded(sn_fbx *fbx, const sn_fbx_record *content, sn_bytes *bytes) {
    sn_fbx_cursor cursor = sn_fbx_values(&fbx->document, content);
    if (fbx->document.binary) {
        const sn_fbx_text raw = sn_fbx_next(&cursor).text;
        *bytes = (sn_bytes){(const unsigned char *)raw.start, raw.length};
        return sn_fbx_ok(fbx);
    }
    unsigned char *room = SN_IMPORT_TAKE(fbx->import, content, unsigned char, content->values.length);
    *bytes = (sn_bytes){room, 0};
    for (sn_fbx_value piece; room && (piece = sn_fbx_next(&cursor)).type == SN_FBX_STRING;) {
        size_t length = piece.text.length;
        if (!sn_decode_base64(memcpy(room + bytes->size, piece.text.start, length), &length))
            return sn_import_fail(fbx->import, NULL, "it has a character that is not base64");
        bytes->size += length;
    }
    return sn_fbx_ok(fbx);
}

static const char *base_name(const char *path) {
    const char *name = path;
    for (; *path; path++)
        name = *path == '/' || *path == '\\' ? path + 1 : name;
    return name;
}

static const char *join(sn_fbx *fbx, const char *stem, const char *folder, const char *name) {
    const size_t size = strlen(stem) + strlen(folder) + strlen(name) + 1;
    char *path = SN_FBX_KEEP(fbx, NULL, char, size);
    if (path)
        snprintf(path, size, "%s%s%s", stem, folder, name);
    return path;
}

/* The names in a file are those on its author's machine, so the usual places near the model are tried too. */
static int list_places(sn_fbx *fbx, const char *given, sn_fbx_text absolute, const char **places) {
    const char *name = base_name(given);
    const char *stem = sn_import_file_stem(fbx->import);
    int count = 0;
    if (name != given)
        places[count++] = given;
    places[count++] = name;
    if (stem)
        places[count++] = join(fbx, stem, ".fbm/", name);
    places[count++] = join(fbx, "", "textures/", name);
    places[count++] = join(fbx, "", "Textures/", name);
    if (fbx->import->options.allow_outside && absolute.length)
        places[count++] = sn_fbx_string(&fbx->document, NULL, absolute);
    return sn_fbx_ok(fbx) ? count : 0;
}

/* If no place has it, the failure is that of the first. */
static bool read_external(sn_fbx *fbx, const char *const *places, int count, sn_bytes *bytes) {
    sn_import *import = fbx->import;
    if (!count || sn_import_read_file(import, NULL, places[0], bytes))
        return sn_fbx_ok(fbx);
    const sinew_error first = import->failure;
    for (int i = 1; i < count && import->failure.status == SINEW_ERROR_FILE; i++) {
        import->failure.status = SINEW_OK;
        sn_import_read_file(import, NULL, places[i], bytes);
    }
    if (import->failure.status == SINEW_ERROR_FILE)
        import->failure = first;
    return sn_fbx_ok(fbx);
}

static bool has_mark(sn_bytes bytes, size_t at, const char *mark) {
    return bytes.size > at && sn_fbx_starts((sn_fbx_text){(const char *)bytes.data + at, bytes.size - at}, mark);
}

/* The renderer decodes only these, and a GLB can hold no others. */
static bool check_format(sn_import *import, sn_bytes bytes) {
    return has_mark(bytes, 0, "\x89PNG") || has_mark(bytes, 0, "\xff\xd8") || has_mark(bytes, 8, "WEBP") ||
           sn_import_fail(import, NULL, "it is not PNG, JPEG or WebP; save it as one of those");
}

static int add_image(sn_fbx *fbx, const char *name, const sn_fbx_record *content, sn_fbx_text absolute) {
    sn_import *import = fbx->import;
    const char *places[MOST_PLACES];
    const int count = content ? 0 : list_places(fbx, name, absolute, places);
    for (int i = 0; i < count; i++)
        sn_import_mention_file(import, places[i]);
    if (import->options.skip_meshes || import->options.skip_images || !sn_import_spend(import, NULL, 1, BYTES_AN_IMAGE))
        return -1;
    sn_bytes bytes = {0};
    const bool read = content ? read_embedded(fbx, content, &bytes) : read_external(fbx, places, count, &bytes);
    if (!read || !sn_import_check_image(import, NULL, bytes) || !check_format(import, bytes)) {
        if (read || content)
            sn_error_prefix(&import->failure, "\"%.300s\"", name);
        sn_import_leave_out_texture(import);
        return -1;
    }
    sinew_image *list =
        sn_import_grow(import, NULL, (void *)import->model.images, import->model.image_count, sizeof *list);
    if (!sn_fbx_ok(fbx))
        return -1;
    list[import->model.image_count] = (sinew_image){sizeof *list, base_name(name), bytes.data, bytes.size};
    import->model.images = list;
    return import->model.image_count++;
}

int sn_fbx_image_of(sn_fbx_images *images, const sn_fbx_object *texture) {
    sn_fbx *fbx = images->fbx;
    const sn_fbx_object *video = sn_fbx_first(&fbx->document, texture->sources, SN_FBX_VIDEO);
    file_names names = names_of(fbx, texture);
    const bool named = names.relative.length || names.absolute.length;
    const sn_fbx_record *own = content_of(fbx, video);
    if (!named && !video)
        return -1;
    const sn_fbx_object *owner = named && !own ? texture : video;
    names = owner == video ? names_of(fbx, video) : names;
    const int number = own || names.relative.length || names.absolute.length ? picture_of(images, owner, names) : -1;
    if (number < 0)
        return -1;
    sn_fbx_picture *picture = &images->pictures[number];
    if (!picture->tried)
        picture->image = add_image(fbx, images->names.names[number], picture->content, names.absolute);
    picture->tried = true;
    return picture->image;
}
