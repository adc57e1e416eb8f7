#include "view/sources.h"

#include "view/memory.h"

#include <sinew/io.h>
#include <sinew/json.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct model_file {
    watch *files;
    const char *path;
} model_file;

/* The loader falls back on a name that is not decoded, so both are watched. */
static void add_uri(const model_file *model, const char *uri, bool decode) {
    uri += strncmp(uri, "file:///", 8) == 0 ? strlen("file://") : 0;
    const char *slash = strrchr(model->path, '/');
    size_t length = slash && *uri != '/' ? (size_t)(slash + 1 - model->path) : 0;
    char *path = memcpy(view_resize(NULL, 1, length + strlen(uri) + 1), model->path, length);
    while (*uri) {
        const bool encoded =
            decode && *uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
        const long letter = encoded ? strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16) : (long)(unsigned char)*uri;
        path[length++] = (char)(letter == '\\' ? '/' : letter);
        uri += encoded ? 3 : 1;
    }
    path[length] = '\0';
    watch_add(model->files, path);
    free(path);
}

static void add_list(const model_file *model, const sinew_json *list) {
    for (int i = 0; i < sinew_json_count(list); i++) {
        const char *uri = sinew_json_string(sinew_json_get(sinew_json_at(list, i), "uri"));
        if (uri && *uri && strncmp(uri, "data:", 5) != 0) {
            add_uri(model, uri, true);
            add_uri(model, uri, false);
        }
    }
}

/* The JSON is the first piece, and a failure spares the reading of the rest. */
static sinew_status read_uris(void *user, sinew_piece piece, int index, const void *bytes, size_t byte_count,
                              sinew_error *error) {
    (void)piece, (void)index;
    sinew_json_document *document = NULL;
    if (sinew_json_parse(bytes, byte_count, SINEW_WITH(sinew_json_options, .lenient = true), &document, NULL) ==
        SINEW_OK) {
        add_list(user, sinew_json_get(sinew_json_root(document), "buffers"));
        add_list(user, sinew_json_get(sinew_json_root(document), "images"));
    }
    sinew_json_destroy(document);
    return take_fail(error, SINEW_ERROR_UNSUPPORTED, "only the JSON is wanted");
}

void watch_add_take(watch *self, const take_file *take) {
    for (int i = 0; i < take_source_count(take); i++) {
        const char *path = take_source(take, i);
        watch_add(self, path);
        /* This refuses the files that are not models. */
        sinew_gltf_unpack(path, NULL, read_uris, &(model_file){self, path}, NULL);
    }
}
