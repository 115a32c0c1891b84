// A program that embeds the library and asks for the devices. Its argument, if any, is the probes'
// executable.
#include <stdio.h>

#include "dllwhy.h"

int main(int argc, char **argv) {
    dllwhy_request *request = dllwhy_request_new("devices");
    if (argc > 1)
        dllwhy_request_probe_with(request, argv[1]);
    dllwhy_report *report = dllwhy_run(request);
    const char *text = dllwhy_report_render(report, "json", 0);
    int status = text && fputs(text, stdout) >= 0 ? dllwhy_report_status(report) : DLLWHY_UNUSABLE;
    dllwhy_report_free(report);
    dllwhy_request_free(request);
    return status;
}
