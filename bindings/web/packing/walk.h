/*
 * The way through a module that pack.c and unpack.c both take, giving each byte the contexts that best foretell it.
 * To "pass" something is to pack or to unpack it, and gives its value either way.
 */
#ifndef SINEW_PACKING_WALK_H
#define SINEW_PACKING_WALK_H

#include "odds.h"

#include <stdbool.h>
#include <stddef.h>

#define EXPORTED(name) __attribute__((export_name(name)))

enum {
    MOST_BYTES = 1 << 21,
    LEAST_RANGE = 1 << 24, /* of the range coder, which then shifts a byte */
    SURE_SHARE = 30500,    /* a nibble that was this likely has too little to teach */
    MATCH_BITS = 16,
    SHORT_RANKS = 12, /* take one nibble */
    LONGER_RANKS = 60 /* take two, and the rest three */
};

static uint8_t module[MOST_BYTES];
static uint32_t at;

/* The payload of a packed file. */
static struct {
    uint32_t size, checksum;       /* of the module */
    uint32_t first_body, code_end; /* where in it the functions lie */
    uint8_t coded[MOST_BYTES];
} packed;

/* Each side defines these. `known` means nothing while unpacking. A body's size is not packed. */
static unsigned code_nibble(const odds *next, unsigned known);
static void pass_sized_body(void);

/* Those before CONSTANT are mostly small, or have a small rank. */
typedef enum kind {
    OPCODE,
    LOCAL,
    OFFSET,
    SMALL,
    CONSTANT,
    CALL,
    BYTES,
    TEXT,
    KIND_COUNT
} kind;

/* Counted in the core. Any others would pack rightly too, in more steps. */
static const uint8_t commonest_opcodes[LONGER_RANKS] = {
    0x20, 0x41, 0x6a, 0x28, 0x0b, 0x22, 0x21, 0xfd, 0x10, 0x04, 0x36, 0x0d, 0x6b, 0x74, 0x45,
    0x02, 0x2b, 0x24, 0x0c, 0x03, 0x05, 0x2d, 0x1b, 0x44, 0x47, 0x6c, 0x23, 0x46, 0x71, 0x42,
    0x37, 0x2a, 0x4a, 0x72, 0x48, 0x39, 0x3a, 0xa2, 0xa0, 0x29, 0xfc, 0x4e, 0x1a, 0xa1, 0x49,
    0x64, 0x43, 0x38, 0x4c, 0x76, 0xbb, 0x0f, 0x4b, 0x00, 0xa3, 0x2f, 0x4f, 0x94, 0x63, 0xa7};

/* The next byte's. The last one picks a match, which then stands for it among the hashes. */
static uint32_t contexts[CONTEXT_COUNT], hashes[CONTEXT_COUNT];

/* The byte that last followed a context, and whether it did twice in a row. */
typedef struct match {
    uint8_t byte;
    uint8_t check : 7, twice : 1; /* `check` is more bits of the context */
} match;
static match matches[1 << MATCH_BITS];

static uint8_t rank_of[256], opcode_of[256];

/* Lists have the latest first, or in their lowest byte. */
static struct {
    uint64_t opcodes;
    uint32_t instructions[3]; /* hashes, with their operands */
    uint32_t instruction;     /* the same of the one under way */
    uint32_t blocks;          /* the opcodes of those that are open */
    uint32_t operands[KIND_COUNT];
    uint32_t function, local_set, highest_local;
    uint8_t origins[256]; /* the opcode that gave each local its value */
} past;

static uint32_t mix(uint32_t a, uint32_t b) {
    return ((a << 15 | a >> 17) + b + 1) * 0x9e3779b1U;
}

static uint32_t checksum(void) {
    uint32_t sum = 0;
    for (uint32_t i = 0, word; i < packed.size; i += sizeof word) {
        __builtin_memcpy(&word, module + i, sizeof word);
        sum = mix(sum, word);
    }
    return sum;
}

__attribute__((noinline)) static unsigned pass_nibble(unsigned step, unsigned known) {
    static odds next; /* an engine's first, quick compiler is slow with the stack */
    find_odds(&next, hashes, step);
    const unsigned nibble = code_nibble(&next, known & 15);
    if (next.shares.of[nibble] < SURE_SHARE)
        learn(&next, nibble);
    return nibble;
}

static unsigned pass_rank(bool small, unsigned known) {
    if (small) {
        const unsigned past_short = known - SHORT_RANKS;
        const unsigned escape = known < LONGER_RANKS ? SHORT_RANKS + past_short / 16 : 15;
        const unsigned first = pass_nibble(0, known < SHORT_RANKS ? known : escape);
        if (first < SHORT_RANKS)
            return first;
        if (first < 15)
            return SHORT_RANKS + 16 * (first - SHORT_RANKS) + pass_nibble(first - SHORT_RANKS + 1, past_short);
    }
    const unsigned high = pass_nibble(15, known >> 4);
    return 16 * high + pass_nibble(16 + high, known);
}

/* `place` tells apart the bytes that have one kind and the same contexts. */
__attribute__((noinline)) static unsigned pass_byte(kind of, uint32_t place) {
    if (at >= MOST_BYTES)
        __builtin_trap();
    place = mix(of, place);
#pragma unroll
    for (unsigned i = 0; i < CONTEXT_COUNT; i++)
        hashes[i] = (contexts[i] + place) * (0x9e3779b1U + i * 0x3c6ef372U);
    uint32_t *last = &hashes[CONTEXT_COUNT - 1];
    match *before = &matches[*last >> (32 - MATCH_BITS)];
    const unsigned check = *last >> (25 - MATCH_BITS) & 0x7f;
    const bool found = before->check == check;
    *last = mix(found * (before->byte + 256U + 256U * before->twice), of);

    /* Offsets are mostly multiples of 4. */
    const uint8_t known = of == OPCODE ? rank_of[module[at]] : __builtin_rotateright8(module[at], of == OFFSET ? 2 : 0);
    const uint8_t rank = (uint8_t)pass_rank(of < CONSTANT, known);
    const uint8_t byte = of == OPCODE ? opcode_of[rank] : __builtin_rotateleft8(rank, of == OFFSET ? 2 : 0);
    *before = (match){byte, check & 0x7f, found && before->byte == byte};
    return module[at++] = byte;
}

static void set_contexts(uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint32_t e, uint32_t f) {
    contexts[0] = a, contexts[1] = b, contexts[2] = c, contexts[3] = d, contexts[4] = e, contexts[5] = f;
}

/* The last so many bytes of a list, in 32 bits. */
static uint32_t latest(uint64_t list, int count) {
    return count > 4 ? mix((uint32_t)list, (uint32_t)(list << (64 - 8 * count) >> 32))
                     : (uint32_t)list & UINT32_MAX >> (32 - 8 * count);
}

static uint32_t opcode_and_origin(void) {
    return 256 * latest(past.opcodes, 1) + past.origins[past.operands[LOCAL] & 255];
}

/* So many bytes, or if that is 0 a number in LEB128. `place` says which of an instruction's operands it is. */
__attribute__((noinline)) static uint32_t pass_operand(kind of, uint32_t place, int length) {
    const uint32_t *last = past.instructions;
    const uint32_t two_opcodes = latest(past.opcodes, 2);
    if (of == LOCAL)
        set_contexts(past.local_set, two_opcodes + past.function, last[0], two_opcodes + last[2], past.highest_local,
                     mix(mix(last[0], last[1]), last[2]));
    else
        set_contexts(0, last[0], past.operands[of], two_opcodes, opcode_and_origin(), latest(past.opcodes, 4));
    uint32_t value = 0;
    for (unsigned shift = 0, more = true; more; shift += 7) {
        const unsigned byte = pass_byte(of, place);
        place = mix(place, byte);
        value ^= (byte & 0x7f) << shift % 32;
        more = length ? --length > 0 : byte >> 7;
    }
    past.instruction = mix(past.instruction, value);
    return past.operands[of] = value;
}

static uint32_t pass_number(kind of, uint32_t place) {
    return pass_operand(of, place, 0);
}

static void pass_local(bool set) {
    const uint32_t local = pass_number(LOCAL, set);
    past.highest_local = local > past.highest_local ? local : past.highest_local;
    if (set) {
        past.local_set = local;
        past.origins[local & 255] = (uint8_t)past.opcodes;
    }
}

static void pass_address(unsigned opcode) {
    pass_number(SMALL, opcode); /* the alignment */
    pass_number(OFFSET, 0);
}

/* Returns what stands for the instruction among the past opcodes. */
static unsigned pass_vector_instruction(void) {
    const uint32_t vector = pass_number(BYTES, 0xfd);
    if (vector <= 11 || (vector >= 84 && vector <= 93))
        pass_address(256 + vector);
    if (vector == 12 || vector == 13)
        pass_operand(BYTES, vector, 16);
    if ((vector >= 21 && vector <= 34) || (vector >= 84 && vector <= 91))
        pass_number(SMALL, 0xfd); /* a lane */
    return vector ^ 0x80;
}

/* Returns the change in the depth of blocks. */
__attribute__((noinline)) static int pass_instruction(void) {
    const uint64_t opcodes = past.opcodes;
    set_contexts(latest(opcodes, 2), latest(opcodes, 4), latest(past.blocks << 8 | (uint8_t)opcodes, 3),
                 opcode_and_origin(), past.instructions[0], latest(opcodes, 8));
    unsigned opcode = past.instruction = pass_byte(OPCODE, 0);
    int deeper = 0;
    if (opcode >= 0x20 && opcode <= 0x22) {
        pass_local(opcode != 0x20);
    } else if (opcode == 0x41 || opcode == 0x42) {
        pass_number(CONSTANT, opcode);
    } else if (opcode >= 0x28 && opcode <= 0x3e) {
        pass_address(opcode);
    } else if (opcode == 0x0b) { /* end */
        past.blocks >>= 8;
        deeper = -1;
    } else if (opcode >= 0x02 && opcode <= 0x04) { /* block, loop, if */
        pass_number(BYTES, opcode);
        past.blocks = past.blocks << 8 | opcode;
        deeper = 1;
    } else if (opcode == 0x10) {
        pass_number(CALL, 0);
    } else if (opcode == 0x0c || opcode == 0x0d || (opcode >= 0x23 && opcode <= 0x40)) { /* a label, global or memory */
        pass_number(SMALL, opcode);
    } else if (opcode == 0x43 || opcode == 0x44) {
        pass_operand(BYTES, opcode, opcode == 0x43 ? 4 : 8);
    } else if (opcode == 0x0e || opcode == 0x11 || opcode == 0xfc) { /* br_table, call_indirect, and bulk memory */
        const uint32_t first = pass_number(SMALL, opcode);
        const uint32_t memories = first == 10 ? 2 : first == 11;
        for (uint32_t more = opcode == 0x0e ? first + 1 : opcode == 0x11 ? 1 : memories; more--;)
            pass_number(SMALL, 512 + opcode);
    } else if (opcode == 0xfd) {
        opcode = pass_vector_instruction();
    }
    past.opcodes = opcodes << 8 | (uint8_t)opcode;
    past.instructions[2] = past.instructions[1];
    past.instructions[1] = past.instructions[0];
    past.instructions[0] = past.instruction;
    return deeper;
}

__attribute__((noinline)) static void pass_body(void) {
    past.function = mix(past.function, 0);
    past.highest_local = 0;
    __builtin_memset(past.origins, 0, sizeof past.origins);
    for (uint32_t groups = pass_number(SMALL, 0); groups--;) {
        pass_number(SMALL, 1);    /* so many locals */
        pass_number(CONSTANT, 0); /* of this type */
    }
    for (int depth = 1; depth;)
        depth += pass_instruction();
}

/* All but the code, which is mostly messages. */
__attribute__((noinline)) static void pass_text(uint32_t end) {
    for (uint64_t bytes = 0; at < end; bytes = bytes << 8 | pass_byte(TEXT, 0))
        set_contexts(0, latest(bytes, 1), latest(bytes, 2), latest(bytes, 3), latest(bytes, 5), latest(bytes, 4));
}

static void rank_opcodes(void) {
    for (int i = 0; i < 256; i++)
        opcode_of[i] = rank_of[i] = (uint8_t)i;
    for (uint8_t rank = 0; rank < LONGER_RANKS; rank++) {
        const uint8_t opcode = commonest_opcodes[rank], displaced = opcode_of[rank];
        opcode_of[rank_of[displaced] = rank_of[opcode]] = displaced;
        opcode_of[rank_of[opcode] = rank] = opcode;
    }
}

static void pass_module(void) {
    rank_opcodes();
    pass_text(packed.first_body);
    while (at < packed.code_end)
        pass_sized_body();
    pass_text(packed.size);
}

/* JavaScript writes one of these, and reads the other. */

EXPORTED("module") uint8_t *module_address(void);
uint8_t *module_address(void) {
    return module;
}

EXPORTED("packed") void *packed_address(void);
void *packed_address(void) {
    return &packed;
}

#endif
