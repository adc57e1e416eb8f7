/* The table of readers. No other file refers to the optional ones, so a program with its own build of this file,
 * made without their definitions, does not link them. */
#include "io/import/front.h"

#ifdef SN_HAVE_FBX
#define READ_FBX sn_fbx_read
#else
#define READ_FBX NULL
#endif

#ifdef SN_HAVE_BVH
#define READ_BVH sn_bvh_read
#else
#define READ_BVH NULL
#endif

static const struct {
    const char *name;
    bool (*read)(sn_import *import);
} formats[] = {
    [SINEW_FORMAT_GLTF] = {"glTF", sn_gltf_read},
    [SINEW_FORMAT_FBX] = {"FBX", READ_FBX},
    [SINEW_FORMAT_BVH] = {"BVH", READ_BVH},
};

bool sinew_format_supported(sinew_format format) {
    return format == SINEW_FORMAT_COOKED || ((size_t)format < (size_t)SN_COUNT_OF(formats) && formats[format].read);
}

bool sn_import_read(sn_import *import) {
    const sinew_format format = sinew_format_of(import->file.data, import->file.size);
    if (!formats[format].read)
        sn_import_stop(import, SINEW_ERROR_UNSUPPORTED, NULL,
                       "this is %s %s file, and this build of sinew was made without SINEW_%s",
                       format == SINEW_FORMAT_FBX ? "an" : "a", formats[format].name, formats[format].name);
    else if (sn_import_check_kind(import))
        formats[format].read(import);
    import->locate = NULL;
    import->reader = NULL;
    return sn_import_ok(import);
}
