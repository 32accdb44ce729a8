/* workloads/pool.pi, with the same states. Give N and K with -D. */
chan pool = [0] of { byte };
chan session[K] = [0] of { bit };

active [K] proctype Server() {
  do
  :: pool!_pid; session[_pid]?0; session[_pid]!0
  od
}

/* A client forgets the server's number in the step in which it becomes free. */
active [N] proctype Client() {
  byte server;
  do
  :: pool?server; session[server]!0; atomic { session[server]?0; server = 0 }
  od
}
