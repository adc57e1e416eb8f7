/* The files that a model names, which by default must lie in its folder. */
#include "io/import/import.h"
#include "io/system.h"

#include <string.h>

#define ALLOW "to permit that, set sinew_load_options.allow_outside, or pass --allow-outside to the program"

typedef enum whereabouts {
    INSIDE,
    OUTSIDE,
    ABSOLUTE,
    ON_A_NETWORK
} whereabouts;

/* A copy of `text` after `margin` free bytes. */
static char *copy_text(sn_import *import, const void *where, const char *text, size_t margin) {
    const size_t size = strlen(text) + 1;
    char *copy = SN_IMPORT_TAKE(import, where, char, margin + size);
    return copy ? memcpy(copy + margin, text, size) : NULL;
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

/* The path of the file that a name stands for, judged by its text alone. */
static const char *path_of(sn_import *import, const void *where, const char *name, whereabouts *lies) {
    const size_t folder_length = import->path ? sn_system_folder_length(import->path) : 0;
    char *path = copy_text(import, where, name, folder_length);
    if (!path)
        return NULL;
    for (char *at = path; (at = strchr(at, '\\')) != NULL;)
        *at = '/';
    const bool leaves = path[0] != '/' && resolve_dots(path);
    if (path[0] == '/' || sn_has_drive(path)) {
        *lies = path[1] == '/' ? ON_A_NETWORK : ABSOLUTE;
        return path;
    }
    *lies = leaves ? OUTSIDE : INSIDE;
    return folder_length ? memcpy(path - folder_length, import->path, folder_length) : path;
}

void sn_import_mention_file(sn_import *import, const char *name) {
    const sinew_file_listener *listener = &import->options.listener;
    whereabouts lies;
    const char *path = listener->hear && *name ? path_of(import, NULL, name, &lies) : NULL;
    if (path && lies != ON_A_NETWORK)
        listener->hear(listener->user, path);
}

static bool refuse(sn_import *import, const void *where, const char *name, const char *reason) {
    sn_import_stop(import, SINEW_ERROR_FILE, where, "\"%.300s\" %s", name, reason);
    return false;
}

static bool check_links(sn_import *import, const void *where, const char *name, const char *path) {
    char *folder = copy_text(import, where, import->path, 0);
    if (!folder)
        return false;
    folder[sn_system_folder_length(folder)] = '\0';
    bool inside = false;
    const sinew_status status = sn_system_contains(folder, path, &inside, &import->failure);
    if (status != SINEW_OK)
        sn_error_prefix(&import->failure, "cannot read \"%s\"", path);
    return sn_import_adopt(import, where, status) &&
           (inside || refuse(import, where, name, "leads outside the model's folder by a link; " ALLOW));
}

static const char *allowed_path_of(sn_import *import, const void *where, const char *name) {
    whereabouts lies = INSIDE;
    const char *path = path_of(import, where, name, &lies);
    if (!*name)
        refuse(import, where, name, SN_NOT_A_NAME);
    else if (lies == ON_A_NETWORK)
        refuse(import, where, name, SN_NOT_LOCAL);
    else if (lies != INSIDE && !import->options.allow_outside)
        refuse(import, where, name,
               lies == ABSOLUTE ? "is an absolute path; " ALLOW : "is outside the model's folder; " ALLOW);
    return sn_import_ok(import) ? path : NULL;
}

bool sn_import_check_file_name(sn_import *import, const void *where, const char *name) {
    return allowed_path_of(import, where, name);
}

bool sn_import_read_file(sn_import *import, const void *where, const char *name, sn_bytes *bytes) {
    const bool hosted = import->files.reader.read;
    const char *path = allowed_path_of(import, where, name);
    if (!path)
        return false;
    if (!hosted && !import->on_disk)
        return refuse(import, where, name,
                      "is a separate file, but the model came from memory without a reader; embed it in the model");
    if (!hosted && !import->options.allow_outside && !check_links(import, where, name, path))
        return false;
    import->opened = sn_import_grow(import, where, import->opened, import->opened_count, sizeof *import->opened);
    if (!sn_import_ok(import) ||
        !sn_import_adopt(import, where, sn_file_read(&import->files, path, bytes, &import->failure)))
        return false;
    import->opened[import->opened_count++] = *bytes;
    return sn_import_spend(import, where, bytes->size, 1);
}

bool sn_import_check_image(sn_import *import, const void *where, sn_bytes bytes) {
    if (bytes.size > import->files.limits.image_bytes)
        return sn_import_fail_limit(import, where, "the image", SN_LIMIT_IMAGE);
    const char *foreign = sn_foreign_format(bytes);
    if (!bytes.size || foreign)
        return sn_import_fail(import, where, "it is %s", foreign ? foreign : "empty");
    return sn_import_spend(import, where, bytes.size, 1);
}

const char *sn_import_file_stem(sn_import *import) {
    const char *name = import->path ? import->path + sn_system_folder_length(import->path) : "";
    const char *dot = strrchr(name, '.');
    const size_t length = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    return length ? sn_import_name(import, NULL, name, length) : NULL;
}
