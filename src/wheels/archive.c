#include "wheels/archive.h"

#include <zip.h>

#include "base/path.h"
#include "machine/overlay.h"
#include "platform/named_file.h"

enum { CHUNK_SIZE = 128 << 10 };

static void fail(Archive *archive, const char *fault) {
    if (!archive->fault)
        archive->fault = fault;
}

static void check_memory(const Archive *archive, int code) {
    if (code == ZIP_ER_MEMORY)
        arena_exhausted(archive->arena);
}

static void release_zip(void *zip) {
    zip_discard(zip);
}

static void release_zip_file(void *file) {
    zip_fclose(file);
}

static void open_zip(Archive *archive, Bytes file) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_buffer_create(file.data, file.size, 0, &error);
    archive->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    int code = zip_error_code_zip(&error);
    zip_error_fini(&error);
    if (archive->zip) {
        arena_own(archive->arena, release_zip, archive->zip);
        return;
    }
    zip_source_free(source);
    check_memory(archive, code);
    fail(archive, bytes_start_with(file, "PK")
                      ? "is a zip archive that is cut off or damaged; download or build it again"
                      : "is not a zip archive");
}

// NULL when the name would lead out of the folder that the archive is unpacked in.
static const char *safe_name(Arena *arena, const char *name) {
    if (path_is_separator(name[0]) || strchr(name, ':'))
        return NULL;
    StrList parts = str_split(arena, str_replace(arena, name, "\\", "/"), '/');
    StrList kept = {0};
    EACH (part, parts) {
        // Windows drops trailing dots and blanks, so ".. " is ".." too.
        if (str_after(*part, "..") && !(*part)[strspn(*part, ". ")])
            return NULL;
        if (**part && !str_equal(*part, "."))
            PUSH(arena, kept, *part);
    }
    return str_join(arena, kept, "/");
}

static const char *fault_of_member(Arena *arena, const zip_stat_t *stat, const char *name) {
    if (!name)
        return str_format(arena, "has a member whose name leads outside the archive: %s", stat->name);
    if (stat->encryption_method != ZIP_EM_NONE)
        return str_format(arena, "is encrypted (%s); unpack it and check the folder", name);
    if (!zip_compression_method_supported(stat->comp_method, 0))
        return str_format(
            arena, "uses a kind of compression that dllwhy cannot read (%s); unpack it and check the folder",
            name);
    if (stat->size > (uint64_t)ARCHIVE_MAX_MEMBER_GB << 30)
        return str_format(arena, "has a member that unpacks to more than the limit of %d GB: %s",
                          ARCHIVE_MAX_MEMBER_GB, name);
    return NULL;
}

// The member's unpacked size.
static uint64_t add_member(Archive *archive, uint64_t index) {
    Arena *arena = archive->arena;
    zip_stat_t stat;
    if (zip_stat_index(archive->zip, index, 0, &stat) != 0) {
        check_memory(archive, zip_error_code_zip(zip_get_error(archive->zip)));
        fail(archive, "is a zip archive whose list of members is damaged");
        return 0;
    }
    size_t length = strlen(stat.name);
    if (length > ARCHIVE_MAX_NAME) {
        fail(archive, str_format(arena, "has a member whose name is longer than the limit of %d bytes",
                                 ARCHIVE_MAX_NAME));
        return 0;
    }
    const char *name = safe_name(arena, stat.name);
    fail(archive, fault_of_member(arena, &stat, name));
    if (!archive->fault && *name)
        PUSH(arena, archive->members,
             (Member){archive, name, index, stat.size, stat.crc,
                      .is_folder = path_is_separator(stat.name[length - 1])});
    return stat.size;
}

static void list_members(Archive *archive, uint64_t packed_size) {
    Arena *arena = archive->arena;
    uint64_t count = (uint64_t)zip_get_num_entries(archive->zip, 0);
    if (count > ARCHIVE_MAX_MEMBERS)
        fail(archive, str_format(arena, "has more than the limit of %d members", ARCHIVE_MAX_MEMBERS));
    uint64_t total = 0;
    for (uint64_t i = 0; i < count && !archive->fault; i++)
        total += add_member(archive, i);
    if (total > (uint64_t)ARCHIVE_MAX_TOTAL_GB << 30)
        fail(archive, str_format(arena, "unpacks to more than the limit of %d GB", ARCHIVE_MAX_TOTAL_GB));
    if (total > (uint64_t)ARCHIVE_ANY_RATIO_MB << 20 && total / ARCHIVE_MAX_RATIO > packed_size)
        fail(archive, str_format(arena, "unpacks to %llu MB, more than the limit of %d times its own size",
                                 (unsigned long long)(total >> 20), ARCHIVE_MAX_RATIO));
}

Archive *archive_open(Arena *arena, const char *path) {
    Archive *archive = NEW(arena, Archive);
    archive->arena = arena;
    Bytes file = {0};
    const char *fault = map_named_file(arena, path ? path : "", &file);
    if (fault)
        fail(archive, fault);
    else if (!file.size)
        fail(archive, "is empty");
    else
        open_zip(archive, file);
    if (archive->zip)
        list_members(archive, file.size);
    return archive;
}

// Into `buffer`, which is used over and over unless the member fits. Reading on to the end makes libzip
// compare the checksum; a member that is longer than it says is given up at once.
static bool unpack(Member *member, uint8_t *buffer, uint64_t capacity) {
    Archive *archive = member->archive;
    member->was_read = true;
    Arena *scratch = arena_create_child(archive->arena);
    zip_file_t *file = zip_fopen_index(archive->zip, member->index, 0);
    if (file)
        arena_own(scratch, release_zip_file, file);
    uint64_t done = 0;
    zip_int64_t count = file ? 1 : -1;
    while (count > 0 && done <= member->size) {
        uint64_t offset = capacity > member->size ? done : 0;
        uint64_t room = capacity - offset;
        count = zip_fread(file, buffer + offset, room < CHUNK_SIZE ? room : CHUNK_SIZE);
        done += count > 0 ? (uint64_t)count : 0;
    }
    if (count < 0)
        check_memory(archive,
                     zip_error_code_zip(file ? zip_file_get_error(file) : zip_get_error(archive->zip)));
    arena_destroy(scratch);
    bool is_whole = count == 0 && done == member->size;
    if (!is_whole)
        fail(archive,
             str_format(archive->arena,
                        "is a damaged zip archive: %s cannot be unpacked; download or build it again",
                        member->name));
    return is_whole;
}

Access member_read(Member *member, Arena *holder, Bytes *contents) {
    if (member->archive->fault)
        return ACCESS_FAILED;
    uint8_t *buffer = arena_alloc(holder, (size_t)member->size + 1, 1);
    if (!unpack(member, buffer, member->size + 1))
        return ACCESS_FAILED;
    *contents = (Bytes){buffer, (size_t)member->size};
    return ACCESS_OK;
}

static Access read_lazily(void *member, Arena *holder, Bytes *contents) {
    return member_read(member, holder, contents);
}

void member_put(Member *member, Machine *overlay, const char *path) {
    if (member->is_folder)
        overlay_put_folder(overlay, path);
    else
        overlay_put_lazy_file(overlay, path, member->size, read_lazily, member);
}

void archive_verify(Archive *archive) {
    uint8_t *buffer = arena_alloc(archive->arena, CHUNK_SIZE, 1);
    EACH (member, archive->members)
        if (!member->was_read && !member->is_folder && !archive->fault)
            unpack(member, buffer, CHUNK_SIZE);
}
