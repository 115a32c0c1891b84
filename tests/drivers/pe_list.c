// Prints what the PE reader finds in each file, a fact a line, to be compared with another reader.
#include <stdio.h>

#include "pe/image.h"
#include "platform/files.h"

static void print_image(Arena *arena, const PeImage *image) {
    printf("machine %x\n", image->machine);
    printf("linker %u.%u\n", image->linker_major, image->linker_minor);
    printf("dll %d\n", image->is_dll);
    EACH (section, image->sections) {
        printf("section %x %x\n", (unsigned)section->rva, (unsigned)section->virtual_size);
    }
    EACH (import, image->imports) {
        EACH (symbol, import->symbols) {
            printf("%s %s %s\n", import->is_delayed ? "delay" : "import", import->dll,
                   pe_symbol_text(arena, *symbol));
        }
    }
    EACH (export, pe_exports(image)->entries) {
        printf("export %u %s %s\n", (unsigned)export->ordinal, export->name ? export->name : "-",
               export->forwarder ? export->forwarder : "-");
    }
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        Arena *arena = arena_create();
        Bytes contents;
        if (!arena || platform_map_file(arena, argv[i], &contents) != ACCESS_OK)
            return 1;
        printf("File: %s\n", argv[i]);
        const PeImage *image = pe_read(arena, contents);
        if (image->damage == DAMAGE_NONE)
            print_image(arena, image);
        else
            printf("damaged: %s\n", image->damage_text);
        arena_destroy(arena);
    }
    return 0;
}
