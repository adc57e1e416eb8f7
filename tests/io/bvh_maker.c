#include "io/bvh_maker.h"

sinew_model *load_bvh_bytes(maker *m, const void *bytes, size_t size, const char *warning) {
    sinew_model *model = NULL;
    keep_as_seed((text){.bytes = (char *)bytes, .size = size});
    assert_ok(sinew_model_load_memory(bytes, size, options_of(m), &model, &error));
    assert_warned(m, warning);
    return model;
}

sinew_model *load_bvh(maker *m, const char *bvh, const char *warning) {
    return load_bvh_bytes(m, bvh, strlen(bvh), warning);
}

void assert_bvh_refused(maker *m, const char *bvh, sinew_status status, const char *words) {
    sinew_model *model = NULL;
    assert_fails(sinew_model_load_memory(bvh, strlen(bvh), options_of(m), &model, &error), status, words);
    assert_null(model);
}

text make_chain(int joints, int frames) {
    text bvh = {0};
    uint64_t seed = 5;
    append(&bvh, "HIERARCHY\n");
    for (int i = 0; i < joints; i++)
        append(&bvh, "%s link%d {\nOFFSET 0 100 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n", i ? "JOINT" : "ROOT",
               i);
    for (int i = 0; i < joints; i++)
        append(&bvh, "}\n");
    append(&bvh, "MOTION\nFrames: %d\nFrame Time: 0.01\n", frames);
    for (int i = 0; i < frames * joints * 3; i++)
        append(&bvh, "%d%c", random_below(&seed, 40), (i + 1) % (joints * 3) ? ' ' : '\n');
    return bvh;
}
