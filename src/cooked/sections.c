/* The header and the table of sections. */
#include "cooked/reader.h"

enum {
    NAME_BYTES = 6 /* of the magic. The line ending after them shows a transfer as text */
};

bool sinew_is_cooked(const void *bytes, size_t byte_count) {
    return bytes && byte_count >= NAME_BYTES && memcmp(bytes, SN_COOKED_MAGIC, NAME_BYTES) == 0;
}

static sinew_status read_header(sn_opener *opener, const unsigned char *bytes, size_t size, sn_cooked_header *header) {
    if (!size)
        return sn_fail_data(opener, "the file is empty");
    if (memcmp(bytes, SN_COOKED_MAGIC, SN_MIN(size, NAME_BYTES)) != 0)
        return sn_fail(opener->error, SINEW_ERROR_UNSUPPORTED,
                       "this is not a cooked file; \"sinew cook\" makes one from a model or a take");
    if (size < sizeof *header)
        return sn_fail_data(opener, "the file is cut short: it has only %zu bytes", size);
    memcpy(header, bytes, sizeof *header);
    if (memcmp(header->magic, SN_COOKED_MAGIC, sizeof header->magic) != 0)
        return sn_fail_data(opener, "the file is damaged: its line endings were changed, as if it were text");
    if (header->version > SN_COOKED_VERSION)
        return sn_fail(opener->error, SINEW_ERROR_UNSUPPORTED,
                       "the file is of format version %lu, and this release reads up to %d" SN_FROM_NEWER_RELEASE,
                       (unsigned long)header->version, SN_COOKED_VERSION);
    if (header->file_size > size)
        return sn_fail_data(opener, "the file is cut short: it has %zu of its %lu bytes", size,
                            (unsigned long)header->file_size);
    const uint64_t table_end = sizeof *header + (uint64_t)header->section_count * sizeof(sn_cooked_entry);
    const size_t first = offsetof(sn_cooked_header, version);
    if (!header->version || header->reserved || table_end > header->file_size ||
        (!opener->options.skip_checksums &&
         sn_cooked_checksum(bytes + first, (size_t)table_end - first) != header->checksum))
        return sn_fail_data(opener, "the file is damaged in its header");
    return SINEW_OK;
}

static sinew_status list_section(sn_opener *opener, const sn_cooked_entry *entry, const unsigned char *bytes) {
    for (int i = 0; i < SN_SECTION_COUNT; i++) {
        if (memcmp(entry->tag, sn_sections[i].tag, sizeof entry->tag) != 0)
            continue;
        if (opener->sections[i].bytes)
            return sn_fail_data(opener, "the file is damaged: it has two sections \"%.4s\"", entry->tag);
        opener->sections[i] = (sn_cooked_section){bytes, entry->size, entry->checksum};
        return SINEW_OK;
    }
    if (entry->tag[0] >= 'a' && entry->tag[0] <= 'z')
        return SINEW_OK;
    return sn_fail(opener->error, SINEW_ERROR_UNSUPPORTED,
                   "the file needs a section \"%.4s\" that this release does not know" SN_FROM_NEWER_RELEASE,
                   entry->tag);
}

sinew_status sn_cooked_find_sections(sn_opener *opener, const unsigned char *bytes, size_t size) {
    sn_cooked_header header;
    SN_TRY(read_header(opener, bytes, size, &header));
    size_t offset = sizeof header + header.section_count * sizeof(sn_cooked_entry);
    for (size_t i = 0; i < header.section_count; i++) {
        sn_cooked_entry entry;
        memcpy(&entry, bytes + sizeof header + i * sizeof entry, sizeof entry);
        if (entry.size % SN_COOKED_ALIGNMENT || entry.size > header.file_size - offset)
            return sn_fail_data(opener, "the file is damaged: section %zu cannot have %lu bytes", i,
                                (unsigned long)entry.size);
        SN_TRY(list_section(opener, &entry, bytes + offset));
        offset += entry.size;
    }
    if (offset != header.file_size || !opener->sections[SN_SECTION_RIG].bytes)
        return sn_fail_data(opener, "the file is damaged: a section is missing");
    return SINEW_OK;
}
