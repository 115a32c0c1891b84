// What the lists of installed files add to a diagnosis: owners, lost files and files that have changed.
#pragma once

#include "diagnose/diagnosis.h"
#include "hosts/python/packages.h"

// Says which package each file in the findings belongs to, and when a missing DLL is one that a package lost.
void owners_name(Diagnosis *diagnosis);
// Warns of the package's DLLs and extensions that are gone or have another size.
void check_package_files(Diagnosis *diagnosis, const Python *python, const Package *package);
// The installed package that a module is imported from, or NULL.
const Package *package_of_module(Hosts *hosts, const Python *python, const char *module);
// The DLLs that this package lists and that are gone.
PackageFiles lost_dlls_of_module(Hosts *hosts, const Python *python, const char *module);

// Makes the finding say that this listed file is gone, and how to get it back.
void blame_lost_file(Arena *arena, const Python *python, const PackageFile *file, Finding *finding);
void advise_reinstall(Arena *arena, const Python *python, const Package *package, Finding *finding);
