// Where an interpreter looks for modules, by the rules of CPython's getpath and site.
#pragma once

#include "hosts/python.h"

// Fills the user folders, `library_path`, `site_folders` and the flags that go with them.
void python_lay_out(Hosts *hosts, Python *python, bool sees_base_packages);
// The folder of this version under the user base, such as "Python312-32".
const char *python_user_folder_name(Arena *arena, const Python *python);
// The Store package that a path lies in, such as "PythonSoftwareFoundation.Python.3.12", or NULL.
const char *python_store_package(Arena *arena, const char *path);
