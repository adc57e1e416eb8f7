/* Telling what a file is by how it starts. */
#include "io/import/front.h"

#include <sinew/cooked.h>

#include <string.h>

#define CONVERT "; convert it to glTF 2.0, for example with Blender (File > Export > glTF 2.0)"
#define UNPACK "; unpack it, and load the model inside"

enum {
    OPENING = 1024
};

/* A file's start as a string in capitals, without a byte-order mark and the NULs of UTF-16. */
static void read_opening(sn_bytes file, char text[OPENING + 1]) {
    size_t length = 0;
    for (size_t i = 0; i < SN_MIN(file.size, OPENING); i++) {
        const unsigned char c = file.data[i];
        if (c && (length || c < 0x80))
            text[length++] = (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
    }
    text[length] = '\0';
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

sinew_format sinew_format_of(const void *bytes, size_t byte_count) {
    if (sinew_is_cooked(bytes, byte_count))
        return SINEW_FORMAT_COOKED;
    char text[OPENING + 1];
    read_opening((sn_bytes){bytes, bytes ? byte_count : 0}, text);
    for (const char *line = text; *line; line += strcspn(line, "\r\n")) {
        line += strspn(line, " \t\r\n");
        if (starts_with(line, "KAYDARA FBX") || starts_with(line, "; FBX") || starts_with(line, "FBXHEADEREXTENSION"))
            return SINEW_FORMAT_FBX;
        if (starts_with(line, "HIERARCHY") || starts_with(line, "ROOT ") || starts_with(line, "ROOT\t"))
            return SINEW_FORMAT_BVH;
        if (*line != ';' && *line != '#' && !starts_with(line, "//"))
            break;
    }
    return SINEW_FORMAT_GLTF;
}

const char *sn_foreign_format(sn_bytes bytes) {
    static const char *const formats[][2] = {
        {"version https://git-lfs", "a Git LFS pointer, not the file itself; run `git lfs pull` to fetch that"},
        {"PK\x03\x04", "a zip archive" UNPACK},
        {"PK\x05\x06", "a zip archive with nothing in it"},
        {"\x1f\x8b", "a gzip archive" UNPACK},
        {"7z\xbc\xaf", "a 7-Zip archive" UNPACK},
        {"Rar!", "a RAR archive" UNPACK},
        {"BLENDER", "a Blender file" CONVERT},
        {"PXR-USDC", "a USD file" CONVERT},
        {"#usda", "a USD file" CONVERT},
        {"<?xml", "XML, such as COLLADA" CONVERT},
        {"<!DOCTYPE", "a web page; download the raw file instead"},
        {"<!doctype", "a web page; download the raw file instead"},
        {"<html", "a web page; download the raw file instead"},
    };
    size_t start = 0;
    while (start < SN_MIN(bytes.size, 64) && bytes.data[start] && strchr("\xef\xbb\xbf \r\n", bytes.data[start]))
        start++;
    for (int i = 0; i < SN_COUNT_OF(formats); i++) {
        const size_t length = strlen(formats[i][0]);
        if (bytes.size - start >= length && memcmp(bytes.data + start, formats[i][0], length) == 0)
            return formats[i][1];
    }
    return NULL;
}

bool sn_import_check_kind(sn_import *import) {
    const char *foreign = sn_foreign_format(import->file);
    if (foreign)
        sn_import_stop(import, SINEW_ERROR_UNSUPPORTED, NULL, "this is %s", foreign);
    return sn_import_ok(import);
}
