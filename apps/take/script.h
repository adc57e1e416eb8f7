/* Reading a take's script. */
#ifndef SINEW_TAKE_SCRIPT_H
#define SINEW_TAKE_SCRIPT_H

#include "take/loader.h"

void take_read_script(take_loader *loader, const sinew_json *list);
/* Lists the states that the script assigns clips to and goes to. */
void take_describe_script(take_loader *loader, sinew_graph_context *context);

#endif
