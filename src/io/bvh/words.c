/* Words and numbers. */
#include "io/bvh/bvh.h"
#include "io/import/decimal.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    LONGEST_QUOTE = 40
};

static bool is_brace(char c) {
    return c == '{' || c == '}';
}

bool sn_bvh_skip(sn_bvh *bvh) {
    const char *at = bvh->at;
    for (bool comment = false; at < bvh->end; at++) {
        if (sn_bvh_is_blank(*at))
            comment = comment && !sn_bvh_ends_line(*at);
        else if (sn_bvh_starts_comment(bvh, at))
            comment = true;
        else if (!comment)
            break;
    }
    bvh->at = at;
    return at < bvh->end;
}

sn_bvh_word sn_bvh_next(sn_bvh *bvh) {
    if (!sn_bvh_skip(bvh))
        return (sn_bvh_word){bvh->at, 0};
    const char *start = bvh->at++;
    while (!is_brace(*start) && bvh->at < bvh->end && !sn_bvh_is_blank(*bvh->at) && !is_brace(*bvh->at) &&
           *bvh->at != ':')
        bvh->at++;
    return (sn_bvh_word){start, (size_t)(bvh->at - start)};
}

bool sn_bvh_is(sn_bvh_word word, const char *capitals) {
    if (word.length != strlen(capitals))
        return false;
    for (size_t i = 0; i < word.length; i++) {
        const char c = word.text[i];
        if ((c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c) != capitals[i])
            return false;
    }
    return true;
}

bool sn_bvh_unexpected(sn_bvh *bvh, sn_bvh_word word, const char *wanted) {
    if (!word.length)
        return sn_import_fail(bvh->import, word.text, "the file is cut short: expected %s", wanted);
    return sn_import_fail(bvh->import, word.text, "expected %s, but found \"%.*s\"", wanted,
                          (int)SN_MIN(word.length, LONGEST_QUOTE), word.text);
}

bool sn_bvh_number(sn_bvh *bvh, const char *wanted, double factor, double *number) {
    sn_bvh_skip(bvh);
    const char *after = sn_read_decimal(bvh->at, bvh->end, true, number);
    if (!after || (after < bvh->end && !sn_bvh_is_blank(*after) && *after != '}'))
        return sn_bvh_unexpected(bvh, sn_bvh_next(bvh), wanted);
    *number *= factor;
    if (!(fabs(*number) <= FLT_MAX))
        return sn_import_fail(bvh->import, bvh->at, "a number is too large for a float");
    bvh->at = after;
    return true;
}
