// Says what a missing DLL is and who supplies it.
#pragma once

#include "diagnose/diagnosis.h"
#include "knowledge/catalogue.h"

// For a `dll-missing` finding with its attempt and dependency: sets its message, and adds evidence and the
// way to install the DLL in this kind of environment. It may become `dll-other-version` or
// `os-lacks-feature`.
void suppliers_explain_missing(Diagnosis *diagnosis, Finding *finding);
// Completes "it is ...", for one or more entries of a name.
const char *suppliers_describe(Arena *arena, CatalogueEntries entries);
// The DLL folders of the installed toolkits.
StrList suppliers_toolkit_folders(Machine *machine, Environment environment);
