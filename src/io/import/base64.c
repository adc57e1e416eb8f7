#include "io/import/base64.h"

#include <stdint.h>
#include <string.h>

bool sn_decode_base64(unsigned char *text, size_t *length) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned char values[256] = {['-'] = 63, ['_'] = 64}; /* plus 1 */
    for (unsigned char i = 0; i < 64; i++)
        values[(int)alphabet[i]] = (unsigned char)(i + 1);
    size_t used = 0;
    uint32_t bits = 0;
    int bit_count = 0;
    for (size_t i = 0; i < *length; i++) {
        if (!values[text[i]]) {
            if (!text[i] || !strchr("= \r\n", text[i]))
                return false;
            continue;
        }
        bits = bits << 6 | (values[text[i]] - 1U);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            text[used++] = (unsigned char)(bits >> bit_count);
        }
    }
    *length = used;
    return true;
}
