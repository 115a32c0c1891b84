// An image that no longer points into its file.
#include "base/str.h"
#include "pe/image.h"

static void keep(Arena *arena, const char **text) {
    if (*text)
        *text = str_copy(arena, *text);
}

static void keep_exports(Arena *arena, PeImage *image) {
    image->given_exports = *pe_exports(image);
    image->export_table = NULL;
    keep(arena, &image->given_exports.damage_text);
    DETACH(arena, image->given_exports.entries);
    EACH (export, image->given_exports.entries) {
        export->name = NULL;
        keep(arena, &export->forwarder);
    }
    DETACH(arena, image->given_exports.names);
    EACH (entry, image->given_exports.names) {
        keep(arena, &entry->name);
        PeExport *export = (PeExport *)pe_find_export(image, (PeSymbol){NULL, (uint16_t)entry->ordinal});
        if (export && !export->name)
            export->name = entry->name;
    }
}

static void keep_manifests(Arena *arena, PeImage *image) {
    DETACH(arena, image->manifests);
    EACH (manifest, image->manifests) {
        DETACH(arena, manifest->facts);
        EACH (row, manifest->facts) {
            DETACH(arena, *row);
            EACH (field, *row)
                keep(arena, field);
        }
    }
}

const PeImage *pe_copy(Arena *arena, const PeImage *original) {
    PeImage *image = NEW(arena, PeImage);
    *image = *original;
    PeVersion *version = &image->version;
    const char **texts[] = {&image->damage_text, &version->file,    &version->product_version,
                            &version->product,   &version->company, &version->description};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        keep(arena, texts[i]);
    DETACH(arena, image->sections);
    EACH (section, image->sections)
        keep(arena, &section->name);
    DETACH(arena, image->imports);
    EACH (import, image->imports) {
        keep(arena, &import->dll);
        DETACH(arena, import->symbols);
        EACH (symbol, import->symbols)
            keep(arena, &symbol->name);
    }
    keep_exports(arena, image);
    keep_manifests(arena, image);
    return image;
}
