// The machine's display adapters, with or without a driver.
#pragma once

#include "machine/machine.h"

typedef enum DriverState {
    DRIVER_WORKING,
    DRIVER_ABSENT, // None, or only Microsoft's fallback.
    DRIVER_TROUBLED,
    DRIVER_UNKNOWN, // Wine lists the host's card without saying what drives it.
} DriverState;

typedef struct Adapter {
    const char *name;
    const char *vendor; // A row of data/doctor/vendors.tsv, such as "nvidia"; "" when it has none.
    unsigned vendor_id, device_id;
    bool computes; // False for a virtual machine's adapter, a server's console and Wine's placeholder.
    DriverState driver;
    const char *driver_version; // As Windows shows it, such as "32.0.15.6094"; or NULL.
    unsigned problem;           // Device Manager's code, or 0.
} Adapter;

typedef struct Adapters {
    bool is_known;      // False when the machine does not tell. An empty list then proves nothing.
    bool is_remembered; // Read from a registry, which also keeps cards that were taken out.
    LIST(Adapter) list;
} Adapters;

Adapters adapters_list(Machine *machine);
// The vendor's card that is in the best state, or NULL. A NULL vendor means any card that computes.
const Adapter *adapters_best(const Adapters *adapters, const char *vendor);
// True for the adapter that Wine makes up when it cannot name the host's.
bool adapter_is_placeholder(const Adapter *adapter);
// What to compile for, such as "86" (a compute capability) or "gfx1030"; "" when unknown.
const char *adapter_target(Machine *machine, const Adapter *adapter);
// "NVIDIA GeForce RTX 3060, driver 560.94"
const char *adapter_describe(Machine *machine, const Adapter *adapter);
// A column of the vendor's row in data/doctor/vendors.tsv, such as "name".
const char *vendor_fact(Machine *machine, const char *vendor, const char *column);
// A column of the row of data/doctor/device-problems.tsv for this code: "meaning" or "cure".
const char *device_problem_fact(Machine *machine, unsigned problem, const char *column);
// NVIDIA's own number for a driver, such as "560.94" for "32.0.15.6094". NULL for any other form.
const char *nvidia_driver_number(Arena *arena, const char *file_version);
