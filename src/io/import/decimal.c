#include "io/import/decimal.h"

#include "base/compiler.h"

#include <math.h>
#include <stddef.h>

#define FULL 100000000000000000 /* digits after so many are past a double's precision */

static bool is_digit(const char *at, const char *end) {
    return at < end && *at >= '0' && *at <= '9';
}

static bool pass_sign(const char **at, const char *end) {
    const bool negative = *at < end && **at == '-';
    *at += negative || (*at < end && **at == '+');
    return negative;
}

static const char *add_exponent(const char *at, const char *end, int64_t *exponent) {
    const bool negative = pass_sign(&at, end);
    if (!is_digit(at, end))
        return NULL;
    int64_t written = 0;
    for (; is_digit(at, end); at++)
        written = SN_MIN(written * 10 + (*at - '0'), INT32_MAX);
    *exponent += negative ? -written : written;
    return at;
}

static double power_of_ten(int64_t exponent) {
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                   1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    return exponent < SN_COUNT_OF(exact) ? exact[exponent] : pow(10, (double)exponent);
}

const char *sn_read_decimal(const char *at, const char *end, bool comma, double *number) {
    const bool negative = pass_sign(&at, end);
    bool any = is_digit(at, end);
    int64_t digits = 0;
    int64_t exponent = 0;
    for (; is_digit(at, end); at++)
        if (digits < FULL)
            digits = digits * 10 + (*at - '0');
        else
            exponent++;
    if (at < end && (*at == '.' || (comma && *at == ','))) {
        any |= is_digit(++at, end);
        for (; is_digit(at, end); at++)
            if (digits < FULL) {
                digits = digits * 10 + (*at - '0');
                exponent--;
            }
    }
    if (at < end && (*at == 'e' || *at == 'E'))
        at = add_exponent(at + 1, end, &exponent);
    const double magnitude = exponent > 0 && digits ? (double)digits * power_of_ten(exponent)
                                                    : (double)digits / power_of_ten(SN_MAX(-exponent, 0));
    *number = negative ? -magnitude : magnitude;
    return any ? at : NULL;
}
