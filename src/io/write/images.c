/* Puts images in the binary chunk, in a format that glTF allows. */
#include "io/write/writer.h"

#include <stdio.h>

/* A PNG of one white pixel. */
static const unsigned char blank[] = {
    0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A, 0x00, 0x00, 0x00, 0x0D, 0x49, 0x48, 0x44, 0x52, 0x00,
    0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x01, 0x08, 0x00, 0x00, 0x00, 0x00, 0x3A, 0x7E, 0x9B, 0x55, 0x00,
    0x00, 0x00, 0x0A, 0x49, 0x44, 0x41, 0x54, 0x78, 0x9C, 0x63, 0xF8, 0x0F, 0x00, 0x01, 0x01, 0x01, 0x00,
    0xB1, 0x38, 0xF6, 0x14, 0x00, 0x00, 0x00, 0x00, 0x49, 0x45, 0x4E, 0x44, 0xAE, 0x42, 0x60, 0x82};

typedef struct gathering {
    sn_writer *writer;
    unsigned char *data;
    size_t size, capacity;
} gathering;

/* By the first bytes, since a name and a stated type are often wrong. Only extensions allow the last four. */
static const char *media_type(sn_bytes image) {
    static const struct {
        size_t offset;
        const char *mark, *type;
    } formats[] = {{0, "\x89PNG", "image/png"}, {0, "\xFF\xD8\xFF", "image/jpeg"}, {8, "WEBP", "image/webp"},
                   {1, "KTX 20", "image/ktx2"}, {4, "ftypavif", "image/avif"},     {0, "DDS ", "image/vnd-ms.dds"}};
    for (int i = 0; image.data && i < SN_COUNT_OF(formats); i++) {
        const size_t length = strlen(formats[i].mark);
        if (image.size >= formats[i].offset + length &&
            memcmp(image.data + formats[i].offset, formats[i].mark, length) == 0)
            return formats[i].type;
    }
    return "";
}

static bool is_core(const char *type) {
    return strcmp(type, "image/png") == 0 || strcmp(type, "image/jpeg") == 0;
}

static sinew_status gather(void *user, const void *bytes, size_t size, sinew_error *error) {
    gathering *all = user;
    if (size > all->capacity - all->size) {
        const uint64_t capacity = 2 * (uint64_t)all->size + size;
        unsigned char *grown = SN_WRITE_TAKE(all->writer, unsigned char, capacity);
        if (!grown)
            return sn_fail_memory(error);
        all->data = all->size ? memcpy(grown, all->data, all->size) : grown;
        all->capacity = (size_t)capacity;
    }
    if (size)
        memcpy(all->data + all->size, bytes, size);
    all->size += size;
    return SINEW_OK;
}

/* The image as PNG or JPEG, or else no bytes. */
static sn_bytes convert(sn_writer *writer, const char *name, sn_bytes bytes) {
    const sinew_image_converter *converter = &writer->options.image_converter;
    const sinew_image image = {sizeof image, name, bytes.data, bytes.size};
    gathering all = {.writer = writer};
    sinew_error error = {SINEW_OK, "the host could not convert an image"};
    if (converter->convert && bytes.size && sn_write_ok(writer))
        sn_write_adopt(writer, converter->convert(converter->user, &image, (sinew_sink){gather, &all}, &error), &error);
    const sn_bytes converted = {all.data, all.size};
    return is_core(media_type(converted)) ? converted : (sn_bytes){0};
}

static void write_bytes(sn_writer *writer, sinew_json_writer *json, sn_bytes bytes) {
    sinew_json_write_number(json, "bufferView", sn_write_view(writer, bytes, 0));
    sinew_json_write_string(json, "mimeType", media_type(bytes));
}

static void warn_lost(const sn_writer *writer, const char *name, bool found, const char *outcome) {
    sn_warn(&writer->options.reporter, "the image %.200s %s, so %s", name,
            found ? "is in a format that glTF cannot hold" : "cannot be read", outcome);
}

int sn_write_image(sn_writer *writer, const sinew_image *image, bool *webp) {
    sn_bytes bytes = {image->bytes, image->byte_count};
    *webp = strcmp(media_type(bytes), "image/webp") == 0;
    if (!*webp && !is_core(media_type(bytes)))
        bytes = convert(writer, image->name, bytes);
    if (!bytes.size) {
        warn_lost(writer, image->name, image->byte_count, "its textures are left out");
        return -1;
    }
    sinew_json_writer *json = sn_write_open_item(writer, SN_LIST_IMAGES);
    if (image->name[0])
        sinew_json_write_string(json, "name", image->name);
    write_bytes(writer, json, bytes);
    return sn_write_close_item(writer, SN_LIST_IMAGES);
}

/* One that is lost keeps its place, since an extension may name those after it. */
static void write_source_image(sn_writer *writer, sn_write_member *member, const sinew_json *image, int index) {
    sn_write_source *source = &member->source;
    const sinew_json *view = sn_source_item(source, image, "bufferView", "bufferViews");
    const sn_bytes stored = view ? sn_source_range(source, view) : source->images[index];
    char name[32];
    snprintf(name, sizeof name, "images[%d]", index);
    sn_bytes bytes = *media_type(stored) ? stored : convert(writer, name, stored);
    const bool linked = !bytes.size && writer->options.as_stored && !member->given.link && !view &&
                        sinew_json_string(sinew_json_get(image, "uri"));
    if (!bytes.size)
        warn_lost(writer, name, stored.size, linked ? "only its URI is kept" : "its textures are left out");
    source->lost_images[index] = !bytes.size && !linked;

    const sn_carrier carrier = {writer, source, sn_write_open_item(writer, SN_LIST_IMAGES), SN_CARRY_TEXTURE};
    if (!linked)
        write_bytes(writer, carrier.json, bytes.size ? bytes : (sn_bytes){blank, sizeof blank});
    sn_carry_members(carrier, image, SN_KEYS("bufferView", linked ? NULL : "uri", "mimeType"));
    sn_write_close_item(writer, SN_LIST_IMAGES);
}

void sn_write_source_images(sn_writer *writer, sn_write_member *member) {
    const sinew_json *images = sn_source_list(&member->source, "images");
    member->source.first_image = writer->counts[SN_LIST_IMAGES];
    for (int i = 0; i < sinew_json_count(images); i++)
        write_source_image(writer, member, sinew_json_at(images, i), i);
}
