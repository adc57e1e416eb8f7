/* Loads any bytes as a model, starting from FBX files. */
#include "models.h"

static void *allocate(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void release(void *user, void *block, size_t size) {
    (void)user, (void)size;
    free(block);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* With a host's allocator, arrays are inflated by stb and never by libdeflate. */
    const sinew_load_options options = {.size = sizeof options,
                                        .limits = SINEW_WITH(sinew_limits, .memory_bytes = 4 << 20),
                                        .allocator = {allocate, release, NULL}};
    sinew_model *model = NULL;
    if (size && data[0] == 'K' && sinew_model_load_memory(data, size, &options, &model, &error) == SINEW_OK)
        sinew_model_release(model);
    return load_and_play(data, size);
}
