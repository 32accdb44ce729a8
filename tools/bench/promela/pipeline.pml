/* workloads/pipeline.pi, with the same states. Give N with -D. */
chan c[N + 1] = [0] of { bit };

/* The value is kept in the place, since a variable would still hold it after it was passed on. */
active [N] proctype Cell() {
  do
  :: c[_pid]?0; c[_pid + 1]!0
  :: c[_pid]?1; c[_pid + 1]!1
  od
}

active proctype Source() {
  do
  :: c[0]!0
  :: c[0]!1
  od
}

active proctype Sink() {
  do
  :: c[N]?_
  od
}
