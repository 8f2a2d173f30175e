/* Integers, atomics, local memory and images. arithmetic.rs computes the same, and defines the macros. */

__kernel void integers(__global const uint *in, __global uint *out) {
    uint a = in[get_global_id(0)], b = in[get_global_id(0) ^ 1];
    uint result = a * b + mul_hi(a, b) + rotate(a, b) + a / (b >> 12 | 1u) + a % (b | 1u) + clz(a) + (uint)((int)a >> 7);
#if HAS_LONG
    result += (uint)(upsample(a, b) * upsample(b, a) / (a | 1ul) >> 9);
#endif
    out[get_global_id(0)] = result;
}

/* Each group adds up in local memory, and then all groups add up in the same few places. */
__kernel void atomics(__global const uint *in, __global uint *out) {
    __local uint sum;
    uint value = in[get_global_id(0)];
    if (get_local_id(0) == 0) sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&sum, value);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) atomic_add(&out[0], sum);
    atomic_xor(&out[1 + value % 64], value);
    atomic_max(&out[65 + value % 64], value);
}

/* Each item reads back what another one wrote. */
__kernel void local_memory(__global const uint *in, __global uint *out) {
    __local uint tile[TILE];
    uint seed = in[get_group_id(0)], wrong_bits = 0;
    for (uint i = get_local_id(0); i < TILE; i += get_local_size(0)) tile[i] = (i + seed) * 0x9e3779b1u;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < TILE; i += get_local_size(0))
        wrong_bits |= tile[TILE - 1 - i] ^ (TILE - 1 - i + seed) * 0x9e3779b1u;
    out[get_global_id(0)] = in[get_global_id(0)] ^ wrong_bits;
}

#if HAS_IMAGES
__kernel void paint(__global const uint4 *in, __write_only image2d_t image) {
    int i = get_global_id(0);
    write_imageui(image, (int2)(i % SIDE, i / SIDE), in[i]);
}

__kernel void transpose(__read_only image2d_t image, __global uint4 *out) {
    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    int i = get_global_id(0);
    out[i] = read_imageui(image, nearest, (int2)(i / SIDE, i % SIDE));
}
#endif

__kernel void count_launch(__global uint *counter) {
    if (get_global_id(0) == 0) *counter += 1;
}
