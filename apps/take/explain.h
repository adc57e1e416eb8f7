/* An update's decisions about transitions, as JSON. */
#ifndef SINEW_TAKE_EXPLAIN_H
#define SINEW_TAKE_EXPLAIN_H

#include <sinew/animator.h>
#include <sinew/json.h>

/* Updates the animator, and writes an array with an object for each transition that was considered. */
sinew_status take_explain_update(sinew_animator *animator, double dt, sinew_json_writer *writer, sinew_error *error);

/* Writes a condition as it would be in code, such as `speed > 0.5`. Long names are cut. */
void take_print_condition(const sinew_condition *condition, sinew_parameter_type type, char *buffer, size_t capacity);

#endif
