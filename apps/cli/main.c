/* The sinew program: finds the command, and runs it. */
#include "cli/cli.h"

#include <string.h>

typedef struct entry {
    const char *name;
    const cli_command *command;
    const char *missing; /* why this build lacks it */
} entry;

static const entry entries[] = {
    {"info", &cli_info_command, NULL},     {"check", &cli_check_command, NULL},
    {"sample", &cli_sample_command, NULL}, {"graph", &cli_graph_command, NULL},
#ifdef CLI_RENDER_MISSING
    {"render", NULL, CLI_RENDER_MISSING},
#else
    {"render", &cli_render_command, NULL},
#endif
#ifdef CLI_VIEW_MISSING
    {"view", NULL, CLI_VIEW_MISSING},
#else
    {"view", &cli_view_command, NULL},
#endif
    {"bake", &cli_bake_command, NULL},     {"convert", &cli_convert_command, NULL},
    {"cook", &cli_cook_command, NULL},     {"bench", &cli_bench_command, NULL},
#ifdef CLI_DEMO_MISSING
    {"demo", NULL, CLI_DEMO_MISSING},
#else
    {"demo", &cli_demo_command, NULL},
#endif
};

enum {
    ENTRY_COUNT = sizeof entries / sizeof *entries
};

static void print_help(FILE *out) {
    fputs("Usage: sinew COMMAND [ARGUMENTS]\n\n"
          "Plays, checks and renders character animation from glTF, FBX and BVH files.\n\nCommands:\n",
          out);
    for (int i = 0; i < ENTRY_COUNT; i++)
        cli_print_summary(out, entries[i].name,
                          entries[i].command ? entries[i].command->summary : "(not in this build)");
    fputs("\nA TAKE is a JSON file with a model, an optional state graph and a timed script.\n"
          "A bare model (.glb, .gltf, .vrm, .fbx, .bvh or .sinew) works wherever a take\n"
          "does, and loops its first clip.\n\n"
          "\"sinew COMMAND --help\" lists a command's options, and \"sinew --version\" prints\n"
          "the version. SINEW_SIMD=scalar|sse2|avx2|avx512|neon chooses the SIMD path.\n"
          "Exit status: 0 success, 1 bad input or failure, 2 wrong usage.\n",
          out);
}

static int run_command(const char *name, int count, const char *const *words) {
    const char *names[ENTRY_COUNT];
    for (int i = 0; i < ENTRY_COUNT; i++) {
        names[i] = entries[i].name;
        if (strcmp(name, names[i]) != 0)
            continue;
        if (!entries[i].command)
            return cli_fail("this build has no \"%s\" command: %s", name, entries[i].missing);
        return cli_run(entries[i].command, count, words);
    }
    if (name[0] == '-')
        return cli_usage(NULL, "unknown option %s; a command comes first", name);
    if (strpbrk(name, "./"))
        return cli_usage(NULL, "a command comes before the file, such as \"sinew info %s\"", name);
    const char *nearest = names[sinew_nearest_name(name, names, ENTRY_COUNT)];
    return cli_usage(NULL, "unknown command \"%s\"; did you mean \"%s\"?", sinew_show_name(name, nearest).text,
                     nearest);
}

static int run(int count, const char *const *words) {
    if (count < 1) {
        print_help(stderr);
        return CLI_USAGE;
    }
    const bool help = strcmp(words[0], "help") == 0 || strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0;
    if (help && count > 1)
        return run_command(words[1], 1, (const char *const[]){"--help"});
    if (help)
        print_help(stdout);
    else if (strcmp(words[0], "--version") == 0)
        printf("sinew %s\n", sinew_version());
    else
        return run_command(words[0], count - 1, words + 1);
    return CLI_OK;
}

int main(int argc, char **argv) {
    const int status = run(argc - 1, (const char *const *)argv + 1);
    return status == CLI_OK ? cli_flush() : status;
}
