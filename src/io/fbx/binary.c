/*
 * Binary FBX. A record is the offset of its end, the number and the bytes of its values, its name, its values, and its
 * children; a header of zeros ends a list. A value is a letter for its type and then its bytes.
 */
#include "io/fbx/document.h"

#include <limits.h>

enum {
    BYTE_ORDER_AT = 22,
    VERSION_AT = 23,
    FIRST_RECORD_AT = 27,
    WIDE_OFFSETS_VERSION = 7500,
    ARRAY_HEADER = 13,        /* the letter, and 4 bytes each for the count, the encoding and the stored size */
    GREATEST_INFLATION = 1032 /* deflate cannot do better */
};

static void reverse_bytes(char *bytes, size_t size) {
    for (size_t low = 0, high = size - 1; low < high; low++, high--) {
        const char kept = bytes[low];
        bytes[low] = bytes[high];
        bytes[high] = kept;
    }
}

SN_INLINE uint64_t read_word(const sn_fbx_document *document, const char *at, size_t size) {
    uint64_t word = 0;
    memcpy(&word, at, size);
    if (SN_UNLIKELY(document->big_endian))
        reverse_bytes((char *)&word, size);
    return word;
}

static bool fail_at(sn_fbx_document *document, sn_fbx_record *parent, size_t offset, const char *fault) {
    const sn_fbx_record place = {.name.start = (const char *)document->import->file.data + offset, .parent = parent};
    return sn_import_fail(document->import, &place, "%s", fault);
}

/* A record's children end at its own end, which is kept just before its name. */
static size_t end_of(const sn_fbx_document *document, const sn_fbx_record *record, size_t word) {
    if (!record->parent)
        return document->import->file.size;
    const char *header = record->name.start - (3 * word + 1);
    return (size_t)(word == 8 ? read_word(document, header, 8) : read_word(document, header, 4));
}

SN_INLINE bool parse_records(sn_fbx_document *document, size_t word) {
    const char *file = (const char *)document->import->file.data;
    const size_t header = 3 * word + 1;
    sn_fbx_record *parent = &document->root;
    sn_fbx_record *previous = NULL;
    size_t limit = document->import->file.size;
    int depth = 1;
    for (size_t at = FIRST_RECORD_AT;;) {
        const uint64_t end = limit - at >= header ? read_word(document, file + at, word) : 0;
        if (!end && !parent->parent)
            return limit - at >= header || fail_at(document, parent, at, "the file is cut short");
        if (!end) {
            at = limit;
            previous = parent;
            parent = parent->parent;
            limit = end_of(document, parent, word);
            depth--;
            continue;
        }
        const uint64_t value_bytes = read_word(document, file + at + 2 * word, word);
        const size_t name_length = (unsigned char)file[at + 3 * word];
        const size_t values_at = at + header + name_length;
        if (end > limit && !parent->parent)
            return fail_at(document, parent, at, "the file is cut short, or damaged: a record goes past its end");
        if (end > limit || end < values_at || value_bytes > end - values_at)
            return fail_at(document, parent, at, "the file is damaged: a record's sizes do not add up");
        sn_fbx_record *record = sn_fbx_add_record(document, parent, previous);
        if (!record)
            return false;
        record->name = (sn_fbx_text){file + at + header, name_length};
        record->values = (sn_fbx_text){file + values_at, (size_t)value_bytes};
        at = values_at + (size_t)value_bytes;
        previous = record;
        if (at < end) {
            if (!sn_fbx_check_depth(document, record, ++depth))
                return false;
            parent = record;
            previous = NULL;
            limit = (size_t)end;
        }
    }
}

bool sn_fbx_parse_binary(sn_fbx_document *document) {
    const sn_bytes file = document->import->file;
    if (file.size < FIRST_RECORD_AT)
        return sn_import_fail(document->import, NULL, "the file is cut short in its header");
    if (memcmp(file.data, "Kaydara FBX Binary  \0\x1a", BYTE_ORDER_AT) != 0)
        return sn_import_fail(document->import, NULL, "the header is damaged, as when a binary file is saved as text");
    document->big_endian = file.data[BYTE_ORDER_AT] != 0;
    if (!sn_fbx_check_version(document, (int64_t)read_word(document, (const char *)file.data + VERSION_AT, 4)))
        return false;
    return document->version >= WIDE_OFFSETS_VERSION ? parse_records(document, 8) : parse_records(document, 4);
}

/* Of a number with that letter, or 0. */
static size_t number_size(char letter) {
    switch (letter) {
    case 'B':
    case 'C':
    case 'Z':
        return 1;
    case 'Y':
        return 2;
    case 'I':
    case 'F':
        return 4;
    case 'L':
    case 'D':
        return 8;
    default:
        return 0;
    }
}

static sn_fbx_value integer_value(int64_t integer) {
    return (sn_fbx_value){.type = SN_FBX_INTEGER, .integer = integer, .number = (double)integer};
}

SN_INLINE sn_fbx_value read_number(const sn_fbx_document *document, char letter, const char *at) {
    if (letter == 'F') {
        const uint32_t bits = (uint32_t)read_word(document, at, 4);
        float number;
        memcpy(&number, &bits, sizeof number);
        return (sn_fbx_value){.type = SN_FBX_REAL, .number = number};
    }
    if (letter == 'D') {
        const uint64_t bits = read_word(document, at, 8);
        sn_fbx_value value = {.type = SN_FBX_REAL};
        memcpy(&value.number, &bits, sizeof bits);
        return value;
    }
    return integer_value(letter == 'L'   ? (int64_t)read_word(document, at, 8)
                         : letter == 'I' ? (int32_t)read_word(document, at, 4)
                         : letter == 'Y' ? (int16_t)read_word(document, at, 2)
                                         : (unsigned char)*at);
}

/* An array's letter is that of its elements, in lower case. */
static char element_letter(char letter) {
    return (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : 0);
}

sn_fbx_value sn_fbx_next_binary(sn_fbx_cursor *cursor) {
    const sn_fbx_document *document = cursor->document;
    const char *at = cursor->at;
    const size_t left = (size_t)(cursor->end - at);
    const size_t size = number_size(*at);
    if (size && size < left) {
        cursor->at += 1 + size;
        return read_number(document, *at, at + 1);
    }
    const bool string = *at == 'S' || *at == 'R';
    const size_t header = string ? 5 : ARRAY_HEADER;
    if ((string || number_size(element_letter(*at))) && header <= left) {
        const size_t length = (size_t)read_word(document, at + header - 4, 4);
        if (length <= left - header) {
            cursor->at += header + length;
            return string ? (sn_fbx_value){.type = SN_FBX_STRING, .text = {at + header, length}}
                          : (sn_fbx_value){.type = SN_FBX_PACKED, .text = {at, header + length}};
        }
    }
    cursor->at = cursor->end;
    if (cursor->record)
        sn_import_stop(document->import, SINEW_ERROR_DATA, cursor->record,
                       "the file is damaged: a value is of no known type, or goes past its record");
    return (sn_fbx_value){0};
}

/* `items` are in this machine's byte order, and may be where the array is if they are no smaller than its elements. */
static void convert(sn_fbx_array array, sn_fbx_element element, const char *items, char letter) {
    static const sn_fbx_document native;
    const size_t size = number_size(letter);
    if (letter == 'L' && element == SN_FBX_DOUBLE) {
        for (int i = 0; i < array.count; i++)
            array.doubles[i] = read_number(&native, 'L', items + (size_t)i * sizeof(int64_t)).number;
        return;
    }
    for (int i = 0; i < array.count; i++)
        sn_fbx_store(array, element, i, read_number(&native, letter, items + (size_t)i * size).number);
}

sn_fbx_array sn_fbx_unpack(sn_fbx_document *document, sn_arena *arena, const sn_fbx_record *record, sn_fbx_text packed,
                           sn_fbx_element element) {
    static const char letters[] = {[SN_FBX_INT32] = 'I', [SN_FBX_FLOAT] = 'F', [SN_FBX_DOUBLE] = 'D'};
    sn_import *import = document->import;
    const char letter = element_letter(packed.start[0]);
    const size_t size = number_size(letter);
    const uint64_t count = read_word(document, packed.start + 1, 4);
    const uint64_t encoding = read_word(document, packed.start + 5, 4);
    const sn_fbx_text stored = {packed.start + ARRAY_HEADER, packed.length - ARRAY_HEADER};
    const uint64_t bytes = count * size;
    if (encoding > 1 || bytes > INT_MAX || bytes > (uint64_t)stored.length * (encoding ? GREATEST_INFLATION : 1)) {
        sn_import_stop(import, SINEW_ERROR_DATA, record, "the file is damaged: %zu bytes cannot hold %llu numbers",
                       stored.length, (unsigned long long)count);
        return (sn_fbx_array){0};
    }
    char *items = count ? sn_import_take(import, arena, record, count, size) : NULL;
    if (!items || (encoding && !sn_fbx_inflate(import, record, stored, items, (size_t)bytes)))
        return (sn_fbx_array){0};
    if (!encoding)
        memcpy(items, stored.start, (size_t)bytes);
    for (size_t at = 0; document->big_endian && at < bytes; at += size)
        reverse_bytes(items + at, size);

    sn_fbx_array array = {.items = items, .count = (int)count};
    if (letter == letters[element])
        return array;
    if (size < sn_fbx_element_size(element))
        array.items = sn_import_take(import, arena, record, count, sn_fbx_element_size(element));
    if (!array.items)
        return (sn_fbx_array){0};
    convert(array, element, items, letter);
    return array;
}
