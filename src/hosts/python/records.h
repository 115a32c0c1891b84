// The lists of installed files that pip and conda keep, as these rows:
//   "binary", path as listed, size or ""
//   "module", top-level name          (pip only)
#pragma once

#include "machine/machine.h"

// NAME.dist-info\RECORD
extern const Extractor pip_record_extractor;
// conda-meta\NAME.json
extern const Extractor conda_record_extractor;
