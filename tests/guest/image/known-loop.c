/* Usage: known-loop ITERATIONS
 *
 * Runs exactly 2 × ITERATIONS instructions in hot_loop(), which it reaches through main(), outer_call() and
 * inner_call(). Starting and ending add some thousands in user space. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static void
hot_loop(uint64_t iterations)
{
  __asm__ volatile("1: subs %0, %0, #1\n"
                   "   b.ne 1b"
                   : "+r"(iterations)
                   :
                   : "cc");
}

static void
inner_call(uint64_t iterations)
{
  hot_loop(iterations);
}

static void
outer_call(uint64_t iterations)
{
  inner_call(iterations);
}

int
main(int argc, char **argv)
{
  char *end = NULL;
  long long iterations = argc == 2 ? strtoll(argv[1], &end, 10) : 0;

  if (iterations <= 0 || *end != '\0') {
    fputs("Usage: known-loop ITERATIONS\n", stderr);
    return 2;
  }
  outer_call((uint64_t)iterations);
  return 0;
}
