package dev.weir.base;

import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Makes threads that never keep the JVM alive or hold on to an application. */
public final class Threads {
  private Threads() {}

  /** An unstarted daemon named {@code weir-<name>}. */
  public static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, "weir-" + name);
    thread.setDaemon(true);
    thread.setContextClassLoader(Threads.class.getClassLoader());
    return thread;
  }

  /** Its one thread ends when nothing is due, so a detach leaves none behind. */
  static final class Timer {
    static final ScheduledThreadPoolExecutor TASKS =
        new ScheduledThreadPoolExecutor(1, work -> daemon("timer", work));

    static {
      TASKS.setRemoveOnCancelPolicy(true);
      TASKS.setKeepAliveTime(1, TimeUnit.SECONDS);
      TASKS.allowCoreThreadTimeOut(true);
    }

    private Timer() {}
  }
}
