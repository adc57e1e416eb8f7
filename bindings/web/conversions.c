/*
 * The core's strtod and snprintf, in place of the C library's, which would be a tenth of the download. JavaScript does
 * the decimals. The conversions are %s, %c, %d, %u, %x and %g, with a precision, a width that zeros fill, and the
 * lengths l, ll and z. Any other is copied as it stands.
 */
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_NUMBER = 32,
    MOST_DIGITS = 17
};

/* In src/wasm/decimals.ts. */
__attribute__((import_module("env"), import_name("read_decimal"))) double read_decimal(const char *text);
__attribute__((import_module("env"), import_name("write_decimal"))) void write_decimal(char *out, double number,
                                                                                       int digits);

/* Enough for the JSON reader, which passes a whole decimal number and nothing else. */
double strtod(const char *text, char **end) {
    if (end)
        *end = strchr(text, '\0');
    return read_decimal(text);
}

typedef struct output {
    char *buffer;
    size_t capacity, length;
} output;

static void put(output *out, char c) {
    if (++out->length < out->capacity)
        out->buffer[out->length - 1] = c;
}

/* A negative `limit` is none. */
static void put_text(output *out, const char *text, int limit) {
    for (size_t i = 0; i < (size_t)limit && text[i]; i++)
        put(out, text[i]);
}

static void put_integer(output *out, unsigned long long value, unsigned base, int width) {
    if (value >= base || width > 1)
        put_integer(out, value / base, base, width - 1);
    put(out, "0123456789abcdef"[value % base]);
}

static int read_count(const char **at, va_list *arguments) {
    if (**at == '*')
        return ++*at, va_arg(*arguments, int);
    int count = 0;
    while (**at >= '0' && **at <= '9')
        count = 10 * count + *(*at)++ - '0';
    return count;
}

/* Takes the place after a `%`, and returns the place after the conversion. */
static const char *convert(output *out, const char *start, va_list *arguments) {
    const char *at = start;
    const int width = *at == '0' ? read_count(&at, arguments) : 0;
    const int precision = *at == '.' ? (at++, read_count(&at, arguments)) : -1;
    const bool wide = at[0] == 'l' && at[1] == 'l'; /* long and size_t have 32 bits, like int */
    at += wide ? 2 : *at == 'l' || *at == 'z';
    if (*at == 's') {
        const char *text = va_arg(*arguments, const char *);
        put_text(out, text ? text : "(null)", precision);
    } else if (*at == 'c' || *at == '%') {
        put(out, *at == 'c' ? (char)va_arg(*arguments, int) : '%');
    } else if (*at == 'd') {
        const long long value = wide ? va_arg(*arguments, long long) : va_arg(*arguments, int);
        put_text(out, "-", value < 0);
        put_integer(out, value < 0 ? -(unsigned long long)value : (unsigned long long)value, 10, width - (value < 0));
    } else if (*at == 'u' || *at == 'x') {
        const unsigned long long value = wide ? va_arg(*arguments, unsigned long long) : va_arg(*arguments, unsigned);
        put_integer(out, value, *at == 'u' ? 10 : 16, width);
    } else if (*at == 'g' && precision != 0 && precision <= MOST_DIGITS) {
        char number[LONGEST_NUMBER];
        write_decimal(number, va_arg(*arguments, double), precision < 0 ? 6 : precision);
        put_text(out, number, -1);
    } else {
        put(out, '%');
        return start;
    }
    return at + 1;
}

int vsnprintf(char *buffer, size_t capacity, const char *format, va_list arguments) {
    output out = {buffer, capacity, 0};
    while (*format) {
        if (*format == '%')
            format = convert(&out, format + 1, &arguments);
        else
            put(&out, *format++);
    }
    if (capacity)
        buffer[out.length < capacity ? out.length : capacity - 1] = '\0';
    return (int)out.length;
}

int snprintf(char *buffer, size_t capacity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(buffer, capacity, format, arguments);
    va_end(arguments);
    return length;
}
