/* Packs a module with a range coder. Only the build runs this, through tools/pack.js. */
#include "walk.h"

enum {
    FIRST_SECTION = 8,
    CODE_SECTION = 10
};

static uint64_t low;
static uint32_t range = UINT32_MAX;
static uint32_t written;

static void shift_byte_out(void) {
    if (written >= MOST_BYTES)
        __builtin_trap();
    if (low >> 32)
        for (uint32_t i = written; !++packed.coded[--i];) /* the carry */
            continue;
    packed.coded[written++] = (uint8_t)(low >> 24);
    low = (uint32_t)(low << 8);
    range <<= 8;
}

static unsigned code_nibble(const odds *next, unsigned known) {
    const uint32_t unit = range >> SHARE_BITS;
    low += (uint64_t)unit * (uint32_t)(next->ends.of[known] - next->shares.of[known]);
    range = unit * (uint32_t)next->shares.of[known];
    while (range < LEAST_RANGE)
        shift_byte_out();
    return known;
}

static uint32_t read_number(void) {
    uint32_t value = 0;
    for (unsigned shift = 0, byte = 0x80; byte & 0x80; shift += 7)
        value |= ((byte = module[at++]) & 0x7f) << shift;
    return value;
}

static void pass_sized_body(void) {
    read_number();
    pass_body();
}

static void find_code(void) {
    for (at = FIRST_SECTION;; at = packed.code_end) {
        const uint8_t section = module[at++];
        const uint32_t size = read_number();
        packed.code_end = at + size;
        if (section == CODE_SECTION)
            break;
    }
    read_number(); /* of functions */
    packed.first_body = at;
    at = 0;
}

/* Takes the size of what is in `module`, and returns that of what is in `packed`. */
EXPORTED("pack") size_t pack(uint32_t size);
size_t pack(uint32_t size) {
    packed.size = size;
    packed.checksum = checksum();
    find_code();
    pass_module();
    for (int i = 0; i < 4; i++)
        shift_byte_out();
    return offsetof(__typeof__(packed), coded) + written;
}
