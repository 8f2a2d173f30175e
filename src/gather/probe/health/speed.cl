/* Chains of multiply-adds, whose results are exact whether or not the device fuses them.
 * speed.rs computes the same, and puts numbers and types in the place of the names in capitals. */

/* As arguments, p and q are unknown to the compiler and take no register. In registers they cost an H100 a fifth of its speed. */
__kernel void chains_REAL(__global const VECTOR *table, REAL p, REAL q, uint rounds, __global uint *times_right) {
    VECTOR x[CHAINS], y[CHAINS];
#pragma unroll
    for (uint c = 0; c < CHAINS; c++) {
        __global const VECTOR *row = table + 4 * ((get_global_id(0) + c) % ROWS);
        x[c] = row[0];
        y[c] = row[1];
    }
    for (uint round = 0; round < rounds; round++) {
#pragma unroll
        for (uint step = 0; step < STEPS; step++) {
#pragma unroll
            for (uint c = 0; c < CHAINS; c++) {
                x[c] = y[c] * p + x[c];
                y[c] = x[c] * q + y[c];
            }
        }
    }
    uint is_right = 1;
#pragma unroll
    for (uint c = 0; c < CHAINS; c++) {
        __global const VECTOR *row = table + 4 * ((get_global_id(0) + c) % ROWS);
        is_right &= ALL_LANES((x[c] == row[2]) & (y[c] == row[3]));
    }
    times_right[get_global_id(0)] += is_right;
}
