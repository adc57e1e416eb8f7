/* URIs: data in place, or the name of a file. */
#include "io/gltf/gltf.h"
#include "io/import/base64.h"
#include "io/json/unicode.h"
#include "io/system.h"

static bool is_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static bool has_scheme(const char *uri, const char *scheme) {
    for (; *scheme; scheme++, uri++)
        if ((is_letter(*uri) ? *uri | 0x20 : *uri) != *scheme)
            return false;
    return true;
}

/* One letter before a colon is a Windows drive, not a scheme. */
static bool has_any_scheme(const char *uri) {
    size_t length = 0;
    while (is_letter(uri[length]) || (length && uri[length] && strchr("0123456789+-.", uri[length])))
        length++;
    return length > 1 && uri[length] == ':';
}

/* In place, returning the new length. A `%` without two digits stays, as exporters forget to encode it. */
static size_t decode_percent(char *text) {
    size_t length = 0;
    for (const char *at = text; *at; length++) {
        const bool encoded = at[0] == '%' && sn_hex_digit(at[1]) >= 0 && sn_hex_digit(at[2]) >= 0;
        text[length] = (char)(encoded ? sn_hex_digit(at[1]) * 16 + sn_hex_digit(at[2]) : *at);
        at += encoded ? 3 : 1;
    }
    text[length] = '\0';
    return length;
}

static char *copy_text(sn_gltf *gltf, const sinew_json *uri, const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = SN_IMPORT_TAKE(gltf->import, uri, char, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

static bool read_data(sn_gltf *gltf, const sinew_json *uri, sn_bytes *bytes) {
    const char *comma = strchr(uri->text, ',');
    if (!comma)
        return sn_import_fail(gltf->import, uri, "the data URI has no comma before its data");
    char *data = copy_text(gltf, uri, comma + 1);
    if (!data)
        return false;
    *bytes = (sn_bytes){(const unsigned char *)data, strchr(data, '%') ? decode_percent(data) : strlen(data)};
    const bool base64 = comma - uri->text >= 7 && has_scheme(comma - 7, ";base64");
    return !base64 || sn_decode_base64((unsigned char *)data, &bytes->size) ||
           sn_import_fail(gltf->import, uri, "the data URI has a character that is not base64");
}

static bool is_local(const char *uri) {
    return has_scheme(uri, "file:///") || !has_any_scheme(uri);
}

/* The file's name in a local URI; empty if it would hold a NUL. */
static const char *name_in(sn_gltf *gltf, const sinew_json *uri, bool decode) {
    const bool file_scheme = has_scheme(uri->text, "file:///");
    char *name = copy_text(gltf, uri, uri->text + (file_scheme ? strlen("file://") : 0));
    if (!name)
        return NULL;
    const size_t length = decode ? decode_percent(name) : strlen(name);
    return strlen(name) != length ? "" : name + (file_scheme && sn_has_drive(name + 1));
}

bool sn_gltf_read_uri(sn_gltf *gltf, const sinew_json *uri, sn_bytes *bytes) {
    sn_import *import = gltf->import;
    if (has_scheme(uri->text, "data:"))
        return read_data(gltf, uri, bytes);
    const char *name = is_local(uri->text) ? name_in(gltf, uri, true) : "";
    if (name && !*name)
        sn_import_stop(import, SINEW_ERROR_FILE, uri, "\"%.300s\" %s", uri->text,
                       is_local(uri->text) ? SN_NOT_A_NAME : SN_NOT_LOCAL);
    if (!name || !sn_import_check_file_name(import, uri, name) || sn_import_read_file(import, uri, name, bytes) ||
        import->failure.status != SINEW_ERROR_FILE || !strchr(uri->text, '%'))
        return sn_import_ok(import);
    /* The file's name may itself hold what looks like an encoding. */
    const sinew_error first = import->failure;
    import->failure.status = SINEW_OK;
    name = name_in(gltf, uri, false);
    if (name && !sn_import_read_file(import, uri, name, bytes) && import->failure.status == SINEW_ERROR_FILE)
        import->failure = first;
    return sn_import_ok(import);
}

void sn_gltf_mention_files(sn_gltf *gltf, const char *list) {
    const sinew_json *items = gltf->import->options.listener.hear ? sn_json_get(&gltf->document.root, list) : NULL;
    for (int i = 0; i < sinew_json_count(items); i++) {
        const sinew_json *uri = sn_json_get(sinew_json_at(items, i), "uri");
        if (sn_json_type(uri) != SINEW_JSON_STRING || !is_local(uri->text))
            continue;
        for (int spelling = 0; spelling < (strchr(uri->text, '%') ? 2 : 1); spelling++) {
            const char *name = name_in(gltf, uri, spelling == 0);
            if (name)
                sn_import_mention_file(gltf->import, name);
        }
    }
}
