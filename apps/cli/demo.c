#include "cli/cli.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <direct.h>
#define mkdir(path, mode) _mkdir(path)
#else
#include <unistd.h>
#endif

enum {
    PATH_CAPACITY = 4096,
    MOST_TAKES = 3
};

typedef struct demo {
    const char *name, *size, *camera;
    const char *takes[MOST_TAKES]; /* from left to right */
} demo;

static const demo demos[] = {
    {"arm", "480x400", "68,15", {"arm"}},
    {"character", "480x400", "36,10", {"character"}},
    {"crowd", "600x400", "24,22,1.08", {"crowd"}},
    {"shape", "480x400", "10,18", {"shape"}},
    {"stairs", "720x400", "104,10,1.1", {"stairs"}},
    {"trio", "600x400", "18,7,1.08", {"trio/fox", "trio/hare", "trio/bear"}},
};

static bool join(char path[PATH_CAPACITY], const char *folder, const char *name, const char *ending) {
    return snprintf(path, PATH_CAPACITY, "%s/%s%s", folder, name, ending) < PATH_CAPACITY;
}

/* The working folder where the system does not tell. */
static void find_program_folder(char folder[PATH_CAPACITY]) {
    memset(folder, 0, PATH_CAPACITY);
#ifdef __linux__
    char *slash = readlink("/proc/self/exe", folder, PATH_CAPACITY - 1) > 0 ? strrchr(folder, '/') : NULL;
    if (slash) {
        *slash = '\0';
        return;
    }
#endif
    memcpy(folder, ".", 2);
}

static int find_take(const char *name, char path[PATH_CAPACITY]) {
    char program[PATH_CAPACITY], folder[PATH_CAPACITY];
    find_program_folder(program);
    const char *const places[][2] = {
        {program, "sinew-examples"}, {program, DEMOS_FROM_PROGRAM}, {DEMOS_INSTALLED, "."}, {".", "examples"}};
    struct stat status;
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        if (join(folder, places[i][0], places[i][1], "") && join(path, folder, name, ".take.json") &&
            stat(path, &status) == 0)
            return CLI_OK;
    return cli_fail("cannot find %s.take.json, which belongs in %s/%s", name, program, DEMOS_FROM_PROGRAM);
}

static int render(const demo *shown, const char *picture, const char *size) {
    char paths[MOST_TAKES][PATH_CAPACITY];
    const char *words[6 + 2 * MOST_TAKES] = {"--output", picture, "--size", size, "--camera", shown->camera};
    int count = 6;
    for (int i = 0; i < MOST_TAKES && shown->takes[i]; i++) {
        CLI_TRY(find_take(shown->takes[i], paths[i]));
        if (i > 0)
            words[count++] = "--beside";
        words[count++] = paths[i];
    }
    return cli_run(&cli_render_command, count, words);
}

static int run(const cli_arguments *arguments) {
    const char *folder = cli_operand(arguments) ? cli_operand(arguments) : ".";
    const char *size = cli_text(arguments, "size");
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return cli_fail("cannot make the folder %s: %s", folder, strerror(errno));
    for (size_t i = 0; i < sizeof demos / sizeof *demos; i++) {
        char picture[PATH_CAPACITY];
        if (!join(picture, folder, demos[i].name, ".gif"))
            return cli_fail("the folder's name is too long");
        CLI_TRY(render(&demos[i], picture, size ? size : demos[i].size));
        printf("Wrote ");
        cli_print_text(stdout, picture);
        printf("\n");
        fflush(stdout);
    }
    return CLI_OK;
}

static const cli_option options[] = {
    {"size", "WxH", "of each picture (default 480x400, and wider for the crowd, the stairs and the trio)", 0, false},
    {0},
};

const cli_command cli_demo_command = {
    .name = "demo",
    .operand = "[FOLDER]",
    .summary = "render the six demos",
    .details = "Writes arm.gif, character.gif, crowd.gif, shape.gif, stairs.gif and trio.gif\n"
               "into FOLDER, or the current folder.\n",
    .options = options,
    .run = run,
};
