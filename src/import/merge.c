#include "import/merge.h"

typedef struct {
  const int64_t *next;
  const int64_t *end;
} Cursor;

typedef struct {
  int64_t ts;
  uint32_t set;
} Contender;

/* A tournament: each node holds the earlier of its two children, and the leaves are the sets. */
struct TachoMerge {
  Cursor *cursors;
  Contender *tree;
  size_t leaves;
};

/* Enters the set's next row, and returns the winner of all. */
static inline Contender
enter(Contender *tree, size_t leaves, Cursor *cursor, uint32_t set)
{
  Contender winner = { cursor->next != cursor->end ? *cursor->next++ : INT64_MAX, set };
  for (size_t node = leaves + set; node > 1; node /= 2) {
    const Contender rival = tree[node ^ 1];
    /* The left one wins a tie. No branch, since the outcome is as good as random. */
    const bool rival_wins = rival.ts - (int64_t)(node & 1) < winner.ts;
    tree[node] = winner;
    winner.set ^= (winner.set ^ rival.set) & -(uint32_t)rival_wins;
    winner.ts = MIN(winner.ts, rival.ts);
  }
  return winner;
}

TachoMerge *
tacho_merge_new(const TachoRows *const *sets, uint32_t count)
{
  const size_t leaves = (size_t)1 << g_bit_storage(MAX(count, 1) - 1);
  TachoMerge *merge = g_new(TachoMerge, 1);
  *merge = (TachoMerge){ g_new(Cursor, count), g_new(Contender, 2 * leaves), leaves };
  for (size_t node = 0; node < 2 * leaves; node++)
    merge->tree[node] = (Contender){ INT64_MAX, 0 };
  for (uint32_t set = 0; set < count; set++) {
    merge->cursors[set] = (Cursor){ sets[set]->ts, sets[set]->ts + sets[set]->count };
    merge->tree[1] = enter(merge->tree, leaves, &merge->cursors[set], set);
  }
  return merge;
}

void
tacho_merge_free(TachoMerge *merge)
{
  g_free(merge->cursors);
  g_free(merge->tree);
  g_free(merge);
}

uint32_t
tacho_merge_next(TachoMerge *merge, uint32_t *sets, uint32_t room)
{
  Contender *const tree = merge->tree;
  Cursor *const cursors = merge->cursors;
  const size_t leaves = merge->leaves;
  Contender winner = tree[1];
  uint32_t count = 0;
  for (; count < room && winner.ts != INT64_MAX; count++) {
    sets[count] = winner.set;
    winner = enter(tree, leaves, &cursors[winner.set], winner.set);
  }
  tree[1] = winner;
  return count;
}
