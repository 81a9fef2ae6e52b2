/* The machine's CPUs, as sysfs shows them. */
#pragma once

#include "recorder/support.h"

/* One more than the highest CPU number, offline CPUs included. */
uint32_t tacho_cpus_count(void);

/* Differs each time the CPU comes online, and is 0 while it is offline. Does not wake the CPU. */
uint64_t tacho_cpu_incarnation(uint32_t cpu);

/* A file in the CPU's sysfs folder: its text for free(), or its number. NULL or 0 if unreadable. */
char *tacho_cpu_read_text(uint32_t cpu, const char *name);
uint32_t tacho_cpu_read_number(uint32_t cpu, const char *name);

/* Runs for a moment on each CPU. The kernel reports only changes, so this is what reveals a thread
 * that never leaves its CPU, and the idle state of a CPU that never wakes. */
void tacho_cpus_visit(uint32_t n_cpus);
