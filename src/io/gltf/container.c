/* Unwrapping a GLB, and checking that this build can read what is inside. */
#include "io/gltf/accessor.h"

#define GLTF_1 "this is glTF 1.0; upgrade it to glTF 2.0, for example with gltf-pipeline"

enum {
    GLB_HEADER = 12,
    CHUNK_HEADER = 8
};

static bool read_chunks(sn_gltf *gltf, sn_bytes file, sn_bytes *json) {
    for (size_t at = GLB_HEADER; at + CHUNK_HEADER <= file.size && !gltf->binary_chunk.data;) {
        const sn_bytes chunk = {file.data + at + CHUNK_HEADER, sn_read_u32(file.data + at)};
        const size_t left = file.size - at - CHUNK_HEADER;
        if (chunk.size > left)
            return sn_import_fail(gltf->import, NULL, "the GLB chunk at byte %zu claims %zu bytes, but only %zu follow",
                                  at, chunk.size, left);
        if (at == GLB_HEADER && memcmp(file.data + at + 4, "JSON", 4) == 0)
            *json = chunk;
        else if (memcmp(file.data + at + 4, "BIN", 4) == 0)
            gltf->binary_chunk = chunk;
        at += CHUNK_HEADER + chunk.size;
    }
    /* The padding should be spaces, but some exporters write zeros. */
    while (json->size && !json->data[json->size - 1])
        json->size--;
    return json->size || sn_import_fail(gltf->import, NULL, "the GLB does not start with a JSON chunk");
}

static bool unwrap(sn_gltf *gltf, sn_bytes file, sn_bytes *json) {
    if (file.size < GLB_HEADER)
        return sn_import_fail(gltf->import, NULL, "the GLB is cut short, inside its header");
    const uint32_t version = sn_read_u32(file.data + 4);
    const size_t length = sn_read_u32(file.data + 8);
    if (version == 1)
        sn_import_stop(gltf->import, SINEW_ERROR_UNSUPPORTED, NULL, GLTF_1);
    else if (version != 2)
        sn_import_stop(gltf->import, SINEW_ERROR_UNSUPPORTED, NULL, "the GLB's version is %lu, not 2",
                       (unsigned long)version);
    else if (length > file.size)
        return sn_import_fail(gltf->import, NULL, "the GLB is cut short (truncated): it has %zu of its %zu bytes",
                              file.size, length);
    return sn_import_ok(gltf->import) && read_chunks(gltf, (sn_bytes){file.data, length}, json);
}

static bool parse(sn_gltf *gltf, sn_bytes json, bool wrapped) {
    const bool own = gltf->import->on_disk && !gltf->import->files.reader.read;
    const sn_json_rules rules = {
        .lenient = true, .repair = true, .borrow = own, .share_keys = true, .limits = &gltf->import->files.limits};
    /* In a GLB this overwrites the next chunk's header, which has been read. */
    if (own)
        memset((unsigned char *)json.data + json.size, 0, SN_PADDING);
    sn_json_place place;
    /* Names point into the document's strings, so those go in the arena that outlasts the reader. */
    gltf->document.arena = gltf->import->arena;
    const sinew_status status = sn_json_read(json, &rules, &gltf->document, &place, &gltf->import->failure);
    gltf->import->arena = gltf->document.arena;
    if (status != SINEW_OK) {
        sn_json_prefix_place(&gltf->import->failure, NULL, place);
        const char *verdict = wrapped                                ? "the GLB's JSON is damaged"
                              : place.line == 1 && place.column == 1 ? "this is not valid glTF or GLB, nor FBX or BVH"
                                                                     : "this is not valid glTF or GLB";
        if (status == SINEW_ERROR_DATA && json.size)
            sn_error_prefix(&gltf->import->failure, "%s", verdict);
        return false;
    }
    if (gltf->document.repaired) {
        place = sn_json_place_of(&gltf->document, gltf->document.repaired - 1);
        sn_import_warn(gltf->import, NULL, "line %d, column %d: text that is not UTF-8 was replaced with \"?\"",
                       place.line, place.column);
    }
    sn_gltf_mention_files(gltf, "buffers");
    sn_gltf_mention_files(gltf, "images");
    return sn_import_spend(gltf->import, NULL, sn_json_memory(&gltf->document), 1);
}

static bool check_version(sn_gltf *gltf) {
    const sinew_json *root = &gltf->document.root;
    const sinew_json *asset = sn_json_get(root, "asset");
    const sinew_json *version = sn_json_get(asset, "version");
    const char *text = sinew_json_string(version);
    const bool readable = text && text[0] >= '0' && text[0] <= '9' && (!text[1] || text[1] == '.');
    const double major = readable ? text[0] - '0' : sinew_json_number(version, -1);
    const char *least = sinew_json_string(sn_json_get(asset, "minVersion"));
    if ((major >= 0 && major < 2) || (!version && sn_json_type(sn_json_get(root, "meshes")) == SINEW_JSON_OBJECT))
        sn_import_stop(gltf->import, SINEW_ERROR_UNSUPPORTED, NULL, GLTF_1);
    else if (!version)
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, NULL, "this is JSON, but not glTF: it has no asset.version");
    else if (major < 2 || major >= 3)
        sn_import_stop(gltf->import, SINEW_ERROR_UNSUPPORTED, version, "only glTF version 2 is supported");
    else if (least && strcmp(least, "2.0") != 0)
        sn_import_stop(gltf->import, SINEW_ERROR_UNSUPPORTED, asset, "minVersion is %.20s, but only 2.0 is supported",
                       least);
    return sn_import_ok(gltf->import);
}

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

bool sinew_gltf_extension_supported(const char *name) {
    static const char *const supported[] = {
#ifdef SN_HAVE_DRACO
        "KHR_draco_mesh_compression",
#endif
#ifdef SN_HAVE_MESHOPT
        "EXT_meshopt_compression",
        "KHR_meshopt_compression",
#endif
        "EXT_texture_webp",
        "KHR_animation_pointer",
        "KHR_materials_emissive_strength",
        "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_unlit",
        "KHR_mesh_quantization",
        "KHR_node_visibility",
        "KHR_texture_transform",
        "VRM",
        "VRMC_node_constraint",
        "VRMC_springBone",
        "VRMC_springBone_extended_collider",
        "VRMC_vrm",
        "VRMC_vrm_animation",
        NULL};
    return name && is_among(name, supported);
}

/* Whether the nodes, meshes and clips are right without it. */
static bool is_dispensable(const char *name) {
    static const char *const names[] = {"EXT_texture_avif",
                                        "KHR_lights_punctual",
                                        "KHR_materials_anisotropy",
                                        "KHR_materials_clearcoat",
                                        "KHR_materials_diffuse_transmission",
                                        "KHR_materials_dispersion",
                                        "KHR_materials_ior",
                                        "KHR_materials_iridescence",
                                        "KHR_materials_sheen",
                                        "KHR_materials_specular",
                                        "KHR_materials_transmission",
                                        "KHR_materials_variants",
                                        "KHR_materials_volume",
                                        "KHR_texture_basisu",
                                        "VRMC_materials_mtoon",
                                        NULL};
    return is_among(name, names);
}

static void check_extension(sn_gltf *gltf, const sinew_json *value) {
    const char *name = sinew_json_string(value);
    if (!name) {
        sn_gltf_fail_type(gltf, value, SINEW_JSON_STRING);
        return;
    }
    const bool draco = strcmp(name, "KHR_draco_mesh_compression") == 0;
    const bool meshopt = strcmp(name, "EXT_meshopt_compression") == 0 || strcmp(name, "KHR_meshopt_compression") == 0;
    if (sinew_gltf_extension_supported(name) || (draco && gltf->import->options.skip_meshes))
        return;
    if (is_dispensable(name))
        sn_import_warn_each(gltf->import, value, "%s is not supported; the model plays without it", name);
    else if (draco || meshopt)
        sn_import_stop(gltf->import, SINEW_ERROR_UNSUPPORTED, value, "the model requires %s, and %s", name,
                       draco ? SN_WITHOUT_DRACO : SN_WITHOUT_MESHOPT);
    else
        sn_import_stop(gltf->import, SINEW_ERROR_UNSUPPORTED, value,
                       "the model requires the extension %.100s, which is not supported; export it without", name);
}

static bool find_lists(sn_gltf *gltf) {
    const sinew_json *root = &gltf->document.root;
    const sinew_json *required = SN_FIELD(gltf, root, "extensionsRequired", ARRAY);
    for (int i = 0; i < sinew_json_count(required); i++)
        check_extension(gltf, sinew_json_at(required, i));
    gltf->lists.buffers = sn_gltf_list_of(gltf, root, "buffers");
    gltf->lists.views = sn_gltf_list_of(gltf, root, "bufferViews");
    gltf->lists.accessors = sn_gltf_list_of(gltf, root, "accessors");
    gltf->lists.nodes = sn_gltf_list_of(gltf, root, "nodes");
    gltf->lists.meshes = sn_gltf_list_of(gltf, root, "meshes");
    gltf->lists.skins = sn_gltf_list_of(gltf, root, "skins");
    gltf->lists.animations = sn_gltf_list_of(gltf, root, "animations");
    gltf->lists.materials = sn_gltf_list_of(gltf, root, "materials");
    gltf->lists.textures = sn_gltf_list_of(gltf, root, "textures");
    gltf->lists.samplers = sn_gltf_list_of(gltf, root, "samplers");
    gltf->lists.images = sn_gltf_list_of(gltf, root, "images");
    return sn_import_ok(gltf->import);
}

bool sn_gltf_open(sn_gltf *gltf) {
    const sn_bytes file = gltf->import->file;
    const bool wrapped = file.size >= 4 && memcmp(file.data, "glTF", 4) == 0;
    sn_bytes json = wrapped ? (sn_bytes){0} : file;
    return (!wrapped || unwrap(gltf, file, &json)) && parse(gltf, json, wrapped) && check_version(gltf) &&
           find_lists(gltf);
}
