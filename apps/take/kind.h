/* Telling takes, models, graphs and masks apart. */
#ifndef SINEW_TAKE_KIND_H
#define SINEW_TAKE_KIND_H

#include <sinew/json.h>

SINEW_BEGIN

typedef enum take_kind {
    TAKE_KIND_TAKE,
    TAKE_KIND_MODEL,
    TAKE_KIND_GRAPH,
    TAKE_KIND_MASK
} take_kind;

/* What a file seems to be. For one that cannot be read, the kind whose loader will best say why. */
take_kind take_identify(const char *path);

/* The same by the keys of a JSON file's outermost value. */
take_kind take_kind_by_keys(const sinew_json *root);
/* The same for a file that is not sound JSON. */
take_kind take_kind_by_name(const char *path);
/* Whether a path has the ending of a format that models come in. */
bool take_named_as_model(const char *path);

/* Whether a path, in any letter case, ends in `ending`, which is in lower case. */
bool take_has_ending(const char *path, const char *ending);

SINEW_END

#endif
