/* workloads/philosophers.pi, with the same states. Give N with -D. */
chan up[N] = [0] of { bit };
chan down[N] = [0] of { bit };

active [N] proctype Fork() {
  do
  :: up[_pid]?0; down[_pid]?0
  od
}

/* Their process numbers follow those of the forks. */
active [N] proctype Philosopher() {
  do
  :: up[_pid - N]!0; up[(_pid + 1) % N]!0; down[_pid - N]!0; down[(_pid + 1) % N]!0
  od
}
