#include "cli/inputs.h"

#include "base/files.h"
#include "cli/messages.h"
#include "spec/spec-store.h"
#include "target/process/flatpak-host.h"

#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

static bool
is_same(const char *path, const char *other_path)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFile) other = g_file_new_for_path(other_path);
  return tacho_file_is_same(file, other);
}

static bool
check_output(const char *input, const char *output_or_null)
{
  if (output_or_null == NULL || !is_same(output_or_null, input))
    return true;
  if (strcmp(input, "/dev/stdin") == 0)
    tacho_cli_misused(_("“%s” is this command’s standard input, and so cannot be its output"),
                      output_or_null);
  else if (strcmp(input, output_or_null) == 0)
    tacho_cli_misused(_("“%s” is an input of this command, and so cannot be its output"), input);
  else
    tacho_cli_misused(_("“%s” is the same file as the input “%s”, and so cannot be the output"),
                      output_or_null, input);
  return false;
}

/* "> new.json" makes an empty file before the command starts, perhaps in a folder of specifications. */
static bool
check_standard_output(const char *input)
{
  struct stat status;
  if (fstat(STDOUT_FILENO, &status) != 0 || status.st_size == 0 || !is_same("/dev/stdout", input))
    return true;
  tacho_cli_misused(_("Standard output goes to “%s”, which is an input of this command"), input);
  return false;
}

bool
tacho_cli_check_input(const char *input, const char *output_or_null)
{
  return input == NULL || (check_output(input, output_or_null) && check_standard_output(input));
}

bool
tacho_cli_check_spec_inputs(const char *const *paths, const char *output_or_null)
{
  g_autoptr(GPtrArray) files = tacho_spec_store_list_files();
  for (; paths != NULL && *paths != NULL; paths++) {
    g_autoptr(GFile) given = g_file_new_for_path(*paths);
    if (!tacho_cli_check_input(*paths, output_or_null))
      return false;
    g_ptr_array_extend_and_steal(files, tacho_spec_folder_list_files(given));
  }
  for (guint i = 0; i < files->len; i++)
    if (!tacho_cli_check_input(g_file_peek_path(g_ptr_array_index(files, i)), output_or_null))
      return false;
  return true;
}

bool
tacho_cli_check_command_inputs(const char *const *command, const char *output)
{
  g_autofree char *program = NULL;
  /* Starting it reports a program that cannot be found. */
  tacho_host_find_program((const char *[]){ command[0], NULL }, &program, NULL);
  if (program != NULL && !check_output(program, output))
    return false;
  for (const char *const *argument = command + 1; *argument != NULL; argument++)
    if (!check_output(*argument, output))
      return false;
  return check_output("/dev/stdin", output);
}
