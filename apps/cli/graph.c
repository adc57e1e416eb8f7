/* sinew graph: a state graph as Graphviz or Mermaid text. */
#include "cli/cli.h"
#include "take/explain.h"

#include <sinew/enum.h>
#include <sinew/graph_io.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    START = -1,
    ANY = -2,
    END = -3
};

static const char *const control_names[] = {"START", "ANY", "END"};

typedef struct named {
    const char *name;
    int value;
} named;

typedef struct diagram {
    const sinew_graph *graph;
    bool mermaid;
    int layer;
    bool label_empty;
    /* Each in the order of its names: */
    named parameters[SINEW_MAX_PARAMETERS]; /* their types */
    named states[SINEW_MAX_STATES];         /* the layer's indices */
} diagram;

static int compare_names(const void *a, const void *b) {
    return strcmp(((const named *)a)->name, ((const named *)b)->name);
}

static int look_up(const named *list, int count, const char *name) {
    const named *found = bsearch(&(named){name, 0}, list, (size_t)count, sizeof *list, compare_names);
    return found ? found->value : 0;
}

/* Whether a character of `text` could mean something to Mermaid, or to the Markdown in its labels. */
static bool is_mermaid_markup(const char *text, const char *at) {
    const bool in_word = at > text && isalnum((unsigned char)at[-1]);
    if (*at == '_')
        return !in_word;
    if (*at == '.')
        return !in_word || !isdigit((unsigned char)at[1]);
    /* A line with "direction TB" or the like is taken for that command, even between quotes. */
    if (strncmp(at, "direction", strlen("direction")) == 0)
        return strpbrk(at, "TBLR") != NULL;
    return (unsigned char)*at < 0x80 && !isalnum((unsigned char)*at) && !strchr(" ,=!/", *at);
}

static void print_character(const diagram *self, const char *text, const char *at) {
    if (self->mermaid && is_mermaid_markup(text, at))
        printf("#%d;", *at);
    else if (!self->mermaid && strchr("\"\\&", *at))
        fputs(*at == '&' ? "&amp;" : *at == '"' ? "\\\"" : "\\\\", stdout);
    else
        putchar(*at);
}

/* Adds text to the label being written. */
static void print_text(diagram *self, const char *text) {
    /* Graphviz refuses a very long string. */
    char cut[300];
    size_t length = strlen(text) < sizeof cut ? strlen(text) : sizeof cut - 1;
    while (length && ((unsigned char)text[length] & 0xc0) == 0x80)
        length--;
    snprintf(cut, sizeof cut, "%.*s", (int)length, text);
    char *printable = cli_printable(cut);
    for (const char *at = printable; at && *at; at++)
        print_character(self, printable, at);
    if (!printable || text[length])
        fputs("...", stdout);
    free(printable);
    self->label_empty = false;
}

static void print_line(diagram *self, const char *text) {
    if (!self->label_empty)
        fputs(self->mermaid ? "<br/>" : "\\n", stdout);
    print_text(self, text);
}

static void print_number(diagram *self, double number) {
    char text[SINEW_JSON_NUMBER_CAPACITY];
    snprintf(text, sizeof text, "%g", number);
    print_text(self, text);
}

static void print_setting(diagram *self, const char *name, double number, double usual) {
    if (number == usual)
        return;
    print_line(self, name);
    print_number(self, number);
}

static void open_label(diagram *self, const char *mermaid, const char *dot) {
    fputs(self->mermaid ? mermaid : dot, stdout);
    self->label_empty = true;
}

static void print_id(const diagram *self, int state) {
    if (state < 0)
        printf("l%d_%s", self->layer, control_names[-state - 1]);
    else
        printf("l%d_s%d", self->layer, state);
}

static void print_tree(diagram *self, int state, const sinew_state_desc *desc) {
    print_line(self, sinew_enum_name(SINEW_ENUM_TREE, (int)desc->tree));
    const char *parameters[] = {desc->parameter_x, desc->parameter_y};
    for (int i = 0; i < 2 && parameters[i]; i++) {
        print_text(self, i ? ", " : " tree on ");
        print_text(self, parameters[i]);
    }
    const int children_per_line = 4;
    for (int i = 0; i < sinew_graph_child_count(self->graph, self->layer, state); i++) {
        if (i % children_per_line)
            print_text(self, ", ");
        else
            print_line(self, "");
        const sinew_child_desc *child = sinew_graph_child(self->graph, self->layer, state, i, NULL, NULL);
        print_text(self, child->name);
        if (child->mirror)
            print_text(self, " mirrored");
    }
}

static void print_state(diagram *self, int state) {
    double speed = 1;
    const sinew_state_desc *desc = sinew_graph_state(self->graph, self->layer, state, &speed);
    printf("    ");
    print_id(self, state);
    open_label(self, "(\"", " [label=\"");
    print_line(self, desc->name);
    if (desc->tree != SINEW_TREE_NONE) {
        print_tree(self, state, desc);
    } else if (desc->pose) {
        print_line(self, "the host's pose");
    } else if (desc->empty) {
        print_line(self, "empty");
    } else if (desc->clip && strcmp(desc->clip, desc->name) != 0) {
        print_line(self, "clip ");
        print_text(self, desc->clip);
    }
    if (desc->mirror)
        print_line(self, "mirrored");
    print_setting(self, "speed ", speed, 1);
    if (desc->once)
        print_line(self, "once");
    puts(self->mermaid ? "\")" : "\"];");
}

static void print_control_state(const diagram *self, int state) {
    printf("    ");
    print_id(self, state);
    if (self->mermaid)
        printf("([\"%s\"])\n", control_names[-state - 1]);
    else
        printf(" [label=\"%s\", shape=ellipse, style=solid];\n", control_names[-state - 1]);
}

static int find_state(const diagram *self, const char *name) {
    for (int control = START; control >= END; control--)
        if (strcmp(name, control_names[-control - 1]) == 0)
            return control;
    return look_up(self->states, sinew_graph_state_count(self->graph, self->layer), name);
}

static void print_transition_label(diagram *self, const sinew_transition_desc *desc) {
    for (int i = 0; i < desc->condition_count; i++) {
        char condition[256];
        const int type =
            look_up(self->parameters, sinew_graph_parameter_count(self->graph), desc->conditions[i].parameter);
        take_print_condition(&desc->conditions[i], (sinew_parameter_type)type, condition, sizeof condition);
        print_line(self, condition);
    }
    print_setting(self, "exit at ", desc->exit_time, 0);
    print_setting(self, desc->inertial ? "inertial " : "fade ", desc->fade, 0);
    if (desc->fade != 0)
        print_text(self, " s");
    print_setting(self, "offset ", desc->offset, 0);
    print_setting(self, "priority ", desc->priority, 0);
}

static void print_edge(diagram *self, int from, int to, const sinew_transition_desc *desc) {
    const bool labelled =
        desc->condition_count || desc->exit_time != 0 || desc->fade != 0 || desc->offset != 0 || desc->priority;
    printf("    ");
    print_id(self, from);
    fputs(self->mermaid ? " --> " : " -> ", stdout);
    if (!self->mermaid)
        print_id(self, to);
    if (labelled) {
        open_label(self, "|\"", " [label=\"");
        print_transition_label(self, desc);
        fputs(self->mermaid ? "\"| " : "\"]", stdout);
    }
    if (self->mermaid)
        print_id(self, to);
    puts(self->mermaid ? "" : ";");
}

static void print_transitions(diagram *self) {
    bool shown[3] = {false};
    bool starts = false;
    for (int i = 0; i < sinew_graph_transition_count(self->graph, self->layer); i++) {
        const sinew_transition_desc *desc = sinew_graph_transition(self->graph, self->layer, i);
        const int ends[] = {find_state(self, desc->from), find_state(self, desc->to)};
        starts |= ends[0] == START;
        for (int end = 0; end < 2; end++) {
            if (ends[end] < START && !shown[-ends[end] - 1]) {
                shown[-ends[end] - 1] = true;
                print_control_state(self, ends[end]);
            }
        }
        print_edge(self, ends[0], ends[1], desc);
    }
    if (!starts && sinew_graph_default_state(self->graph, self->layer) >= 0)
        print_edge(self, START, sinew_graph_default_state(self->graph, self->layer), &(sinew_transition_desc){0});
}

static void print_layer(diagram *self) {
    float weight = 1;
    const sinew_layer_desc *desc = sinew_graph_layer(self->graph, self->layer, &weight);
    printf("  subgraph cluster_%d", self->layer);
    open_label(self, "[\"", " {\n    label=\"");
    print_text(self, desc->name);
    if (desc->blend != SINEW_BLEND_OVERWRITE) {
        print_text(self, ", ");
        print_text(self, sinew_enum_name(SINEW_ENUM_BLEND, (int)desc->blend));
    }
    if (weight != 1) {
        print_text(self, ", weight ");
        print_number(self, weight);
    }
    if (desc->masked)
        print_text(self, ", masked");
    puts(self->mermaid ? "\"]" : "\";");
    print_control_state(self, START);
    const int count = sinew_graph_state_count(self->graph, self->layer);
    for (int state = 0; state < count; state++) {
        print_state(self, state);
        self->states[state] = (named){sinew_graph_state(self->graph, self->layer, state, NULL)->name, state};
    }
    qsort(self->states, (size_t)count, sizeof(named), compare_names);
    print_transitions(self);
    puts(self->mermaid ? "  end" : "  }");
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
    for (int i = 0; i < sinew_graph_parameter_count(graph); i++)
        self.parameters[i] = (named){sinew_graph_parameter(graph, i)->name, (int)sinew_graph_parameter(graph, i)->type};
    qsort(self.parameters, (size_t)sinew_graph_parameter_count(graph), sizeof(named), compare_names);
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
    CLI_TRY(cli_check(sinew_graph_load(path, NULL, &options, &graph, &error), &error));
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
