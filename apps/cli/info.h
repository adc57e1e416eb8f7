/* What the two forms of `sinew info` share. */
#ifndef SINEW_CLI_INFO_H
#define SINEW_CLI_INFO_H

#include "cli/cli.h"

#include <sinew/json.h>

/* A key for a node in a mask: its whole path, or only the end of a very deep one. Free it. NULL without memory. */
char *info_node_path(const sinew_rig *rig, int node);
/* The number of nodes on which a clip has a curve. */
int info_animated_nodes(const sinew_clip *clip);

int info_print_json(const sinew_model *model);

void info_print_face(const sinew_model *model);
/* As the members "expressions" and "gaze", if the model has them. */
void info_write_face(sinew_json_writer *writer, const sinew_model *model);

void info_print_constraints(const sinew_model *model);
void info_write_constraints(sinew_json_writer *writer, const sinew_model *model);
void info_print_springs(const sinew_model *model);
/* As the member "springs", if the model has any. */
void info_write_springs(sinew_json_writer *writer, const sinew_model *model);

void info_print_humanoid(const sinew_rig *rig);
/* As the member "humanoid". */
void info_write_humanoid(sinew_json_writer *writer, const sinew_rig *rig);
int info_save_humanoid(const sinew_rig *rig, const char *path);

#endif
