#include "hosts/spares.h"

#include "base/path.h"

static const char SYSTEM_WORDS[] = " linux linuxmusl glibc musl darwin osx macos mac android freebsd unix ";
static const char PROCESSOR_WORDS[] =
    " win win32 win64 windows msvc gnu x86 x64 32 64 ia32 i386 i686 amd64 arm "
    "arm32 arm64 arm64ec aarch64 armv6 armv7 ";

struct Spares {
    Hosts *hosts;
    const char *folder;
    StrList files;
    Map twins; // A path without its platform -> StrList. Made when first needed.
};

typedef struct Neutral {
    const char *text;
    bool names_system, names_processor;
} Neutral;

static Neutral without_platform(const Spares *spares, const char *path) {
    Arena *arena = spares->hosts->arena;
    Neutral neutral = {0};
    StrList words = {0};
    for (const char *at = path + strlen(spares->folder); *at;) {
        size_t length = strcspn(at, "\\/-_.+ ");
        const char *word = str_format(arena, " %.*s ", (int)length, at);
        if (str_find_nocase(SYSTEM_WORDS, word))
            neutral.names_system = true;
        else if (str_find_nocase(PROCESSOR_WORDS, word))
            neutral.names_processor = true;
        else if (length)
            PUSH(arena, words, word);
        at += length + (at[length] != 0);
    }
    neutral.text = str_join(arena, words, "");
    return neutral;
}

static StrList twins_of(Spares *spares, Neutral neutral) {
    Arena *arena = spares->hosts->arena;
    if (!spares->twins.entries.count) {
        EACH (file, spares->files) {
            const char *key = without_platform(spares, *file).text;
            StrList *twins = MAP_OBTAIN(arena, &spares->twins, key, StrList);
            PUSH(arena, *twins, *file);
        }
    }
    return *(const StrList *)map_get(&spares->twins, neutral.text);
}

bool spares_is_for_elsewhere(Spares *spares, const char *path, const Attempt *attempt) {
    Hosts *hosts = spares->hosts;
    Outcome outcome = loader_probe(hosts->loader, &attempt->process, path);
    bool is_other_arch = outcome == OUTCOME_OTHER_BITNESS || outcome == OUTCOME_OTHER_PROCESSOR;
    if (!is_other_arch && outcome != OUTCOME_DAMAGED)
        return false;
    Neutral neutral = without_platform(spares, path);
    if (!neutral.names_system && !(is_other_arch && neutral.names_processor))
        return false;
    StrList twins = twins_of(spares, neutral);
    EACH (twin, twins) {
        Attempt other;
        if (!hosts_attempt_for_file(hosts, *twin, spares->folder, &other) &&
            loader_probe(hosts->loader, &other.process, *twin) == OUTCOME_FOUND)
            return true;
    }
    return false;
}

Spares *spares_among(Hosts *hosts, const char *folder, StrList files) {
    Spares *spares = NEW(hosts->arena, Spares);
    *spares = (Spares){.hosts = hosts, .folder = folder, .files = files};
    return spares;
}

bool spares_is_optional(Machine *machine, const char *path) {
    const Table *table = machine_table(machine, "optional-plugins.tsv");
    EACH (row, table->rows)
        if (str_matches(path_name(path), table_field(table, *row, "file")) &&
            str_matches(path_name(path_parent(machine->arena, path)), table_field(table, *row, "folder")))
            return true;
    return false;
}
