/* The text of a diagram's layers, groups, states and transitions. */
#include "cli/graph.h"

#include <sinew/debug.h>
#include <sinew/enum.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static int compare_names(const void *a, const void *b) {
    return strcmp(((const diagram_name *)a)->name, ((const diagram_name *)b)->name);
}

void diagram_sort(diagram_name *list, int count) {
    qsort(list, (size_t)count, sizeof *list, compare_names);
}

int diagram_find(const diagram_name *list, int count, const char *name) {
    const diagram_name *found =
        name ? bsearch(&(diagram_name){name, 0}, list, (size_t)count, sizeof *list, compare_names) : NULL;
    return found ? found->value : -1;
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

/* Starts a line, or goes on with a list that has four items to a line. */
static void print_item(diagram *self, int index, const char *first, const char *name) {
    if (index % 4)
        print_text(self, ", ");
    else
        print_line(self, index ? "" : first);
    print_text(self, name);
}

static void print_tags(diagram *self, const char *const *tags, int count) {
    for (int i = 0; i < count; i++)
        print_item(self, i, count == 1 ? "tag " : "tags ", tags[i]);
}

static void print_named(diagram *self, const char *what, const char *name) {
    if (!name)
        return;
    print_line(self, what);
    print_text(self, name);
}

void diagram_label_layer(diagram *self) {
    float weight = 1;
    const sinew_layer_desc *desc = sinew_graph_layer(self->graph, self->layer, &weight);
    print_text(self, desc->name);
    if (desc->blend != SINEW_BLEND_OVERWRITE) {
        print_text(self, ", ");
        print_text(self, sinew_enum_name(SINEW_ENUM_BLEND, (int)desc->blend));
    }
    if (desc->weight_parameter) {
        print_text(self, ", weight by ");
        print_text(self, desc->weight_parameter);
    } else if (weight != 1) {
        print_text(self, ", weight ");
        print_number(self, weight);
    }
    if (desc->masked)
        print_text(self, ", masked");
    for (int i = 0; i < desc->target_count; i++) {
        print_item(self, i, "drives ", desc->targets[i].target);
        print_text(self, " by ");
        print_text(self, desc->targets[i].parameter);
    }
}

void diagram_label_group(diagram *self, int group) {
    const sinew_group_desc *desc = sinew_graph_group(self->graph, self->layer, group, NULL);
    print_text(self, desc->name);
    print_tags(self, desc->tags, desc->tag_count);
}

void diagram_label_state(diagram *self, int state) {
    double speed = 1;
    const sinew_state_desc *desc = sinew_graph_state(self->graph, self->layer, state, &speed);
    print_line(self, desc->name);
    if (desc->tree != SINEW_TREE_NONE)
        print_tree(self, state, desc);
    else if (desc->pose)
        print_line(self, "the host's pose");
    else if (desc->empty)
        print_line(self, "empty");
    else if (!desc->variation_count && desc->clip && strcmp(desc->clip, desc->name) != 0)
        print_named(self, "clip ", desc->clip);
    for (int i = 0; i < desc->variation_count; i++)
        print_item(self, i, "one of ", desc->variations[i].clip);
    if (desc->mirror)
        print_line(self, "mirrored");
    print_setting(self, "speed ", speed, 1);
    print_named(self, "speed by ", desc->speed_parameter);
    print_named(self, "time by ", desc->time_parameter);
    if (desc->once)
        print_line(self, "once");
    print_tags(self, desc->tags, desc->tag_count);
}

bool diagram_has_label(const sinew_transition_desc *desc) {
    return desc->condition_count || desc->exit_time != 0 || desc->fade != 0 || desc->offset != 0 || desc->priority ||
           desc->window[0] != desc->window[1] || desc->interrupt;
}

void diagram_label_transition(diagram *self, const sinew_transition_desc *desc) {
    for (int i = 0; i < desc->condition_count; i++)
        print_line(self, sinew_condition_text(self->graph, &desc->conditions[i]).text);
    print_setting(self, "exit at ", desc->exit_time, 0);
    if (desc->window[0] != desc->window[1]) {
        print_line(self, "window ");
        print_number(self, desc->window[0]);
        print_text(self, " to ");
        print_number(self, desc->window[1]);
    }
    if (desc->interrupt)
        print_line(self, "interrupts");
    print_setting(self, desc->inertial ? "inertial " : "fade ", desc->fade, 0);
    if (desc->fade != 0)
        print_text(self, " s");
    if (desc->fade != 0 && !desc->inertial && desc->easing != SINEW_EASING_LINEAR) {
        print_text(self, ", eased ");
        print_text(self, sinew_enum_name(SINEW_ENUM_EASING, (int)desc->easing));
    }
    print_setting(self, "offset ", desc->offset, 0);
    print_setting(self, "priority ", desc->priority, 0);
}
