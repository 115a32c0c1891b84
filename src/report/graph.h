// All the loads of a report as one graph, with the paths to its findings marked.
#pragma once

#include "report/report.h"

// The graver comes later.
typedef enum Tone { TONE_NONE, TONE_WARNING, TONE_ERROR } Tone;

typedef struct GraphNode GraphNode;

typedef struct GraphEdge {
    GraphNode *from; // NULL for a file that was asked for.
    GraphNode *to;
    const Dependency *dependency;
    Tone tone;     // Of the gravest fault that it is, or leads to.
    bool is_first; // These edges form a tree, which reaches each fault along marked edges.
} GraphEdge;

typedef LIST(GraphEdge *) GraphEdges;

struct GraphNode {
    size_t index;
    const char *name;
    const char *path;         // NULL when no file was found.
    const PeImage *image;     // NULL when no usable one was.
    const Dependency *search; // The need whose steps led to it.
    const Finding *finding;   // The gravest about it, or NULL.
    const char *fault;        // That finding in a few words.
    Tone tone;
    bool is_system;
    GraphEdges needs, users;
};

typedef struct Graph {
    Arena *arena;
    LIST(GraphNode *) nodes;
    GraphEdges edges;
    Map nodes_by_key;
} Graph;

Graph graph_of(Arena *arena, const Report *report);
// The node that a need of one of the report's loads leads to, or NULL.
const GraphNode *graph_find(const Graph *graph, const Dependency *dependency);
// Windows' own modules are left out of a drawing unless they were asked for or lead to a fault.
bool graph_edge_is_routine(const GraphEdge *edge);
