/* Loads any bytes as a model, starting from BVH files. */
#include "models.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return load_and_play(data, size);
}
