/* Loads any bytes as a model, starting from glTF files. */
#include "models.h"

enum {
    JSON_START = 20
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return load_and_play(data, size);
}

/* Mostly changes a GLB's JSON alone and mends the lengths, as nearly every blind change breaks the container. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    uint32_t json_size = 0;
    if (size > JSON_START && size <= capacity && memcmp(data, "glTF", 4) == 0)
        memcpy(&json_size, data + 12, sizeof json_size);
    if (seed % 8 == 0 || !json_size || json_size > size - JSON_START)
        return LLVMFuzzerMutate(data, size, capacity);
    uint8_t *json = data + JSON_START;
    const size_t tail = size - JSON_START - json_size;
    if (seed % 8 == 1 && tail > 8) {
        LLVMFuzzerMutate(json + json_size + 8, tail - 8, tail - 8);
        return size;
    }
    memmove(data + capacity - tail, json + json_size, tail);
    json_size = (uint32_t)LLVMFuzzerMutate(json, json_size, capacity - tail - JSON_START);
    memmove(json + json_size, data + capacity - tail, tail);
    const uint32_t lengths[2] = {(uint32_t)(JSON_START + json_size + tail), json_size};
    memcpy(data + 8, lengths, sizeof lengths);
    return lengths[0];
}
