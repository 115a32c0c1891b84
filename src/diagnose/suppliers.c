#include "diagnose/suppliers.h"

#include "base/path.h"
#include "diagnose/copies.h"
#include "diagnose/installs.h"
#include "diagnose/windows_parts.h"
#include "knowledge/toolkits.h"

enum { OTHER_VERSIONS_SHOWN = 3 };

StrList suppliers_toolkit_folders(Machine *machine, Environment environment) {
    StrList folders = {0};
    ToolkitRoots roots = toolkit_roots(machine, environment);
    EACH (root, roots) {
        EACH (folder, root->folders)
            strings_add_unique(machine->arena, &folders, *folder);
    }
    return folders;
}

// Minor versions do not count: cuda-10.2 goes with cuda-10.
static bool same_release(const char *a, const char *b) {
    size_t length = strcspn(a, ".");
    return length == strcspn(b, ".") && strncmp(a, b, length) == 0;
}

// Keeps the entries that go with the DLL `neighbour`, unless none does.
static void narrow_by(Machine *machine, CatalogueEntries *entries, const char *neighbour) {
    if (entries->count < 2)
        return;
    CatalogueEntries theirs = catalogue_find(machine, neighbour);
    CatalogueEntries kept = {0};
    EACH (entry, *entries) {
        bool fits = false;
        EACH (other, theirs)
            fits = fits || same_release(entry->release, other->release);
        if (fits)
            PUSH(machine->arena, kept, *entry);
    }
    if (kept.count)
        *entries = kept;
}

// Several releases share some names. The other DLLs that the software asks for tell which one it means.
static CatalogueEntries entries_in_context(Machine *machine, const Finding *finding) {
    CatalogueEntries entries = catalogue_find(machine, finding->subject);
    for (const Module *user = finding->dependency->importer; user;
         user = user->reason ? user->reason->importer : NULL) {
        narrow_by(machine, &entries, path_name(user->path));
        EACH (import, user->image->imports)
            narrow_by(machine, &entries, import->dll);
    }
    EACH (module, finding->attempt->process.loaded)
        narrow_by(machine, &entries, path_name(module->path));
    return entries;
}

const char *suppliers_describe(Arena *arena, CatalogueEntries entries) {
    StrList products = {0};
    EACH (entry, entries)
        strings_add_unique(arena, &products, entry->product.name);
    const CatalogueEntry *first = entries.items;
    if (!*first->product.name)
        return first->what;
    return str_format(arena, "%s, part of %s", first->what, str_enumerate(arena, products, products.count));
}

static bool suits_process(Diagnosis *diagnosis, const Finding *finding, const char *path) {
    return loader_probe(diagnosis->loader, &finding->attempt->process, path) == OUTCOME_FOUND;
}

// Usable files of the names that match, where the loader looked and where copies are looked for.
static StrList usable_files(Diagnosis *diagnosis, const Finding *finding, const char *pattern) {
    Arena *arena = diagnosis->arena;
    StrList paths = {0};
    strings_extend(arena, &paths, copies_locate(diagnosis, finding->attempt, pattern));
    EACH (folder, finding->dependency->order) {
        FolderEntries files = machine_list(diagnosis->machine, folder->path, pattern);
        EACH (file, files)
            strings_add_unique(arena, &paths, path_join(arena, folder->path, file->name));
    }
    StrList usable = {0};
    EACH (path, paths) {
        if (suits_process(diagnosis, finding, *path))
            PUSH(arena, usable, *path);
    }
    return usable;
}

// Lists the other versions of the library as evidence, and returns their file names.
static StrList note_other_versions(Diagnosis *diagnosis, Finding *finding, const CatalogueEntry *entry) {
    Arena *arena = diagnosis->arena;
    StrList names = {0};
    StrList paths = entry->family ? usable_files(diagnosis, finding, entry->family) : (StrList){0};
    EACH (path, paths) {
        const char *name = path_name(*path);
        if (!catalogue_is_other_version(diagnosis->machine, finding->subject, name) ||
            !strings_add_unique(arena, &names, name) || names.count > OTHER_VERSIONS_SHOWN)
            continue;
        CatalogueEntries theirs = catalogue_find(diagnosis->machine, name);
        const Product *product = &theirs.items[0].product;
        bool tells_version = theirs.count == 1 && *product->version;
        finding_add_evidence(arena, finding, "found",
                             tells_version ? str_format(arena, "%s  (%s)", *path, product->name) : *path);
    }
    return names;
}

// The 2015 and later runtime has gained files over the years, so an old installation lacks some.
static bool note_old_runtime(Diagnosis *diagnosis, Finding *finding, const CatalogueEntry *entry) {
    if (!str_equal(entry->product.id, "vc-14") || !str_matches(finding->subject, "*140_*"))
        return false;
    Arena *arena = diagnosis->arena;
    size_t stem = (size_t)(strchr(finding->subject, '_') - finding->subject);
    const char *elder = str_format(arena, "%s.dll", str_copy_n(arena, finding->subject, stem));
    EACH (folder, finding->dependency->order) {
        const char *path = path_join(arena, folder->path, elder);
        if (!machine_has_file(diagnosis->machine, path) || !suits_process(diagnosis, finding, path))
            continue;
        const char *version = machine_image(diagnosis->machine, path).pe->version.file;
        finding_add_evidence(arena, finding, "found",
                             version ? str_format(arena, "%s  (version %s)", path, version) : path);
        finding->message = str_format(
            arena, "%s is missing: the Visual C++ runtime here is too old or incomplete", finding->subject);
        return true;
    }
    return false;
}

// Findings with the same cure share a paragraph.
static const char *cure_of(Arena *arena, const Finding *finding, const CatalogueEntry *entry) {
    const char *command = finding->fixes.items[0].command;
    return str_format(arena, "%s %s", entry->product.id, command ? command : "");
}

static void explain_known(Diagnosis *diagnosis, Finding *finding, CatalogueEntries entries) {
    Arena *arena = diagnosis->arena;
    const CatalogueEntry *entry = entries.items;
    const char *what = suppliers_describe(arena, entries);
    StrList others = note_other_versions(diagnosis, finding, entry);
    if (others.count) {
        finding->code = "dll-other-version";
        finding->message = str_format(arena, "%s is missing, and the %s found here cannot stand in for it",
                                      finding->subject, str_enumerate(arena, others, OTHER_VERSIONS_SHOWN));
        finding_add_evidence(arena, finding, "wanted", what);
    } else if (!note_old_runtime(diagnosis, finding, entry)) {
        finding->message = str_format(arena, "%s is missing: it is %s", finding->subject, what);
    }
    if (entry->product.supply == SUPPLY_WINDOWS)
        finding->code = "os-lacks-feature";
    installs_add_fixes(arena, finding, entry, finding->attempt->python, finding->attempt->process.arch);
    if (others.count)
        finding_add_fix(arena, finding,
                        (Fix){.summary =
                                  "Or get a build of the software for the version that is here. Renaming "
                                  "one version to another does not work."});
    finding->group = cure_of(arena, finding, entry);
}

static void explain_wrong_name(Arena *arena, Finding *finding, const char *real) {
    finding->message =
        str_format(arena, "%s exists nowhere: on Windows, that library is named %s", finding->subject, real);
    const char *advice = str_format(
        arena, "Look for a newer version of the software, or tell its authors that it must ask for %s.",
        real);
    finding_add_fix(arena, finding, (Fix){.summary = advice});
}

static void explain_unknown(Arena *arena, Finding *finding) {
    finding->message = str_format(arena, "%s is missing, and no copy of it was found", finding->subject);
    finding_add_fix(arena, finding,
                    (Fix){.summary = "Reinstall the software, or install what its "
                                     "instructions say it needs; do not take the file from a DLL download "
                                     "site. If you have it somewhere, name that folder with --search."});
    finding->group = "unknown supplier";
}

void suppliers_explain_missing(Diagnosis *diagnosis, Finding *finding) {
    Machine *machine = diagnosis->machine;
    CatalogueEntries entries = entries_in_context(machine, finding);
    const char *real = catalogue_real_name(machine, finding->subject);
    if (entries.count)
        explain_known(diagnosis, finding, entries);
    else if (real)
        explain_wrong_name(diagnosis->arena, finding, real);
    else if (!windows_parts_explain(diagnosis, finding))
        explain_unknown(diagnosis->arena, finding);
}
