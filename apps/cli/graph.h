/* `sinew graph`: a diagram being printed. */
#ifndef SINEW_CLI_GRAPH_H
#define SINEW_CLI_GRAPH_H

#include "cli/cli.h"

/* Lists of these are kept in the order of their names. */
typedef struct diagram_name {
    const char *name;
    int value;
} diagram_name;

typedef struct diagram {
    const sinew_graph *graph;
    bool mermaid;
    int layer;
    bool label_empty;
} diagram;

/* graph_labels.c */

void diagram_sort(diagram_name *list, int count);
/* -1 for a name that is NULL or not there. */
int diagram_find(const diagram_name *list, int count, const char *name);

/* These add to the label that is being written. */
void diagram_label_layer(diagram *self);
void diagram_label_group(diagram *self, int group);
void diagram_label_state(diagram *self, int state);
void diagram_label_transition(diagram *self, const sinew_transition_desc *desc);
bool diagram_has_label(const sinew_transition_desc *desc);

#endif
