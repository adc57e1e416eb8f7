/*
 * The cooked file, as docs/cooked-format.md specifies it: a header, a table of sections, and in each section one record
 * of numbered fields. Tables that say where each field lies in a struct drive both the reader and the writer.
 */
#ifndef SINEW_COOKED_FORMAT_H
#define SINEW_COOKED_FORMAT_H

#include <sinew/animator.h>
#include <sinew/face.h>
#include <sinew/feet.h>
#include <sinew/springs.h>

#include <string.h>

#define SN_COOKED_MAGIC "\x89SINEW\r\n"

enum {
    SN_COOKED_VERSION = 1,
    SN_COOKED_ALIGNMENT = 4
};

/* The file's own layout, as every supported processor is little-endian. Copy them out: they may lie anywhere. */
typedef struct sn_cooked_header {
    char magic[8];
    uint64_t checksum; /* of the rest of the header, and the table */
    uint32_t version;
    uint32_t file_size;
    uint32_t section_count;
    uint32_t reserved;
} sn_cooked_header;

typedef struct sn_cooked_entry {
    char tag[4]; /* a reader may pass over a section that it does not know if this starts with a small letter */
    uint32_t size;
    uint64_t checksum;
} sn_cooked_entry;

/* `size` is a multiple of 4. Two running sums cost a cycle a word, and notice any change to one word. */
static inline uint64_t sn_cooked_checksum(const unsigned char *bytes, size_t size) {
    uint64_t sum = 1;
    uint64_t sum_of_sums = 0;
    for (size_t i = 0; i < size; i += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, bytes + i, sizeof word);
        sum += word;
        sum_of_sums += sum;
    }
    return sum + sum_of_sums * 0x9e3779b97f4a7c16U;
}

/* Fields and records */

typedef enum sn_field_type {
    SN_FIELD_FLAG,    /* bool */
    SN_FIELD_INT,     /* int or an enum */
    SN_FIELD_FIXED,   /* `size` bytes as they are: floats, a double or a hash */
    SN_FIELD_STRING,  /* const char * */
    SN_FIELD_RECORD,  /* a pointer to one, or NULL */
    SN_FIELD_BYTES,   /* a pointer, and a size_t at `count_offset` */
    SN_FIELD_STRINGS, /* this and the rest: a pointer, and an int at `count_offset` */
    SN_FIELD_WHOLES,  /* of 32 bits, stored in as few bytes as the largest needs */
    SN_FIELD_FLOATS,
    SN_FIELD_RECORDS
} sn_field_type;

typedef struct sn_record_field {
    uint8_t type, size;
    uint16_t offset, count_offset;
    const struct sn_record *record;
} sn_record_field;

typedef struct sn_record {
    const char *name;              /* for messages */
    const void *blank;             /* the struct as it is without any field. A field that equals it is not written */
    const sn_record_field *fields; /* numbered from 1 */
    uint16_t size, field_count;
} sn_record;

/* What the sections hold. The public descriptions serve where they can. */

typedef struct sn_floats {
    const float *items;
    int count;
} sn_floats;

typedef struct sn_wholes {
    const uint32_t *items;
    int count;
} sn_wholes;

typedef struct sn_cooked_node {
    const char *name;
    int parent;
    sinew_transform rest;
    bool still;
    const char *const *target_names;
    int target_count;
    sn_floats target_weights; /* none if all are 0 */
} sn_cooked_node;

typedef struct sn_cooked_role {
    int role, node, doubt;
    bool given;
} sn_cooked_role;

typedef struct sn_cooked_humanoid {
    const sn_cooked_role *roles;
    int role_count;
    const char *reason;
} sn_cooked_humanoid;

typedef struct sn_cooked_rig {
    const sn_cooked_node *nodes;
    const sinew_property_desc *properties;
    int node_count, property_count;
    const sn_cooked_humanoid *humanoid;
    bool faces_back;
} sn_cooked_rig;

typedef struct sn_cooked_curve {
    sinew_channel channel;
    int index, target;
    sinew_interpolation interpolation;
    sn_floats times, values;
} sn_cooked_curve;

typedef struct sn_cooked_clip {
    const char *name, *alias;
    double duration;
    uint64_t fingerprint;
    uint64_t fingerprint_1; /* exclusive-ored with the first, as they seldom differ */
    const sinew_event_desc *events;
    const sn_cooked_curve *curves; /* without a block */
    int event_count, curve_count;
    const void *block; /* of compressed curves */
    size_t block_size;
} sn_cooked_clip;

typedef struct sn_cooked_mirror_image {
    int original;
    uint64_t purpose; /* see sn_mirror_image */
    const sn_cooked_clip *clip;
} sn_cooked_mirror_image;

typedef struct sn_cooked_clips {
    const sn_cooked_clip *clips;
    const sn_cooked_mirror_image *mirror_images;
    int count, mirror_image_count;
} sn_cooked_clips;

typedef struct sn_cooked_skin {
    const char *name;
    sn_wholes nodes;
    sn_floats inverse_binds;
} sn_cooked_skin;

typedef struct sn_cooked_skins {
    const sn_cooked_skin *skins;
    int count;
} sn_cooked_skins;

/* One attribute of one morph target. */
typedef struct sn_cooked_deltas {
    int layer;          /* as in sinew_mesh_morph_texture() */
    sn_wholes vertices; /* those that it moves; none for all */
    sn_floats deltas;
} sn_cooked_deltas;

typedef struct sn_cooked_mesh {
    sinew_topology topology;
    int vertex_count, influence_count, target_count;
    sn_floats positions, normals, tangents, texcoords[2], colors, weights;
    sn_wholes joints, indices;
    const sn_cooked_deltas *layers;
    int layer_count;
} sn_cooked_mesh;

typedef struct sn_cooked_part {
    sinew_part desc;
    int mesh;
} sn_cooked_part;

typedef struct sn_cooked_meshes {
    const sn_cooked_mesh *meshes;
    const sn_cooked_part *parts;
    const sinew_material *materials;
    const sinew_visibility *visibilities;
    int mesh_count, part_count, material_count, visibility_count;
} sn_cooked_meshes;

typedef struct sn_cooked_images {
    const sinew_image *images;
    int count;
} sn_cooked_images;

typedef struct sn_cooked_child {
    sinew_child_desc desc;
    double speed;
    int parent;
} sn_cooked_child;

typedef struct sn_cooked_state {
    sinew_state_desc desc;
    double speed;
    const sn_cooked_child *children;
    int child_count;
} sn_cooked_state;

typedef struct sn_cooked_layer {
    sinew_layer_desc desc;
    float weight;
    const sn_cooked_state *states;
    const sinew_transition_desc *transitions;
    const sinew_group_desc *groups;
    int state_count, transition_count, group_count;
} sn_cooked_layer;

typedef struct sn_cooked_graph {
    const sinew_parameter_desc *parameters;
    const sn_cooked_layer *layers; /* none if there are only settings */
    const sinew_constraint_desc *constraints;
    const sinew_mirror_pair *mirror_pairs;
    int parameter_count, layer_count, constraint_count, mirror_pair_count;
    const char *root_node;
    int root_parts;
    sinew_animator_options settings;
    const sinew_feet_desc *feet;
    const sinew_springs_desc *springs;
    const sinew_expression_desc *expressions;
    const sinew_corrective_desc *correctives;
    int expression_count, corrective_count;
    const sinew_gaze_desc *gaze;
    const sinew_clip_set_desc *clip_sets;
    const sinew_warp_desc *warps;
    int clip_set_count, warp_count;
} sn_cooked_graph;

typedef enum sn_section {
    SN_SECTION_RIG,
    SN_SECTION_GRAPH,
    SN_SECTION_CLIPS,
    SN_SECTION_SKINS,
    SN_SECTION_MESHES,
    SN_SECTION_IMAGES,
    SN_SECTION_OWN,
    SN_SECTION_COUNT
} sn_section;

typedef struct sn_section_kind {
    char tag[5];
    sn_record record;
} sn_section_kind;

extern const sn_section_kind sn_sections[SN_SECTION_COUNT];

#endif
