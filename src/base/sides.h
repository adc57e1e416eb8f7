/* The ways in which names say left and right. */
#ifndef SINEW_BASE_SIDES_H
#define SINEW_BASE_SIDES_H

#include "base/names.h"

/* A name of more than 400 bytes has no side. */
typedef struct sn_side_name {
    char text[512];
} sn_side_name;

/* Swaps each side that is a word of its own, as in "hand.L", "LFoot" or "eyeBlinkLeft". False if there is none. */
bool sn_swap_sides(const char *name, sn_side_name *swapped);
/* Whether the whole text is one side, such as "left" or "R". */
bool sn_is_side(const char *text);

/*
 * The number of the name in `set` that is this one's other side, or -1. Since that name has to exist, spellings count
 * that would be too doubtful on their own, such as "lhand", "pawFL" or "Lf_arm".
 */
int sn_find_other_side(const sn_names *set, const char *name);

#endif
