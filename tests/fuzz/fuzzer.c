/* libFuzzer's entry points. TACHO_HARNESS names the harness, and TACHO_SEEDS a folder to write its seeds to.
 */
#include "fuzz/harness.h"
#include "fuzz/wire-mutator.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

static const Harness *harness = harnesses;

static void
write_seeds(const char *folder)
{
  g_autoptr(GPtrArray) inputs = harness_list_inputs(harness);
  for (guint i = 0; i < inputs->len; i++) {
    g_autofree char *name = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, inputs->pdata[i]);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;
    g_file_set_contents(path, g_bytes_get_data(inputs->pdata[i], NULL),
                        (gssize)g_bytes_get_size(inputs->pdata[i]), &error);
    g_assert_no_error(error);
  }
}

int
LLVMFuzzerInitialize(int *argc, char ***argv)
{
  while (harness->name != NULL && g_strcmp0(harness->name, g_getenv("TACHO_HARNESS")) != 0)
    harness++;
  if (harness->name == NULL) {
    g_printerr("TACHO_HARNESS must name a harness.\n");
    exit(2);
  }
  harnesses_init();
  if (g_getenv("TACHO_SEEDS") != NULL)
    write_seeds(g_getenv("TACHO_SEEDS"));
  return 0;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  harness->run(data, size);
  return 0;
}

size_t
LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
  return harness->is_protobuf ? mutate_wire(data, size, max_size, seed)
                              : LLVMFuzzerMutate(data, size, max_size);
}
