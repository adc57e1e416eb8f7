/* In place of the two parts of the maths library that come with tables, which do not compress. */
#include <math.h>

__attribute__((import_module("env"), import_name("logarithm"))) double logarithm(double number);

double log(double number) {
    return logarithm(number);
}

/*
 * Splits an angle of over a million radians, which comes in pieces of 24 bits, into quarter turns and a rest. The error
 * is less than that of rounding the angle itself.
 */
int __rem_pio2_large(double *pieces, double *rest, int exponent, int count, int precision);
int __rem_pio2_large(double *pieces, double *rest, int exponent, int count, int precision) {
    const double quarter_turn = 1.5707963267948966;
    double angle = 0;
    while (count--)
        angle = pieces[count] + angle * 0x1p-24;
    angle = fmod(scalbn(angle, exponent), 4 * quarter_turn);
    const double quarters = rint(angle / quarter_turn);
    rest[0] = angle - quarters * quarter_turn;
    if (precision)
        rest[1] = 0;
    return (int)quarters;
}
