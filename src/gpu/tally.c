#include "gpu/tally.h"

#include "base/str.h"
#include "platform/files.h"

enum { IMAGES_KEPT_IN_MEMORY = 64 };

void tally_add(Tally *tally, GpuCode code, const char *name, unsigned ptx_version) {
    // The system maps the pages around each header too, and a library has thousands of images.
    if (++tally->images_read % IMAGES_KEPT_IN_MEMORY == 0)
        platform_shed_pages(tally->file_holder);
    EACH (target, tally->found.list) {
        if (target->code != code || !str_equal(target->name, name))
            continue;
        target->images++;
        if (ptx_version > target->ptx_version)
            target->ptx_version = ptx_version;
        return;
    }
    if (tally->found.list.count == GPU_MAX_TARGETS) {
        tally_gap(tally, "it has more targets than dllwhy lists");
        return;
    }
    PUSH(tally->arena, tally->found.list,
         (GpuTarget){
             .code = code, .name = str_copy(tally->arena, name), .ptx_version = ptx_version, .images = 1});
}

void tally_gap(Tally *tally, const char *reason) {
    if (!tally->found.gap)
        tally->found.gap = reason;
}
