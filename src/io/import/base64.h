#ifndef SINEW_IO_IMPORT_BASE64_H
#define SINEW_IO_IMPORT_BASE64_H

#include <stdbool.h>
#include <stddef.h>

/* In place. Both alphabets are taken, with or without padding and line breaks. False for any other character. */
bool sn_decode_base64(unsigned char *text, size_t *length);

#endif
