/* Reading a section's records into structs. This is the only code that walks the file's bytes. */
#include "base/budget.h"
#include "cooked/reader.h"

#include <limits.h>

typedef struct cursor {
    sn_opener *opener;
    const unsigned char *start, *next, *end;
} cursor;

sinew_status sn_cooked_spend(sn_opener *opener, uint64_t count, size_t size) {
    const size_t limit = SN_MIN(opener->limits.memory_bytes, SIZE_MAX / 2);
    if ((double)opener->spent + (double)count * (double)size > (double)limit)
        return sn_fail_past_limit("what the model needs", &opener->limits, SN_LIMIT_MEMORY, opener->error);
    opener->spent += count * size;
    return SINEW_OK;
}

sinew_status sn_cooked_take(sn_opener *opener, sn_arena *arena, uint64_t count, size_t size, void *place) {
    SN_TRY(sn_cooked_spend(opener, count, size));
    const void *items = sn_arena_take(arena, (size_t)count, size);
    memcpy(place, &items, sizeof items);
    return items ? SINEW_OK : sn_fail_memory(opener->error);
}

sinew_status sn_cooked_check_count(sn_opener *opener, const char *what, int count, int64_t expected) {
    if (count != expected)
        return sn_fail_data(opener, "its %s have %d numbers, which does not fit its other counts", what, count);
    return SINEW_OK;
}

static sinew_status fail_past_end(const cursor *at) {
    return sn_fail_data(at->opener, "it runs past the end of its section");
}

static sinew_status read_bytes(cursor *at, uint64_t size, const unsigned char **bytes) {
    if (size > (size_t)(at->end - at->next))
        return fail_past_end(at);
    *bytes = at->next;
    at->next += size;
    return SINEW_OK;
}

static sinew_status read_varint(cursor *at, uint32_t *value) {
    *value = 0;
    for (int shift = 0; at->next < at->end; shift += 7) {
        const uint32_t byte = *at->next++;
        if (shift == 28 && byte > 15)
            return sn_fail_data(at->opener, "a number has more than 32 bits");
        *value |= (byte & 127) << shift;
        if (byte < 128)
            return SINEW_OK;
    }
    return fail_past_end(at);
}

static sinew_status read_string(cursor *at, const char **text) {
    const unsigned char *last = memchr(at->next, 0, (size_t)(at->end - at->next));
    if (!last)
        return fail_past_end(at);
    *text = (const char *)at->next;
    at->next = last + 1;
    return SINEW_OK;
}

/* Points the pointer at `place` into the section. */
static sinew_status read_aligned(cursor *at, uint64_t size, void *place) {
    const unsigned char *bytes;
    SN_TRY(read_bytes(at, (0 - (size_t)(at->next - at->start)) % SN_COOKED_ALIGNMENT, &bytes));
    SN_TRY(read_bytes(at, size, &bytes));
    memcpy(place, &bytes, sizeof bytes);
    return SINEW_OK;
}

static sinew_status read_wholes(cursor *at, uint32_t count, void *place) {
    uint32_t width;
    SN_TRY(read_varint(at, &width));
    if (width < 1 || width > 4)
        return sn_fail_data(at->opener, "a list has numbers of %lu bytes", (unsigned long)width);
    const unsigned char *bytes;
    uint32_t *wholes;
    SN_TRY(read_bytes(at, (uint64_t)count * width, &bytes));
    SN_TRY(sn_cooked_take(at->opener, &at->opener->scratch, count, sizeof *wholes, &wholes));
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < width; k++)
            wholes[i] |= (uint32_t)*bytes++ << 8 * k;
    memcpy(place, &wholes, sizeof wholes);
    return SINEW_OK;
}

static sinew_status read_strings(cursor *at, uint32_t count, void *place) {
    const char **strings;
    SN_TRY(sn_cooked_take(at->opener, &at->opener->scratch, count, sizeof *strings, &strings));
    for (uint32_t i = 0; i < count; i++)
        SN_TRY(read_string(at, &strings[i]));
    memcpy(place, &strings, sizeof strings);
    return SINEW_OK;
}

static sinew_status read_record(cursor *at, const sn_record *record, unsigned char *item);

/* No record holds its own kind, so the schema and not the file bounds the depth. */
static sinew_status read_records(cursor *at, const sn_record_field *field, uint32_t count, void *place) {
    const sn_record *record = field->record;
    unsigned char *items;
    SN_TRY(sn_cooked_take(at->opener, &at->opener->scratch, count, record->size, &items));
    memcpy(place, &items, sizeof items);
    if (field->type == SN_FIELD_RECORD)
        return read_record(at, record, items);
    for (size_t i = 0; i < count; i++)
        SN_TRY_AT(read_record(at, record, items + i * record->size), at->opener->error, "%s %zu", record->name, i);
    return SINEW_OK;
}

static sinew_status read_list(cursor *at, const sn_record_field *field, unsigned char *item) {
    unsigned char *place = item + field->offset;
    uint32_t count;
    SN_TRY(read_varint(at, &count));
    /* Each item takes a byte at least, so a small file cannot ask for much memory. */
    if (count > (size_t)(at->end - at->next) || count > INT_MAX)
        return fail_past_end(at);
    if (field->type == SN_FIELD_BYTES) {
        memcpy(item + field->count_offset, &(size_t){count}, sizeof(size_t));
        return read_aligned(at, count, place);
    }
    memcpy(item + field->count_offset, &count, sizeof(int));
    switch (field->type) {
    case SN_FIELD_STRINGS:
        return read_strings(at, count, place);
    case SN_FIELD_WHOLES:
        return read_wholes(at, count, place);
    case SN_FIELD_FLOATS:
        return read_aligned(at, (uint64_t)count * sizeof(float), place);
    default:
        return read_records(at, field, count, place);
    }
}

static sinew_status read_field(cursor *at, const sn_record_field *field, unsigned char *item) {
    void *place = item + field->offset;
    const unsigned char *bytes;
    uint32_t zigzag;
    switch (field->type) {
    case SN_FIELD_FLAG:
        *(bool *)place = true;
        return SINEW_OK;
    case SN_FIELD_INT:
        SN_TRY(read_varint(at, &zigzag));
        memcpy(place, &(uint32_t){zigzag >> 1 ^ (0 - (zigzag & 1))}, sizeof(int));
        return SINEW_OK;
    case SN_FIELD_FIXED:
        SN_TRY(read_bytes(at, field->size, &bytes));
        memcpy(place, bytes, field->size);
        return SINEW_OK;
    case SN_FIELD_STRING:
        return read_string(at, place);
    case SN_FIELD_RECORD:
        return read_records(at, field, 1, place);
    default:
        return read_list(at, field, item);
    }
}

static sinew_status read_record(cursor *at, const sn_record *record, unsigned char *item) {
    memcpy(item, record->blank, record->size);
    for (uint32_t last = 0, number;; last = number) {
        SN_TRY(read_varint(at, &number));
        if (!number)
            return SINEW_OK;
        if (number <= last)
            return sn_fail_data(at->opener, "its fields are out of order");
        if (number > record->field_count)
            return sn_fail(at->opener->error, SINEW_ERROR_UNSUPPORTED,
                           "it uses field %lu, which this release does not know" SN_FROM_NEWER_RELEASE,
                           (unsigned long)number);
        SN_TRY(read_field(at, &record->fields[number - 1], item));
    }
}

sinew_status sn_cooked_read_section(sn_opener *opener, sn_section section, void *record) {
    const sn_cooked_section *found = &opener->sections[section];
    if (!opener->options.skip_checksums && sn_cooked_checksum(found->bytes, found->size) != found->checksum)
        return sn_fail_data(opener, "the file is damaged here: the checksum does not match");
    cursor at = {opener, found->bytes, found->bytes, found->bytes + found->size};
    return read_record(&at, &sn_sections[section].record, record);
}
