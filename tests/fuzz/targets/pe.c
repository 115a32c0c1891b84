#include "fuzz.h"

static void use_imports(Arena *arena, const PeImage *image) {
    EACH (import, image->imports) {
        fuzz_read(import->dll);
        EACH (symbol, import->symbols) {
            fuzz_read(pe_symbol_text(arena, *symbol));
            pe_find_export(image, *symbol);
        }
    }
}

static void use_exports(const PeImage *image) {
    EACH (export, pe_exports(image)->entries) {
        fuzz_read(export->name);
        fuzz_read(export->forwarder);
    }
    EACH (name, pe_exports(image)->names) {
        const char *forwarder = NULL;
        bool is_there = pe_has_export(image, (PeSymbol){name->name}, &forwarder);
        REQUIRE(pe_exports(image)->damage_text ||
                !is_there == !pe_find_export(image, (PeSymbol){name->name}));
    }
}

void fuzz(Arena *arena, Bytes input) {
    const PeImage *image = pe_read(arena, input);
    REQUIRE(image->damage == DAMAGE_NONE || image->damage_text);
    const PeVersion *version = &image->version;
    const char *texts[] = {image->damage_text,  arch_description(image->arch), version->file,
                           version->product,    version->product_version,      version->company,
                           version->description};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        fuzz_read(texts[i]);
    use_imports(arena, image);
    use_exports(image);
    EACH (manifest, image->manifests)
        fuzz_read_rows(manifest->facts);
    EACH (section, image->sections) {
        fuzz_read(section->name);
        Bytes bytes = pe_bytes_at(image, input, section->rva);
        REQUIRE(!bytes.size || bytes_has(input, (uint64_t)(bytes.data - input.data), bytes.size));
    }
}
