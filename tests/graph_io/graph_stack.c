/* Loading a graph needs no more stack for deep trees than for shallow ones. */
#include "graph_io/fixture.h"

#include <pthread.h>

enum {
    STACK_BYTES = 1 << 20,
    UNTOUCHED = 0xa5
};

typedef struct load {
    char *text;
    sinew_status status;
    int children;
} load;

static void *run_load(void *user) {
    load *job = user;
    sinew_graph *graph = NULL;
    job->status = sinew_graph_load_memory(
        job->text, strlen(job->text), NULL,
        SINEW_WITH(sinew_text_options, .limits = SINEW_WITH(sinew_limits, .depth = 1000)), &graph, NULL);
    job->children = sinew_graph_child_count(graph, 0, 0);
    sinew_graph_release(graph);
    return NULL;
}

static char *nested_trees(int depth) {
    static char text[32768];
    size_t used = (size_t)snprintf(text, sizeof text,
                                   "{'parameters': {'p': {'type': 'FLOAT'}}, "
                                   "'layers': [{'name': 'L', 'states': [{'name': 'S', 'blendTree': ");
    for (int i = 0; i < depth; i++)
        used += (size_t)snprintf(text + used, sizeof text - used,
                                 "{'name': 'T', 'type': '1D', 'parameter': 'p', 'children': [");
    used += (size_t)snprintf(text + used, sizeof text - used, "{'name': 'Walk', 'point': 0}");
    for (int i = 0; i < depth; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, "]}");
    snprintf(text + used, sizeof text - used, "}]}]}");
    return to_json(text);
}

/* Loads on a painted stack, and sees how far down the paint is gone. */
static size_t stack_used(int depth) {
    unsigned char *stack = memset(aligned_alloc(4096, STACK_BYTES), UNTOUCHED, STACK_BYTES);
    load job = {.text = nested_trees(depth)};
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, STACK_BYTES), 0);
    assert_int_equal(pthread_create(&thread, &attributes, run_load, &job), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
    assert_int_equal(job.status, SINEW_OK);
    assert_int_equal(job.children, depth);
    size_t untouched = 0;
    while (stack[untouched] == UNTOUCHED)
        untouched++;
    free(stack);
    free(job.text);
    return STACK_BYTES - untouched;
}

TEST(the_deepest_tree_loads_on_a_small_stack) {
    const size_t shallow = stack_used(2);
    const size_t deep = stack_used(SINEW_MAX_CHILDREN);
    print_message("%zu bytes for 2 trees, and %zu for %d\n", shallow, deep, SINEW_MAX_CHILDREN);
    assert_in_range(deep, 1, shallow + 1024);
    assert_in_range(deep, 1, 32 * 1024);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_deepest_tree_loads_on_a_small_stack)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
