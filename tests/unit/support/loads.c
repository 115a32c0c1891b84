#include "support/loads.h"

Process plain_process(World *world) {
    return (Process){.executable = APP,
                     .arch = ARCH_X64,
                     .working_folder = "C:\\cwd",
                     .environment =
                         environment_with(world->arena, (Environment){0}, "PATH", "C:\\p1;C:\\p2")};
}

const Load *load_with(World *world, const Process *process, const char *name, uint32_t flags) {
    return loader_load(loader_create(world->machine), process, (LoadRequest){.name = name, .flags = flags});
}

const Load *start_app(World *world) {
    Process process = plain_process(world);
    process.arch = machine_image(world->machine, APP).pe->arch;
    return loader_load(loader_create(world->machine), &process, (LoadRequest){APP, .starts_program = true});
}

static const char *result_of(const Dependency *dependency) {
    return dependency->outcome == OUTCOME_FOUND ? dependency->decisive.path : outcome_id(dependency->outcome);
}

const char *winner(const Load *load, const char *name) {
    if (str_equal_nocase(load->root->name, name))
        return result_of(load->root);
    EACH (module, load->modules)
        EACH (dependency, (*module)->dependencies)
            if (str_equal_nocase((*dependency)->name, name))
                return result_of(*dependency);
    return "never sought";
}
