// A breakpoint is an int3 in place of an instruction's first byte. To get past it, a thread runs that one
// instruction with the byte put back, while the other threads are held so that none slips through unseen.
#include "platform/windows/debuggee.h"

enum { INT3 = 0xCC, TRAP_FLAG = 0x100 };

// `lea rsp, [rsp + 0]`, with which GCC leaves room for a patch at the start of a function.
static const uint8_t PADDING[] = {0x48, 0x8D, 0xA4, 0x24, 0, 0, 0, 0};

static Breakpoint *find(Debuggee *process, uint64_t address) {
    EACH (breakpoint, process->breakpoints)
        if (breakpoint->address == address)
            return breakpoint;
    return NULL;
}

static bool holds_int3(Debuggee *process, uint64_t address) {
    uint8_t byte = 0;
    return debuggee_read(process, address, &byte, 1) && byte == INT3;
}

static bool is_being_stepped(Debuggee *process, uint64_t address) {
    EACH (thread, process->threads)
        if (thread->stepping_at == address)
            return true;
    return false;
}

// Makes the memory agree with the records.
static void update(Debuggee *process, Breakpoint *breakpoint) {
    bool wanted = breakpoint->uses && !is_being_stepped(process, breakpoint->address);
    uint8_t byte = wanted ? INT3 : breakpoint->original;
    void *address = (void *)breakpoint->address;
    if (wanted != breakpoint->is_planted && WriteProcessMemory(process->handle, address, &byte, 1, NULL)) {
        FlushInstructionCache(process->handle, address, 1);
        breakpoint->is_planted = wanted;
    }
}

static bool read_original(Debuggee *process, Breakpoint *breakpoint) {
    uint8_t code[sizeof PADDING] = {0};
    if (!debuggee_read(process, breakpoint->address, code, sizeof code) &&
        !debuggee_read(process, breakpoint->address, code, 1))
        return false;
    breakpoint->original = code[0];
    breakpoint->is_padding = memcmp(code, PADDING, sizeof code) == 0;
    return code[0] != INT3;
}

bool debuggee_add_breakpoint(Debuggee *process, uint64_t address) {
    if (!find(process, address))
        PUSH(process->arena, process->breakpoints, (Breakpoint){address});
    Breakpoint *breakpoint = find(process, address);
    if (!breakpoint->uses && !breakpoint->is_planted && !read_original(process, breakpoint))
        return false;
    breakpoint->uses++;
    update(process, breakpoint);
    if (breakpoint->is_planted || is_being_stepped(process, address))
        return true;
    breakpoint->uses--;
    return false;
}

void debuggee_remove_breakpoint(Debuggee *process, uint64_t address) {
    Breakpoint *breakpoint = find(process, address);
    if (breakpoint && breakpoint->uses) {
        breakpoint->uses--;
        update(process, breakpoint);
    }
}

static void hold(Thread *thread, bool wanted) {
    if (wanted != thread->is_held &&
        (wanted ? SuspendThread(thread->handle) : ResumeThread(thread->handle)) != (DWORD)-1)
        thread->is_held = wanted;
}

static void hold_bystanders(Debuggee *process) {
    bool anyone_steps = false;
    EACH (thread, process->threads)
        anyone_steps |= thread->stepping_at != 0;
    EACH (thread, process->threads)
        hold(thread, anyone_steps && !thread->stepping_at);
}

void breakpoints_release_threads(Debuggee *process) {
    EACH (thread, process->threads)
        hold(thread, false);
}

bool breakpoints_catch(Debuggee *process, Thread *thread, uint64_t address, CONTEXT *context) {
    const Breakpoint *breakpoint = find(process, address);
    if (!breakpoint || (!breakpoint->is_planted && holds_int3(process, address)))
        return false;
    context->ContextFlags = CONTEXT_CONTROL;
    context->ContextFlags |= CONTEXT_INTEGER;
    if (!GetThreadContext(thread->handle, context))
        return false;
    context->Rip = address;
    return true;
}

void breakpoints_pass(Debuggee *process, Thread *thread, CONTEXT *context) {
    Breakpoint *breakpoint = find(process, context->Rip);
    if (breakpoint->is_padding) {
        context->Rip += sizeof PADDING;
    } else if (breakpoint->uses) {
        context->EFlags |= TRAP_FLAG;
        thread->stepping_at = breakpoint->address;
        update(process, breakpoint);
        hold_bystanders(process);
    }
    SetThreadContext(thread->handle, context);
}

void breakpoints_end_step(Debuggee *process, Thread *thread) {
    Breakpoint *breakpoint = find(process, thread->stepping_at);
    thread->stepping_at = 0;
    if (breakpoint)
        update(process, breakpoint);
    hold_bystanders(process);
}

void breakpoints_cancel_step(Debuggee *process, Thread *thread) {
    CONTEXT context = {.ContextFlags = CONTEXT_CONTROL};
    if (GetThreadContext(thread->handle, &context)) {
        context.EFlags &= ~(DWORD)TRAP_FLAG;
        SetThreadContext(thread->handle, &context);
    }
    breakpoints_end_step(process, thread);
}

void breakpoints_forget(Debuggee *process, uint64_t base, uint64_t size) {
    size_t kept = 0;
    EACH (breakpoint, process->breakpoints)
        if (breakpoint->address - base >= size)
            process->breakpoints.items[kept++] = *breakpoint;
    process->breakpoints.count = kept;
}

void breakpoints_remove_all(Debuggee *process) {
    EACH (breakpoint, process->breakpoints) {
        // The program may have put a hook of its own there since.
        breakpoint->is_planted = breakpoint->is_planted && holds_int3(process, breakpoint->address);
        breakpoint->uses = 0;
        update(process, breakpoint);
    }
    breakpoints_release_threads(process);
}

static bool stands_at_breakpoint(Debuggee *process, const Thread *thread) {
    if (SuspendThread(thread->handle) == (DWORD)-1)
        return false;
    CONTEXT context = {.ContextFlags = CONTEXT_CONTROL};
    bool is_known = GetThreadContext(thread->handle, &context);
    ResumeThread(thread->handle);
    return is_known && (find(process, context.Rip) || find(process, context.Rip - 1));
}

bool breakpoints_in_flight(Debuggee *process) {
    EACH (thread, process->threads)
        if (thread->stepping_at || (process->breakpoints.count && stands_at_breakpoint(process, thread)))
            return true;
    return false;
}
