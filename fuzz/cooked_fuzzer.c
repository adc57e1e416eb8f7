/* Opens any bytes as a cooked file, in place and past its checksums, and plays what it opens. */
#include "models.h"

enum {
    FILE_SIZE_AT = 20,
    SECTION_COUNT_AT = 24,
    TABLE_AT = 32,
    ENTRY_BYTES = 16
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

/* The graph may name what the rig lacks. */
static void play_graph(const sinew_model *model) {
    sinew_animator *animator = NULL;
    if (sinew_animator_create(model, NULL, &animator, &error) != SINEW_OK)
        return;
    for (int i = 0; i < 4; i++) {
        sinew_animator_set_parameter(animator, i, 1, NULL);
        REQUIRE(sinew_animator_update(animator, 0.4, &error) == SINEW_OK);
    }
    sinew_animator_destroy(animator);
}

static void play_clips(const sinew_model *model) {
    const sinew_clip *clips[MOST_USED];
    int count = 0;
    for (; count < MOST_USED && sinew_model_clip(model, count); count++) {
        clips[count] = sinew_model_clip(model, count);
        sinew_curves *curves = NULL;
        sinew_curves_read(clips[count], &curves, NULL);
        sinew_curves_destroy(curves);
    }
    sinew_model *plain = NULL;
    REQUIRE(sinew_model_create(
                SINEW_WITH(sinew_model_desc, .rig = sinew_model_rig(model), .clips = clips, .clip_count = count),
                &plain, &error) == SINEW_OK);
    play(plain);
    sinew_model_release(plain);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const sinew_open_options options = {
        .size = sizeof options, .skip_checksums = true, .limits = SINEW_WITH(sinew_limits, .memory_bytes = 4 << 20)};
    sinew_model *model = NULL;
    const sinew_status status = sinew_model_open(data, size, &options, &model, &error);
    REQUIRE((status == SINEW_OK) == (model != NULL) && status != SINEW_ERROR_ARGUMENT);
    if (!model) {
        count_errors(&(int){0}, &(sinew_problem){.message = error.message});
        return 0;
    }
    play_graph(model);
    play_clips(model);
    for (int part = 0; part < sinew_model_part_count(model) && part < MOST_USED; part++)
        deform(model, part, sinew_rig_rest_pose(sinew_model_rig(model)));
    sinew_model_release(model);
    return 0;
}

static uint32_t word_at(const uint8_t *place) {
    uint32_t word;
    memcpy(&word, place, sizeof word);
    return word;
}

/* Mostly changes one section and mends the sizes, as a blind insertion would break every section after it. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    const size_t count = size > TABLE_AT && size < capacity ? word_at(data + SECTION_COUNT_AT) : 0;
    if (seed % 8 == 0 || !count || count > (size - TABLE_AT) / ENTRY_BYTES)
        return LLVMFuzzerMutate(data, size, capacity);
    uint8_t *length_at = data + TABLE_AT + 4;
    size_t start = TABLE_AT + count * ENTRY_BYTES;
    for (size_t skipped = seed / 8 % count; skipped--; length_at += ENTRY_BYTES)
        start += word_at(length_at);
    uint32_t length = word_at(length_at);
    if (!length || start + length > size || size + 4 > capacity)
        return LLVMFuzzerMutate(data, size, capacity);
    const size_t tail = size - start - length;
    memmove(data + capacity - tail, data + start + length, tail);
    length = (uint32_t)LLVMFuzzerMutate(data + start, length, capacity - tail - start - 3);
    while (length % 4)
        data[start + length++] = 0;
    memmove(data + start + length, data + capacity - tail, tail);
    const uint32_t total = (uint32_t)(start + length + tail);
    memcpy(length_at, &length, sizeof length);
    memcpy(data + FILE_SIZE_AT, &total, sizeof total);
    return total;
}
