/* The clips' names: one of its own for each, the file's name for a stock one, and the options' choice. */
#include "io/import/front.h"

#include <stdio.h>
#include <string.h>

enum {
    SUFFIX_CAPACITY = 32
};

/* Makes up a name that no clip has. `repeats` remembers the last suffix of each name, so none is tried twice. */
static const char *make_name(sn_import *import, sn_names *taken, int *repeats, int clip) {
    const char *given = import->clips[clip].name;
    const size_t capacity = (given ? strlen(given) : 0) + 2 * (size_t)SUFFIX_CAPACITY;
    char *name = SN_IMPORT_TAKE(import, NULL, char, capacity);
    if (!name)
        return NULL;
    const int length = given ? snprintf(name, capacity, "%s", given) : snprintf(name, capacity, "animation_%d", clip);
    const int first = sn_names_find(taken, name);
    while (first >= 0 && sn_names_find(taken, name) >= 0)
        snprintf(name + length, SUFFIX_CAPACITY, "_%d", ++repeats[first] + 1);
    if (given)
        sn_import_warn(import, NULL, "%s[%d]: an earlier clip has the same name, so this one is \"%.200s\"",
                       import->clip_list, clip, name);
    sn_names_add(taken, &import->arena, name);
    return name;
}

/* The first clip with each name keeps it, whatever is made up for the others. */
static bool make_names_unique(sn_import *import) {
    sn_names taken = {0};
    int *repeats = SN_IMPORT_TAKE(import, NULL, int, import->clip_count);
    bool *keeps = SN_IMPORT_TAKE(import, NULL, bool, import->clip_count);
    if (!repeats || !keeps)
        return false;
    for (int i = 0; i < import->clip_count; i++) {
        const char *name = import->clips[i].name;
        keeps[i] = name && sn_names_find(&taken, name) < 0 && sn_names_add(&taken, &import->arena, name) >= 0;
    }
    for (int i = 0; i < import->clip_count && sn_import_check_arena(import); i++)
        if (!keeps[i])
            import->clips[i].name = make_name(import, &taken, repeats, i);
    return sn_import_check_arena(import);
}

/* Converters wrap an exporter's name in others, as in `Armature|mixamo.com|Layer0` and `AnimStack::Take 001`. */
static bool is_stock_name(const char *name) {
    static const char *const stock[] = {"mixamo.com", "Take 001", "Take 01", "Take 1", "Take_001", "Take001"};
    for (const char *part = name; *part;) {
        const size_t length = strcspn(part, "|:");
        for (int i = 0; i < SN_COUNT_OF(stock); i++)
            if (strlen(stock[i]) == length && memcmp(part, stock[i], length) == 0)
                return true;
        part += length + (part[length] != '\0');
    }
    return false;
}

static bool keep_only(sn_import *import, const char *name) {
    const char **names = SN_IMPORT_TAKE(import, NULL, const char *, import->clip_count);
    if (!names)
        return false;
    for (int i = 0; i < import->clip_count; i++) {
        const sinew_clip_desc *clip = &import->clips[i];
        names[i] = clip->name;
        if (strcmp(clip->name, name) == 0 || (clip->alias && strcmp(clip->alias, name) == 0)) {
            import->clips += i;
            import->clip_count = 1;
            return true;
        }
    }
    sn_fail_name("clip", name, names, import->clip_count, &import->failure);
    return false;
}

/* Or NULL. Empty clips beside it do not count, as Mixamo's characters come with an empty "Take 001". */
static sinew_clip_desc *only_clip(sn_import *import) {
    sinew_clip_desc *found = import->clip_count == 1 ? import->clips : NULL;
    for (int i = 0; import->clip_count > 1 && i < import->clip_count; i++) {
        if (import->clips[i].curve_count && found)
            return NULL;
        found = import->clips[i].curve_count ? &import->clips[i] : found;
    }
    return found;
}

void sn_import_fail_to_rename(sn_import *import, int count) {
    sn_import_stop(import, SINEW_ERROR_NOT_FOUND, NULL, "one clip is to be named \"%.200s\", but the file has %d%s",
                   import->options.clip_name, count, count ? "; pick one with the option \"clip\"" : "");
}

static void rename_only_clip(sn_import *import, const char *name) {
    sinew_clip_desc *clip = only_clip(import);
    if (clip) {
        clip->name = name;
        clip->alias = NULL;
        import->clips = clip;
        import->clip_count = 1;
    } else {
        sn_import_fail_to_rename(import, import->clip_count);
    }
}

bool sn_import_name_clips(sn_import *import) {
    if (!make_names_unique(import))
        return false;
    sinew_clip_desc *only = only_clip(import);
    if (only && (import->clip_by_file || is_stock_name(only->name)))
        only->alias = sn_import_file_stem(import);
    if (import->options.clip && !keep_only(import, import->options.clip))
        return false;
    if (import->options.clip_name)
        rename_only_clip(import, import->options.clip_name);
    return sn_import_ok(import);
}
