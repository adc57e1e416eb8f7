/* The reader's two entries, which run its stages. */
#include "io/gltf/gltf.h"
#include "io/import/front.h"

static void locate(const void *reader, const void *where, sinew_error *message) {
    const sn_json_path path = sn_json_path_of(&((const sn_gltf *)reader)->document.root, where);
    if (path.length)
        sn_error_prefix(message, "%s", path.text);
}

static bool open_document(sn_gltf *gltf, sn_import *import) {
    *gltf = (sn_gltf){.import = import, .document.values = sn_arena_make(&import->files.allocator)};
    import->locate = locate;
    import->reader = gltf;
    import->clip_list = "animations";
    return sn_gltf_open(gltf) && sn_gltf_read_views(gltf);
}

bool sn_gltf_read(sn_import *import) {
    sn_gltf gltf;
    const bool read = open_document(&gltf, import) && sn_gltf_read_accessors(&gltf) && sn_gltf_read_morphs(&gltf) &&
                      sn_gltf_read_nodes(&gltf) && sn_gltf_read_properties(&gltf) && sn_gltf_read_animations(&gltf) &&
                      sn_gltf_read_skins(&gltf) && sn_gltf_read_humanoid(&gltf) && sn_gltf_read_vrm(&gltf) &&
                      (import->options.skip_meshes || (sn_gltf_build_parts(&gltf) && sn_gltf_read_materials(&gltf)));
    if (import->options.scale != 0 && import->options.scale != 1)
        sn_import_warn(import, NULL, "the scale is ignored, as glTF is always in metres");
    /* The clips then reuse this memory. Touching fresh pages is the dearest part of a load. */
    sn_arena_free(&gltf.document.values);
    return read;
}

sinew_status sinew_gltf_unpack(const char *path, const sinew_load_options *options, sinew_piece_function take,
                               void *user, sinew_error *error) {
    if (!take || !path)
        return sn_fail_null(error, take ? "path" : "take");
    sn_import import;
    SN_TRY(sn_import_start(&import, path, options, error));
    if (sinew_format_of(import.file.data, import.file.size) != SINEW_FORMAT_GLTF)
        sn_import_stop(&import, SINEW_ERROR_UNSUPPORTED, NULL, "only a glTF file can be unpacked");
    sn_gltf gltf = {0};
    if (sn_import_check_kind(&import) && open_document(&gltf, &import))
        sn_gltf_unpack(&gltf, take, user);
    sn_arena_free(&gltf.document.values);
    return sn_import_finish(&import, error);
}
