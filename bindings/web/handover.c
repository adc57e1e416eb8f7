/*
 * Stands in for the FBX and BVH readers, so that they are linked only into the tools' module. JavaScript fetches that
 * when such a file turns up, has it read the file with the same options, and hands the model over as a GLB.
 */
#include "io/import/import.h"

/* Returns the GLB's size, or 0 if it is not ready. It copies the GLB to `glb` unless that is NULL. */
typedef size_t (*converter)(const sinew_load_options *options, const char *path, const void *bytes, size_t byte_count,
                            void *glb);

static converter convert;

void set_converter(converter function);
void set_converter(converter function) {
    convert = function;
}

static bool read_converted(sn_import *import) {
    const sn_bytes original = import->file;
    const size_t size = convert(&import->options, import->path, original.data, original.size, NULL);
    if (!size)
        return sn_import_fail(import, NULL, "it has not been read yet");
    uint8_t *glb = SN_IMPORT_TAKE(import, NULL, uint8_t, size);
    if (!glb)
        return false;
    convert(&import->options, import->path, original.data, original.size, glb);
    import->options.scale = 0; /* the GLB is in metres */
    import->file = (sn_bytes){glb, size};
    sn_gltf_read(import);
    import->file = original;
    return sn_import_ok(import);
}

bool sn_fbx_read(sn_import *import) {
    return read_converted(import);
}

bool sn_bvh_read(sn_import *import) {
    return read_converted(import);
}
