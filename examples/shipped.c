/*
 * A game that links the core library alone. It opens a cooked take, and plays the graph that came with it:
 *
 *     sinew cook character.take.json -o character.sinew
 *     example_shipped character.sinew
 */
#include <sinew/sinew.h>

#include <stdio.h>
#include <stdlib.h>

/* A real game would map the file, or find it in its own archive. */
static void *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    const long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *bytes = length > 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length) : NULL;
    *size = bytes ? fread(bytes, 1, (size_t)length, file) : 0;
    fclose(file);
    return bytes;
}

static sinew_status run(sinew_animator *hero, sinew_error *error) {
    const int speed = sinew_animator_find_parameter(hero, "speed", error);
    if (speed < 0 || sinew_animator_set_parameter(hero, speed, 2, error))
        return error->status;
    for (int frame = 0; frame < 60; frame++) {
        if (sinew_animator_update(hero, 1.0 / 60, error))
            return error->status;
        for (int i = 0; i < sinew_animator_event_count(hero); i++)
            if (sinew_animator_event(hero, i)->data)
                printf("frame %d: %s foot\n", frame, sinew_animator_event(hero, i)->data->name);
    }
    return SINEW_OK;
}

int main(int argc, char **argv) {
    size_t size = 0;
    void *bytes = argc == 2 ? read_file(argv[1], &size) : NULL;
    if (!bytes) {
        fputs("give the path of a cooked file that can be read\n", stderr);
        return 1;
    }
    /* The clips play straight from these bytes, which are freed when the last of them has gone. */
    const sinew_open_options options = {.size = sizeof options, .release = free, .user = bytes};
    sinew_error error = {0};
    sinew_model *model = NULL;
    sinew_animator *hero = NULL;
    if (sinew_model_open(bytes, size, &options, &model, &error) || sinew_animator_create(model, NULL, &hero, &error) ||
        run(hero, &error))
        fprintf(stderr, "%s: %s\n", argv[1], error.message);
    if (!model)
        free(bytes);
    sinew_animator_destroy(hero);
    sinew_model_release(model);
    return error.status != SINEW_OK;
}
