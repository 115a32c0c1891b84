// The moves that might remove one obstacle from a load, in the order in which they deserve a trial.
#pragma once

#include "cure/search/trial.h"

// Steps that are tried as one: a .pth line, a copy, or the copies of all that a load needs from one folder.
typedef struct Move {
    CureSteps steps;
    size_t closeness; // See HostReach. A move with a lower one is only a last resort.
} Move;

typedef LIST(const Move *) Moves;

// Finds the moves for one load, and weighs each copy once for all its trials.
typedef struct MoveFinder {
    Inquiry *inquiry;
    Map known;
} MoveFinder;

// `faults` are the load's own, whose causes have been found already.
MoveFinder move_finder_create(Inquiry *inquiry, Faults faults);
// True for a fault that would be no more than a note, such as a DLL that the program has probably loaded.
bool obstacle_is_harmless(MoveFinder *finder, Trial *trial, Examined tried, const Dependency *obstacle);
bool obstacle_has_moves(MoveFinder *finder, Trial *trial, Examined tried, const Dependency *obstacle);
// None repeats or contradicts a step of the trial. They outlive it.
Moves moves_for(MoveFinder *finder, Trial *trial, Examined tried, const Dependency *obstacle);

size_t moves_count_steps(Moves moves);
CureSteps moves_steps(Arena *arena, Moves moves);
// True for a copy of a driver's DLL that was not installed with `user`, the file that needs it (or NULL).
bool copy_is_stray_driver_part(Machine *machine, const Attempt *attempt, const char *user, const char *copy);
