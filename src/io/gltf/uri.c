/* URIs: data in place, or files that by default must lie in the model's folder. */
#include "io/gltf/gltf.h"
#include "io/json/unicode.h"
#include "io/system.h"

#define ALLOW "to permit that, set sinew_load_options.allow_outside, or pass --allow-outside to the program"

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

/* In place. Both alphabets are taken, with or without padding and line breaks. */
static bool decode_base64(unsigned char *text, size_t *length) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned char values[256] = {['-'] = 63, ['_'] = 64}; /* plus 1 */
    for (unsigned char i = 0; i < 64; i++)
        values[(int)alphabet[i]] = (unsigned char)(i + 1);
    size_t used = 0;
    uint32_t bits = 0;
    int bit_count = 0;
    for (size_t i = 0; i < *length; i++) {
        if (!values[text[i]]) {
            if (!text[i] || !strchr("= \r\n", text[i]))
                return false;
            continue;
        }
        bits = bits << 6 | (values[text[i]] - 1U);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            text[used++] = (unsigned char)(bits >> bit_count);
        }
    }
    *length = used;
    return true;
}

/* A copy of `text` after `margin` free bytes. */
static char *copy_text(sn_gltf *gltf, const sinew_json *uri, const char *text, size_t margin) {
    const size_t size = strlen(text) + 1;
    char *copy = SN_GLTF_TAKE(gltf, uri, char, margin + size);
    return copy ? memcpy(copy + margin, text, size) : NULL;
}

static bool read_data(sn_gltf *gltf, const sinew_json *uri, sn_bytes *bytes) {
    const char *comma = strchr(uri->text, ',');
    if (!comma)
        return sn_gltf_fail(gltf, uri, "the data URI has no comma before its data");
    char *data = copy_text(gltf, uri, comma + 1, 0);
    if (!data)
        return false;
    *bytes = (sn_bytes){(const unsigned char *)data, strchr(data, '%') ? decode_percent(data) : strlen(data)};
    const bool base64 = comma - uri->text >= 7 && has_scheme(comma - 7, ";base64");
    return !base64 || decode_base64((unsigned char *)data, &bytes->size) ||
           sn_gltf_fail(gltf, uri, "the data URI has a character that is not base64");
}

/* Resolves `.` and `..` in a relative path, in place. Returns whether it then starts with `..`. */
static bool resolve_dots(char *path) {
    size_t used = 0;
    size_t parents = 0; /* the bytes of leading `../` */
    for (const char *at = path; *at;) {
        const size_t length = strcspn(at, "/");
        const size_t step = length + (at[length] == '/');
        const bool up = length == 2 && at[0] == '.' && at[1] == '.';
        if (up && used > parents) {
            for (used--; used > parents && path[used - 1] != '/';)
                used--;
        } else if (length > 1 || (length && *at != '.')) {
            memmove(path + used, at, step);
            used += step;
            parents = up ? used : parents;
        }
        at += step;
    }
    path[used] = '\0';
    return parents > 0;
}

static const char *refuse(sn_gltf *gltf, const sinew_json *uri, const char *reason) {
    sn_gltf_stop(gltf, SINEW_ERROR_FILE, uri, "\"%.300s\" %s", uri->text, reason);
    return NULL;
}

/* The path of the file that a URI names, judged by its text alone. */
static const char *path_of(sn_gltf *gltf, const sinew_json *uri, bool decode) {
    const bool file_scheme = has_scheme(uri->text, "file:///");
    const size_t folder_length = gltf->path ? sn_system_folder_length(gltf->path) : 0;
    char *path = copy_text(gltf, uri, uri->text + (file_scheme ? strlen("file://") : 0), folder_length);
    if (!path)
        return NULL;
    const size_t length = decode ? decode_percent(path) : strlen(path);
    if (!length || strlen(path) != length)
        return refuse(gltf, uri, "is not a file's name");
    for (char *at = path; (at = strchr(at, '\\')) != NULL;)
        *at = '/';
    if ((has_any_scheme(uri->text) && !file_scheme) || (path[0] == '/' && path[1] == '/'))
        return refuse(gltf, uri, "is not a local file, and nothing is fetched from a network; put it beside the model");
    path += file_scheme && is_letter(path[1]) && path[2] == ':';
    const bool leaves = path[0] != '/' && resolve_dots(path);
    const bool absolute = path[0] == '/' || (is_letter(path[0]) && path[1] == ':');
    if ((absolute || leaves) && !gltf->options.allow_outside)
        return refuse(gltf, uri, absolute ? "is an absolute path; " ALLOW : "is outside the model's folder; " ALLOW);
    return absolute || !folder_length ? path : memcpy(path - folder_length, gltf->path, folder_length);
}

static bool check_links(sn_gltf *gltf, const sinew_json *uri, const char *path) {
    char *folder = copy_text(gltf, uri, gltf->path, 0);
    if (!folder)
        return false;
    folder[sn_system_folder_length(folder)] = '\0';
    bool inside = false;
    const sinew_status status = sn_system_contains(folder, path, &inside, &gltf->failure);
    if (status != SINEW_OK)
        sn_error_prefix(&gltf->failure, "cannot read \"%s\"", path);
    return sn_gltf_adopt(gltf, uri, status) &&
           (inside || refuse(gltf, uri, "leads outside the model's folder by a link; " ALLOW));
}

static bool read_file(sn_gltf *gltf, const sinew_json *uri, const char *path, sn_bytes *bytes) {
    const bool hosted = gltf->files.reader.read;
    if (!hosted && !gltf->on_disk)
        return refuse(gltf, uri, "is a separate file, but the model came from memory without a reader; use one GLB");
    if (!hosted && !gltf->options.allow_outside && !check_links(gltf, uri, path))
        return false;
    sn_bytes *opened = sn_arena_grow(&gltf->arena, gltf->opened, gltf->opened_count, sizeof *opened);
    if (!sn_gltf_check_arena(gltf))
        return false;
    gltf->opened = opened;
    if (!sn_gltf_adopt(gltf, uri, sn_file_read(&gltf->files, path, bytes, &gltf->failure)))
        return false;
    opened[gltf->opened_count++] = *bytes;
    return sn_gltf_spend(gltf, uri, bytes->size, 1);
}

bool sn_gltf_read_uri(sn_gltf *gltf, const sinew_json *uri, sn_bytes *bytes) {
    if (has_scheme(uri->text, "data:"))
        return read_data(gltf, uri, bytes);
    const char *path = path_of(gltf, uri, true);
    if (!path || read_file(gltf, uri, path, bytes) || gltf->failure.status != SINEW_ERROR_FILE ||
        !strchr(uri->text, '%'))
        return sn_gltf_ok(gltf);
    /* The file's name may itself hold what looks like an encoding. */
    const sinew_error first = gltf->failure;
    gltf->failure.status = SINEW_OK;
    path = path_of(gltf, uri, false);
    if ((!path || !read_file(gltf, uri, path, bytes)) && gltf->failure.status == SINEW_ERROR_FILE)
        gltf->failure = first;
    return sn_gltf_ok(gltf);
}
