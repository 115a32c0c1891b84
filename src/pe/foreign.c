// Recognises what a file is when it is not a Windows binary.
#include "base/str.h"
#include "pe/reader.h"

enum { SAMPLE_SIZE = 512 };

static const char *describe_text(const char *text) {
    if (str_after(text, "version https://git-lfs"))
        return "a Git LFS pointer, not the real file (run `git lfs pull`)";
    if (str_find_nocase(text, "<!doctype html") || str_find_nocase(text, "<html") ||
        str_find_nocase(text, "<head"))
        return "an HTML web page, not a Windows binary (a download went wrong)";
    return "a text file, not a Windows binary";
}

const char *describe_foreign_file(Bytes file) {
    static const struct {
        const char *start, *description;
    } signatures[] = {
        {"\177ELF", "an ELF file, built for Linux, not a Windows binary"},
        {"\xCF\xFA\xED\xFE", "a Mach-O file, built for macOS, not a Windows binary"},
        {"\xCA\xFE\xBA\xBE", "a macOS or Java file, not a Windows binary"},
        {"!<arch>\n", "a library for the linker (.lib or .a), not a DLL"},
        {"!<symlink>", "a Cygwin link, which Windows does not follow"},
        {"PK\3\4", "a zip archive, not a Windows binary"},
        {"\x1F\x8B", "a gzip archive, not a Windows binary"},
        {"7z\xBC\xAF", "a 7-Zip archive, not a Windows binary"},
    };
    if (!file.size)
        return "empty (0 bytes)";
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (bytes_start_with(file, signatures[i].start))
            return signatures[i].description;

    char sample[SAMPLE_SIZE + 1] = {0};
    size_t size = bytes_head(file, SAMPLE_SIZE).size;
    size_t zeros = 0;
    size_t controls = 0;
    for (size_t i = 0; i < size; i++) {
        sample[i] = (char)file.data[i];
        zeros += file.data[i] == 0;
        controls += file.data[i] < '\t';
    }
    if (zeros == size)
        return "filled with zeros (a download or copy did not finish)";
    return controls ? "not a Windows binary" : describe_text(sample);
}
