/* The baked file is the source's own JSON text, apart from its clips, its repairs and where its bytes lie. */
#include "cli/bake.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const meshopt_names[] = {"EXT_meshopt_compression", "KHR_meshopt_compression", NULL};

typedef struct writer {
    const bake_kept *kept;
    bake_roots *roots;
    const sinew_json *root;
    const bake_recording *recording;
    json_writer json;
    bake_data data;
    const char *meshopt; /* the extension's name in this file */
} writer;

static void write_range(json_writer *json, int buffer, size_t offset, size_t length) {
    json_number(json, "buffer", buffer);
    json_number(json, "byteOffset", (double)offset);
    json_number(json, "byteLength", (double)length);
}

/* Appends to the binary chunk, and writes the members that say where. */
static void store(bake_data *data, const void *bytes, size_t size) {
    write_range(&data->views, 0, data->binary.size, size);
    bake_append(&data->binary, bytes, size);
    bake_align(&data->binary);
}

int bake_add_view(bake_data *data, const void *bytes, size_t size) {
    json_open(&data->views, NULL, '{');
    store(data, bytes, size);
    json_close(&data->views, '}');
    return data->view_count++;
}

/* Moves the bytes that a view, or its compression, names. False if they are not in the source. */
static bool move_range(writer *out, const sinew_json *range, bool may_lack_bytes) {
    const bake_source *source = out->kept->source;
    const double index = sinew_json_number(sinew_json_get(range, "buffer"), -1);
    const double offset = sinew_json_number(sinew_json_get(range, "byteOffset"), 0);
    const double length = sinew_json_number(sinew_json_get(range, "byteLength"), -1);
    if (index < 0 || index >= source->buffer_count || offset < 0 || length < 0 || length > (double)BAKE_MAX_BYTES)
        return false;
    const bake_bytes *buffer = &source->buffers[(int)index];
    if (!buffer->data && may_lack_bytes) {
        write_range(&out->data.views, 1, out->data.fallback_size, (size_t)length);
        out->data.fallback_size += ((size_t)length + 3) / 4 * 4;
        return true;
    }
    if (!buffer->data || offset + length > (double)buffer->size)
        return false;
    store(&out->data, buffer->data + (size_t)offset, (size_t)length);
    return true;
}

static bool move_view(writer *out, const sinew_json *view) {
    json_writer *views = &out->data.views;
    const sinew_json *extensions = sinew_json_get(view, "extensions"), *compression = NULL;
    for (const char *const *name = meshopt_names; *name && !compression; name++) {
        compression = sinew_json_get(extensions, *name);
        out->meshopt = compression ? *name : out->meshopt;
    }
    json_open(views, NULL, '{');
    bool found = move_range(out, view, compression != NULL);
    bake_copy_members(views, out->kept, view,
                      KEYS("buffer", "byteOffset", "byteLength", compression ? "extensions" : NULL));
    if (compression) {
        json_open(views, "extensions", '{');
        json_open(views, out->meshopt, '{');
        found &= move_range(out, compression, false);
        bake_copy_members(views, out->kept, compression, KEYS("buffer", "byteOffset", "byteLength"));
        json_close(views, '}');
        bake_copy_members(views, out->kept, extensions, meshopt_names);
        json_close(views, '}');
    }
    json_close(views, '}');
    return found;
}

static void copy_without(json_writer *json, const bake_kept *kept, const sinew_json *object, const char *const *keys) {
    json_open(json, NULL, '{');
    bake_copy_members(json, kept, object, keys);
    json_close(json, '}');
}

static int move_kept_data(writer *out) {
    const bake_list *views = &out->kept->views, *accessors = &out->kept->accessors;
    for (int i = 0; i < sinew_json_count(views->items); i++)
        if (views->numbers[i] >= 0 && !move_view(out, sinew_json_at(views->items, i)))
            return cli_fail("bufferViews[%d] of the model lies outside its buffer", i);
    for (int i = 0; i < sinew_json_count(accessors->items); i++)
        if (accessors->numbers[i] >= 0)
            copy_without(&out->data.accessors, out->kept, sinew_json_at(accessors->items, i),
                         KEYS(out->kept->source->changed[i] ? "min" : NULL, "max"));
    out->data.view_count = views->kept;
    out->data.accessor_count = accessors->kept;
    return CLI_OK;
}

/* By the file's first bytes, since its name and its stated type are often wrong. NULL if unknown. */
static const char *media_type(const bake_bytes *image) {
    static const struct {
        size_t offset;
        const char *mark, *type;
    } formats[] = {{1, "PNG", "image/png"},     {0, "\xFF\xD8\xFF", "image/jpeg"}, {8, "WEBP", "image/webp"},
                   {1, "KTX 20", "image/ktx2"}, {4, "ftypavif", "image/avif"},     {0, "DDS ", "image/vnd-ms.dds"}};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        const size_t length = strlen(formats[i].mark);
        if (image->size >= formats[i].offset + length &&
            memcmp(image->data + formats[i].offset, formats[i].mark, length) == 0)
            return formats[i].type;
    }
    return NULL;
}

static void write_image(writer *out, const sinew_json *image, int index) {
    const bake_bytes *bytes = &out->kept->source->images[index];
    const char *type = media_type(bytes);
    if (!type) {
        if (sinew_json_get(image, "uri"))
            cli_warn("images[%d] cannot be read as an image, so the baked file only keeps its URI", index);
        bake_copy(&out->json, NULL, out->kept, image);
        return;
    }
    json_open(&out->json, NULL, '{');
    json_number(&out->json, "bufferView", bake_add_view(&out->data, bytes->data, bytes->size));
    json_string(&out->json, "mimeType", type);
    bake_copy_members(&out->json, out->kept, image, KEYS("uri", "bufferView", "mimeType"));
    json_close(&out->json, '}');
}

static bool is_unit(const sinew_json *rotation) {
    double squares = 0;
    for (int i = 0; i < 4; i++)
        squares += pow(sinew_json_number(sinew_json_at(rotation, i), i == 3), 2);
    return fabs(squares - 1) < 1e-5;
}

/* glTF does not allow a node with a matrix to be animated. */
static void write_node(writer *out, const sinew_json *node, int index) {
    if (!sinew_json_get(node, "matrix") && is_unit(sinew_json_get(node, "rotation"))) {
        bake_copy(&out->json, NULL, out->kept, node);
        return;
    }
    const sinew_transform *rest = sinew_rig_node(out->recording->rig, index)->rest;
    json_open(&out->json, NULL, '{');
    bake_copy_members(&out->json, out->kept, node, KEYS("matrix", "translation", "rotation", "scale"));
    json_floats(&out->json, "translation", rest->translation, 3);
    json_floats(&out->json, "rotation", rest->rotation, 4);
    json_floats(&out->json, "scale", rest->scale, 3);
    json_close(&out->json, '}');
}

/* The added parents follow the model's last node. */
static void write_node_and_added(writer *out, const sinew_json *node, int index) {
    write_node(out, node, index);
    if (index + 1 == out->roots->count)
        bake_roots_write_nodes(out->roots, &out->json);
}

static void write_skin(writer *out, const sinew_json *skin, int index) {
    const double skeleton = sinew_json_number(sinew_json_get(skin, "skeleton"), -1);
    copy_without(&out->json, out->kept, skin,
                 KEYS(bake_roots_is_skeleton(out->roots, index, skeleton) ? NULL : "skeleton"));
}

static void write_scene(writer *out, const sinew_json *scene, int index) {
    const sinew_json *nodes = sinew_json_get(scene, "nodes");
    json_open(&out->json, NULL, '{');
    bake_copy_members(&out->json, out->kept, scene, KEYS("nodes"));
    if (sinew_json_count(nodes))
        bake_roots_write_scene(out->roots, &out->json, nodes, index);
    json_close(&out->json, '}');
}

static void rewrite_list(writer *out, const char *key, void (*write_item)(writer *, const sinew_json *, int)) {
    const sinew_json *list = sinew_json_get(out->root, key);
    if (sinew_json_count(list) == 0)
        return;
    json_open(&out->json, key, '[');
    for (int i = 0; i < sinew_json_count(list); i++)
        write_item(out, sinew_json_at(list, i), i);
    json_close(&out->json, ']');
}

static void write_extensions_used(writer *out, bool pointers) {
    const sinew_json *used = sinew_json_get(out->root, "extensionsUsed");
    if (!pointers && sinew_json_count(used) == 0)
        return;
    json_open(&out->json, "extensionsUsed", '[');
    for (int i = 0; i < sinew_json_count(used); i++) {
        const char *name = sinew_json_string(sinew_json_at(used, i));
        if (name && strcmp(name, "KHR_animation_pointer") == 0)
            pointers = false;
        bake_copy(&out->json, NULL, out->kept, sinew_json_at(used, i));
    }
    if (pointers)
        json_string(&out->json, NULL, "KHR_animation_pointer");
    json_close(&out->json, ']');
}

static void finish_list(json_writer *json, const char *key, json_writer *list) {
    json_close(list, ']');
    if (list->failed)
        json->failed = true;
    else
        json_raw(json, key, list->text);
}

static void write_buffers(writer *out) {
    json_writer *json = &out->json;
    json_open(json, "buffers", '[');
    json_open(json, NULL, '{');
    json_number(json, "byteLength", (double)out->data.binary.size);
    json_close(json, '}');
    if (out->data.fallback_size) {
        json_open(json, NULL, '{');
        json_number(json, "byteLength", (double)out->data.fallback_size);
        json_open(json, "extensions", '{');
        json_raw(json, out->meshopt, "{\"fallback\":true}");
        json_close(json, '}');
        json_close(json, '}');
    }
    json_close(json, ']');
}

static int compose(writer *out, const char *name) {
    json_open(&out->data.views, NULL, '[');
    json_open(&out->data.accessors, NULL, '[');
    CLI_TRY(move_kept_data(out));

    json_writer *json = &out->json;
    json_open(json, NULL, '{');
    bake_copy_members(json, out->kept, out->root,
                      KEYS("scenes", "nodes", "skins", "images", "animations", "extensionsUsed", "accessors",
                           "bufferViews", "buffers"));
    rewrite_list(out, "scenes", write_scene);
    rewrite_list(out, "nodes", write_node_and_added);
    rewrite_list(out, "skins", write_skin);
    rewrite_list(out, "images", write_image);
    json_open(json, "animations", '[');
    const bool pointers = bake_write_clip(json, &out->data, out->recording, name);
    json_close(json, ']');
    write_extensions_used(out, pointers);
    finish_list(json, "accessors", &out->data.accessors);
    finish_list(json, "bufferViews", &out->data.views);
    write_buffers(out);
    json_close(json, '}');
    return json->failed ? cli_fail("out of memory") : bake_check(&out->data.binary);
}

static void put_length(FILE *file, size_t length) {
    for (int shift = 0; shift < 32; shift += 8)
        fputc((int)(length >> shift & 255), file);
}

static int save(const char *path, const json_writer *json, const bake_bytes *binary) {
    const size_t json_size = (json->length + 3) / 4 * 4;
    cli_output output = {0};
    CLI_TRY(cli_output_open(path, &output));
    fwrite("glTF\2\0\0\0", 1, 8, output.file);
    put_length(output.file, 12 + 8 + json_size + 8 + binary->size);
    put_length(output.file, json_size);
    fprintf(output.file, "JSON%s%*s", json->text, (int)(json_size - json->length), "");
    put_length(output.file, binary->size);
    fwrite("BIN", 1, 4, output.file);
    fwrite(binary->data, 1, binary->size, output.file);
    return cli_output_commit(&output);
}

int bake_write(const char *path, const bake_kept *kept, bake_roots *roots, const bake_recording *recording,
               const char *name) {
    writer out = {.kept = kept, .roots = roots, .root = kept->source->root, .recording = recording};
    int status = compose(&out, name);
    if (status == CLI_OK)
        status = save(path, &out.json, &out.data.binary);
    json_free(&out.json);
    json_free(&out.data.views);
    json_free(&out.data.accessors);
    free(out.data.binary.data);
    return status;
}
