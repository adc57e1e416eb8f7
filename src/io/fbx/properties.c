/* A property is a record `P: name, type, subtype, flags, values` in an object's Properties70. */
#include "io/fbx/objects.h"

#include <float.h>

enum {
    DESCRIBING_VALUES = 3, /* the type, the subtype and the flags */
    BYTES_A_PROPERTY = 16  /* what looking at one is charged as */
};

static int find_name(sn_fbx_text name, const char *const *names, int count) {
    for (int i = 0; name.length && i < count; i++)
        if (names[i][0] == name.start[0] && sn_fbx_is(name, names[i]))
            return i;
    return -1;
}

static void read_values(sn_fbx_cursor *cursor, const char *name, sn_fbx_property *property) {
    for (int i = 0; i < DESCRIBING_VALUES; i++)
        sn_fbx_next(cursor);
    for (int i = 0; i < SN_COUNT_OF(property->numbers); i++) {
        const sn_fbx_value value = sn_fbx_next(cursor);
        if (value.type == SN_FBX_ABSENT)
            return;
        property->given = true;
        if (value.type == SN_FBX_STRING)
            property->text = value.text;
        else if (fabs(value.number) <= DBL_MAX)
            property->numbers[i] = value.number;
        else
            sn_import_stop(cursor->document->import, SINEW_ERROR_DATA, cursor->record, "\"%s\" is not finite", name);
    }
}

void sn_fbx_read_properties(sn_fbx_document *document, const sn_fbx_record *record, const char *const *names, int count,
                            sn_fbx_property *properties) {
    const sn_fbx_record *list = sn_fbx_child(document, record, "Properties70");
    uint64_t seen = 0;
    for (const sn_fbx_record *entry = list ? list->children : NULL; entry; entry = entry->next, seen++) {
        sn_fbx_cursor cursor = sn_fbx_values(document, entry);
        const int i = find_name(sn_fbx_next(&cursor).text, names, count);
        if (i >= 0)
            read_values(&cursor, names[i], &properties[i]);
    }
    sn_import_spend(document->import, record, seen, BYTES_A_PROPERTY);
}

void sn_fbx_read_template(sn_fbx_document *document, const char *type, const char *const *names, int count,
                          sn_fbx_property *properties) {
    const sn_fbx_record *list = sn_fbx_child(document, &document->root, "Definitions");
    for (const sn_fbx_record *entry = list ? list->children : NULL; entry; entry = entry->next) {
        sn_fbx_cursor cursor = sn_fbx_values(document, entry);
        if (sn_fbx_is(sn_fbx_next(&cursor).text, type))
            sn_fbx_read_properties(document, sn_fbx_child(document, entry, "PropertyTemplate"), names, count,
                                   properties);
    }
}
