/* Fills memory with a pattern that depends on the address and that no GPU can compress, and checks it.
 * pattern.rs has the same pattern, and defines the macros. */

__constant uint LANES[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* Neighbouring work-items touch neighbouring vectors. */
#define PLACE(k) (first + (uint)(get_group_id(0) * get_local_size(0) * PER_ITEM + get_local_id(0) + (k) * get_local_size(0)))

WORDS pattern(uint place, uint seed, uint inversion) {
    WORDS x = (LOAD_WORDS(0, LANES) + (place * WIDTH + seed)) * 0x9e3779b1u;
    return ((x ^ (x >> 15)) * 0x85ebca6bu) ^ inversion;
}

__kernel void fill(__global WORDS *memory, uint first, uint seed, uint inversion) {
#pragma unroll
    for (uint k = 0; k < PER_ITEM; k++) memory[PLACE(k)] = pattern(PLACE(k), seed, inversion);
}

/* A report holds the number of wrong words, their wrong bits, and then a few samples. */
void note_errors(__global uint *report, WORDS got, WORDS expected, uint block, uint place) {
    uint wrong_bits[WIDTH], words[WIDTH];
    STORE_WORDS(got ^ expected, 0, wrong_bits);
    STORE_WORDS(got, 0, words);
    for (uint lane = 0; lane < WIDTH; lane++) {
        /* Counting every word of a dead chip would make the launch too long. */
        if (wrong_bits[lane] == 0 || report[0] > 1000000u) continue;
        uint number = atomic_inc(&report[0]);
        atomic_or(&report[1], wrong_bits[lane]);
        if (number < SAMPLES) vstore3((uint3)(block, place * WIDTH + lane, words[lane]), number, report + 2);
    }
}

__kernel void verify(__global const WORDS *restrict memory, uint first, uint seed, uint inversion, uint block,
                     __global uint *report) {
    WORDS got[PER_ITEM], wrong_bits = 0;
#pragma unroll
    for (uint k = 0; k < PER_ITEM; k++) {
        got[k] = memory[PLACE(k)];
        wrong_bits |= got[k] ^ pattern(PLACE(k), seed, inversion);
    }
    if (any(wrong_bits != 0)) {
#pragma unroll
        for (uint k = 0; k < PER_ITEM; k++) note_errors(report, got[k], pattern(PLACE(k), seed, inversion), block, PLACE(k));
    }
}
