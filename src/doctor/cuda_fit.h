// Whether NVIDIA's driver and cards suit a release of CUDA.
#pragma once

#include "doctor/cards.h"

typedef struct CudaCard {
    const char *name;
    unsigned capability; // 86 for 8.6.
} CudaCard;

typedef struct CudaHardware {
    const char *driver;    // NVIDIA's number, such as "560.94"; NULL when unknown.
    const char *level;     // The newest CUDA that the driver knows, if it was asked; else NULL.
    LIST(CudaCard) cards;  // Those whose capability is known.
    bool has_unknown_card; // There is another, so nothing can be said of all.
} CudaHardware;

// What needs a release of CUDA.
typedef struct CudaUser {
    const char *subject; // A DLL's name, or "CUDA".
    const char *title;   // Such as "cudart64_12.dll" or "The toolkit".
    const char *version; // "12.4"; or "12" for any 12.x.
} CudaUser;

// From the driver itself if tools may run, else from the adapters' ids and the driver's version.
CudaHardware cuda_hardware(const Survey *survey);
// The advice for a driver that is too old. `wanted` may be NULL.
Fix cuda_driver_update_fix(const Survey *survey, const char *wanted);
// "GeForce RTX 3060 (compute capability 8.6)"
const char *cuda_card_describe(Arena *arena, const CudaCard *card);
// The oldest release that can compile for the card; "" when unknown.
const char *cuda_first_release_for(Machine *machine, unsigned capability);

// Adds `gpu-driver-too-old`: with `severity` below the floor, as a warning below the paired driver.
Finding *cuda_check_driver(const Survey *survey, const CudaHardware *hardware, CudaUser user,
                           Severity severity);
// The same for a binary whose only code for the cards is PTX of this version (87 for 8.7).
Finding *cuda_check_ptx(const Survey *survey, const CudaHardware *hardware, const char *file,
                        unsigned ptx_version, Severity severity);
bool cuda_has_dropped_cards(const Survey *survey, const CudaHardware *hardware, const char *version);
// Adds `gpu-target-missing` when that release has dropped every card. Else NULL.
Finding *cuda_check_old_cards(const Survey *survey, const CudaHardware *hardware, CudaUser user,
                              Severity severity);
// The same when it is too old to compile for any.
Finding *cuda_check_new_cards(const Survey *survey, const CudaHardware *hardware, CudaUser user,
                              Severity severity);
