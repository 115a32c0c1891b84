// Follows imports breadth-first from the requested file, binding every symbol on the way.
#include "base/path.h"
#include "loader/rules.h"

typedef struct Node {
    Module module;
    const Redirections *redirections; // Its own manifest's, or else its importer's.
    LIST(Dependency *) forwards;
} Node;

typedef struct Walk {
    Arena *arena;
    Resolver resolver;
    Load *load;
    LIST(Node *) nodes;
    Map nodes_by_path;
    Dependencies met;
    SearchOrder order; // Of the call, or of the delay-load helper once `is_deferred`.
    bool is_deferred;
} Walk;

static Node *node_of(const Walk *walk, const Module *module) {
    return walk->nodes.items[module->index];
}

static void answer_to_name(Walk *walk, const char *path) {
    if (!map_get(&walk->resolver.paths_by_name, path_name(path)))
        map_put(walk->arena, &walk->resolver.paths_by_name, path_name(path), path);
}

static void add_module(Walk *walk, Dependency *dependency, const PeImage *image) {
    const char *path = dependency->decisive.path;
    Node *node = map_get(&walk->nodes_by_path, path);
    if (!node && walk->nodes.count == LOADER_MAX_MODULES) {
        dependency->outcome = OUTCOME_UNKNOWN;
        dependency->detail =
            str_format(walk->arena, "the load is past dllwhy's limit of %d modules", LOADER_MAX_MODULES);
        return;
    }
    if (!node) {
        const LoadedModule *held = map_get(&walk->resolver.loaded, path);
        node = NEW(walk->arena, Node);
        node->module =
            (Module){.path = path,
                     .image = image,
                     .reason = dependency,
                     .index = walk->nodes.count,
                     .was_loaded = held && !held->is_intended,
                     .is_system = machine_is_in_windows_folder(walk->resolver.loader->machine, path)};
        node->redirections = dependency->importer ? node_of(walk, dependency->importer)->redirections : NULL;
        PUSH(walk->arena, walk->nodes, node);
        PUSH(walk->arena, walk->load->modules, &node->module);
        map_put(walk->arena, &walk->nodes_by_path, path, node);
        if (dependency->decisive.place != PLACE_ASSEMBLY)
            answer_to_name(walk, path);
    }
    dependency->module = &node->module;
}

static Dependency *add_dependency(Walk *walk, Node *importer, Dependency value) {
    Dependency *dependency = NEW(walk->arena, Dependency);
    *dependency = value;
    dependency->importer = importer ? &importer->module : NULL;
    dependency->is_deferred = walk->is_deferred;
    if (importer)
        PUSH(walk->arena, importer->module.dependencies, dependency);
    PUSH(walk->arena, walk->met, dependency);
    return dependency;
}

static Dependency *seek(Walk *walk, Node *importer, DependencyKind kind, const char *name,
                        SearchOrder order) {
    Dependency *dependency = add_dependency(
        walk, importer,
        (Dependency){.kind = kind, .name = complete_dll_name(walk->arena, name), .order = order});
    const PeImage *image =
        resolve_dependency(&walk->resolver, importer ? importer->redirections : NULL, dependency);
    if (image)
        add_module(walk, dependency, image);
    return dependency;
}

// A hybrid file shows an x64 process other tables than the ones that were read.
static bool has_hidden_tables(const Walk *walk, const PeImage *image) {
    Arch arch = walk->resolver.process->arch;
    return image->is_assumed || (image->arch == ARCH_ARM64X && (arch == ARCH_X64 || arch == ARCH_ARM64EC));
}

// The dependency through which `node` forwards an export, with the symbol that it asks for there.
static Dependency *follow_forwarder(Walk *walk, Node *node, const char *forwarder, PeSymbol *symbol) {
    const char *dot = strrchr(forwarder, '.');
    if (!dot)
        return NULL;
    uint64_t ordinal = 0;
    bool is_ordinal = dot[1] == '#' && str_to_number(dot + 2, &ordinal);
    *symbol = (PeSymbol){is_ordinal ? NULL : dot + 1, (uint16_t)ordinal};
    const char *name =
        complete_dll_name(walk->arena, str_copy_n(walk->arena, forwarder, (size_t)(dot - forwarder)));
    EACH (known, node->forwards)
        if ((*known)->is_deferred == walk->is_deferred && str_equal_nocase((*known)->name, name))
            return *known;
    if (node->forwards.count == PE_MAX_IMPORTED_DLLS)
        return NULL;
    Dependency *dependency = seek(walk, node, DEPENDENCY_FORWARDER, name, walk->order);
    PUSH(walk->arena, node->forwards, dependency);
    return dependency;
}

// True when the first module asked has the symbol itself.
static bool bind_symbol(Walk *walk, Dependency *first, PeSymbol wanted) {
    Dependency *dependency = first;
    PeSymbol symbol = wanted;
    for (int hops = 0; hops < LOADER_MAX_FORWARDS; hops++) {
        if (hops)
            PUSH(walk->arena, dependency->symbols, symbol);
        if (!dependency->module || has_hidden_tables(walk, dependency->module->image))
            return false;
        const PeImage *image = dependency->module->image;
        const char *forwarder = NULL;
        bool found = pe_has_export(image, symbol, &forwarder);
        if (!found)
            PUSH(walk->arena, dependency->missing, symbol);
        // Where Wine's own DLLs forward to says nothing of Windows.
        if (!found || !forwarder || image->is_wine_builtin)
            return found && hops == 0;
        dependency = follow_forwarder(walk, node_of(walk, dependency->module), forwarder, &symbol);
        if (!dependency)
            break;
    }
    PUSH(walk->arena, first->missing, wanted); // A loop, or a forwarder that names nothing.
    return false;
}

// Many loads meet the same importer. For each of its imports, this keeps the image that had every symbol.
static const PeImage **settled_imports(Loader *loader, const Module *importer) {
    const PeImage **images = map_get(&loader->settled_imports, importer->path);
    if (!images) {
        images = NEW_ARRAY(loader->arena, const PeImage *, importer->image->imports.count);
        map_put(loader->arena, &loader->settled_imports, importer->path, images);
    }
    return images;
}

static void bind_import(Walk *walk, Dependency *dependency, const PeImage **settled) {
    if (!dependency->module || dependency->module->image == *settled)
        return;
    bool has_all = true;
    EACH (symbol, dependency->symbols)
        has_all &= bind_symbol(walk, dependency, *symbol);
    if (has_all)
        *settled = dependency->module->image;
}

static void follow_imports(Walk *walk, Node *node, bool delayed) {
    const PeImage *image = node->module.image;
    SearchOrder order = delayed ? walk->order
                                : search_order_for_imports(walk->resolver.loader, walk->resolver.process,
                                                           &node->module, walk->order);
    Dependency **added = NEW_ARRAY(walk->arena, Dependency *, image->imports.count);
    for (size_t i = 0; i < image->imports.count; i++) {
        const PeImport *import = &image->imports.items[i];
        if (import->is_delayed != delayed)
            continue;
        added[i] =
            seek(walk, node, delayed ? DEPENDENCY_DELAY_IMPORT : DEPENDENCY_IMPORT, import->dll, order);
        added[i]->symbols = (Symbols){import->symbols.items, import->symbols.count, import->symbols.count};
    }
    const PeImage **settled = settled_imports(walk->resolver.loader, &node->module);
    for (size_t i = 0; i < image->imports.count; i++)
        if (added[i])
            bind_import(walk, added[i], &settled[i]);
}

static void add_assemblies(Walk *walk, Node *node, const Redirections *redirections) {
    EACH (assembly, redirections->assemblies)
        add_dependency(walk, node, *assembly);
}

// Wine's own DLLs import other things than Windows' do, and Windows ignores the imports of pure .NET code.
static bool has_imports_to_follow(const Walk *walk, const Module *module) {
    const PeImage *image = module->image;
    return !module->was_loaded && !image->is_il_only && !has_hidden_tables(walk, image) &&
           !(image->is_wine_builtin && module->index > 0);
}

static void visit(Walk *walk, Node *node) {
    if (!has_imports_to_follow(walk, &node->module))
        return;
    const Rows *manifest = pe_find_manifest(node->module.image, 2);
    if (manifest) {
        node->redirections = resolve_manifest(walk->resolver.loader, walk->resolver.process->arch,
                                              node->module.path, manifest);
        add_assemblies(walk, node, node->redirections);
    }
    follow_imports(walk, node, false);
}

static void walk_graph(Walk *walk) {
    size_t visited = 0;
    while (visited < walk->nodes.count)
        visit(walk, walk->nodes.items[visited++]);

    // A delay import is a later call with no flags. Those of Windows' own DLLs often name what no machine
    // has.
    for (size_t i = 0; i < walk->nodes.count; i++) {
        Node *node = walk->nodes.items[i];
        if (node->module.is_system || !has_imports_to_follow(walk, &node->module))
            continue;
        if (!walk->is_deferred)
            walk->order = search_order(walk->resolver.loader, walk->resolver.process, "", 0);
        walk->is_deferred = true;
        follow_imports(walk, node, true);
        while (visited < walk->nodes.count)
            visit(walk, walk->nodes.items[visited++]);
    }
}

// A file that is opened as it is named, with no redirection.
static Dependency *add_file(Walk *walk, const char *path) {
    Candidate candidate = examine_file(walk->resolver.loader, walk->resolver.process, path);
    Step step = {PLACE_GIVEN_PATH, path, candidate.outcome};
    Dependency *root = add_dependency(
        walk, NULL,
        (Dependency){.name = path, .order = walk->order, .outcome = step.outcome, .decisive = step});
    PUSH(walk->arena, root->steps, step);
    if (step.outcome == OUTCOME_FOUND)
        add_module(walk, root, candidate.image);
    return root;
}

static void start_program(Walk *walk, const char *path) {
    const Module *program = add_file(walk, path)->module;
    if (program)
        add_assemblies(walk, node_of(walk, program), walk->resolver.program->redirections);
    walk_graph(walk);
}

static void load_library(Walk *walk, LoadRequest request) {
    if (!flags_are_valid(request)) {
        add_dependency(walk, NULL, (Dependency){.name = request.name, .outcome = OUTCOME_INVALID_FLAGS});
        return;
    }
    Dependency *root = seek(walk, NULL, DEPENDENCY_REQUEST, request.name, walk->order);
    bool is_foreign = root->outcome == OUTCOME_OTHER_BITNESS || root->outcome == OUTCOME_OTHER_PROCESSOR;
    if (request.flags & LOAD_AS_DATA && is_foreign) {
        root->outcome = OUTCOME_FOUND;
        add_module(walk, root, machine_image(walk->resolver.loader->machine, root->decisive.path).pe);
    }
    if (root->module && root->module->image->is_dll &&
        !(request.flags & (LOAD_AS_DATA | LOAD_WITHOUT_IMPORTS)))
        walk_graph(walk);
}

Loader *loader_create(Machine *machine) {
    Loader *loader = NEW(machine->arena, Loader);
    *loader = (Loader){.arena = machine->arena, .machine = machine, .system32 = machine_system32(machine)};
    return loader;
}

StrList loader_assumptions(const Loader *loader) {
    return loader->assumptions;
}

// `ignored` names a loaded module to leave out, or is NULL.
static Walk begin_walk(Loader *loader, const Process *process, const char *ignored) {
    Walk walk = {
        .arena = loader->arena,
        .resolver = {.loader = loader, .process = process, .program = program_rules(loader, process)},
        .load = NEW(loader->arena, Load)};
    EACH (module, process->loaded) {
        if (ignored && str_equal_nocase(path_name(module->path), ignored))
            continue;
        map_put(walk.arena, &walk.resolver.loaded, module->path, module);
        if (!module->from_assembly)
            answer_to_name(&walk, module->path);
    }
    return walk;
}

// An ext- API set is by design absent from some editions, and those who use one ask for it first.
static bool is_optional(const Dependency *dependency) {
    const Module *importer = dependency->importer;
    return importer && !dependency->module && str_after_nocase(dependency->name, "ext-ms-") &&
           (importer->is_system || dependency->kind == DEPENDENCY_DELAY_IMPORT);
}

static const Load *end_walk(Walk *walk) {
    EACH (dependency, walk->met) {
        if (!(*dependency)->importer)
            walk->load->root = *dependency;
        if (((*dependency)->outcome != OUTCOME_FOUND || (*dependency)->missing.count) &&
            !is_optional(*dependency))
            PUSH(walk->arena, walk->load->faults, *dependency);
    }
    return walk->load;
}

const Load *loader_load(Loader *loader, const Process *process, LoadRequest request) {
    Walk walk = begin_walk(loader, process, NULL);
    walk.order = loader_search_order(loader, process, request);
    if (request.starts_program)
        start_program(&walk, request.name);
    else
        load_library(&walk, request);
    return end_walk(&walk);
}

// What the importer itself imports is mapped before any copy's own imports are sought, and so answers to
// its name even where DependentLoadFlags would not lead to it.
static void answer_for_siblings(Walk *walk, const Dependency *dependency, const char *folder) {
    EACH (entry, dependency->importer->dependencies) {
        const Dependency *sibling = *entry;
        if (sibling->kind != DEPENDENCY_IMPORT || str_equal_nocase(sibling->name, dependency->name))
            continue;
        const char *path =
            sibling->module ? sibling->module->path : path_join(walk->arena, folder, sibling->name);
        if (sibling->module ||
            loader_probe(walk->resolver.loader, walk->resolver.process, path) == OUTCOME_FOUND)
            answer_to_name(walk, path);
    }
}

const Load *loader_try_copy(Loader *loader, const Process *process, const Dependency *dependency,
                            const char *path) {
    Walk walk = begin_walk(loader, process, path_name(path));
    PUSH(walk.arena, walk.order, (SearchFolder){PLACE_DLL_FOLDER, path_parent(walk.arena, path)});
    EACH (folder, dependency->order)
        PUSH(walk.arena, walk.order, *folder);
    Dependency *root = add_file(&walk, path);
    if (dependency->importer && root->module && root->module->image->dependent_load_flags)
        answer_for_siblings(&walk, dependency, path_parent(walk.arena, path));
    root->symbols = dependency->symbols;
    EACH (symbol, dependency->symbols)
        bind_symbol(&walk, root, *symbol);
    walk_graph(&walk);
    return end_walk(&walk);
}
