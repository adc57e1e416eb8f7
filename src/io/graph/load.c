/* The public calls that load a graph, a mask or a humanoid map: they parse a document, and read it as a form. */
#include "io/graph/form.h"

#include <sinew/humanoid_io.h>
#include <sinew/io.h>

/* A file, or else text in memory. */
typedef struct text_source {
    const char *path;
    const void *text;
    size_t byte_count;
} text_source;

static sinew_status open_form(const text_source *source, const sinew_text_options *options,
                              sinew_json_document **document, sinew_form *form, sinew_error *error) {
    sinew_text_options given;
    SN_TRY(SN_READ_OPTIONS(&given, options, error));
    const sinew_json_options json = {.size = sizeof json,
                                     .lenient = true,
                                     .name = given.name ? given.name : source->path,
                                     .limits = given.limits,
                                     .reader = given.reader,
                                     .reporter = given.reporter,
                                     .allocator = given.allocator};
    SN_TRY(source->path ? sinew_json_load(source->path, &json, document, error)
                        : sinew_json_parse(source->text, source->byte_count, &json, document, error));
    *form = (sinew_form){.document = *document,
                         .name = json.name,
                         .path = source->path,
                         .reporter = json.reporter,
                         .allocator = json.allocator};
    return SINEW_OK;
}

static sinew_status close_form(sinew_json_document *document, const sinew_form *form, sinew_error *error) {
    sinew_json_destroy(document);
    if (form->errors && error)
        *error = form->first;
    return form->first.status;
}

static sinew_status refuse_file(void *user, const char *path, const void **bytes, size_t *byte_count,
                                sinew_error *error) {
    (void)user, (void)path;
    *bytes = NULL;
    *byte_count = 0;
    return sn_fail(error, SINEW_ERROR_FILE,
                   "the graph came from memory without a reader; load it from its file, or give it one");
}

/* Unless the context says otherwise, a graph's files come from where it did. */
static sinew_status prepare_loading(const text_source *source, const sinew_graph_context *context,
                                    const sinew_text_options *options, sinew_graph_context *given,
                                    sinew_load_options *loading, sinew_error *error) {
    sinew_text_options text;
    SN_TRY(SN_READ_OPTIONS(&text, options, error));
    SN_TRY(SN_READ_OPTIONS(given, context, error));
    SN_TRY(SN_READ_OPTIONS(loading, given->loading, error));
    given->size = sizeof *given;
    given->loading = loading;
    loading->size = sizeof *loading;
    loading->limits = loading->limits ? loading->limits : text.limits;
    loading->allocator = loading->allocator.allocate ? loading->allocator : text.allocator;
    loading->reader = loading->reader.read ? loading->reader : text.reader;
    if (!source->path && !loading->reader.read)
        loading->reader = (sinew_file_reader){.read = refuse_file};
    return SINEW_OK;
}

static sinew_status load_graph(const text_source *source, const sinew_graph_context *context,
                               const sinew_text_options *options, sinew_graph **graph, sinew_error *error) {
    if (!graph)
        return sn_fail_null(error, "graph");
    sinew_json_document *document;
    sinew_form form;
    sinew_graph_context given;
    sinew_load_options loading;
    SN_TRY(prepare_loading(source, context, options, &given, &loading, error));
    SN_TRY(open_form(source, options, &document, &form, error));
    sinew_graph *read = sinew_form_graph(&form, sinew_json_root(document), &given);
    if (form.errors)
        sinew_graph_release(read);
    else
        *graph = read;
    return close_form(document, &form, error);
}

static sinew_status load_mask(const text_source *source, const sinew_rig *rig, const sinew_mask_options *paths,
                              const sinew_text_options *options, sinew_mask **mask, sinew_error *error) {
    if (!rig || !mask)
        return sn_fail_null(error, rig ? "mask" : "rig");
    sinew_json_document *document;
    sinew_form form;
    SN_TRY(open_form(source, options, &document, &form, error));
    sinew_mask_options given;
    if (!form.reporter.report && SN_READ_OPTIONS(&given, paths, NULL) == SINEW_OK)
        form.reporter = given.reporter;
    sinew_mask *read = sinew_form_mask(&form, sinew_json_root(document), rig, paths);
    if (!form.errors)
        *mask = read;
    return close_form(document, &form, error);
}

static sinew_status load_humanoid(const text_source *source, const sinew_rig *rig, const sinew_text_options *options,
                                  sinew_humanoid *humanoid, sinew_error *error) {
    if (!rig || !humanoid)
        return sn_fail_null(error, rig ? "humanoid" : "rig");
    sinew_json_document *document;
    sinew_form form;
    SN_TRY(open_form(source, options, &document, &form, error));
    sinew_form_humanoid(&form, sinew_json_root(document), rig, humanoid);
    return close_form(document, &form, error);
}

sinew_status sinew_graph_load(const char *path, const sinew_graph_context *context, const sinew_text_options *options,
                              sinew_graph **graph, sinew_error *error) {
    return path ? load_graph(&(text_source){.path = path}, context, options, graph, error)
                : sn_fail_null(error, "path");
}

sinew_status sinew_graph_load_memory(const void *text, size_t byte_count, const sinew_graph_context *context,
                                     const sinew_text_options *options, sinew_graph **graph, sinew_error *error) {
    return load_graph(&(text_source){NULL, text, byte_count}, context, options, graph, error);
}

sinew_status sinew_mask_load(const char *path, const sinew_rig *rig, const sinew_mask_options *paths,
                             const sinew_text_options *options, sinew_mask **mask, sinew_error *error) {
    return path ? load_mask(&(text_source){.path = path}, rig, paths, options, mask, error)
                : sn_fail_null(error, "path");
}

sinew_status sinew_mask_load_memory(const void *text, size_t byte_count, const sinew_rig *rig,
                                    const sinew_mask_options *paths, const sinew_text_options *options,
                                    sinew_mask **mask, sinew_error *error) {
    return load_mask(&(text_source){NULL, text, byte_count}, rig, paths, options, mask, error);
}

sinew_status sinew_humanoid_load(const char *path, const sinew_rig *rig, const sinew_text_options *options,
                                 sinew_humanoid *humanoid, sinew_error *error) {
    return path ? load_humanoid(&(text_source){.path = path}, rig, options, humanoid, error)
                : sn_fail_null(error, "path");
}

sinew_status sinew_humanoid_load_memory(const void *text, size_t byte_count, const sinew_rig *rig,
                                        const sinew_text_options *options, sinew_humanoid *humanoid,
                                        sinew_error *error) {
    return load_humanoid(&(text_source){NULL, text, byte_count}, rig, options, humanoid, error);
}
