/* Reading and writing numbers. The C library rounds; it is never shown a decimal point, which follows the locale. */
#include "io/json/parser.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    EXACT_DIGITS = 15,     /* so few always make an exact double */
    DECIDING_DIGITS = 768, /* those after so many only count as zero or not */
    SAFE_LENGTH = 200      /* with an exponent of two digits, a number shorter than this cannot overflow */
};

static long long read_exponent(const char *at) {
    if (*at != 'e' && *at != 'E')
        return 0;
    const bool negative = at[1] == '-';
    long long exponent = 0;
    for (at += sn_is_digit(at[1]) ? 1 : 2; sn_is_digit(*at); at++)
        exponent = SN_MIN(exponent * 10 + (*at - '0'), 1LL << 40);
    return negative ? -exponent : exponent;
}

double sn_json_convert(const char *text) {
    char digits[DECIDING_DIGITS + 32];
    size_t count = 0;
    long long exponent = 0;
    bool fraction = false;
    bool more = false;
    const char *at = text + (*text == '-');
    for (; sn_is_digit(*at) || *at == '.'; at++) {
        if (*at == '.') {
            fraction = true;
            continue;
        }
        exponent -= fraction;
        if (count == DECIDING_DIGITS) {
            exponent++;
            more |= *at != '0';
        } else if (count || *at != '0') {
            digits[count++] = *at;
        }
    }
    exponent = SN_MAX(-9999, SN_MIN(exponent + read_exponent(at) - 1, 9999));
    snprintf(digits + count, sizeof digits - count, "%de%d", more, (int)exponent);
    const double magnitude = strtod(digits, NULL);
    return *text == '-' ? -magnitude : magnitude;
}

static const char *add_digits(const char *at, uint64_t *sum) {
    for (; sn_is_digit(*at); at++)
        *sum = *sum * 10 + (uint64_t)(*at - '0');
    return at;
}

static const char *defer(sn_parser *parser, const char *start, const char *at, sinew_json *value) {
    const char *exponent = at;
    if (*at == 'e' || *at == 'E') {
        at += at[1] == '+' || at[1] == '-' ? 2 : 1;
        if (!sn_is_digit(*at))
            return sn_parse_fail_wanted(parser, at, "the digits of an exponent");
        for (exponent = at; sn_is_digit(*at);)
            at++;
    }
    if (*at == '.')
        return sn_parse_fail_wanted(parser, at, "the end of the number");
    if ((at - exponent > 2 || at - start >= SAFE_LENGTH) && fabs(sn_json_convert(start)) > DBL_MAX)
        return sn_parse_fail(parser, start, "this number is too large: numbers must be finite");
    value->text = start;
    value->tag = SINEW_JSON_NUMBER | SN_JSON_DEFERRED;
    return at;
}

const char *sn_parse_number(sn_parser *parser, const char *at, sinew_json *value) {
    static const double powers[EXACT_DIGITS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *start = at;
    const char *const first = at + (*at == '-');
    uint64_t sum = 0;
    const char *const point = at = add_digits(first, &sum);
    if (*point == '.') {
        at = add_digits(point + 1, &sum);
        if (at == point + 1 || point == first)
            return sn_parse_fail(parser, start, "a decimal point needs a digit on each side, as in 0.5 or 1.0");
    }
    if (point == first)
        return sn_parse_fail_wanted(parser, start, "a value");
    if (*first == '0' && point > first + 1)
        return sn_parse_fail(parser, start, "a number cannot have a 0 in front");
    if (at - first > EXACT_DIGITS || (*at | 0x20) == 'e')
        return defer(parser, start, at, value);
    const double magnitude = at == point ? (double)(int64_t)sum : (double)(int64_t)sum / powers[at - point - 1];
    value->number = *start == '-' ? -magnitude : magnitude;
    value->tag = SINEW_JSON_NUMBER;
    return at;
}

static void print_digits(double number, int digits, char *out) {
    char local[2 * SINEW_JSON_NUMBER_CAPACITY];
    snprintf(local, sizeof local, "%.*g", digits, number);
    /* The locale's point is whatever lies between the first digits and the next, and may be several bytes. */
    const int whole = (int)strspn(local, "-0123456789");
    const size_t point = strcspn(local + whole, "e0123456789");
    memcpy(out, local, (size_t)whole);
    out[whole] = '.';
    memcpy(out + whole + !!point, local + whole + point, strlen(local + whole + point) + 1);
}

static char *print_fewest(double number, bool single, char *buffer) {
    if (!buffer || !(fabs(number) <= DBL_MAX))
        return buffer ? memcpy(buffer, "null", sizeof "null") : NULL;
    for (int digits = single ? 7 : 15;; digits++) {
        print_digits(number, digits, buffer);
        if (digits == (single ? 9 : 17))
            return buffer;
        const double read = sn_json_convert(buffer);
        if (single ? (float)read == (float)number : read == number)
            return buffer;
    }
}

char *sinew_json_print_number(double number, char buffer[SINEW_JSON_NUMBER_CAPACITY]) {
    return print_fewest(number, false, buffer);
}

char *sinew_json_print_float(float number, char buffer[SINEW_JSON_NUMBER_CAPACITY]) {
    return print_fewest(number, true, buffer);
}
