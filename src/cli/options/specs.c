#include "cli/options/specs.h"

#include "base/format.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "cli/options/setup-options.h"

#include <glib/gi18n.h>

void
tacho_cli_specs_clear(TachoCliSpecs *specs)
{
  g_strfreev(specs->paths);
  g_free(specs->assumed);
  g_clear_pointer(&specs->registry, tacho_registry_free);
}

/* The newest revision, unless the name has one. */
static TachoSpec *
find_assumed(const TachoCliSpecs *specs)
{
  g_autofree char *wanted = tacho_fold(specs->assumed);
  TachoSpec *found = NULL;
  for (guint i = 0; i < specs->registry->specs->len; i++) {
    TachoSpec *spec = g_ptr_array_index(specs->registry->specs, i);
    g_autofree char *product = tacho_fold(spec->product);
    g_autofree char *label = tacho_fold(spec->label);
    if (strcmp(wanted, spec->id) == 0 || strcmp(wanted, product) == 0 || strcmp(wanted, label) == 0)
      found = spec;
  }
  return found;
}

TachoExit
tacho_cli_specs_load(TachoCliSpecs *specs)
{
  g_autoptr(TachoSpecBatch) batch = tacho_spec_batch_new();
  if (!tacho_cli_check_spec_inputs((const char *const *)specs->paths, NULL))
    return TACHO_EXIT_USAGE;
  if (!tacho_cli_read_specs((const char *const *)specs->paths, batch))
    return TACHO_EXIT_FAILED;
  specs->registry = tacho_cli_load_registry();
  for (guint i = 0; i < batch->specs->len; i++)
    tacho_registry_put(specs->registry, g_ptr_array_index(batch->specs, i));
  if (batch->specs->len == 1 && ((TachoSpec *)batch->specs->pdata[0])->kind == TACHO_SPEC_ARM_CORE)
    specs->only_given = batch->specs->pdata[0];
  if (specs->assumed != NULL && find_assumed(specs) == NULL)
    return tacho_cli_misused(_("--assume: no specification is called “%s”; see “tacho-cli spec list”"),
                             specs->assumed);
  return TACHO_EXIT_DONE;
}

TachoSpecBindings *
tacho_cli_specs_new_bindings(const TachoCliSpecs *specs, TachoTrace *trace)
{
  TachoSpec *assumed = specs->assumed != NULL ? find_assumed(specs) : NULL;
  g_autoptr(GPtrArray) picked = g_ptr_array_new();
  for (uint32_t cpu = 0; cpu < trace->cpus->len; cpu++)
    g_ptr_array_add(picked, assumed == NULL && tacho_trace_cpu(trace, cpu)->info.arm_id == 0
                                ? specs->only_given
                                : assumed);
  return tacho_spec_bindings_new(trace, specs->registry, picked);
}
