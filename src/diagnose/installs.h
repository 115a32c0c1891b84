// The ways to install a DLL of the catalogue.
#pragma once

#include "diagnose/finding.h"
#include "hosts/python.h"
#include "knowledge/catalogue.h"

// Adds a fix for each way, the best for this environment first. `python` is NULL outside Python.
void installs_add_fixes(Arena *arena, Finding *finding, const CatalogueEntry *entry, const Python *python,
                        Arch arch);
