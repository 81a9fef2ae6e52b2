#include "fuzz/harness.h"

#include <locale.h>
#include <sys/mman.h>
#include <unistd.h>

/* The counts keep the tests to a few seconds in all, also under the sanitizers. */
const Harness harnesses[] = {
  { "recorder-config", fuzz_recorder_config, add_recorder_config_seeds, 1000, true },
  { "trace", fuzz_trace, add_trace_seeds, 30, true },
  { "text-trace", fuzz_trace, NULL, 60 },
  { "text-config", fuzz_text_config, NULL, 200 },
  { "adb-output", fuzz_adb_output, NULL, 100 },
  { "formula", fuzz_formula, add_formula_seeds, 1000 },
  { "cpu-list", fuzz_cpu_list, NULL, 1000 },
  { "spec", fuzz_spec, add_spec_seeds, 200 },
  { "setup", fuzz_setup, add_setup_seeds, 200 },
  { NULL },
};

/* Present under LeakSanitizer. */
void __lsan_disable(void) __attribute__((weak));
void __lsan_enable(void) __attribute__((weak));

/* GIO leaks a little when it first loads them. A suppression would need the slow unwinder. */
static void
load_file_types(void)
{
  if (__lsan_disable == NULL)
    return;
  __lsan_disable();
  g_free(g_content_type_guess(NULL, (const guchar *)"text", strlen("text"), NULL));
  __lsan_enable();
}

void
harnesses_init(void)
{
  setlocale(LC_ALL, "");
  g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  load_file_types();
}

static char *
dup_tests_path(const char *path)
{
  g_assert_nonnull(g_getenv("G_TEST_SRCDIR"));
  return g_build_filename(g_getenv("G_TEST_SRCDIR"), path, NULL);
}

void
add_seed_file(GPtrArray *seeds, const char *path)
{
  g_autofree char *whole = dup_tests_path(path);
  g_autoptr(GFile) file = g_file_new_for_path(whole);
  g_autoptr(GError) error = NULL;
  g_ptr_array_add(seeds, g_file_load_bytes(file, NULL, NULL, &error));
  g_assert_no_error(error);
}

static int
compare_paths(gconstpointer a, gconstpointer b)
{
  return strcmp(*(char *const *)a, *(char *const *)b);
}

void
add_seed_folder(GPtrArray *seeds, const char *path)
{
  g_autofree char *whole = dup_tests_path(path);
  g_autoptr(GDir) folder = g_dir_open(whole, 0, NULL);
  g_autoptr(GPtrArray) paths = new_strings();
  for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;)
    g_ptr_array_add(paths, g_build_filename(path, name, NULL));
  g_ptr_array_sort(paths, compare_paths);
  for (guint i = 0; i < paths->len; i++)
    add_seed_file(seeds, paths->pdata[i]);
}

GPtrArray *
harness_list_inputs(const Harness *harness)
{
  GPtrArray *inputs = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  g_autofree char *folder = g_build_filename("fuzz", "inputs", harness->name, NULL);
  add_seed_folder(inputs, folder);
  if (harness->add_seeds != NULL)
    harness->add_seeds(inputs);
  g_assert_cmpuint(inputs->len, >, 0);
  return inputs;
}

char *
input_dup_text(const uint8_t *data, size_t size)
{
  /* The copy has no room to spare, so a read past its end is caught. */
  g_autofree char *text = size > 0 ? g_utf8_make_valid((const char *)data, (gssize)size) : NULL;
  return g_strdup(text != NULL ? text : "");
}

int
input_descriptor(const uint8_t *data, size_t size)
{
  static int fd = -1;
  if (fd < 0)
    fd = memfd_create("input", MFD_CLOEXEC);
  g_assert_no_errno(ftruncate(fd, (off_t)size));
  g_assert_cmpint(pwrite(fd, data, size, 0), ==, (ssize_t)size);
  g_assert_cmpint(lseek(fd, 0, SEEK_SET), ==, 0);
  return fd;
}

GFile *
input_file(const uint8_t *data, size_t size)
{
  static GFile *file;
  g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", input_descriptor(data, size));
  if (file == NULL)
    file = g_file_new_for_path(path);
  return file;
}

GPtrArray *
new_strings(void)
{
  return g_ptr_array_new_with_free_func(g_free);
}

void
check_outcome(const void *result, const GError *error)
{
  g_assert_true((result == NULL) != (error == NULL));
  if (error != NULL)
    g_assert_true(*error->message != '\0' && g_utf8_validate(error->message, -1, NULL));
}

void
check_fit_to_show(const char *text)
{
  g_assert_true(g_utf8_validate(text, -1, NULL));
  for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at))
    if (g_unichar_iscntrl(g_utf8_get_char(at)))
      g_error("A control character is shown in “%s”", g_strescape(text, NULL));
}

void
check_all_fit_to_show(const GPtrArray *texts)
{
  for (guint i = 0; i < texts->len; i++)
    check_fit_to_show(texts->pdata[i]);
}
