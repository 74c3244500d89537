/* The files of this folder are compiled both as C and as OpenCL C, so that host and device agree on
 * layouts and on every rounding. This one gives the two languages the same words. */
#ifndef VC_SHARED_PORTABLE_H
#define VC_SHARED_PORTABLE_H

#ifdef __OPENCL_VERSION__
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
#define VC_GLOBAL global
#define VC_INLINE static inline __attribute__((always_inline))
#define VC_UNROLLED _Pragma("unroll")
#if HAS_FLOAT64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#pragma OPENCL FP_CONTRACT OFF
#else
#include <math.h>
#include <stdint.h>
#define VC_GLOBAL
#define VC_INLINE static inline __attribute__((always_inline))
#define VC_UNROLLED
#define HAS_FLOAT64 1
#endif

/* Goes before a loop that adds up reals. Intel's CPU runtime would vectorise it in another order.
 */
#ifdef __SPIR__
#define VC_SEQUENTIAL _Pragma("clang loop vectorize(disable)")
#else
#define VC_SEQUENTIAL
#endif

/* Goes before a short inner loop whose rounds are the lanes of a vector. GCC would first unroll it,
 * and then vectorise the loop around it, which takes many shuffles. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__OPENCL_VERSION__)
#define VC_VECTORISED _Pragma("GCC unroll 2")
#else
#define VC_VECTORISED
#endif

/* Goes before a loop that a GPU's compiler would spend more time and registers on unrolling than
 * it could ever gain. */
#if (defined(HAS_PTX) && HAS_PTX) || defined(__AMDGCN__) || defined(__SPIR__)
#define VC_ROLLED _Pragma("unroll 1")
#else
#define VC_ROLLED
#endif

#endif
