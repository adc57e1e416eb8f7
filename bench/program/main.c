/* usage: sinew_bench PATH, to speak the protocol on that SIMD path; or without an argument, to list the paths. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    LONGEST_LINE = 8192
};

static const struct {
    const char *name;
    void (*set_up)(bench *b);
} workloads[] = {{"play", set_up_play},         {"seek", set_up_seek},
                 {"game", set_up_game},         {"throttle", set_up_throttle},
                 {"layered", set_up_layered},   {"overlay", set_up_overlay},
                 {"load", set_up_load},         {"poses", set_up_poses},
                 {"skin", set_up_skin},         {"morph", set_up_morph},
                 {"import", set_up_load},       {"open", set_up_open},
                 {"retarget", set_up_retarget}, {"retarget-pose", set_up_retarget_pose},
                 {"sample", set_up_sample},     {"compress", set_up_compress},
                 {"feet", set_up_feet},         {"springs", set_up_springs}};

static void fail(const char *message) {
    fprintf(stderr, "sinew_bench: %s\n", message);
    exit(EXIT_FAILURE);
}

void check(const bench *b, sinew_status status) {
    if (status != SINEW_OK)
        fail(b->error.message);
}

void *allocate(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size);
    if (!block)
        fail("out of memory");
    return block;
}

static void *metered_allocate(void *user, size_t size) {
    meter *memory = user;
    memory->live += size;
    memory->total += size;
    memory->peak = memory->live > memory->peak ? memory->live : memory->peak;
    return malloc(size);
}

static void metered_release(void *user, void *block, size_t size) {
    ((meter *)user)->live -= size;
    free(block);
}

sinew_allocator metered(meter *memory) {
    return (sinew_allocator){metered_allocate, metered_release, memory};
}

const char *text_field(const bench *b, const char *key) {
    return sinew_json_string(sinew_json_get(b->request, key));
}

double number_field(const bench *b, const char *key, double fallback) {
    return sinew_json_number(sinew_json_get(b->request, key), fallback);
}

static double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)(time.tv_sec % 1000000) + 1e-9 * (double)time.tv_nsec;
}

/* NULL at the end of the input. */
static sinew_json_document *read_line(bench *b) {
    char line[LONGEST_LINE];
    sinew_json_document *document = NULL;
    if (fgets(line, sizeof line, stdin))
        check(b, sinew_json_parse(line, strlen(line), NULL, &document, &b->error));
    return document;
}

static void end_reply(void) {
    puts("}");
    fflush(stdout);
}

static void set_up(bench *b) {
    const char *name = text_field(b, "workload");
    printf("{\"name\": \"%s\"", sinew_simd_name(b->simd));
    for (size_t i = 0; name && i < sizeof workloads / sizeof *workloads; i++)
        if (strcmp(name, workloads[i].name) == 0) {
            b->units = b->count = (int)number_field(b, "count", 1);
            check(b, sinew_model_load(text_field(b, "model"), NULL, &b->model, &b->error));
            if (number_field(b, "compressed", 0) != 0)
                compress_model(b);
            workloads[i].set_up(b);
            return;
        }
    printf(", \"skip\": true");
}

static void time_frames(bench *b, double seconds) {
    b->frame(b); /* other contestants have had the caches */
    const double start = now();
    double untimed = 0;
    double elapsed = 0;
    double frames = 0;
    do {
        if (b->before_frame) {
            b->before_frame(b);
            untimed += now() - start - elapsed;
        }
        b->frame(b);
        frames++;
        elapsed = now() - start;
    } while (elapsed < seconds);
    printf("{\"ns\": %g", 1e9 * (elapsed - untimed) / frames / b->units);
}

static double processor_time(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static void time_each_frame(bench *b, int frames, double (*read_clock)(void)) {
    printf("{\"each_ns\": [");
    for (int i = 0; i < frames; i++) {
        const double start = read_clock();
        b->frame(b);
        printf("%s%g", i ? ", " : "", 1e9 * (read_clock() - start) / b->units);
    }
    printf("]");
}

int main(int argc, char **argv) {
    static bench b;
    for (sinew_simd simd = SINEW_SIMD_SCALAR; sinew_simd_name(simd); simd++) {
        if (argc < 2 && sinew_simd_supported(simd))
            puts(sinew_simd_name(simd));
        if (argc >= 2 && strcmp(argv[1], sinew_simd_name(simd)) == 0)
            b.simd = simd;
    }
    if (argc < 2)
        return EXIT_SUCCESS;
    if (b.simd == SINEW_SIMD_BEST)
        fail("there is no SIMD path of that name; without an argument they are listed");

    b.request = sinew_json_root(read_line(&b));
    set_up(&b);
    end_reply();
    for (sinew_json_document *line; b.frame && (line = read_line(&b)); sinew_json_destroy(line)) {
        const sinew_json *frames = sinew_json_get(sinew_json_root(line), "frames");
        const bool by_wall = sinew_json_boolean(sinew_json_get(sinew_json_root(line), "wall_clock"), false);
        if (frames)
            time_each_frame(&b, (int)sinew_json_number(frames, 0), by_wall ? now : processor_time);
        else
            time_frames(&b, sinew_json_number(sinew_json_get(sinew_json_root(line), "seconds"), 0));
        end_reply();
    }
    return EXIT_SUCCESS;
}
