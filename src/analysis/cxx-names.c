#include "analysis/cxx-names.h"

#include <glib.h>
#include <stdbool.h>

#define ANONYMOUS "(anonymous namespace)::"

/* libstdc++'s, whose own header is C++. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

char *
tacho_cxx_name_demangle(const char *name)
{
  /* Without the prefix it would take "f" for the type float. */
  return g_str_has_prefix(name, "_Z") ? __cxa_demangle(name, NULL, NULL, &(int){ 0 }) : NULL;
}

/* The length of what follows "operator", whose brackets and blanks are part of the name. */
static size_t
measure_operator(const char *text)
{
  if (g_str_has_prefix(text, "()"))
    return 2;
  return *text == ' ' ? strcspn(text, "<(") : strspn(text, "<>=-*");
}

char *
tacho_cxx_name_shorten(const char *demangled)
{
  g_autoptr(GString) name = g_string_new(NULL);
  unsigned depth = 0;
  bool is_named = false;
  for (const char *at = demangled; *at != '\0'; at++) {
    if (depth == 0 && g_str_has_prefix(at, ANONYMOUS)) {
      at += strlen(ANONYMOUS) - 1;
    } else if (depth == 0 && g_str_has_prefix(at, "operator")) {
      const size_t length = strlen("operator") + measure_operator(at + strlen("operator"));
      g_string_append_len(name, at, (gssize)length);
      at += length - 1;
      is_named = true;
    } else if (*at == '<' || *at == '(') {
      is_named |= depth++ == 0 && *at == '(' && !g_str_has_suffix(name->str, "decltype") && name->len > 0;
    } else if (depth > 0) {
      depth -= *at == '>' || *at == ')';
    } else if (*at != ' ') {
      g_string_append_c(name, *at);
    } else if (is_named) {
      at += strcspn(at + 1, ":<("); /* a qualifier, such as const */
    } else {
      g_string_truncate(name, 0); /* that was the result type */
    }
  }
  return g_strdup(depth == 0 && name->len > 0 ? name->str : demangled);
}
