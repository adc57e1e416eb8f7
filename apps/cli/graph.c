/* sinew graph: a state graph as Graphviz or Mermaid text. */
#include "cli/graph.h"

#include <sinew/graph_io.h>

#include <string.h>

enum {
    START,
    ANY,
    END,
    CONTROLS,
    STATE = CONTROLS,
    TOP = -1 /* the layer, where a group could be */
};

static const char *const control_names[CONTROLS] = {"START", "ANY", "END"};

/* A state, or one of the controls of a group. */
typedef struct vertex {
    int kind, index;
} vertex;

/* The layer being drawn. A group is a cluster: what leads to it leads to its START, and what leaves it leaves its ANY
 * or END. */
typedef struct machine {
    diagram *out;
    int state_count, group_count;
    diagram_name states[SINEW_MAX_STATES], groups[SINEW_MAX_GROUPS];
    int state_groups[SINEW_MAX_STATES], parents[SINEW_MAX_GROUPS];
    struct {
        bool used[CONTROLS];
        bool routed;                /* a transition from START leaves no need for a default */
        bool left;                  /* nor does an exit for going on to the parent's END */
    } scopes[SINEW_MAX_GROUPS + 1]; /* by the group plus 1 */
} machine;

static void open_label(diagram *self, const char *mermaid, const char *dot) {
    fputs(self->mermaid ? mermaid : dot, stdout);
    self->label_empty = true;
}

static void print_id(const diagram *self, vertex at) {
    if (at.kind == STATE)
        printf("l%d_s%d", self->layer, at.index);
    else if (at.index == TOP)
        printf("l%d_%s", self->layer, control_names[at.kind]);
    else
        printf("l%d_g%d_%s", self->layer, at.index, control_names[at.kind]);
}

static void print_vertex(diagram *self, vertex at) {
    printf("    ");
    print_id(self, at);
    if (at.kind == STATE) {
        open_label(self, "(\"", " [label=\"");
        diagram_label_state(self, at.index);
        puts(self->mermaid ? "\")" : "\"];");
    } else if (self->mermaid) {
        printf("([\"%s\"])\n", control_names[at.kind]);
    } else {
        printf(" [label=\"%s\", shape=ellipse, style=solid];\n", control_names[at.kind]);
    }
}

static vertex find_end(const machine *self, const sinew_transition_desc *desc, bool from) {
    const char *name = from ? desc->from : desc->to;
    for (int kind = 0; kind < CONTROLS; kind++) {
        if (strcmp(name, control_names[kind]) != 0)
            continue;
        if (desc->on_exit)
            return (vertex){kind, self->parents[diagram_find(self->groups, self->group_count, desc->from)]};
        return (vertex){kind, diagram_find(self->groups, self->group_count, desc->group)};
    }
    const int group = diagram_find(self->groups, self->group_count, name);
    if (group < 0)
        return (vertex){STATE, diagram_find(self->states, self->state_count, name)};
    return (vertex){!from ? START : desc->on_exit ? END : ANY, group};
}

/* Dashed where it only says where to go on, and bold if it interrupts. */
static void print_edge(diagram *self, vertex from, vertex to, const sinew_transition_desc *desc) {
    const bool routes = from.kind == END || (from.kind == START && from.index != TOP);
    printf("    ");
    print_id(self, from);
    fputs(!self->mermaid ? " -> " : routes ? " -.-> " : desc->interrupt ? " ==> " : " --> ", stdout);
    if (!self->mermaid)
        print_id(self, to);
    if (diagram_has_label(desc)) {
        open_label(self, "|\"", " [label=\"");
        diagram_label_transition(self, desc);
        fputs(self->mermaid ? "\"| " : "\"]", stdout);
    }
    if (self->mermaid)
        print_id(self, to);
    /* An exit mostly leads back, and would otherwise pull its group ahead of where it is entered from. */
    else if (from.kind == END && to.kind != END)
        fputs(" [constraint=false]", stdout);
    puts(self->mermaid     ? ""
         : routes          ? " [style=dashed];"
         : desc->interrupt ? " [style=bold, color=\"#b3412f\"];"
                           : ";");
}

static void print_default(const machine *self, int group) {
    int state = sinew_graph_default_state(self->out->graph, self->out->layer);
    if (group != TOP)
        sinew_graph_group(self->out->graph, self->out->layer, group, &state);
    if (state < 0 || self->scopes[group + 1].routed)
        return;
    vertex member = {STATE, state};
    for (int holder = self->state_groups[state]; holder != group && holder != TOP; holder = self->parents[holder])
        member = (vertex){START, holder};
    print_edge(self->out, (vertex){START, group}, member, &(sinew_transition_desc){0});
}

static void print_members(const machine *self, int group) {
    diagram *out = self->out;
    print_vertex(out, (vertex){START, group});
    for (int state = 0; state < self->state_count; state++)
        if (self->state_groups[state] == group)
            print_vertex(out, (vertex){STATE, state});
    for (int kind = ANY; kind < CONTROLS; kind++)
        if (self->scopes[group + 1].used[kind])
            print_vertex(out, (vertex){kind, group});
    for (int inner = group + 1; inner < self->group_count; inner++) {
        if (self->parents[inner] != group)
            continue;
        printf("    subgraph cluster_%d_%d", out->layer, inner);
        open_label(out, "[\"", " {\n    style=\"rounded,filled\"; fillcolor=\"#c9a24b18\"; label=\"");
        diagram_label_group(out, inner);
        puts(out->mermaid ? "\"]" : "\";");
        print_members(self, inner);
        puts(out->mermaid ? "    end" : "    }");
    }
}

static bool falls_through(const machine *self, int group) {
    return self->scopes[group + 1].used[END] && !self->scopes[group + 1].left;
}

static void survey(machine *self) {
    const sinew_graph *graph = self->out->graph;
    const int layer = self->out->layer;
    self->state_count = sinew_graph_state_count(graph, layer);
    self->group_count = sinew_graph_group_count(graph, layer);
    for (int i = 0; i < self->group_count; i++)
        self->groups[i] = (diagram_name){sinew_graph_group(graph, layer, i, NULL)->name, i};
    diagram_sort(self->groups, self->group_count);
    for (int i = 0; i < self->group_count; i++)
        self->parents[i] =
            diagram_find(self->groups, self->group_count, sinew_graph_group(graph, layer, i, NULL)->parent);
    for (int i = 0; i < self->state_count; i++) {
        const sinew_state_desc *state = sinew_graph_state(graph, layer, i, NULL);
        self->states[i] = (diagram_name){state->name, i};
        self->state_groups[i] = diagram_find(self->groups, self->group_count, state->group);
    }
    diagram_sort(self->states, self->state_count);
    for (int i = 0; i < sinew_graph_transition_count(graph, layer); i++) {
        const sinew_transition_desc *desc = sinew_graph_transition(graph, layer, i);
        const vertex ends[] = {find_end(self, desc, true), find_end(self, desc, false)};
        for (int end = 0; end < 2; end++)
            if (ends[end].kind != STATE)
                self->scopes[ends[end].index + 1].used[ends[end].kind] = true;
        if (ends[0].kind == START)
            self->scopes[ends[0].index + 1].routed |= ends[0].index == TOP || !desc->condition_count;
        if (ends[0].kind == END)
            self->scopes[ends[0].index + 1].left |= !desc->condition_count;
    }
    for (int group = self->group_count; group--;)
        self->scopes[self->parents[group] + 1].used[END] |= falls_through(self, group);
}

static void print_layer(diagram *out) {
    machine self = {.out = out};
    survey(&self);
    printf("  subgraph cluster_%d", out->layer);
    open_label(out, "[\"", " {\n    label=\"");
    diagram_label_layer(out);
    puts(out->mermaid ? "\"]" : "\";");
    print_members(&self, TOP);
    for (int i = 0; i < sinew_graph_transition_count(out->graph, out->layer); i++) {
        const sinew_transition_desc *desc = sinew_graph_transition(out->graph, out->layer, i);
        print_edge(out, find_end(&self, desc, true), find_end(&self, desc, false), desc);
    }
    for (int group = TOP; group < self.group_count; group++)
        print_default(&self, group);
    for (int group = 0; group < self.group_count; group++)
        if (falls_through(&self, group))
            print_edge(out, (vertex){END, group}, (vertex){END, self.parents[group]}, &(sinew_transition_desc){0});
    puts(out->mermaid ? "  end" : "  }");
}

static void print_graph(const sinew_graph *graph, bool mermaid) {
    puts(mermaid ? "flowchart LR"
                 : "digraph sinew {\n"
                   "  graph [rankdir=LR, nodesep=0.7, fontname=\"Helvetica\", labeljust=l, style=rounded, "
                   "color=\"#9aa5b1\"];\n"
                   "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#e8eef7\", fontname=\"Helvetica\", "
                   "fontsize=12];\n"
                   "  edge [fontname=\"Helvetica\", fontsize=10];");
    diagram self = {.graph = graph, .mermaid = mermaid};
    for (; self.layer < sinew_graph_layer_count(graph); self.layer++)
        print_layer(&self);
    if (!mermaid)
        puts("}");
}

static int run(const cli_arguments *arguments) {
    int format = 0;
    CLI_TRY(cli_choice(arguments, "format", (const char *const[]){"dot", "graphviz", "mermaid", NULL}, &format));
    const bool mermaid = format == 2 || cli_given(arguments, "mermaid");
    const char *path = cli_operand(arguments);
    if (take_identify(path) != TAKE_KIND_GRAPH) {
        take_file *take;
        CLI_TRY(cli_open_take(arguments, &take));
        print_graph(take_graph(take), mermaid);
        take_close(take);
        return CLI_OK;
    }
    sinew_graph *graph;
    sinew_error error;
    take_options given;
    CLI_TRY(cli_take_options(arguments, &given));
    const sinew_limits limits = take_limits(&given);
    const sinew_text_options options = {sizeof options, .limits = &limits, .reporter = given.reporter};
    const sinew_load_options loading = {sizeof loading, .allow_outside = given.allow_outside};
    CLI_TRY(cli_check(sinew_graph_load(path, SINEW_WITH(sinew_graph_context, .unplayed = true, .loading = &loading),
                                       &options, &graph, &error),
                      &error));
    print_graph(graph, mermaid);
    sinew_graph_release(graph);
    return CLI_OK;
}

static const cli_option options[] = {
    {.name = "format", "dot|mermaid", "the language to print; dot (Graphviz) by default"},
    {.name = "mermaid", NULL, "the same as --format mermaid"},
    {0}};

const cli_command cli_graph_command = {.name = "graph",
                                       .operand = "FILE",
                                       .summary = "Print a graph's or a take's state machines as Graphviz or Mermaid",
                                       .details =
                                           "For a picture:\n  sinew graph hero.graph.json | dot -Tsvg -o hero.svg\n",
                                       .options = options,
                                       .loads_model = true,
                                       .run = run};
