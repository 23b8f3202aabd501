#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

// Everything in this folder is compiled twice: by nvcc for the GPU and by the host compiler for the CPU.
#ifdef __CUDACC__
#define PITCHLIGHT_KERNEL __host__ __device__ __forceinline__
#define PITCHLIGHT_CALLED __host__ __device__ __attribute__((noinline))
#else
#define PITCHLIGHT_CALLED __attribute__((noinline))
#define PITCHLIGHT_KERNEL inline __attribute__((always_inline))
#endif

// Unrolled loops keep small arrays in registers, and several texture fetches in flight.
#ifdef __CUDA_ARCH__
#define PITCHLIGHT_UNROLL _Pragma("unroll")
#define PITCHLIGHT_PRAGMA(words) _Pragma(#words)
#define PITCHLIGHT_UNROLL_IF(condition) PITCHLIGHT_PRAGMA(unroll((condition) ? 8 : 1))
#elif defined(__CUDACC__)
#define PITCHLIGHT_UNROLL
#define PITCHLIGHT_UNROLL_IF(condition)
#else
#define PITCHLIGHT_UNROLL_IF(condition)
#define PITCHLIGHT_UNROLL _Pragma("GCC unroll 8")
#endif

namespace pitchlight::kernel {

// Both give `b` where `a` is NaN.
PITCHLIGHT_KERNEL float smaller(float a, float b) {
#ifdef __CUDA_ARCH__
  return fminf(a, b);
#else
  return a < b ? a : b;
#endif
}

PITCHLIGHT_KERNEL float larger(float a, float b) {
#ifdef __CUDA_ARCH__
  return fmaxf(a, b);
#else
  return a > b ? a : b;
#endif
}

PITCHLIGHT_KERNEL float clamp(float value, float low, float high) {
  return smaller(larger(value, low), high);
}

PITCHLIGHT_KERNEL int clamp(int value, int low, int high) {
  const int raised = value < low ? low : value;
  return raised > high ? high : raised;
}

// Clamps to 0 and 1, which costs a GPU nothing.
PITCHLIGHT_KERNEL float saturate(float value) {
#ifdef __CUDA_ARCH__
  return __saturatef(value);
#else
  return clamp(value, 0.0f, 1.0f);
#endif
}

// saturate(a * b + c). It is one instruction, which nvcc does not find by itself.
PITCHLIGHT_KERNEL float saturated_sum(float a, float b, float c) {
#ifdef __CUDA_ARCH__
  float sum = 0;
  asm("fma.rn.ftz.sat.f32 %0, %1, %2, %3;" : "=f"(sum) : "f"(a), "f"(b), "f"(c));
  return sum;
#else
  return saturate(a * b + c);
#endif
}

template <class To, class From>
PITCHLIGHT_KERNEL To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// Adding this rounds a float to a whole number and leaves that number in the sum's low bits. On a GPU that is
// eight times as fast as a conversion.
inline constexpr float rounder = 0x1.8p23f;

PITCHLIGHT_KERNEL unsigned whole_number(float rounded) {
  return same_bits<std::uint32_t>(rounded) - 0x4b400000U;
}

PITCHLIGHT_KERNEL float mix(float from, float to, float fraction) {
  return from + (to - from) * fraction;
}

PITCHLIGHT_KERNEL float inverse_sqrt(float value) {
#ifdef __CUDA_ARCH__
  return rsqrtf(value);
#else
  return 1.0f / sqrtf(value);
#endif
}

struct Vec3 {
  float x, y, z;
};

struct Int3 {
  int x, y, z;
};

PITCHLIGHT_KERNEL Vec3 operator+(Vec3 a, Vec3 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
PITCHLIGHT_KERNEL Vec3 operator*(Vec3 a, float b) {
  return {a.x * b, a.y * b, a.z * b};
}
PITCHLIGHT_KERNEL Vec3 operator-(Vec3 a, Vec3 b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
PITCHLIGHT_KERNEL Vec3 operator*(Vec3 a, Vec3 b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}
PITCHLIGHT_KERNEL float dot(Vec3 a, Vec3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
PITCHLIGHT_KERNEL Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
PITCHLIGHT_KERNEL Vec3 mix(Vec3 from, Vec3 to, float fraction) {
  return from + (to - from) * fraction;
}
PITCHLIGHT_KERNEL float length(Vec3 a) {
  return sqrtf(dot(a, a));
}

inline constexpr float shortest_square = 1e-8f;

// Zero for a vector that is NaN, or so short that it is only rounding.
PITCHLIGHT_KERNEL Vec3 unit(Vec3 a) {
  const float square = dot(a, a);
  return square > shortest_square && square < 1e37f ? a * inverse_sqrt(square) : Vec3{};
}

PITCHLIGHT_KERNEL Vec3 centre_of(Int3 texel) {
  return {static_cast<float>(texel.x) + 0.5f, static_cast<float>(texel.y) + 0.5f,
          static_cast<float>(texel.z) + 0.5f};
}

// Central differences over two voxels, in index space.
template <class Fetch>
PITCHLIGHT_KERNEL Vec3 differences_of(const Fetch& at, Vec3 p) {
  return {at({p.x + 1, p.y, p.z}) - at({p.x - 1, p.y, p.z}),
          at({p.x, p.y + 1, p.z}) - at({p.x, p.y - 1, p.z}),
          at({p.x, p.y, p.z + 1}) - at({p.x, p.y, p.z - 1})};
}

// What up to four fields have at one point.
template <class Value>
struct Quad {
  Value values[4];
};

template <class Value>
PITCHLIGHT_KERNEL Value value_of(const Quad<Value>& quad, int field) {
  return quad.values[field];
}
template <class Value>
PITCHLIGHT_KERNEL Value value_of(Value alone, int /*field*/) {
  return alone;
}

struct Mat3 {
  Vec3 x, y, z;  // Columns.
};

PITCHLIGHT_KERNEL Vec3 operator*(const Mat3& m, Vec3 v) {
  return m.x * v.x + m.y * v.y + m.z * v.z;
}

PITCHLIGHT_KERNEL Vec3 transpose_times(const Mat3& m, Vec3 v) {
  return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
}

struct Affine {
  Mat3 linear;
  Vec3 offset;

  PITCHLIGHT_KERNEL Vec3 operator()(Vec3 point) const { return linear * point + offset; }
};

// A colour and how much of it there is. The colour is multiplied by the amount.
struct alignas(16) Tint {
  Vec3 colour;
  float amount;
};

PITCHLIGHT_KERNEL Tint operator+(Tint a, Tint b) {
  return {a.colour + b.colour, a.amount + b.amount};
}
PITCHLIGHT_KERNEL Tint operator*(Tint a, float b) {
  return {a.colour * b, a.amount * b};
}

}  // namespace pitchlight::kernel
