// Loads the DLL named on the command line, and asks libdllwhy why when that fails.
//
//     x86_64-w64-mingw32-gcc -municode explain_load.c $(pkg-config --cflags --libs dllwhy)
#include <stdio.h>
#include <windows.h>

#include <dllwhy.h>

enum { LONGEST_PATH = 32768 };

static void explain(const wchar_t *dll) {
    static wchar_t wide_program[LONGEST_PATH];
    static char program[LONGEST_PATH * 3];
    static char name[LONGEST_PATH * 3];
    GetModuleFileNameW(NULL, wide_program, LONGEST_PATH);
    WideCharToMultiByte(CP_UTF8, 0, wide_program, -1, program, sizeof program, NULL, NULL);
    WideCharToMultiByte(CP_UTF8, 0, dll, -1, name, sizeof name, NULL, NULL);

    // The library sees this process's environment and working folder.
    dllwhy_request *request = dllwhy_request_new("check");
    dllwhy_request_add(request, name);
    dllwhy_request_set(request, "host", program);
    dllwhy_request_set(request, "load-flags", "0");
    dllwhy_report *report = dllwhy_run(request);
    dllwhy_request_free(request);

    const char *text = dllwhy_report_render(report, "text", 0);
    const char *error = dllwhy_report_error(report);
    puts(text ? text : error ? error : "out of memory");
    dllwhy_report_free(report);
}

int wmain(int argc, wchar_t **argv);

int wmain(int argc, wchar_t **argv) {
    if (argc != 2) {
        puts("usage: explain_load FULL-PATH-OF-A-DLL");
        return 2;
    }
    if (LoadLibraryW(argv[1])) {
        puts("It loaded.");
        return 0;
    }
    printf("LoadLibrary failed with error %lu.\n", GetLastError());
    explain(argv[1]);
    return 1;
}
