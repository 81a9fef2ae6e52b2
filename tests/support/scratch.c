#include "support/scratch.h"

#include "support/leaks.h"

#include <glib/gstdio.h>
#include <locale.h>
#include <unistd.h>

static void
init(int *argc, char ***argv, const char *option)
{
  /* Volatile, or the compiler drops it and the array counts as leaked. */
  static char **volatile arguments;
  arguments = g_new0(char *, *argc + 2);
  arguments[0] = (*argv)[0];
  arguments[1] = (char *)"--seed=R02S00000000000000000000000000000001";
  memcpy(arguments + 2, *argv + 1, (*argc - 1) * sizeof *arguments);
  *argc += 1;
  *argv = arguments;
  setlocale(LC_ALL, "");
  g_test_init(argc, argv, option, NULL);
}

void
test_init(int *argc, char ***argv)
{
  init(argc, argv, G_TEST_OPTION_ISOLATE_DIRS);
  leaks_count_only_in_cases();
}

void
test_init_for_gtk(int *argc, char ***argv)
{
  init(argc, argv, NULL);
}

const char *
shared_path(const char *name)
{
  char *path = g_test_build_filename(G_TEST_DIST, "..", "..", "shared", name, NULL);
  g_test_queue_free(path);
  if (g_file_test(path, G_FILE_TEST_EXISTS))
    return path;
  g_test_skip_printf("%s is not in a folder “shared” beside the repository", name);
  return NULL;
}

const char *
scratch_path(const char *name)
{
  g_assert_cmpint(g_mkdir_with_parents(g_get_user_cache_dir(), 0700), ==, 0);
  char *path = g_build_filename(g_get_user_cache_dir(), name, NULL);
  g_test_queue_free(path);
  return path;
}

const char *
scratch_write(const char *name, const void *data, size_t size)
{
  g_autoptr(GError) error = NULL;
  const char *path = scratch_path(name);
  /* Without a rename, GLib 2.74 does not truncate. */
  unlink(path);
  g_file_set_contents_full(path, size > 0 ? data : "", (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, &error);
  g_assert_no_error(error);
  return path;
}

GBytes *
read_file(const char *path)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GError) error = NULL;
  GBytes *bytes = g_file_load_bytes(file, NULL, NULL, &error);
  g_assert_no_error(error);
  return bytes;
}

bool
file_has(const char *path, const char *text)
{
  g_autoptr(GBytes) bytes = read_file(path);
  return memmem(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), text, strlen(text)) != NULL;
}

unsigned
mode_of(const char *path)
{
  GStatBuf status;
  g_assert_no_errno(g_stat(path, &status));
  return status.st_mode & 0777;
}

const char *
read_text_if_any(const char *path)
{
  char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, NULL))
    return "";
  g_test_queue_free(text);
  return text;
}

const char *
list_folder(const char *path)
{
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  GString *names = g_string_new(NULL);
  for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;)
    g_string_append_printf(names, "%s%s", names->len > 0 ? " " : "", name);
  g_test_queue_free(names->str);
  return g_string_free(names, FALSE);
}

void
poll_pause(gint64 deadline, const char *what)
{
  if (g_get_monotonic_time() > deadline)
    g_error("Gave up waiting at %s", what);
  g_usleep(20 * G_TIME_SPAN_MILLISECOND);
}
