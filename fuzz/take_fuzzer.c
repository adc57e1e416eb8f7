/* Opens any bytes as a take, whose files all come from memory. One that is accepted is played and sampled. */
#include "messages.h"
#include "take/sample.h"
#include "take/take.h"

#include <string.h>

enum {
    MOST_FRAMES = 40
};

/* A leg and a morphed face, with the clip Kick. */
static const char model_text[] =
    "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"name\":\"Root\",\"children\":[1,4]},"
    "{\"name\":\"Hip\",\"translation\":[0,2,0],\"children\":[2]},{\"name\":\"Knee\",\"translation\":[0,-1,0],"
    "\"children\":[3]},"
    "{\"name\":\"Foot\",\"translation\":[0,-1,0]},{\"name\":\"Face\",\"mesh\":0}],"
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"targets\":[{\"POSITION\":0},{\"POSITION\":0}]}],"
    "\"extras\":{\"targetNames\":[\"blink\",\"smile\"]}}],"
    "\"animations\":[{\"name\":\"Kick\",\"samplers\":[{\"input\":1,\"output\":0}],"
    "\"channels\":[{\"sampler\":0,\"target\":{\"node\":2,\"path\":\"translation\"}}]}],"
    "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"},"
    "{\"bufferView\":0,\"byteOffset\":24,\"componentType\":5126,\"count\":3,\"type\":\"SCALAR\"}],"
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"buffers\":[{\"byteLength\":36,\"uri\":"
    "\"data:application/octet-stream;base64,AACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/\"}]}";

static sinew_status lend(void *user, const char *path, const void **bytes, size_t *size, sinew_error *reason) {
    (void)user;
    (void)reason;
    const char *text = strstr(path, ".gltf")   ? model_text
                       : strstr(path, "graph") ? "{\"layers\":[{\"name\":\"Base\",\"states\":[{\"name\":\"Kick\"}]}]}"
                       : strstr(path, "mask")  ? "{\"Hip\":{\"children\":true}}"
                                               : "{\n?";
    *bytes = text;
    *size = strlen(text);
    return strstr(path, "none") ? SINEW_ERROR_FILE : SINEW_OK;
}

static void play(const take_file *take) {
    take_player *player = NULL;
    take_player *clone = NULL;
    REQUIRE(!take_player_create(take, &player, &error));
    const int frames = take_frame_count(take) < MOST_FRAMES ? take_frame_count(take) : MOST_FRAMES;
    /* A few commands can fail only in the state that they meet, which ends the take. */
    sinew_status status = take_player_step(player, &error);
    REQUIRE(!take_player_clone(player, &clone, &error));
    for (int frame = 1; frame < frames && status == SINEW_OK; frame++)
        status = frame % 16 == 7 ? take_sample(player, frame, &(take_sample_options){true, true, false}, stdout, &error)
                                 : take_player_step(player, &error);
    for (int i = 0; i < 3 && status == SINEW_OK; i++)
        status = take_player_advance(clone, take_duration(take) / 2, &error);
    take_player_destroy(clone);
    take_player_destroy(player);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int errors = 0;
    take_file *take = NULL;
    const take_options options = {
        .memory_limit = 1 << 24, .reporter = {count_errors, &errors}, .reader = {.read = lend}};
    const sinew_status status = take_open_text("t.json", data, size, &options, &take, &error);
    REQUIRE((status == SINEW_OK) == (take != NULL) && (status == SINEW_OK) == (errors == 0));
    if (take)
        play(take);
    take_close(take);
    return 0;
}
