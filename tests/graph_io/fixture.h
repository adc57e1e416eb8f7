/* A small model to check files against, and a reporter that keeps what it hears. */
#ifndef SINEW_TESTS_GRAPH_IO_FIXTURE_H
#define SINEW_TESTS_GRAPH_IO_FIXTURE_H

#include "support/test.h"

#include <sinew/graph_io.h>

#include <stdio.h>

enum {
    ROOT,
    HIPS,
    SPINE,
    HEAD,
    LEG,
    HAT,
    NODE_COUNT
};

/* Root/Hips/{Spine/Head/Hat, Leg}. The clips are Idle, Jump, and Walk with the events left and right. */
static inline sinew_model *make_model(void) {
    const size_t size = sizeof(sinew_node_desc);
    const sinew_node_desc nodes[] = {
        {size, "Root", .parent = -1},
        {size, "Hips", .parent = ROOT},
        {size, "Spine", .parent = HIPS},
        {size, "Head", .parent = SPINE, .target_count = 3, .target_names = (const char *[]){"blink", "smile", "frown"}},
        {size, "Leg \"L\"", .parent = HIPS},
        {size, "Hat", .parent = HEAD}};
    sinew_rig *rig = NULL;
    assert_ok(sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = NODE_COUNT), &rig, &error));
    const sinew_event_desc events[] = {{sizeof *events, .time = 0.1, .name = "left"},
                                       {sizeof *events, .time = 0.3, .name = "pass"},
                                       {sizeof *events, .time = 0.6, .name = "right"}};
    const char *names[] = {"Idle", "Jump", "Walk"};
    sinew_clip *clips[3] = {0};
    for (int i = 0; i < 3; i++)
        assert_ok(sinew_clip_create(rig,
                                    SINEW_WITH(sinew_clip_desc, .name = names[i], .duration = 1, .events = events,
                                               .event_count = i == 2 ? 3 : 0),
                                    &clips[i], &error));
    sinew_model *model = NULL;
    assert_ok(sinew_model_create(
        SINEW_WITH(sinew_model_desc, .rig = rig, .clips = (const sinew_clip *const *)clips, .clip_count = 3), &model,
        &error));
    for (int i = 0; i < 3; i++)
        sinew_clip_release(clips[i]);
    sinew_rig_release(rig);
    return model;
}

/* Lines such as `E 2:14 message`, with W for a warning. */
typedef struct heard {
    char text[8192];
    int errors, warnings;
} heard;

static inline void hear(void *user, const sinew_problem *problem) {
    heard *log = user;
    const bool is_error = problem->severity == SINEW_SEVERITY_ERROR;
    const size_t used = strlen(log->text);
    ++*(is_error ? &log->errors : &log->warnings);
    snprintf(log->text + used, sizeof log->text - used, "%c %d:%d %s\n", is_error ? 'E' : 'W', problem->line,
             problem->column, problem->message);
}

static inline void assert_heard(const heard *log, const char *words) {
    if (!strstr(log->text, words))
        fail_msg("expected \"%s\" in:\n%s", words, log->text);
}

/* The texts in these tests have ' for ", to stay readable. Free the result. */
static inline char *to_json(const char *text) {
    char *json = malloc(strlen(text) + 1);
    assert_non_null(json);
    for (size_t i = 0; json && i <= strlen(text); i++)
        json[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    return json;
}

static inline sinew_status load_graph(const char *text, const sinew_graph_context *context, heard *log,
                                      sinew_graph **graph, sinew_error *error) {
    char *json = to_json(text);
    const sinew_status status = sinew_graph_load_memory(
        json, strlen(text), context, SINEW_WITH(sinew_text_options, .name = "g.json", .reporter = {hear, log}), graph,
        error);
    free(json);
    return status;
}

/* Loads a graph that must have nothing wrong with it. */
static inline sinew_graph *load_clean(const char *text, const sinew_graph_context *context) {
    heard log = {0};
    sinew_graph *graph = NULL;
    assert_ok(load_graph(text, context, &log, &graph, &error));
    assert_string_equal(log.text, "");
    return graph;
}

#endif
