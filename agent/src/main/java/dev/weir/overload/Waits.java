package dev.weir.overload;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** Tells a thread that queues for something from one that waits for an answer of its own. */
final class Waits {
  /** How JDBC's pools, Commons Pool and Apache's HTTP client hand out what they hold. */
  private static final List<String> OF_POOLS =
      Arrays.asList("getConnection", "borrowObject", "leaseConnection");

  private static final String OF_LOCKS = "java.util.concurrent.locks.Reentrant";

  private Waits() {}

  /** This stops no thread. One that reads a socket does not wait, as the JVM sees it. */
  static boolean waits(Thread thread) {
    return thread.getState() != Thread.State.RUNNABLE;
  }

  /** Whether it waits for a pool or a lock, or for the same semaphore as one of the others. */
  static boolean queues(Thread thread, List<Thread> others) {
    boolean queues = thread.getState() == Thread.State.BLOCKED;
    for (StackTraceElement frame : thread.getStackTrace()) {
      // An app that loads its classes is still starting, and the wait will pass by itself.
      if (frame.getMethodName().equals("loadClass")) {
        return false;
      }
      queues |=
          OF_POOLS.contains(frame.getMethodName())
              || frame.getClassName().startsWith(OF_LOCKS)
              || (frame.getClassName().equals(Semaphore.class.getName()) && shares(thread, others));
    }
    return queues;
  }

  private static boolean shares(Thread thread, List<Thread> others) {
    Object awaited = LockSupport.getBlocker(thread);
    return awaited != null
        && others.stream()
            .anyMatch(other -> !other.equals(thread) && LockSupport.getBlocker(other) == awaited);
  }
}
