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
    PATH_CAPACITY = 4096
};

static const struct {
    const char *name, *camera;
} demos[] = {{"arm", "68,15"}, {"character", "36,10"}, {"shape", "10,18"}};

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

static int run(const cli_arguments *arguments) {
    const char *folder = cli_operand(arguments) ? cli_operand(arguments) : ".";
    const char *size = cli_given(arguments, "size") ? cli_text(arguments, "size") : "480x400";
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return cli_fail("cannot make the folder %s: %s", folder, strerror(errno));
    for (size_t i = 0; i < sizeof demos / sizeof *demos; i++) {
        char take[PATH_CAPACITY], picture[PATH_CAPACITY];
        CLI_TRY(find_take(demos[i].name, take));
        if (!join(picture, folder, demos[i].name, ".gif"))
            return cli_fail("the folder's name is too long");
        const char *const words[] = {take, "--output", picture, "--size", size, "--camera", demos[i].camera};
        CLI_TRY(cli_run(&cli_render_command, (int)(sizeof words / sizeof *words), words));
        printf("Wrote ");
        cli_print_text(stdout, picture);
        printf("\n");
        fflush(stdout);
    }
    return CLI_OK;
}

static const cli_option options[] = {
    {"size", "WxH", "of each picture (default 480x400)", 0, false},
    {0},
};

const cli_command cli_demo_command = {
    .name = "demo",
    .operand = "[FOLDER]",
    .summary = "render the three demos",
    .details = "Writes arm.gif, character.gif and shape.gif into FOLDER, or the current folder.\n",
    .options = options,
    .run = run,
};
