#include "diagnose/wording.h"

#include "base/path.h"
#include "pe/demangle.h"

enum { COPIES_SHOWN = 5 };

const char *describe_file_fault(Machine *machine, Step step) {
    if (machine_has_folder(machine, step.path))
        return "a folder, not a file";
    Image image = machine_image(machine, step.path);
    if (image.pe)
        return image.pe->damage == DAMAGE_NONE ? arch_description(image.pe->arch) : image.pe->damage_text;
    static const char *const reasons[] = {[ACCESS_ABSENT] = "not there",
                                          [ACCESS_DENIED] = "unreadable: access is denied",
                                          [ACCESS_LOCKED] = "locked by another program",
                                          [ACCESS_FAILED] = "unreadable",
                                          [ACCESS_UNKNOWN] = "not recorded in this snapshot"};
    return reasons[image.access];
}

const char *describe_symbols(Arena *arena, Symbols symbols, size_t limit) {
    StrList names = {NEW_ARRAY(arena, const char *, symbols.count), symbols.count, symbols.count};
    for (size_t i = 0; i < symbols.count && i < limit; i++) {
        const char *name = symbols.items[i].name;
        const char *readable =
            name ? demangle(arena, name) : str_format(arena, "ordinal #%u", symbols.items[i].number);
        names.items[i] = readable ? readable : name;
    }
    return str_enumerate(arena, names, limit);
}

const char *describe_winner(Arena *arena, const Module *module) {
    const char *version = module->image->version.file;
    return str_format(arena, "%s  (%s%s%s)", module->path, place_description(module->reason->decisive.place),
                      version ? "; version " : "", version ? version : "");
}

const char *describe_seeker(const Attempt *attempt) {
    if (attempt->call == CALL_PYTHON_IMPORT || attempt->call == CALL_PYTHON_CTYPES)
        return "Python";
    return attempt->process.executable && !attempt->python ? path_name(attempt->process.executable)
                                                           : "Windows";
}

static const char *remark_on(const Finding *finding, const Copy *copy) {
    if (copy->flaw && !copy_is_usable(copy))
        return copy->flaw;
    if (!copy->is_on_path || dependency_searches_path(finding->dependency))
        return copy->flaw;
    if (finding->attempt->call == CALL_PYTHON_IMPORT)
        return "on PATH, which imports ignore since Python 3.8";
    return finding->attempt->call == CALL_PYTHON_CTYPES ? "on PATH, which ctypes ignores since Python 3.8"
                                                        : "on PATH, which this load ignores";
}

void finding_show_copies(Arena *arena, Finding *finding, const char *first_label) {
    for (size_t i = 0; i < finding->copies.count && i < COPIES_SHOWN; i++) {
        const Copy *copy = &finding->copies.items[i];
        const char *label = i ? "also in" : first_label;
        const char *folder = path_parent(arena, copy->path);
        const char *remark = remark_on(finding, copy);
        finding_add_evidence(arena, finding, copy_is_usable(copy) ? label : "no use",
                             remark ? str_format(arena, "%s  (%s)", folder, remark) : folder);
    }
    if (finding->copies.count > COPIES_SHOWN)
        finding_add_evidence(arena, finding, "also in",
                             str_count(arena, finding->copies.count - COPIES_SHOWN, "more folder"));
}
