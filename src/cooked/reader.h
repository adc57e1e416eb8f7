/* One opening of a cooked file. Records are read into descriptions, and the public builders then check and use those.
 */
#ifndef SINEW_COOKED_READER_H
#define SINEW_COOKED_READER_H

#include "asset/store.h"
#include "base/error.h"
#include "cooked/format.h"

#include <sinew/cooked.h>

typedef struct sn_cooked_section {
    const unsigned char *bytes; /* NULL if the file has none */
    size_t size;
    uint64_t checksum;
} sn_cooked_section;

typedef struct sn_opener {
    sinew_open_options options;
    sinew_limits limits;
    uint64_t spent; /* of the limit on memory */
    sinew_error *error;
    sn_cooked_section sections[SN_SECTION_COUNT];
    sn_arena scratch;
    sn_store *store;

    /* What has been built so far, with a reference to each. */
    sinew_model_desc model;
    sinew_animator_options animator;
    sinew_mesh **meshes;
    int mesh_count;
} sn_opener;

#define sn_fail_data(opener, ...) sn_fail((opener)->error, SINEW_ERROR_DATA, __VA_ARGS__)
#define SN_FROM_NEWER_RELEASE "; update sinew, or cook the file again with this release"

/* Checks the header and the table, and finds the sections. */
sinew_status sn_cooked_find_sections(sn_opener *opener, const unsigned char *bytes, size_t size);
/* Compares a section with its checksum, and reads its record. Strings and arrays may point into the section. */
sinew_status sn_cooked_read_section(sn_opener *opener, sn_section section, void *record);

/* Counts `count` items against the limit on memory, before they are made. */
sinew_status sn_cooked_spend(sn_opener *opener, uint64_t count, size_t size);
/* Pays for zeroed items, and points the pointer at `place` to them. */
sinew_status sn_cooked_take(sn_opener *opener, sn_arena *arena, uint64_t count, size_t size, void *place);
/* Fails unless an array has as many numbers as it should. */
sinew_status sn_cooked_check_count(sn_opener *opener, const char *what, int count, int64_t expected);

/* The stages. Each reads its section into `opener->model`. */
sinew_status sn_cooked_open_rig(sn_opener *opener);
sinew_status sn_cooked_open_graph(sn_opener *opener);
sinew_status sn_cooked_open_own(sn_opener *opener);
sinew_status sn_cooked_open_clips(sn_opener *opener);
sinew_status sn_cooked_open_skins(sn_opener *opener);
sinew_status sn_cooked_open_meshes(sn_opener *opener);
sinew_status sn_cooked_open_images(sn_opener *opener);

#endif
