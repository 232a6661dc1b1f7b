package dev.weir.race.overload;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Plays one day on a shop: the traffic on a thread of its own, and the upsets on the caller's. */
final class Trial {
  private static final int PAUSE_SECONDS = 2;

  private final RunningShop shop;
  private final Day day;
  private final Times times;
  private final Traffic traffic;

  private Trial(RunningShop shop, Day day, Times times) throws IOException {
    this.shop = shop;
    this.day = day;
    this.times = times;
    traffic = new Traffic(shop.port);
  }

  static Outcome play(RunningShop shop, Day day, Shape shape, Times times) throws Exception {
    List<Call> calls = Arrivals.of(day, shape, times);
    long incidentsBefore = shop.incidents();
    if (day == Day.FILTER) {
      shop.tell("connect-in-filter");
    }
    double poolBusy = new Trial(shop, day, times).run(calls);
    return new Outcome(shape, times, calls, poolBusy, shop.incidents() - incidentsBefore);
  }

  /** Returns the share of the scored time for which the pool was busy. */
  private double run(List<Call> calls) throws Exception {
    FutureTask<Void> sending =
        new FutureTask<>(
            () -> {
              traffic.play(calls);
              return null;
            });
    Thread sender = new Thread(sending, "traffic");
    sender.setDaemon(true);
    sender.start();
    sleepUntil(times.upset());
    upset();
    if (day.attaches()) {
      sleepUntil(times.attach());
      shop.attachWeir();
      System.out.printf(Locale.ROOT, "  attach took %.1f s%n", traffic.now() - times.attach());
    }
    sleepUntil(times.scored());
    double busyBefore = shop.tell("busy");
    double from = traffic.now();
    sleepUntil(times.relief());
    double poolBusy = (shop.tell("busy") - busyBefore) / (traffic.now() - from);
    shop.tell("database 1");
    shop.tell("partner 1");
    sending.get();
    return poolBusy;
  }

  /** The days that are missing here differ only in their arrivals, or in a JVM that is new. */
  private void upset() throws IOException, InterruptedException {
    switch (day) {
      case SLOW, ATTACH_SLOW -> shop.tell("database " + Day.DATABASE_SLOWNESS);
      case PARTNER -> shop.tell("partner 4");
      case PAUSE -> {
        shop.signal("STOP");
        TimeUnit.SECONDS.sleep(PAUSE_SECONDS);
        shop.signal("CONT");
      }
      default -> {}
    }
  }

  private void sleepUntil(double second) throws InterruptedException {
    TimeUnit.MICROSECONDS.sleep((long) ((second - traffic.now()) * 1e6));
  }
}
