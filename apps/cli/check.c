/* sinew check: every problem of a file in one run. */
#include "cli/cli.h"
#include "script/script.h"
#include "take/face.h"

#include <sinew/form_files.h>
#include <sinew/mirror.h>

#include <stdlib.h>
#include <string.h>

typedef struct kept_problem {
    sinew_problem problem;
    char *text;     /* holds the message and then the file's name */
    int file_order; /* the index of the first problem in the same file */
    int order;
} kept_problem;

/* Problems are found in the order that things depend on each other, and shown in the order of the text. */
typedef struct problem_list {
    kept_problem *kept;
    int count;
    int errors, warnings;
} problem_list;

static void keep_problem(void *user, const sinew_problem *problem) {
    problem_list *list = user;
    ++*(problem->severity == SINEW_SEVERITY_ERROR ? &list->errors : &list->warnings);
    const char *file = problem->file ? problem->file : "sinew";
    const size_t message_size = strlen(problem->message) + 1;
    char *text = malloc(message_size + strlen(file) + 1);
    kept_problem *all = text ? realloc(list->kept, (size_t)(list->count + 1) * sizeof *all) : NULL;
    if (!all) {
        free(text);
        cli_print_problem(stderr, problem);
        return;
    }
    kept_problem *kept = &all[list->count];
    *kept = (kept_problem){*problem, text, 0, list->count++};
    kept->problem.message = memcpy(text, problem->message, message_size);
    kept->problem.file = memcpy(text + message_size, file, strlen(file) + 1);
    while (strcmp(all[kept->file_order].problem.file, file) != 0)
        kept->file_order++;
    list->kept = all;
}

static int compare_problems(const void *a, const void *b) {
    const kept_problem *first = a;
    const kept_problem *second = b;
    if (first->file_order != second->file_order)
        return first->file_order - second->file_order;
    if (first->problem.line != second->problem.line)
        return first->problem.line - second->problem.line;
    const int columns = first->problem.column - second->problem.column;
    return columns ? columns : first->order - second->order;
}

static void print_problems(problem_list *list) {
    if (list->count)
        qsort(list->kept, (size_t)list->count, sizeof *list->kept, compare_problems);
    for (int i = 0; i < list->count; i++) {
        cli_print_problem(stderr, &list->kept[i].problem);
        free(list->kept[i].text);
    }
    free(list->kept);
}

typedef struct graph_file {
    const char *path;
    sinew_reporter reporter;
} graph_file;

/* The load has given an animator's other warnings already, with their places. */
static void pass_on_mirroring(void *user, const sinew_problem *problem) {
    const graph_file *about = user;
    if (sinew_is_mirror_warning(problem))
        about->reporter.report(about->reporter.user,
                               &(sinew_problem){problem->severity, problem->message, about->path, 0, 0});
}

static sinew_status check_graph(const char *path, const sinew_model *model, const char *root_bone,
                                const sinew_load_options *loading, const sinew_text_options *options,
                                sinew_error *error) {
    sinew_graph *graph = NULL;
    sinew_animator *animator = NULL;
    sinew_status status =
        sinew_graph_load(path,
                         SINEW_WITH(sinew_graph_context, .model = model, .root_bone = root_bone, .unplayed = true,
                                    .tools = sinew_motion_tools(), .loading = loading),
                         options, &graph, error);
    /* Only an animator knows whether a constraint's nodes make a chain, and how well the model can be mirrored. */
    graph_file about = {path, options->reporter};
    if (status == SINEW_OK && model)
        status = sinew_animator_create(model,
                                       SINEW_WITH(sinew_animator_options, .graph = graph, .root_bone = root_bone,
                                                  .reporter = {pass_on_mirroring, &about}, .mirror = sinew_clip_mirror),
                                       &animator, error);
    sinew_animator_destroy(animator);
    sinew_graph_release(graph);
    return status;
}

/* As a take would, it gives the model what the graph's face needs. */
static sinew_status load_for(const char *graph, const char *path, sinew_load_options loading, sinew_model **model,
                             sinew_error *error) {
    sinew_json_document *document = NULL;
    sinew_json_load(graph, SINEW_WITH(sinew_json_options, .lenient = true, .limits = loading.limits), &document, NULL);
    const sinew_graph *face = take_peek_face(document, sinew_json_root(document));
    loading.faces = &face;
    loading.face_count = 1;
    const sinew_status status = sinew_model_load(path, &loading, model, error);
    sinew_graph_release(face);
    sinew_json_destroy(document);
    return status;
}

static sinew_status check_part(const cli_arguments *arguments, take_kind kind, const take_options *given,
                               sinew_error *error) {
    const char *path = cli_operand(arguments);
    const char *root_bone = cli_text(arguments, "root-bone");
    const sinew_limits limits = take_limits(given);
    const sinew_text_options options = {sizeof options, .limits = &limits, .reporter = given->reporter};
    const sinew_load_options loading = {sizeof loading, .skip_meshes = true, .allow_outside = given->allow_outside,
                                        .limits = &limits};
    sinew_model *model = NULL;
    sinew_mask *mask = NULL;
    sinew_status status = SINEW_OK;
    if (cli_given(arguments, "model"))
        status = load_for(path, cli_text(arguments, "model"), loading, &model, error);
    if (status == SINEW_OK && kind == TAKE_KIND_GRAPH)
        status = check_graph(path, model, root_bone, &loading, &options, error);
    else if (status == SINEW_OK)
        status = sinew_mask_load(path, sinew_model_rig(model), SINEW_WITH(sinew_mask_options, .root_bone = root_bone),
                                 &options, &mask, error);
    sinew_mask_release(mask);
    sinew_model_release(model);
    return status;
}

/* A script's messages start with its file and line, if they have one. */
static sinew_problem lua_problem(const take_file *take, const sinew_error *error) {
    sinew_problem problem = {error->status == SINEW_ERROR_UNSUPPORTED ? SINEW_SEVERITY_WARNING : SINEW_SEVERITY_ERROR,
                             error->message, take_source(take, 0), 0, 0};
    const char *path = take_lua_path(take);
    const size_t length = strlen(path);
    if (strncmp(error->message, path, length) != 0 || error->message[length] != ':')
        return problem;
    char *rest;
    problem.file = path;
    problem.line = (int)strtol(error->message + length + 1, &rest, 10);
    problem.message = rest + strspn(rest, ": ");
    return problem;
}

/* The script meets the character as the commands at time 0 leave it. */
static sinew_status check_lua(const take_file *take, sinew_reporter reporter, sinew_error *error) {
    take_player *player;
    TAKE_TRY(take_player_create(take, &player, error));
    const sinew_status status = take_player_begin_step(player, &(double){0}, error);
    sinew_error fault;
    if (status == SINEW_OK &&
        script_check(take_lua_path(take), take_player_animator(player), take_mask_paths(take), &fault) != SINEW_OK) {
        const sinew_problem problem = lua_problem(take, &fault);
        reporter.report(reporter.user, &problem);
    }
    take_player_destroy(player);
    return status;
}

static sinew_status check_file(const cli_arguments *arguments, take_kind kind, const take_options *options,
                               sinew_error *error) {
    if (kind == TAKE_KIND_GRAPH || kind == TAKE_KIND_MASK)
        return check_part(arguments, kind, options, error);
    take_file *take = NULL;
    sinew_status status = take_open(cli_operand(arguments), options, &take, error);
    if (status == SINEW_OK && take_lua_path(take))
        status = check_lua(take, options->reporter, error);
    take_close(take);
    return status;
}

static void print_summary(const cli_arguments *arguments, take_kind kind, const problem_list *list) {
    cli_print_text(stdout, cli_operand(arguments));
    if (!list->errors && !list->warnings)
        printf(": no problems");
    else
        printf(": %d error%s, %d warning%s", list->errors, list->errors == 1 ? "" : "s", list->warnings,
               list->warnings == 1 ? "" : "s");
    printf("%s\n", kind == TAKE_KIND_GRAPH && !cli_given(arguments, "model")
                       ? " (--model also checks its clips and nodes)"
                       : "");
}

static int run(const cli_arguments *arguments) {
    take_options options;
    CLI_TRY(cli_take_options(arguments, &options));
    const bool has_model = cli_given(arguments, "model");
    take_kind kind = take_identify(cli_operand(arguments));
    if (kind == TAKE_KIND_MASK && !has_model)
        return cli_usage(arguments, "%s is a mask: give the --model to check it against", cli_operand(arguments));
    if (!has_model && cli_given(arguments, "root-bone"))
        return cli_usage(arguments, "--root-bone needs --model");
    if (has_model && kind != TAKE_KIND_MASK)
        kind = TAKE_KIND_GRAPH;
    problem_list list = {0};
    options.reporter = (sinew_reporter){keep_problem, &list};
    sinew_error error;
    if (check_file(arguments, kind, &options, &error) != SINEW_OK && !list.errors)
        keep_problem(&list, &(sinew_problem){.severity = SINEW_SEVERITY_ERROR, .message = error.message});
    print_problems(&list);
    print_summary(arguments, kind, &list);
    return list.errors || (list.warnings && cli_given(arguments, "strict")) ? CLI_FAILED : CLI_OK;
}

static const cli_option options[] = {
    {.name = "model", "MODEL", "for a graph or mask: check its clips and nodes against this model"},
    {.name = "root-bone", "NODE", "with --model: the node that masks' paths start from"},
    {.name = "strict", NULL, "fail on warnings too"},
    {0}};

const cli_command cli_check_command = {
    .name = "check",
    .operand = "FILE",
    .summary = "List every problem in a model, graph, mask or take, with its place",
    .details = "Problems go to standard error as FILE:LINE:COLUMN: MESSAGE. The exit status is 1\n"
               "if there is an error. A take is checked with everything that it names, and its\n"
               "Lua script is run for a first frame.\n",
    .options = options,
    .loads_model = true,
    .run = run};
