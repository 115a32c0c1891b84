#include "base/text.h"
#include "base/unicode.h"
#include "platform/system.h"

enum { TYPE_STRING = 1, TYPE_EXPAND_STRING = 2, TYPE_DWORD = 4, TYPE_MULTI_STRING = 7, TYPE_QWORD = 11 };

static const char *join_strings(Arena *arena, Bytes data) {
    StrList strings = {0};
    for (size_t offset = 0; bytes_u16(data, offset); offset += 2) {
        PUSH(arena, strings, unicode_from_utf16(arena, bytes_from(data, offset)));
        while (bytes_u16(data, offset))
            offset += 2;
    }
    return str_join(arena, strings, "\n");
}

RegistryValue registry_value_decode(Arena *arena, const char *name, uint32_t type, Bytes data) {
    switch (type) {
    case TYPE_STRING:
        return (RegistryValue){name, REGISTRY_STRING, unicode_from_utf16(arena, data)};
    case TYPE_EXPAND_STRING:
        return (RegistryValue){name, REGISTRY_EXPAND_STRING, unicode_from_utf16(arena, data)};
    case TYPE_MULTI_STRING:
        return (RegistryValue){name, REGISTRY_STRINGS, join_strings(arena, data)};
    case TYPE_DWORD:
    case TYPE_QWORD: {
        unsigned long long number = type == TYPE_DWORD ? bytes_u32(data, 0) : bytes_u64(data, 0);
        return (RegistryValue){name, REGISTRY_NUMBER, str_format(arena, "%llu", number)};
    }
    default:
        return (RegistryValue){name, REGISTRY_OTHER, ""};
    }
}
