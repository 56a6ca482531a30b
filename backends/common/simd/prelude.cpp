#include "backends/common/simd/prelude.hpp"

#include <crosslane/detail/lifetime.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace crosslane::simd {
namespace {

constexpr std::string_view types_text = R"(
typedef signed char i8; typedef short i16; typedef int i32; typedef long long i64;
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32;
typedef unsigned long long u64; typedef float f32;
#define VECTOR(T, n) T __attribute__((vector_size(sizeof(T) * (n))))
#define INLINE static inline __attribute__((always_inline))
#define COLD static __attribute__((noinline))
// Integers of 8 and 16 bits are held in lanes of 32.
typedef VECTOR(i32, W) vi32; typedef VECTOR(u32, W) vu32; typedef VECTOR(f32, W) vf32;
typedef VECTOR(i64, W) vi64; typedef VECTOR(u64, W) vu64; typedef VECTOR(MASK_LANE, W) mask;
template <int... L> struct Lanes {};
template <class To, class From> INLINE To bits_as(From x) { To y; __builtin_memcpy(&y, &x, sizeof y); return y; }
)";

constexpr std::string_view masks_text = R"(
#if MASK_BYTES == 64 && __has_builtin(__builtin_ia32_cvtd2mask512)
INLINE u32 signs(mask m) { return __builtin_ia32_cvtd2mask512((VECTOR(i32, 16))m); }
#elif MASK_BYTES == 32 && defined(__AVX__)
INLINE u32 signs(mask m) { return __builtin_ia32_movmskps256((VECTOR(f32, 8))m); }
#elif MASK_BYTES == 16 && defined(__SSE__)
INLINE u32 signs(mask m) { return __builtin_ia32_movmskps((VECTOR(f32, 4))m); }
#else
INLINE u32 signs(mask m) {
  u32 bits = 0;
  for (int k = 0; k < MASK_BYTES / 4; ++k) bits |= ((VECTOR(i32, MASK_BYTES / 4))m)[k] & 1 << k;
  return bits;
}
#endif
INLINE bool any(mask m) { return signs(m) != 0; }
INLINE bool all(mask m) { return signs(m) == (1u << MASK_BYTES / 4) - 1; }
template <class V> INLINE mask truth(V v) { return __builtin_convertvector(v, mask); }
template <class V> INLINE V blend(mask m, V a, V b) { return __builtin_convertvector(m, decltype(a < b)) < 0 ? a : b; }
template <class V, class T> INLINE V splat(T x) { return (decltype(+V{}[0]))x - V{}; }
template <class V, class T> INLINE V ramp(T base, i64 stride) { return splat<V>(base) + V{LANES} * splat<V>(stride); }
INLINE bool is_small(i64 x) { return x > -(1 << 30) && x < (1 << 30); }
)";

constexpr std::string_view memory_text = R"(
template <class V, class T, class I, int... L> INLINE V gather(const T* p, I at, Lanes<L...>) { return V{p[at[L]]...}; }
template <class V, class T, class I> COLD V gather_some(const T* p, I at, mask m) {
  V v{};
  for (int k = 0; k < W; ++k) if (m[k]) v[k] = p[at[k]];
  return v;
}
// The inactive lanes take the place of an active one, which is safe to read.
template <class I> INLINE I active_places(I at, mask m) {
  return blend(m, at, splat<I>(at[__builtin_ctz(signs(m)) / (MASK_BYTES / W / 4)]));
}
template <class V, class T, class I> INLINE void scatter(T* p, I at, V v) { for (int k = 0; k < W; ++k) p[at[k]] = v[k]; }
template <class V, class T, class I> COLD void scatter_some(T* p, I at, V v, mask m) {
  for (int k = 0; k < W; ++k) if (m[k]) p[at[k]] = v[k];
}

template <class V, class T> INLINE V load_run(const T* p) {
  typedef VECTOR(T, W) Stored;
  Stored stored;
  __builtin_memcpy(&stored, p, sizeof stored);
  return __builtin_convertvector(stored, V);
}
template <class V, class T> INLINE void store_run(T* p, V v) {
  typedef VECTOR(T, W) Stored;
  const Stored stored = __builtin_convertvector(v, Stored);
  __builtin_memcpy(p, &stored, sizeof stored);
}
// GCC converts small vectors lane by lane.
#if W == 8 && __has_builtin(__builtin_ia32_pmovzxbd256)
typedef VECTOR(char, 16) bytes; typedef VECTOR(i16, 8) shorts;
INLINE bytes load_8(const void* p) { i64 x; __builtin_memcpy(&x, p, 8); return (bytes)(VECTOR(i64, 2)){x, 0}; }
INLINE shorts load_16(const void* p) { shorts x; __builtin_memcpy(&x, p, 16); return x; }
INLINE shorts pack(vi32 v) {
  return __builtin_ia32_packusdw128(__builtin_shufflevector(v, v, 0, 1, 2, 3), __builtin_shufflevector(v, v, 4, 5, 6, 7));
}
template <> inline vi32 load_run(const u8* p) { return __builtin_ia32_pmovzxbd256(load_8(p)); }
template <> inline vi32 load_run(const i8* p) { return __builtin_ia32_pmovsxbd256(load_8(p)); }
template <> inline vi32 load_run(const u16* p) { return __builtin_ia32_pmovzxwd256(load_16(p)); }
template <> inline vi32 load_run(const i16* p) { return __builtin_ia32_pmovsxwd256(load_16(p)); }
template <> inline void store_run(u8* p, vi32 v) {
  const i64 x = ((VECTOR(i64, 2))__builtin_ia32_packuswb128(pack(v), shorts{}))[0];
  __builtin_memcpy(p, &x, 8);
}
template <> inline void store_run(u16* p, vi32 v) { const shorts x = pack(v); __builtin_memcpy(p, &x, 16); }
#elif W == 16 && __has_builtin(__builtin_ia32_pmovzxbd512_mask)
template <> inline vi32 load_run(const u8* p) {
  VECTOR(char, 16) x;
  __builtin_memcpy(&x, p, 16);
  return __builtin_ia32_pmovzxbd512_mask(x, vi32{}, 0xffff);
}
template <> inline vi32 load_run(const u16* p) {
  VECTOR(i16, 16) x;
  __builtin_memcpy(&x, p, 32);
  return __builtin_ia32_pmovzxwd512_mask(x, vi32{}, 0xffff);
}
template <> inline void store_run(u8* p, vi32 v) {
  const auto x = __builtin_ia32_pmovdb512_mask(v, (VECTOR(char, 16)){}, 0xffff);
  __builtin_memcpy(p, &x, 16);
}
template <> inline void store_run(u16* p, vi32 v) {
  const auto x = __builtin_ia32_pmovdw512_mask(v, (VECTOR(i16, 16)){}, 0xffff);
  __builtin_memcpy(p, &x, 32);
}
#endif

// Takes the lanes that the K-th vector from p holds. The last vector ends with the last lane.
template <int S, int K, class V, class T, int... L> INLINE V pick(const T* p, V v, Lanes<L...> lanes) {
  constexpr int start = K * W < (W - 1) * (S - 1) ? K * W : (W - 1) * (S - 1);
  v = __builtin_shufflevector(v, load_run<V>(p + start), (L * S >= K * W && L * S < start + W ? W + L * S - start : L)...);
  if constexpr (K + 1 < S) return pick<S, K + 1>(p, v, lanes);
  return v;
}
template <class V, int... L> INLINE V reversed(V v, Lanes<L...>) { return __builtin_shufflevector(v, v, (W - 1 - L)...); }

#if W == 8 && defined(__AVX2__)
#define SHUFFLE_BYTES __builtin_ia32_pshufb256
#elif W == 16 && defined(__AVX512BW__) && defined(__clang__)
#define SHUFFLE_BYTES __builtin_ia32_pshufb512
#elif W == 16 && defined(__AVX512BW__)
#define SHUFFLE_BYTES(x, places) __builtin_ia32_pshufb512_mask(x, places, x, -1)
#endif
#ifdef SHUFFLE_BYTES
// Bytes 3 or 4 apart. Each four lanes come from one load of 16, so no shuffle crosses those.
template <int S> constexpr int piece_start(int piece) { return piece < W / 4 - 1 ? 4 * S * piece : (W - 1) * S - 15; }
template <int S, int K, int N> INLINE auto pieces(const u8* p) {
  if constexpr (N == 1) {
    VECTOR(i32, 4) x;
    __builtin_memcpy(&x, p + piece_start<S>(K), 16);
    return x;
  } else {
    const auto low = pieces<S, K, N / 2>(p), high = pieces<S, K + N / 2, N / 2>(p);
    if constexpr (N == 2) return __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
    else return __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  }
}
template <int S, int... L> INLINE vi32 pick_bytes(const u8* p, Lanes<L...>) {
  const vi32 places{(L * S - piece_start<S>(L / 4) - 256)...};
  typedef VECTOR(char, 4 * W) Bytes;
  const Bytes loaded = (Bytes)pieces<S, 0, W / 4>(p);
  return (vi32)SHUFFLE_BYTES(loaded, (Bytes)places);
}
#endif

// Loads and stores of elements of 4 and 8 bytes that the CPU masks by itself.
#ifdef __AVX2__
template <class T> constexpr bool has_masks = sizeof(T) >= 4 && sizeof(T) * W >= 16;
#ifdef __clang__
#define GATHER(gcc, clang) __builtin_ia32_##clang
#else
#define GATHER(gcc, clang) __builtin_ia32_##gcc
#endif
// GCC wants even a discarded statement's builtins declared.
#ifdef __AVX512DQ__
#define WITH_512(statement) statement
#else
#define WITH_512(statement)
#endif
#define BY_SIZE(V, T, d16, q8, d8, q4, d4, q2) \
  typedef VECTOR(i32, W) D; typedef VECTOR(i64, W) Q; \
  const auto k = __builtin_convertvector(m, decltype(V{} < V{})); \
  if constexpr (sizeof(T) == 4) { BY_LANES(d16, d8, d4, ) } else { BY_LANES(, WITH_512(q8), q4, q2) }
#if W == 16
#define BY_LANES(w16, w8, w4, w2) w16;
#elif W == 8
#define BY_LANES(w16, w8, w4, w2) w8;
#elif W == 4
#define BY_LANES(w16, w8, w4, w2) w4;
#else
#define BY_LANES(w16, w8, w4, w2) w2;
#endif
template <class V, class T> INLINE V load_some(const T* p, mask m) {
  BY_SIZE(V, T, return (V)__builtin_ia32_loaddqusi512_mask((const int*)p, D{}, __builtin_ia32_cvtd2mask512((D)k)),
          return (V)__builtin_ia32_loaddqudi512_mask((const i64*)p, Q{}, __builtin_ia32_cvtq2mask512((Q)k)),
          return (V)__builtin_ia32_maskloadd256((const D*)p, (D)k), return (V)__builtin_ia32_maskloadq256((const Q*)p, (Q)k),
          return (V)__builtin_ia32_maskloadd((const D*)p, (D)k), return (V)__builtin_ia32_maskloadq((const Q*)p, (Q)k))
}
template <class V, class T> INLINE void store_some(T* p, V v, mask m) {
  BY_SIZE(V, T, __builtin_ia32_storedqusi512_mask((int*)p, (D)v, __builtin_ia32_cvtd2mask512((D)k)),
          __builtin_ia32_storedqudi512_mask((i64*)p, (Q)v, __builtin_ia32_cvtq2mask512((Q)k)),
          __builtin_ia32_maskstored256((D*)p, (D)k, (D)v), __builtin_ia32_maskstoreq256((Q*)p, (Q)k, (Q)v),
          __builtin_ia32_maskstored((D*)p, (D)k, (D)v), __builtin_ia32_maskstoreq((Q*)p, (Q)k, (Q)v))
}
template <class T, class I> constexpr bool has_gathers = sizeof(T) >= 4 && W >= 4 && __is_same(I, vi32);
template <class V, class T, class I> INLINE V gather_masked(const T* p, I at, mask m) {
  BY_SIZE(V, T, return (V)__builtin_ia32_gathersiv16si(D{}, p, at, __builtin_ia32_cvtd2mask512((D)k), 4),
          return (V)__builtin_ia32_gathersiv8di(Q{}, p, at, __builtin_ia32_cvtq2mask512((Q)k), 8),
          return (V)GATHER(gathersiv8si, gatherd_d256)(D{}, (const int*)p, at, (D)k, 4),
          return (V)GATHER(gathersiv4di, gatherd_q256)(Q{}, (const i64*)p, at, (Q)k, 8),
          return (V)GATHER(gathersiv4si, gatherd_d)(D{}, (const int*)p, at, (D)k, 4), )
}
#else
template <class T> constexpr bool has_masks = false;
template <class T, class I> constexpr bool has_gathers = false;
template <class V, class T> V load_some(const T* p, mask m);
template <class V, class T> void store_some(T* p, V v, mask m);
template <class V, class T, class I> V gather_masked(const T* p, I at, mask m);
#endif

template <class V, int S, class T> INLINE V load(const T* p) {
#ifdef SHUFFLE_BYTES
  if constexpr (__is_same(T, u8) && (S == 3 || S == 4)) return pick_bytes<S>(p, Lanes<LANES>{});
#endif
  if constexpr (S == 1) return load_run<V>(p);
  else if constexpr (S == -1) return reversed(load_run<V>(p - (W - 1)), Lanes<LANES>{});
  else if constexpr (S >= 2 && S <= 4) return pick<S, 0>(p, V{}, Lanes<LANES>{});
  else return gather<V>(p, ramp<vi32>(0, S), Lanes<LANES>{});
}
template <class V, int S, class T> INLINE V load(const T* p, mask m) {
  if constexpr (S == 1 && has_masks<T>) return load_some<V>(p, m);
  else return __builtin_expect(all(m), 1) ? load<V, S>(p) : gather_some<V>(p, ramp<vi32>(0, S), m);
}
template <class V, class T, class I> INLINE V load_at(const T* p, I at) {
// The instruction is no faster than single loads, on AMD's CPUs or Intel's.
  return gather<V>(p, at, Lanes<LANES>{});
}
template <class V, class T, class I> INLINE V load_at(const T* p, I at, mask m) {
  if constexpr (has_gathers<T, I>) return gather_masked<V>(p, at, m);
  else return load_at<V>(p, active_places(at, m));
}
template <int S, class V, class T, int... L> INLINE void store_apart(T* p, V v, Lanes<L...>) { ((p[L * S] = v[L]), ...); }
INLINE i32 word_at(const void* p) { i32 x; __builtin_memcpy(&x, p, 4); return x; }
template <class I, int... L> INLINE vi32 gather_words(const char* p, I at, Lanes<L...>) { return vi32{word_at(p + at[L])...}; }
// Byte K of the four at each place.
template <int K, class T, class I> INLINE vi32 byte_of_words(const T* p, I at) {
  const vi32 words = gather_words((const char*)p, at, Lanes<LANES>{});
  return T(-1) < 0 ? words << (24 - 8 * K) >> 24 : words >> 8 * K & 255;
}
template <int S, class V, class T> INLINE void store(T* p, V v) {
  if constexpr (S == 1) store_run(p, v);
  else if constexpr (S == -1) store_run(p - (W - 1), reversed(v, Lanes<LANES>{}));
  else store_apart<S>(p, v, Lanes<LANES>{});
}
template <int S, class V, class T> INLINE void store(T* p, V v, mask m) {
  if constexpr (S == 1 && has_masks<T> && sizeof(V) == 64) store_some(p, v, m);
  else if (__builtin_expect(all(m), 1)) store<S>(p, v);
  else if constexpr (S == 1 && has_masks<T>) store_some(p, v, m);
  else scatter_some(p, ramp<vi32>(0, S), v, m);
}
template <class V, class T, int... L> INLINE void store_pairs(T* p, V a, V b, Lanes<L...>) {
  store_run(p, __builtin_shufflevector(a, b, (L / 2 + L % 2 * W)...));
  store_run(p + W, __builtin_shufflevector(a, b, (W / 2 + L / 2 + L % 2 * W)...));
}
template <class V, class T> INLINE void store_pairs(T* p, V a, V b, mask m = ~mask{}) {
  if (__builtin_expect(all(m), 1)) return store_pairs(p, a, b, Lanes<LANES>{});
  scatter_some(p, ramp<vi32>(0, 2), a, m);
  scatter_some(p + 1, ramp<vi32>(0, 2), b, m);
}

// Each lane's 16 bytes, as a vector for each of their elements. Shuffles stay within 16 bytes.
template <class V> constexpr int per_block = 16 / sizeof(V{}[0]);
template <class V> struct Blocks { V at[per_block<V>]; };
template <int H, class V, int... L> INLINE V zip(V a, V b, Lanes<L...>) {
  constexpr int N = per_block<V>;
  return __builtin_shufflevector(a, b, (L / N * N + H * N / 2 + L % N / 2 + L % 2 * W)...);
}
template <class V> INLINE Blocks<V> zipped(Blocks<V> x) {
  constexpr Lanes<LANES> all;
  if constexpr (per_block<V> == 2) return {{zip<0>(x.at[0], x.at[1], all), zip<1>(x.at[0], x.at[1], all)}};
  else return {{zip<0>(x.at[0], x.at[2], all), zip<1>(x.at[0], x.at[2], all), zip<0>(x.at[1], x.at[3], all), zip<1>(x.at[1], x.at[3], all)}};
}
template <class V> INLINE Blocks<V> transposed(Blocks<V> x) { return per_block<V> == 2 ? zipped(x) : zipped(zipped(x)); }
// The blocks of lane K and of each N-th after it, COUNT in all.
template <int K, int COUNT, class T, class I> INLINE auto joined(const T* p, I at) {
  if constexpr (COUNT == 1) {
    VECTOR(i64, 2) x;
    __builtin_memcpy(&x, p + at[K], 16);
    return x;
  } else {
    const auto low = joined<K, COUNT / 2>(p, at), high = joined<K + COUNT / 2 * (16 / sizeof(T)), COUNT / 2>(p, at);
    if constexpr (COUNT == 2) return __builtin_shufflevector(low, high, 0, 1, 2, 3);
    else return __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
  }
}
template <class V, class T, class I> INLINE Blocks<V> load_blocks(const T* p, I at) {
  constexpr int N = per_block<V>, C = W / N;
  if constexpr (C == 0) return {{load_at<V>(p, at), load_at<V>(p + 1, at), load_at<V>(p + 2, at), load_at<V>(p + 3, at)}};
  else if constexpr (N == 2) return transposed<V>({{(V)joined<0, C>(p, at), (V)joined<1, C>(p, at)}});
  else return transposed<V>({{(V)joined<0, C>(p, at), (V)joined<1, C>(p, at), (V)joined<2, C>(p, at), (V)joined<3, C>(p, at)}});
}
template <class V, class T, class I> INLINE Blocks<V> load_blocks(const T* p, I at, mask m) { return load_blocks<V>(p, active_places(at, m)); }
template <int K, class V, class T> INLINE void store_block(T* p, V v) {
  if constexpr (per_block<V> == 2) {
    const auto x = __builtin_shufflevector(v, v, 2 * K, 2 * K + 1);
    __builtin_memcpy(p, &x, 16);
  } else {
    const auto x = __builtin_shufflevector(v, v, 4 * K, 4 * K + 1, 4 * K + 2, 4 * K + 3);
    __builtin_memcpy(p, &x, 16);
  }
}
template <class V, class T, class I, int... L> INLINE void store_blocks(T* p, I at, Blocks<V> x, Lanes<L...>) {
  (store_block<L / per_block<V>>(p + at[L], x.at[L % per_block<V>]), ...);
}
template <class V, class T, class I> INLINE void store_blocks(T* p, I at, Blocks<V> x, mask m = ~mask{}) {
  if constexpr (W >= per_block<V>) {
    if (__builtin_expect(all(m), 1)) return store_blocks(p, at, transposed(x), Lanes<LANES>{});
  }
#pragma GCC unroll 4
  for (int k = 0; k < per_block<V>; ++k) scatter_some(p + k, at, x.at[k], m);
}

// A store past the cache, at a multiple of 16 bytes.
template <class V, class T> INLINE void stream(T* p, V v) {
#if __has_builtin(__builtin_ia32_movntdq) || (defined(__SSE2__) && __has_builtin(__builtin_nontemporal_store))
  typedef VECTOR(i64, 2) Part;
  Part parts[sizeof(V) / 16];
  __builtin_memcpy(parts, &v, sizeof v);
#pragma GCC unroll 4
  for (unsigned k = 0; k < sizeof(V) / 16; ++k) {
#if __has_builtin(__builtin_ia32_movntdq)
    __builtin_ia32_movntdq((Part*)p + k, parts[k]);
#else
    __builtin_nontemporal_store(parts[k], (Part*)p + k);
#endif
  }
#else
  store_run(p, v);
#endif
}
INLINE void end_streaming() {
#ifdef __SSE2__
  __builtin_ia32_sfence();
#endif
}
)";

constexpr std::string_view atomics_text = R"(
template <class T, class X> INLINE T add_unlocked(T* p, X x) {
  const T earlier = *p;
  *p = earlier + x;
  return earlier;
}
template <class T> INLINE T swap_if(T* p, T expected, T desired) {
  __atomic_compare_exchange_n(p, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}
template <bool least, class T> INLINE T keep_extreme(T* p, T x) {
  T seen = __atomic_load_n(p, __ATOMIC_RELAXED);
  while ((least ? x < seen : x > seen) && !__atomic_compare_exchange_n(p, &seen, x, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {}
  return seen;
}
)";

constexpr std::string_view math_text = R"(
template <class V> INLINE V square_root(V x) {
  for (int k = 0; k < W; ++k) x[k] = sizeof(x[k]) == 4 ? __builtin_sqrtf(x[k]) : __builtin_sqrt(x[k]);
  return x;
}
template <class V> INLINE V fused(V a, V b, V c) {
  for (int k = 0; k < W; ++k) c[k] = sizeof(c[k]) == 4 ? __builtin_fmaf(a[k], b[k], c[k]) : __builtin_fma(a[k], b[k], c[k]);
  return c;
}
#if W == 16 && __has_builtin(__builtin_ia32_sqrtps512_mask)
INLINE vf32 square_root(vf32 x) { return __builtin_ia32_sqrtps512_mask(x, x, -1, 4); }
#elif W == 8 && __has_builtin(__builtin_ia32_sqrtps256)
INLINE vf32 square_root(vf32 x) { return __builtin_ia32_sqrtps256(x); }
#endif
#if W == 16 && __has_builtin(__builtin_ia32_vfmaddps512_mask)
INLINE vf32 fused(vf32 a, vf32 b, vf32 c) { return __builtin_ia32_vfmaddps512_mask(a, b, c, -1, 4); }
#elif W == 8 && defined(__FMA__) && __has_builtin(__builtin_ia32_vfmaddps256)
INLINE vf32 fused(vf32 a, vf32 b, vf32 c) { return __builtin_ia32_vfmaddps256(a, b, c); }
#endif

typedef VECTOR(u64, W / 2) pairs;
// The whole products of the even lanes.
INLINE pairs multiply_even(pairs a, pairs b) {
#if W == 16 && defined(__AVX512F__) && __has_builtin(__builtin_ia32_pmuludq512_mask)
  return (pairs)__builtin_ia32_pmuludq512_mask((vi32)a, (vi32)b, (VECTOR(i64, 8))a, -1);
#elif W == 8 && defined(__AVX2__) && __has_builtin(__builtin_ia32_pmuludq256)
  return (pairs)__builtin_ia32_pmuludq256((vi32)a, (vi32)b);
#elif W == 4 && defined(__SSE2__) && __has_builtin(__builtin_ia32_pmuludq128)
  return (pairs)__builtin_ia32_pmuludq128((vi32)a, (vi32)b);
#else
  return (a & 0xffffffff) * (b & 0xffffffff);
#endif
}
INLINE vu32 multiply_high(vu32 a, vu32 b) {
  const pairs even = multiply_even((pairs)a, (pairs)b), odd = multiply_even((pairs)a >> 32, (pairs)b >> 32);
  return (vu32)(even >> 32 | (odd & 0xffffffff00000000));
}

INLINE vf32 rsqrt_estimate(vf32 x) {
#if W == 16 && defined(__AVX512F__)
  return __builtin_ia32_rsqrt14ps512_mask(x, x, -1);
#elif W == 8 && defined(__AVX__)
  return __builtin_ia32_rsqrtps256(x);
#elif W == 4 && defined(__SSE__)
  return __builtin_ia32_rsqrtps(x);
#else
  return 1.0f / square_root(x);
#endif
}
// One step of Newton's method.
INLINE vf32 fast_rsqrt(vf32 x) {
  const vf32 y = rsqrt_estimate(x);
  return (y * 0.5f) * (3.0f - (x * y) * y);
}

// The compilers' builtins for these differ. The instruction would keep a NaN's sign and digits.
#ifdef __F16C__
#define UNPACK_HALF(x, packed) asm("vcvtph2ps %1, %0" : "=v"(x) : "v"(packed))
#define PACK_HALF(packed, x) asm("vcvtps2ph $0, %1, %0" : "=v"(packed) : "v"(x))
INLINE f32 unpack_half(u16 bits) { VECTOR(f32, 4) x; UNPACK_HALF(x, (VECTOR(i32, 4)){bits}); return x[0]; }
INLINE u16 pack_half(f32 x) { VECTOR(u16, 8) packed; PACK_HALF(packed, (VECTOR(f32, 4)){x}); return x != x ? 0x7fff : packed[0]; }
#if W >= 4
typedef VECTOR(u16, W < 8 ? 8 : W) halves;
INLINE vf32 unpack_half(vi32 bits) { halves packed{}; store_run((u16*)&packed, bits); vf32 x; UNPACK_HALF(x, packed); return x; }
INLINE vi32 pack_half(vf32 x) { halves packed; PACK_HALF(packed, x); return x != x ? splat<vi32>(0x7fff) : load_run<vi32>((const u16*)&packed); }
#endif
#endif

)";

}  // namespace

const emit::ExpressionDialect& scalar_dialect() {
  using emit::all_types;
  using emit::long_types;
  using emit::types;
  using ir::AtomicOp;
  using ir::Op;
  using ir::Type;
  static const auto& table = detail::lasting(emit::ExpressionDialect{
      .type_names = {"bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"},
      .long_suffix = "ll",
      .math_function = "__builtin_{0}{f}",
      .operations =
          {
              {Op::bit_cast, all_types, "bits_as<{T}>({0})"},
              {Op::popcount, all_types, "__builtin_popcountll({0})"},
              {Op::count_leading_zeros, long_types, "{0} == 0 ? 64 : __builtin_clzll({0})"},
              {Op::count_leading_zeros, all_types, "{0} == 0 ? 32 : __builtin_clz({0})"},
              {Op::multiply_high, long_types, "(unsigned __int128){0} * {1} >> 64"},
              {Op::multiply_high, all_types, "(u64){0} * {1} >> 32"},
              {Op::rsqrt, all_types, "1 / __builtin_sqrt{f}({0})"},
              {Op::fast_rsqrt, types(Type::f32), "1 / __builtin_sqrtf({0})"},
              {Op::rsqrt_estimate, types(Type::f32), "1 / __builtin_sqrtf({0})"},
          },
      .atomics =
          {
              {AtomicOp::load, all_types, "__atomic_load_n({0}, __ATOMIC_RELAXED)"},
              {AtomicOp::exchange, all_types, "__atomic_exchange_n({0}, {1}, __ATOMIC_RELAXED)"},
              {AtomicOp::compare_exchange, all_types, "swap_if<{T}>({0}, {1}, {2})"},
              {AtomicOp::add, all_types, "__atomic_fetch_add({0}, {1}, __ATOMIC_RELAXED)"},
              {AtomicOp::min, all_types, "keep_extreme<true, {T}>({0}, {1})"},
              {AtomicOp::max, all_types, "keep_extreme<false, {T}>({0}, {1})"},
              {AtomicOp::bit_and, all_types, "__atomic_fetch_and({0}, {1}, __ATOMIC_RELAXED)"},
              {AtomicOp::bit_or, all_types, "__atomic_fetch_or({0}, {1}, __ATOMIC_RELAXED)"},
              {AtomicOp::bit_xor, all_types, "__atomic_fetch_xor({0}, {1}, __ATOMIC_RELAXED)"},
          },
      .local_id = "local_id",
      .group_id = "group_{1}",
  });
  return table;
}

std::string_view vector_quotient() {
  return R"(
// No CPU divides vectors of integers, and a double holds the quotient closely enough.
INLINE vi32 quotient(vi32 a, vi32 b) {
  typedef VECTOR(double, W) Wide;
  return __builtin_convertvector(__builtin_convertvector(a, Wide) / __builtin_convertvector(b, Wide), vi32);
}
)";
}

std::string prelude(int lanes, int mask_bytes) {
  std::vector<int> numbers(static_cast<std::size_t>(lanes));
  std::iota(numbers.begin(), numbers.end(), 0);
  const std::string for_scalars = fmt::format(
      "#define W {}\n#define LANES {}\n#define MASK_LANE i{}\n#define MASK_BYTES {}{}{}", lanes,
      fmt::join(numbers, ", "), 8 * mask_bytes, lanes * mask_bytes, types_text, atomics_text);
  return lanes == 1 ? for_scalars
                    : fmt::format("{}{}{}{}", for_scalars, masks_text, memory_text, math_text);
}

}  // namespace crosslane::simd
