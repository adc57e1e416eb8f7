/* Undoes pack.c. Each of the package's .wasm files is this program, with the real module packed in a custom section. */
#include "walk.h"

static uint32_t code; /* how far into the range the coded number lies */
static uint32_t range;
static uint32_t taken;

static void shift_byte_in(void) {
    code = code << 8 | packed.coded[taken++ % MOST_BYTES];
    range <<= 8;
}

static unsigned code_nibble(const odds *next, unsigned known) {
    (void)known;
    const uint32_t unit = range >> SHARE_BITS;
    const v128_t share = wasm_i16x8_splat((int16_t)(code / unit));
    const v128_t past_it =
        wasm_i8x16_narrow_i16x8(wasm_i16x8_gt(next->ends.half[0], share), wasm_i16x8_gt(next->ends.half[1], share));
    const unsigned nibble = (unsigned)__builtin_ctz((unsigned)wasm_i8x16_bitmask(past_it) | 1U << 15);
    code -= unit * (uint32_t)(next->ends.of[nibble] - next->shares.of[nibble]);
    range = unit * (uint32_t)next->shares.of[nibble];
    while (range < LEAST_RANGE)
        shift_byte_in();
    return nibble;
}

static void pass_sized_body(void) {
    const uint32_t start = at;
    pass_body();
    uint32_t size = at - start;
    const uint32_t width = 1U + (size >= 1 << 7) + (size >= 1 << 14);
    if ((at += width) > MOST_BYTES)
        __builtin_trap();
    __builtin_memmove(module + start + width, module + start, size);
    for (uint32_t i = 0; i < width; i++, size >>= 7)
        module[start + i] = (uint8_t)(size < 0x80 ? size : size | 0x80);
}

/* Fills `module` from `packed`, and returns its size. Damage traps. */
EXPORTED("unpack") size_t unpack(void);
size_t unpack(void) {
    for (int i = 0; i < 4; i++)
        shift_byte_in();
    range = UINT32_MAX;
    pass_module();
    if (checksum() != packed.checksum)
        __builtin_trap();
    return packed.size;
}
