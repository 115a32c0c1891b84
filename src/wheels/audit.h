// Checks installed wheels as their users' Python would load them.
#pragma once

#include "diagnose/diagnosis.h"
#include "wheels/installation.h"

// The wheels are on the diagnosis' machine, and the installation has its `python`.
void audit_installation(Diagnosis *diagnosis, const Installation *installation);
