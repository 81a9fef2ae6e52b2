/* Targets as the probe's scripts report them. Each result is valid until the test ends. */
#pragma once

#include "target/info.h"

#define FACTS(id) "@facts\nid=uid=" id "\nkernel=6.1.0\nparanoid=-1\nfolder=/tmp\n"

/* Two Cortex-A55 r2p0 with four counters, and two Neoverse N1 r1p2 with six. */
#define TWO_CLUSTERS                                                                                         \
  "@facts\nonline=0-3\narchitecture=aarch64\n"                                                               \
  "@cpus\n0,385,1800000,0x00000000412fd050\n1,385,1800000,0x00000000412fd050\n"                              \
  "2,1024,2800000,0x00000000411fd0c2\n3,1024,2800000,0x00000000411fd0c2\n"                                   \
  "@pmus\nlittle 8 0-1\nbig 9 2-3\nsoftware 1 \narm_dsu_0 10 \n@counters\nlittle 4\nbig 6\n"
#define X86_WITHOUT_PMU "@facts\nonline=0-1\narchitecture=x86_64\n@cpus\n0,,,\n1,,,\n@pmus\nsoftware 1 \n"

#define WITH_RECORDER "@facts\ntacho-recorder=/usr/bin/tacho-recorder\n"
#define WITH_PERFETTO(version, more_sources)                                                                 \
  "@facts\nperfetto=/usr/bin/perfetto\n@version\nPerfetto v" #version ".1 (abc)\n"                           \
  "@query\nDATA SOURCES REGISTERED:\nNAME  PRODUCER\nlinux.ftrace  probes\nlinux.process_stats  probes\n"    \
  "linux.sys_stats  probes\n" more_sources "TRACING SESSIONS:\nsession 1\n"

TachoTargetInfo *device_with(const char *report);
TachoTargetInfo *this_machine_with(const char *report);
