/* Writing records as a file: once without a place, to measure it, and then into zeroed memory. */
#include "asset/compressed.h"
#include "motion/cook/cooker.h"

typedef struct pen {
    unsigned char *file; /* NULL while measuring */
    uint64_t offset;
} pen;

static void put(pen *out, const void *bytes, uint64_t size) {
    if (out->file && size)
        memcpy(out->file + out->offset, bytes, (size_t)size);
    out->offset += size;
}

static void pad(pen *out) {
    out->offset += (0 - out->offset) % SN_COOKED_ALIGNMENT;
}

static void put_varint(pen *out, uint64_t value) {
    for (; value > 127; value >>= 7)
        put(out, &(uint8_t){(uint8_t)(value | 128)}, 1);
    put(out, &(uint8_t){(uint8_t)value}, 1);
}

static void put_string(pen *out, const char *text) {
    put(out, text, strlen(text) + 1);
}

static void put_wholes(pen *out, const uint32_t *wholes, size_t count) {
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= wholes[i];
    uint32_t width = 1;
    while (bits >>= 8)
        width++;
    put_varint(out, width);
    for (size_t i = 0; i < count; i++)
        put(out, &wholes[i], width);
}

static const void *pointer_of(const sn_record_field *field, const unsigned char *item) {
    const void *pointer;
    memcpy(&pointer, item + field->offset, sizeof pointer);
    return pointer;
}

static size_t count_of(const sn_record_field *field, const unsigned char *item) {
    const void *count = item + field->count_offset;
    return field->type == SN_FIELD_BYTES ? *(const size_t *)count : (size_t) * (const int *)count;
}

static bool is_blank(const sn_record_field *field, const unsigned char *item, const unsigned char *blank) {
    if (field->type <= SN_FIELD_FIXED)
        return memcmp(item + field->offset, blank + field->offset, field->size) == 0;
    if (field->type == SN_FIELD_STRINGS || field->type == SN_FIELD_RECORDS)
        return !count_of(field, item);
    return !pointer_of(field, item);
}

static void put_record(pen *out, const sn_record *record, const unsigned char *item);

static void put_list(pen *out, const sn_record_field *field, const void *items, size_t count) {
    put_varint(out, count);
    if (field->type == SN_FIELD_STRINGS) {
        for (size_t i = 0; i < count; i++)
            put_string(out, ((const char *const *)items)[i]);
    } else if (field->type == SN_FIELD_RECORDS) {
        for (size_t i = 0; i < count; i++)
            put_record(out, field->record, (const unsigned char *)items + i * field->record->size);
    } else if (field->type == SN_FIELD_WHOLES) {
        put_wholes(out, items, count);
    } else {
        pad(out);
        put(out, items, (uint64_t)count * (field->type == SN_FIELD_FLOATS ? sizeof(float) : 1));
    }
}

static void put_field(pen *out, const sn_record_field *field, const unsigned char *item) {
    uint32_t bits;
    switch (field->type) {
    case SN_FIELD_FLAG:
        break;
    case SN_FIELD_INT:
        memcpy(&bits, item + field->offset, sizeof bits);
        put_varint(out, bits << 1 ^ (0 - (bits >> 31)));
        break;
    case SN_FIELD_FIXED:
        put(out, item + field->offset, field->size);
        break;
    case SN_FIELD_STRING:
        put_string(out, pointer_of(field, item));
        break;
    case SN_FIELD_RECORD:
        put_record(out, field->record, pointer_of(field, item));
        break;
    default:
        put_list(out, field, pointer_of(field, item), count_of(field, item));
    }
}

static void put_record(pen *out, const sn_record *record, const unsigned char *item) {
    for (size_t i = 0; i < record->field_count; i++) {
        if (is_blank(&record->fields[i], item, record->blank))
            continue;
        put_varint(out, i + 1);
        put_field(out, &record->fields[i], item);
    }
    put_varint(out, 0);
}

static void put_file(pen *out, const void *const records[SN_SECTION_COUNT], size_t sizes[SN_SECTION_COUNT]) {
    sn_cooked_header header = {.version = SN_COOKED_VERSION};
    memcpy(header.magic, SN_COOKED_MAGIC, sizeof header.magic);
    for (int i = 0; i < SN_SECTION_COUNT; i++)
        header.section_count += records[i] != NULL;
    pen table = {out->file, sizeof header};
    out->offset = sizeof header + header.section_count * sizeof(sn_cooked_entry);
    for (int i = 0; i < SN_SECTION_COUNT; i++) {
        if (!records[i])
            continue;
        const uint64_t start = out->offset;
        put_record(out, &sn_sections[i].record, records[i]);
        out->offset += i == SN_SECTION_CLIPS ? SN_COMPRESSED_SLACK : 0;
        pad(out);
        sizes[i] = (size_t)(out->offset - start);
        sn_cooked_entry entry = {.size = (uint32_t)sizes[i],
                                 .checksum = out->file ? sn_cooked_checksum(out->file + start, sizes[i]) : 0};
        memcpy(entry.tag, sn_sections[i].tag, sizeof entry.tag);
        put(&table, &entry, sizeof entry);
    }
    if (!out->file)
        return;
    header.file_size = (uint32_t)out->offset;
    memcpy(out->file, &header, sizeof header);
    const size_t first = offsetof(sn_cooked_header, version);
    header.checksum = sn_cooked_checksum(out->file + first, (size_t)table.offset - first);
    memcpy(out->file, &header, sizeof header);
}

sinew_status sn_cook_write(const void *const records[SN_SECTION_COUNT], sn_arena *arena, sinew_cooked *file,
                           sinew_error *error) {
    size_t sizes[SN_SECTION_COUNT] = {0};
    pen out = {0};
    put_file(&out, records, sizes);
    if (out.offset > INT32_MAX)
        return sn_fail(error, SINEW_ERROR_LIMIT, "the cooked file would be past the limit of 2 GiB");
    out.file = sn_arena_take(arena, (size_t)out.offset, 1);
    if (!out.file)
        return sn_fail_memory(error);
    put_file(&out, records, sizes);
    file->bytes = out.file;
    file->byte_count = (size_t)out.offset;
    file->graph_bytes = sizes[SN_SECTION_GRAPH];
    file->clip_bytes = sizes[SN_SECTION_CLIPS];
    file->mesh_bytes = sizes[SN_SECTION_SKINS] + sizes[SN_SECTION_MESHES];
    file->image_bytes = sizes[SN_SECTION_IMAGES];
    file->rig_bytes = file->byte_count - file->graph_bytes - file->clip_bytes - file->mesh_bytes - file->image_bytes;
    return SINEW_OK;
}
