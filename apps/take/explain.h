/* An update's decisions about transitions, as JSON. */
#ifndef SINEW_TAKE_EXPLAIN_H
#define SINEW_TAKE_EXPLAIN_H

#include <sinew/animator.h>
#include <sinew/json.h>

/* Updates the animator, and writes an array with an object for each transition that was considered. */
sinew_status take_explain_update(sinew_animator *animator, double dt, sinew_json_writer *writer, sinew_error *error);

#endif
