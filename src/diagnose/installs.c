#include "diagnose/installs.h"

#include "base/quote.h"
#include "base/str.h"

static const char *quoted_words(Arena *arena, const char *words) {
    StrList parts = str_split(arena, words, ' ');
    EACH (part, parts)
        *part = quote_cmd(arena, *part);
    return str_join(arena, parts, " ");
}

static Fix conda_fix(Arena *arena, const CatalogueEntry *entry, const Python *python) {
    return (Fix){.summary = "Install it into this conda environment.",
                 .command = str_format(arena, "conda install --prefix %s -c conda-forge %s",
                                       quote_cmd(arena, python->prefix), quoted_words(arena, entry->conda))};
}

static Fix pip_fix(Arena *arena, const CatalogueEntry *entry, const Python *python) {
    Fix fix = {.summary = "Install it with pip.",
               .command = python_install_command(arena, python, quote_cmd(arena, entry->pip))};
    if (*fix.command == '"')
        fix.powershell =
            str_format(arena, "& %s -m pip install %s", quote_powershell(arena, python->executable),
                       quote_powershell(arena, entry->pip));
    if (*entry->pip_folder)
        fix.summary =
            str_format(arena,
                       "Install it with pip. It lands in %s%s, where Python may not look: if the "
                       "load still fails, run dllwhy again.",
                       str_after(entry->pip_folder, "Library") ? "" : "site-packages\\", entry->pip_folder);
    return fix;
}

static Fix product_fix(Arena *arena, const Product *product, Arch arch) {
    return (Fix){.summary = catalogue_for_arch(arena, product->advice, arch),
                 .command = *product->command ? catalogue_for_arch(arena, product->command, arch) : NULL};
}

void installs_add_fixes(Arena *arena, Finding *finding, const CatalogueEntry *entry, const Python *python,
                        Arch arch) {
    // A package may hold a driver's loader, but only the driver makes the card usable.
    bool product_first = entry->product.supply == SUPPLY_DRIVER;
    if (product_first)
        finding_add_fix(arena, finding, product_fix(arena, &entry->product, arch));
    if (python && python->is_conda && !python->is_venv && *entry->conda)
        finding_add_fix(arena, finding, conda_fix(arena, entry, python));
    else if (python && *entry->pip && arch == ARCH_X64) // The wheels exist for no other processor.
        finding_add_fix(arena, finding, pip_fix(arena, entry, python));
    if (!product_first)
        finding_add_fix(arena, finding, product_fix(arena, &entry->product, arch));
}
