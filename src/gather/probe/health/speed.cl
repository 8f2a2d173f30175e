/* Chains of multiply-adds, whose results are exact whether or not the device fuses them.
 * speed.rs computes the same, and puts numbers and types in the place of the names in capitals. */

__kernel void chains_REAL(__global const VECTOR *table, uint four, uint rounds, __global uint *times_right) {
    /* The compiler must not know these two. */
    REAL p = (REAL)four, q = p * (REAL)-0.0625f;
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
