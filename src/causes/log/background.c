// What the other commands know of the things that a log names: DLLs, parts of Windows, runtimes and cards.
#include "causes/log/log.h"

#include "base/path.h"
#include "base/quote.h"
#include "base/unicode.h"
#include "causes/dll/dll.h"
#include "causes/log/binaries.h"
#include "faults/loads.h"
#include "faults/log/clues.h"
#include "hosts/python/distributions.h"
#include "knowledge/windows_releases.h"
#include "loader/api_sets.h"

static const char *with_extension(Arena *arena, const char *name) {
    return *path_extension(name) ? name : STR_CONCAT(arena, name, ".dll");
}

// Every Windows has most of its DLLs, so one that is merely missing tells of an older Windows only if it is
// recent. Otherwise it was left out of this edition.
static FactList facts_of_windows_part(Machine *machine, const char *dll, bool lacks_function) {
    const WindowsPart *part = windows_part(windows_releases(machine), dll);
    const char *since = part && !str_equal(part->since, FIRST_WINDOWS) ? part->since : NULL;
    if (!is_api_set_name(dll) && !(lacks_function ? part != NULL : since != NULL))
        return FACTS(machine->arena, fact_text("usually_in_windows", part ? dll : NULL));
    return FACTS(machine->arena, fact_text("windows_part", dll),
                 fact_text("since", since ? windows_release_name(machine, since) : NULL));
}

static FactList facts_of_function(Machine *machine, const char *symbol, const char *lacking) {
    const char *since = symbol ? windows_function_since(windows_releases(machine), symbol) : NULL;
    FactList facts = lacking ? facts_of_windows_part(machine, with_extension(machine->arena, lacking), true)
                             : (FactList){0};
    bool is_of_windows = symbol && windows_function_is_known(windows_releases(machine), symbol);
    facts_add(machine->arena, &facts, fact_text("windows_function", is_of_windows ? symbol : NULL));
    facts_add(machine->arena, &facts,
              fact_text("function_since", since ? windows_release_name(machine, since) : NULL));
    return facts;
}

// People who retype or cut out a name leave a stray character in it, as in "Jmfc140u.dll". A digit is not
// one, and a short name is too easily another library's.
static FactList facts_of_meant_name(Machine *machine, const char *dll, Arch arch) {
    enum { SHORTEST = sizeof "mfc140.dll" - 1, LONGEST = 32 };
    Arena *arena = machine->arena;
    size_t length = strlen(dll);
    for (const char *next = dll; *next && length > SHORTEST && length <= LONGEST;) {
        const char *stray = next;
        uint32_t letter = unicode_next(&next);
        const char *meant = STR_CONCAT(arena, str_copy_n(arena, dll, (size_t)(stray - dll)), next);
        CatalogueEntries entries =
            letter >= '0' && letter <= '9' ? (CatalogueEntries){0} : catalogue_find(machine, meant);
        if (entries.count == 1 && entries.items->product.supply == SUPPLY_REDISTRIBUTABLE)
            return FACTS(arena, fact_text("meant_name", meant),
                         fact_text("product_name", entries.items->product.name),
                         fact_list("installs",
                                   FACTS(arena, fact_product_install(arena, &entries.items->product, arch))));
    }
    return (FactList){0};
}

static FactList facts_of_missing_dll(Inquiry *inquiry, FactList clues) {
    Arena *arena = inquiry->arena;
    const char *dll = with_extension(arena, clue(clues, "missing"));
    bool is_certain = clue(clues, "dll") || clues_satisfy(arena, clues, "error=126 path!=*\\*");
    CatalogueEntries entries = catalogue_find(inquiry->machine, dll);
    FactList facts = FACTS(arena, fact_text("missing_file", dll));
    Arch arch = clue(clues, "is_32_bit") ? ARCH_X86 : ARCH_X64;
    if (!entries.count) {
        if (clues_satisfy(arena, clues, "host=program path!=*\\*.dll"))
            facts = facts_with(arena, facts, facts_of_meant_name(inquiry->machine, dll, arch));
        facts_add(arena, &facts, fact_text("real_name", catalogue_real_name(inquiry->machine, dll)));
        return is_certain ? facts_with(arena, facts, facts_of_windows_part(inquiry->machine, dll, false))
                          : facts;
    }
    StrList names = {0}; // Several releases may bring the same file.
    EACH (entry, entries)
        strings_add_unique(arena, &names, entry->product.name);
    const Product *product = &entries.items->product;
    const char *role = product->supply == SUPPLY_TOOLKIT       ? "toolkit"
                       : product->supply == SUPPLY_APPLICATION ? "brought_along"
                                                               : "system_wide";
    bool is_one_release = names.count == 1; // Else the text does not tell which to install.
    Fact install = fact_product_install(arena, product, arch);
    return facts_with(arena, facts,
                      FACTS(arena, fact_catalogued(arena, entries),
                            fact_if(is_one_release, fact_list("installs", FACTS(arena, install))),
                            fact_flag("in_several_releases", !is_one_release),
                            fact_flag("is_versioned", is_one_release && !str_is_empty(product->version)),
                            fact_if(is_one_release, fact_text("pip_package", entries.items->pip)),
                            fact_text("pip_folder", entries.items->pip_folder),
                            fact_text("product", product->id), fact_text(role, product->id),
                            fact_text("product_name", str_join(arena, names, " or ")),
                            fact_text("release", entries.items->release)));
}

// The commands that give a variable the value that was meant.
static FactList facts_of_setting(Arena *arena, const char *variable, const char *value) {
    return FACTS(arena, fact_text("set_in_cmd", quote_cmd_set(arena, variable, value)),
                 fact_text("set_in_powershell", quote_powershell_set(arena, variable, value)));
}

static FactList facts_of_assembly(Machine *machine, const char *name, const char *processor) {
    Arena *arena = machine->arena;
    const Table *table = machine_table(machine, "windows/assemblies.tsv");
    StrList row = assembly_row(machine, name);
    const char *arch = str_equal_nocase(processor, "amd64") ? "x64" : "x86";
    return FACTS(
        arena, fact_text("assembly", table_field(table, row, "what")),
        fact_text("assembly_command", str_replace(arena, table_field(table, row, "command"), "ARCH", arch)));
}

// The index of the earliest build of torch that is still made, and is for this release of CUDA or a later
// one.
static const char *torch_index(Machine *machine, const char *release) {
    const Table *table = machine_table(machine, "packages/indexes.tsv");
    const char *least = str_format(machine->arena, "cu%s", str_replace(machine->arena, release, ".", ""));
    StrList best = {0};
    EACH (row, table->rows) {
        const char *tag = strings_at(*row, 0), *releases = table_field(table, *row, "releases");
        bool is_still_made = str_after(releases, ">=") && !strchr(releases, '<');
        if (is_still_made && str_equal(table_field(table, *row, "kind"), "cuda") &&
            str_compare_versions(tag, least) >= 0 &&
            (!best.count || str_compare_versions(tag, best.items[0]) < 0))
            best = *row;
    }
    return table_field(table, best, "url");
}

static FactList facts_of_library(Machine *machine, const char *library) {
    const Table *table = machine_table(machine, "packages/outside-libraries.tsv");
    EACH (row, table->rows) {
        const char *rest = str_after(table_field(table, *row, "library"), library);
        if (rest && (!*rest || *rest == ' '))
            return FACTS(machine->arena, fact_text("pip_package", table_field(table, *row, "pip")),
                         fact_text("conda_package", table_field(table, *row, "conda")),
                         fact_text("advice", table_field(table, *row, "advice")));
    }
    return (FactList){0};
}

static FactList facts_of_module(Machine *machine, const char *module) {
    return FACTS(machine->arena, fact_text("pip_package", distribution_of_module(machine, module)));
}

static FactList facts_of_capability(Machine *machine, const char *capability) {
    const Table *table = machine_table(machine, "doctor/cuda-capabilities.tsv");
    StrList row = rows_find(table->rows, capability);
    return FACTS(
        machine->arena, fact_version("first_cuda", table_field(table, row, "first")),
        fact_version("last_cuda", table_field(table, row, "last")),
        fact_text("index_url", row.count ? torch_index(machine, table_field(table, row, "first")) : NULL));
}

static FactList facts_of_runtime(Machine *machine, const char *dll, const char *version) {
    const Table *table = machine_table(machine, "runtime-floors.tsv");
    EACH (row, table->rows)
        if (str_matches(dll, strings_at(*row, 0)) &&
            str_compare_versions(version, table_field(table, *row, "floor")) >= 0)
            return FACTS(machine->arena, fact_version("runtime_is_current", version));
    return (FactList){0};
}

static FactList background_of(Inquiry *inquiry, FactList clues) {
    Arena *arena = inquiry->arena;
    const char *name = clue(clues, "name"), *dll = clue(clues, "dll"), *version = clue(clues, "version");
    if (clues_satisfy(arena, clues, "missing!=none kind!=repaired"))
        return facts_of_missing_dll(inquiry, clues);
    if (clue(clues, "library"))
        return facts_of_library(inquiry->machine, clue(clues, "library"));
    if (clues_satisfy(arena, clues, "kind=no-module module!=none"))
        return facts_of_module(inquiry->machine, clue(clues, "module"));
    if (clues_satisfy(arena, clues, "host=python trouble=not-found|bad-image package!=none"))
        return facts_of_module(inquiry->machine, clue(clues, "package"));
    if (clues_satisfy(arena, clues, "trouble=no-function") || clues_satisfy(arena, clues, "kind=function"))
        return facts_of_function(inquiry->machine, clue(clues, "symbol"), clue(clues, "lacking"));
    if (clue(clues, "variable") && clue(clues, "root"))
        return facts_of_setting(arena, clue(clues, "variable"), clue(clues, "root"));
    if (name && clues_satisfy(arena, clues, "error=14001"))
        return facts_of_assembly(inquiry->machine, name, version);
    if (name && clues_satisfy(arena, clues, "kind=cuda-target"))
        return facts_of_capability(inquiry->machine, name);
    return dll && version ? facts_of_runtime(inquiry->machine, dll, version) : (FactList){0};
}

// What the user said of the host counts for more than what the log's paths suggest.
static FactList facts_of_host(Inquiry *inquiry, FactList clues) {
    Arena *arena = inquiry->arena;
    const HostChoice *choice = &inquiry->hosts->choice;
    const char *inside = clue(clues, "python_exe");
    const char *interpreter = inside ? path_resolve(arena, clue(clues, "python"), inside) : "python";
    if (choice->python && str_ends_with_nocase(choice->python, ".exe"))
        interpreter = choice->python;
    return FACTS(arena, fact_path("python", choice->python), fact_path("program", choice->program),
                 fact_path("interpreter", interpreter));
}

FactList with_background(Inquiry *inquiry, FactList clues) {
    clues = facts_with(inquiry->arena, facts_of_binaries(inquiry->machine, clues), clues);
    clues = facts_with(inquiry->arena, clues, facts_of_host(inquiry, clues));
    return facts_with(inquiry->arena, clues, background_of(inquiry, clues));
}
