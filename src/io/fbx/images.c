#include "io/fbx/images.h"

#include "base/images.h"
#include "io/fbx/places.h"
#include "io/import/base64.h"

enum {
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

static void mention_files(sn_fbx *fbx, const sn_fbx_object *object) {
    const file_names names = names_of(fbx, object);
    const sn_fbx_text both[] = {names.relative, names.absolute};
    for (int i = 0; i < SN_COUNT_OF(both); i++) {
        const char *name = both[i].length ? sn_fbx_string(&fbx->document, object->record, both[i]) : NULL;
        if (name && sn_import_spend(fbx->import, object->record, 1, BYTES_AN_IMAGE))
            sn_fbx_mention_places(fbx, name);
    }
}

bool sn_fbx_mention_images(sn_fbx *fbx) {
    static const int kinds[] = {SN_FBX_TEXTURE, SN_FBX_VIDEO};
    for (int k = 0; fbx->import->options.listener.hear && k < SN_COUNT_OF(kinds); k++)
        for (int i = 0; i < fbx->objects.counts[kinds[k]] && sn_fbx_ok(fbx); i++)
            mention_files(fbx, fbx->objects.of[kinds[k]][i]);
    return sn_fbx_ok(fbx);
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
    images->namesakes = SN_FBX_KEEP(fbx, NULL, sn_fbx_picture, counts[SN_FBX_VIDEO]);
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

/* The renderer decodes only these. */
static bool check_format(sn_import *import, sn_bytes bytes) {
    return sn_image_format_of(bytes.data, bytes.size) != SN_IMAGE_UNKNOWN ||
           sn_import_fail(import, NULL, SN_NO_KNOWN_IMAGE "; save it as one of those");
}

static int add_image(sn_fbx *fbx, const char *name, const sn_fbx_record *content, sn_fbx_text absolute) {
    sn_import *import = fbx->import;
    if (import->options.skip_meshes || import->options.skip_images || !sn_import_spend(import, NULL, 1, BYTES_AN_IMAGE))
        return -1;
    const sn_fbx_places places = content ? (sn_fbx_places){0} : sn_fbx_places_for(fbx, name, absolute);
    if (!sn_fbx_ok(fbx))
        return -1;
    sn_bytes bytes = {0};
    const bool read = content ? read_embedded(fbx, content, &bytes) : sn_fbx_read_first(fbx, &places, &bytes);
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
    list[import->model.image_count] = (sinew_image){sizeof *list, sn_fbx_base_name(name), bytes.data, bytes.size};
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
    if (own && !sn_fbx_same(own->values, picture->content->values)) {
        picture = &images->namesakes[video->index];
        picture->content = own;
    }
    if (!picture->tried)
        picture->image = add_image(fbx, images->names.names[number], picture->content, names.absolute);
    picture->tried = true;
    return picture->image;
}
