#include "analysis/scope.h"

TachoCell
tacho_cell_tid(const TachoTrace *trace, TachoThreadId thread)
{
  return thread != TACHO_NO_THREAD ? tacho_cell_integer(tacho_trace_thread(trace, thread)->tid)
                                   : TACHO_UNKNOWN_CELL;
}

TachoCell
tacho_cell_thread(const TachoTrace *trace, TachoThreadId thread)
{
  return tacho_cell_text(
      thread != TACHO_NO_THREAD ? tacho_trace_string(trace, tacho_trace_thread(trace, thread)->name) : NULL);
}

TachoCell
tacho_cell_pid(const TachoTrace *trace, TachoProcessId process)
{
  return process != TACHO_NO_PROCESS ? tacho_cell_integer(tacho_trace_process(trace, process)->pid)
                                     : TACHO_UNKNOWN_CELL;
}

TachoCell
tacho_cell_process(const TachoTrace *trace, TachoProcessId process)
{
  return tacho_cell_text(process != TACHO_NO_PROCESS
                             ? tacho_trace_string(trace, tacho_trace_process(trace, process)->name)
                             : NULL);
}
