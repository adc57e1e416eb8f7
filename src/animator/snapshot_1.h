/*
 * A definition as release 1.0 saw it, for version 1 snapshots. That release kept one clip for each name, in the place
 * of the first, and left out some of glTF's pointers.
 */
#ifndef SINEW_ANIMATOR_SNAPSHOT_1_H
#define SINEW_ANIMATOR_SNAPSHOT_1_H

#include "animator/definition.h"

/* It has the definition's nodes, and the first of its values. */
const sinew_rig *sn_rig_1(const sn_definition *definition);
uint64_t sn_fingerprint_1(const sn_definition *definition);
size_t sn_control_size_1(const sn_machine *machine);
/* Into zeros. That version had less in each layer, and numbered clips by their names alone. */
void sn_load_control_1(const sn_definition *definition, sn_control *control, const unsigned char *in);

#endif
