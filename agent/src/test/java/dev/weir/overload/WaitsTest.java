package dev.weir.overload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Real threads, each stopped in one way. */
class WaitsTest {
  private final List<Thread> threads = new ArrayList<>();

  @AfterEach
  void endThreads() throws InterruptedException {
    for (Thread thread : threads) {
      thread.interrupt();
      thread.join();
    }
  }

  @Test
  void aMonitorIsAQueue() {
    Object monitor = new Object();
    synchronized (monitor) {
      Thread thread =
          stoppedIn(
              () -> {
                synchronized (monitor) {
                  monitor.notifyAll();
                }
              });
      assertThat(Waits.queues(thread, threads)).isTrue();
    }
  }

  @Test
  void waitingForAClassToBeLoadedIsNoQueue() {
    ClassLoader loader = new ClassLoader(null) {};
    synchronized (loader) {
      Thread thread = stoppedIn(() -> loadClass(loader));
      assertThat(Waits.queues(thread, threads)).isFalse();
    }
  }

  @Test
  void aLockIsAQueue() {
    Lock lock = new ReentrantLock();
    lock.lock();
    assertThat(Waits.queues(stoppedIn(lock::lockInterruptibly), threads)).isTrue();
  }

  @Test
  void aPoolOfConnectionsIsAQueueHoweverItWaits() {
    assertThat(Waits.queues(stoppedIn(WaitsTest::getConnection), threads)).isTrue();
  }

  @Test
  void aSemaphoreIsAQueueOnlyIfItIsShared() {
    Semaphore shared = new Semaphore(0);
    Thread first = stoppedIn(shared::acquire);
    Thread alone = stoppedIn(new Semaphore(0)::acquire);
    stoppedIn(shared::acquire);

    assertThat(Waits.queues(first, threads)).isTrue();
    assertThat(Waits.queues(alone, threads)).isFalse();
  }

  @Test
  void waitingForAnAnswerOrAnEventIsNoQueue() {
    BlockingQueue<String> events = new LinkedBlockingQueue<>();
    stoppedIn(new CompletableFuture<>()::get);
    stoppedIn(events::take);
    stoppedIn(events::take);

    assertThat(threads).noneMatch(thread -> Waits.queues(thread, threads));
  }

  private static void loadClass(ClassLoader loader) throws ClassNotFoundException {
    synchronized (loader) {
      loader.loadClass("java.lang.String");
    }
  }

  private static void getConnection() throws InterruptedException {
    new CountDownLatch(1).await();
  }

  private Thread stoppedIn(Executable waiting) {
    Thread thread = new Thread(() -> catchThrowable(waiting::execute));
    threads.add(thread);
    thread.start();
    // A thread that loads a class can be blocked for a moment before it gets there.
    while (LockSupport.getBlocker(thread) == null && !isBlockedHere(thread)) {
      Thread.onSpinWait();
    }
    return thread;
  }

  private static boolean isBlockedHere(Thread thread) {
    return thread.getState() == Thread.State.BLOCKED
        && thread.getStackTrace()[0].getClassName().equals(WaitsTest.class.getName());
  }
}
