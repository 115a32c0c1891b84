// Tells a frozen program from others, and finds what it carries.
#include "base/path.h"
#include "hosts/frozen/frozen.h"
#include "hosts/python/build.h"
#include "ids/hosts.h"
#include "machine/overlay.h"
#include "machine/source.h"

enum { MAX_LEVELS_UP = 8 };

static uint64_t end_of_code(const PeImage *image) {
    uint64_t end = image->headers_size;
    EACH (section, image->sections)
        if ((uint64_t)section->file_offset + section->file_size > end)
            end = (uint64_t)section->file_offset + section->file_size;
    return end;
}

// The file is read again only when something follows its code.
static PackedArchive read_archive(Machine *machine, Arena *holder, const char *program) {
    const PeImage *image = machine_image(machine, program).pe;
    Bytes file = {0};
    if (image->file_size <= end_of_code(image) ||
        machine->source->read(machine, holder, program, &file) != ACCESS_OK)
        return (PackedArchive){0};
    return pyinstaller_read(holder, file, end_of_code(image));
}

// Rows: flaw NUMBER | library NAME | folder NAME | single. None for a program without such an archive.
static Rows describe_archive(Arena *arena, PackedArchive archive) {
    Rows rows = {0};
    if (archive.flaw)
        PUSH(arena, rows, STRINGS(arena, "flaw", str_format(arena, "%d", archive.flaw)));
    if (!archive.is_there || archive.flaw)
        return rows;
    PUSH(arena, rows, STRINGS(arena, "library", str_copy(arena, archive.python_library)));
    PUSH(arena, rows,
         archive.files.count ? STRINGS(arena, "single")
                             : STRINGS(arena, "folder", str_copy(arena, archive.contents_folder)));
    return rows;
}

static Rows observe_archive(Machine *machine, const char *program, void *context) {
    (void)context;
    Arena *scratch = arena_create_child(machine->arena);
    Rows rows = describe_archive(machine->arena, read_archive(machine, scratch, program));
    arena_destroy(scratch);
    return rows;
}

// One that does not inflate reads as empty, and so as damaged.
static Access read_packed(void *file, Arena *holder, Bytes *contents) {
    if (packed_file_read(file, holder, contents) != ACCESS_OK)
        *contents = (Bytes){0};
    return ACCESS_OK;
}

typedef struct Unpacking {
    Machine *machine;
    const char *program;
} Unpacking;

static Rows lay_out(Machine *underlying, const char *folder, void *context) {
    const Unpacking *unpacking = context;
    Arena *arena = underlying->arena;
    PackedArchive archive = read_archive(unpacking->machine, arena, unpacking->program);
    overlay_take_over(unpacking->machine);
    EACH (packed, archive.files)
        overlay_put_lazy_file(unpacking->machine, path_join(arena, folder, packed->name), packed->size,
                              read_packed, packed);
    return (Rows){0};
}

// As an observation, it happens once, and never under replay, where the machine already shows the files.
static void unpack(Hosts *hosts, const char *program, const char *folder) {
    machine_observe(hosts->machine, "unpacked", folder, lay_out, &(Unpacking){hosts->machine, program});
}

static bool recognise_pyinstaller(Hosts *hosts, FrozenApp *app) {
    Arena *arena = hosts->arena;
    Rows rows = hosts_observe_file(hosts, "pyinstaller", app->program, observe_archive, NULL);
    if (!rows.count)
        return false;
    app->tool = "PyInstaller";
    app->flaw = (PackedFlaw)strings_number_at(rows_find(rows, "flaw"), 1);
    app->is_single_file = rows_find(rows, "single").count;
    app->contents = app->is_single_file
                        ? str_format(arena, "%s (unpacked)", app->program)
                        : path_resolve(arena, path_parent(arena, app->program),
                                       str_format(arena, "./%s", strings_at(rows_find(rows, "folder"), 1)));
    app->library = path_join(arena, app->contents, strings_at(rows_find(rows, "library"), 1));
    return true;
}

// These link to Python as any program that embeds it does, and have its modules with no standard library's
// source.
static bool recognise_linked(Hosts *hosts, const PeImage *image, FrozenApp *app) {
    Machine *machine = hosts->machine;
    const char *library = python_library_imported(image);
    if (!library || str_matches(path_name(app->program), "python*.exe"))
        return false;
    const char *folder = path_parent(hosts->arena, app->program),
               *modules = path_join(hosts->arena, folder, "lib");
    app->library = path_join(hosts->arena, folder, library);
    if (machine_list(machine, modules, "library.zip|library.dat").count) {
        app->tool = "cx_Freeze";
        app->contents = modules;
        return true;
    }
    app->tool = "Nuitka";
    app->contents = folder;
    return machine_list(machine, folder, "*.pyd").count &&
           !machine_list(machine, folder, "python3*.zip|*._pth").count &&
           !machine_has_file(machine, path_join(hosts->arena, modules, "os.py"));
}

static Fact mention(Hosts *hosts, const Attempt *attempt) {
    const FrozenApp *app = frozen_app_of(attempt);
    return RECORD(hosts->arena, PHRASE_FROZEN_PROGRAM, fact_path("program", app->program),
                  fact_text("tool", app->tool), fact_path("contents", app->contents),
                  fact_flag("single_file", app->is_single_file));
}

const FrozenApp *frozen_app_of(const Attempt *attempt) {
    return attempt->host && attempt->host->mention == mention ? (const FrozenApp *)attempt->host : NULL;
}

static FrozenApp *recognise(Hosts *hosts, const char *program) {
    FrozenApp *app = MAP_OBTAIN(hosts->arena, hosts_memo(hosts, "frozen programs"), program, FrozenApp);
    if (!app->program) {
        *app = (FrozenApp){{.mention = mention}, .program = program};
        const PeImage *image =
            machine_answers_edition(hosts->machine, 2) ? machine_sound_image(hosts->machine, program) : NULL;
        if (!image || image->is_dll ||
            !(recognise_pyinstaller(hosts, app) || recognise_linked(hosts, image, app)))
            app->tool = NULL;
    }
    return app->tool ? app : NULL;
}

const FrozenApp *frozen_app_at(Hosts *hosts, const char *program) {
    const FrozenApp *app = recognise(hosts, program);
    if (app && app->is_single_file)
        unpack(hosts, program, app->contents);
    if (app && !app->flaw && !map_get(hosts_memo(hosts, "frozen folders"), app->contents))
        map_put(hosts->arena, hosts_memo(hosts, "frozen folders"), app->contents, app);
    return app;
}

void frozen_restore(Hosts *hosts, const char *program, const char *folder) {
    const FrozenApp *app = recognise(hosts, program);
    if (app && app->is_single_file)
        unpack(hosts, program, folder);
}

// Programs are listed only where a file shows that one of them is frozen.
static void recognise_programs_for(Hosts *hosts, const char *folder) {
    Machine *machine = hosts->machine;
    bool has_archive = machine_list(machine, folder, "base_library.zip|library.zip").count;
    if (!has_archive && !machine_list(machine, folder, "python3?*.dll").count)
        return;
    const char *places[] = {folder, has_archive ? path_parent(hosts->arena, folder) : NULL};
    for (size_t i = 0; i < COUNT_OF(places) && places[i]; i++) {
        FolderEntries programs = machine_list(machine, places[i], "*.exe");
        EACH (entry, programs) {
            const char *program = path_join(hosts->arena, places[i], entry->name);
            const FrozenApp *app = recognise(hosts, program);
            if (app && str_equal_nocase(app->contents, folder)) {
                frozen_app_at(hosts, program);
                return;
            }
        }
    }
}

const FrozenApp *frozen_app_around(Hosts *hosts, const char *path) {
    const Map *frozen = hosts_memo(hosts, "frozen folders");
    Map *seen = hosts_memo(hosts, "folders seen");
    const char *folder = path;
    for (int level = 0; level < MAX_LEVELS_UP && machine_answers_edition(hosts->machine, 2) &&
                        !path_is_root(folder = path_parent(hosts->arena, folder));
         level++) {
        if (!map_get(frozen, folder) && map_add(hosts->arena, seen, folder))
            recognise_programs_for(hosts, folder);
        const FrozenApp *app = map_get(frozen, folder);
        if (app)
            return app;
    }
    return NULL;
}
