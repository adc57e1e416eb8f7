/* The limits of one load, for importers and for cooked files alike. */
#ifndef SINEW_BASE_BUDGET_H
#define SINEW_BASE_BUDGET_H

#include <sinew/file.h>

typedef enum sn_limit {
    SN_LIMIT_FILE,
    SN_LIMIT_MEMORY,
    SN_LIMIT_IMAGE,
    SN_LIMIT_KEYS,
    SN_LIMIT_NODES,
    SN_LIMIT_DEPTH
} sn_limit;

/* Checks the caller's limits, which may be NULL, and fills in every default. */
sinew_status sn_read_limits(sinew_limits *copy, const sinew_limits *limits, sinew_error *error);

/* `what` is past one of the limits. The message names it in plain words, as every language and tool shows it. */
sinew_status sn_fail_past_limit(const char *what, const sinew_limits *limits, sn_limit limit, sinew_error *error);

#endif
