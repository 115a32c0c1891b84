// Python environments in a World.
#pragma once

#include "support/world.h"

#define PYTHON_HOME "C:\\Py"
#define SITE PYTHON_HOME "\\Lib\\site-packages"

// An interpreter such as "312" or "313t" in `folder`, with no standard library on disk.
void world_python_in(World *world, const char *folder, const char *version);
// One in PYTHON_HOME, which is on PATH.
void world_python(World *world, const char *version);
// A module below SITE.
void world_module(World *world, const char *relative_path, const char *source);
// An extension or DLL below SITE.
PeImage *world_extension(World *world, const char *relative_path, const char *imports);
// NAME-VERSION.dist-info in SITE, with this RECORD.
void world_package(World *world, const char *name_and_version, const char *record);

// "fails: error dll-missing a.dll", or just the verdict when there are no findings.
const char *world_outcome(World *world, const char *command_line);
// Fails the test unless the text report holds `part`.
void assert_report_says(World *world, const char *command_line, const char *part);
