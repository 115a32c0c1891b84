// Whether a wheel holds what its tags and its RECORD promise.
#pragma once

#include "diagnose/diagnosis.h"
#include "wheels/installation.h"

// Its name against its WHEEL file, and against the interpreter if the user chose one.
void promises_check_tags(Diagnosis *diagnosis, const Installation *installation, const Bundle *wheel);
// False, mostly with a finding, when this Python would never load that member, an extension.
bool promises_check_extension(Diagnosis *diagnosis, const Installation *installation, const Bundle *wheel,
                              const char *member);
// An error for each binary that its RECORD lists and that it lacks. Call it after the loads.
void promises_check_record(Diagnosis *diagnosis, const Bundle *wheel);
