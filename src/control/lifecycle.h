/* Where a control block comes from: a machine's defaults, another machine's block, or bytes that cannot be trusted. */
#ifndef SINEW_CONTROL_LIFECYCLE_H
#define SINEW_CONTROL_LIFECYCLE_H

#include "control/machine.h"

void sn_control_start(const sn_machine *machine, sn_control *control);
/* Carries into a started block whatever has the same name in an old machine, whose clips keep their indices. */
void sn_control_carry(const sn_machine *machine, sn_control *control, const sn_machine *old_machine,
                      const sn_control *old);
/* Whether every index and number in the block is one that control could have written. */
bool sn_control_valid(const sn_machine *machine, const sn_control *control);
/* Gives a layer the state that it has in another block of the same machine. */
void sn_layer_copy(const sn_layer *layer, const sn_control *from);

/* Copies out what the first `count` layers need of a state, unless `saved` is NULL, and gives its size. */
size_t sn_lower_layers_save(const sn_machine *machine, int count, const sn_control *control, void *saved);
/* The layers above them come out empty. */
void sn_lower_layers_load(const sn_machine *machine, int count, sn_control *control, const void *saved);

#endif
