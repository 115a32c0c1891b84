#include "platform/debugger.h"

// The compiler's test also asks whether Windows saves the registers that the extension needs.
#define SUPPORT(feature, name)                                                                               \
    { name, __builtin_cpu_supports(feature) }

StrList platform_missing_instruction_sets(Arena *arena) {
    const struct {
        const char *name;
        bool is_supported;
    } sets[] = {
        SUPPORT("ssse3", "SSSE3"),
        SUPPORT("sse4.1", "SSE4.1"),
        SUPPORT("sse4.2", "SSE4.2"),
        SUPPORT("popcnt", "POPCNT"),
        SUPPORT("aes", "AES-NI"),
        SUPPORT("avx", "AVX"),
        SUPPORT("avx2", "AVX2"),
        SUPPORT("fma", "FMA"),
        SUPPORT("bmi", "BMI1"),
        SUPPORT("bmi2", "BMI2"),
        SUPPORT("avx512f", "AVX-512"),
        SUPPORT("avx512vnni", "AVX-512 VNNI"),
        SUPPORT("avx512vbmi", "AVX-512 VBMI"),
        SUPPORT("fma4", "FMA4"),
        SUPPORT("xop", "XOP"),
    };
    StrList missing = {0};
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        if (!sets[i].is_supported)
            PUSH(arena, missing, sets[i].name);
    return missing;
}
