/* The ways in which exporters write one node's name. */
#ifndef SINEW_ASSET_SPELLING_H
#define SINEW_ASSET_SPELLING_H

#include "base/names.h"

/* Each is shown for "Armature|mixamorig:hand.L". */
typedef enum sn_spelling {
    SN_BARE,           /* "hand.L": without a prefix that ends in `:` or `|` */
    SN_SANITISED,      /* "mixamorighandL": as three.js writes what follows the last `|` */
    SN_BARE_SANITISED, /* "handL": both, and without Mixamo's prefix even where its colon is lost */
    SN_SPELLINGS
} sn_spelling;

/* Two names are spelt alike in some way if they have the same number there. */
typedef struct sn_spellings {
    int numbers[SN_SPELLINGS];
} sn_spellings;

/* Numbers a name's spellings in `set`, which borrows the name. The arena's `failed` says whether there was memory. */
sn_spellings sn_spell(sn_names *set, sn_arena *arena, const char *name);

#endif
