#include "diagnose/advice.h"

#include "base/path.h"
#include "base/quote.h"

static bool uses_added_folders(const Attempt *attempt) {
    uint32_t flags =
        attempt->request.flags & LOAD_SEARCH_ANY ? attempt->request.flags : attempt->process.default_flags;
    return flags & (LOAD_SEARCH_USER_DIRS | LOAD_SEARCH_DEFAULT_DIRS);
}

static Fix advise_python(Arena *arena, const Finding *finding, const char *copy) {
    const char *folder = quote_python(arena, path_parent(arena, copy));
    if (finding->dependency->outcome == OUTCOME_FOUND)
        return (Fix){.summary = "Load the right copy first, before any other import.",
                     .command = str_format(arena, "ctypes.WinDLL(%s)", quote_python(arena, copy))};
    if (uses_added_folders(finding->attempt) && !finding->dependency->is_deferred)
        return (Fix){.summary = "Run this before the import.",
                     .command = str_format(arena, "os.add_dll_directory(%s)", folder)};
    return (Fix){
        .summary = "Run this before the import. This load follows PATH, and ignores os.add_dll_directory.",
        .command = str_format(arena, "os.environ[\"PATH\"] = %s + \";\" + os.environ[\"PATH\"]", folder)};
}

void advise_best_copy(Diagnosis *diagnosis, Finding *finding) {
    Arena *arena = diagnosis->arena;
    const char *copy = finding->copies.items[0].path;
    SearchOrder order = finding->dependency->order;
    const char *home = order.count ? order.items[0].path : NULL;
    if (finding->attempt->python) {
        finding_add_fix(arena, finding, advise_python(arena, finding, copy));
    } else if (home && !machine_is_in_windows_folder(diagnosis->machine, home)) {
        finding_add_fix(
            arena, finding,
            (Fix){
                .summary =
                    str_format(arena, "Put that copy of %s where it is looked for first.", finding->subject),
                .command = str_format(arena, "copy %s %s", quote_cmd(arena, copy), quote_cmd(arena, home))});
    }
}
