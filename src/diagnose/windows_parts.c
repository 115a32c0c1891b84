#include "diagnose/windows_parts.h"

#include "base/str.h"
#include "loader/api_sets.h"

// Completes "this is ...".
static const char *windows_name(Arena *arena, const char *version) {
    static const struct {
        const char *first, *name;
    } RELEASES[] = {{"10.0.22000", "Windows 11"},
                    {"10.0", "Windows 10"},
                    {"6.3", "Windows 8.1"},
                    {"6.2", "Windows 8"},
                    {"6.1", "Windows 7"}};
    const char *build = str_after(version, "10.0.");
    for (size_t i = 0; i < COUNT_OF(RELEASES); i++) {
        if (str_compare_versions(version, RELEASES[i].first) >= 0)
            return build ? str_format(arena, "%s build %s", RELEASES[i].name, build) : RELEASES[i].name;
    }
    return str_format(arena, "Windows %s", version);
}

static const char *explain_api_set(Arena *arena, const MachineProfile *profile, Finding *finding) {
    finding->message = str_format(arena, "%s is not a file but the name of a part of Windows, which %s lacks",
                                  finding->subject, profile->is_wine ? "this Wine" : "this Windows");
    if (profile->is_wine)
        return "Use a newer Wine, or a build of the software for an older Windows.";
    return "Use a newer Windows, or a build of the software for this one. Do not look for a file of that "
           "name.";
}

static const char *explain_system_dll(Arena *arena, const MachineProfile *profile, const char *since,
                                      Finding *finding) {
    const char *name = finding->subject;
    if (profile->is_wine) {
        finding->message = str_format(arena, "%s is part of Windows, but this Wine lacks it", name);
        return "Use a newer Wine, or a build of the software for an older Windows.";
    }
    if (*since && profile->version && str_compare_versions(profile->version, since) < 0) {
        finding->message = str_format(arena, "%s came with %s, and this is %s", name,
                                      windows_name(arena, since), windows_name(arena, profile->version));
        return "Update Windows, or use a build of the software for this version.";
    }
    finding->message = str_format(arena, "%s is part of Windows, but this installation lacks it", name);
    return "On Server Core, on Nano Server or in a container, use a fuller edition or image. Elsewhere, let "
           "Windows repair itself: run sfc /scannow as administrator.";
}

bool windows_parts_explain(Diagnosis *diagnosis, Finding *finding) {
    Arena *arena = diagnosis->arena;
    const MachineProfile *profile = &diagnosis->machine->profile;
    const Table *table = machine_table(diagnosis->machine, "windows/system-dlls.tsv");
    StrList row = rows_find(table->rows, finding->subject);
    if (!row.count && !is_api_set_name(finding->subject))
        return false;
    const char *advice = row.count
                             ? explain_system_dll(arena, profile, table_field(table, row, "since"), finding)
                             : explain_api_set(arena, profile, finding);
    finding->code = "os-lacks-feature";
    finding_add_fix(arena, finding, (Fix){.summary = advice});
    return true;
}
