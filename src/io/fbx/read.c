/* Runs the stages, and cleans up after them. */
#include "io/fbx/fbx.h"

static bool run_stages(sn_fbx *fbx) {
    return sn_fbx_parse(&fbx->document) && sn_fbx_read_objects(&fbx->document, &fbx->objects) &&
           sn_fbx_read_settings(fbx) && sn_fbx_read_nodes(fbx) && sn_fbx_read_channels(fbx) && sn_fbx_bake_takes(fbx) &&
           sn_fbx_add_helpers(fbx) && sn_fbx_add_targets(fbx) && sn_fbx_add_visibilities(fbx) &&
           sn_fbx_add_clips(fbx) && sn_fbx_add_materials(fbx) && sn_fbx_add_skins_and_parts(fbx);
}

bool sn_fbx_read(sn_import *import) {
    const sn_arena empty = sn_arena_make(&import->files.allocator);
    sn_fbx fbx = {.import = import, .document = {.import = import, .arena = empty}, .scratch = empty};
    import->clip_list = "takes";
    if (run_stages(&fbx))
        sn_fbx_warn_of_omissions(&fbx);
    sn_arena_free(&fbx.scratch);
    sn_arena_free(&fbx.document.arena);
    import->locate = NULL;
    import->reader = NULL;
    return sn_import_ok(import);
}
