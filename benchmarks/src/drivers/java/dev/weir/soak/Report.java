package dev.weir.soak;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;

/** Prints figures, and remembers which of them miss their bounds. */
final class Report {
  private final List<String> failures = new ArrayList<>();
  private String section = "";

  static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }

  void heading(String text) {
    section = text + ": ";
    print("%n== %s", text);
  }

  void figure(String name, long value) {
    print("%-48s %,10d", name, value);
  }

  void atMost(String name, long value, long bound) {
    check(name, value, value <= bound, "at most " + bound);
  }

  void exactly(String name, long value, long expected) {
    check(name, value, value == expected, "exactly " + expected);
  }

  /** Guards against a run that passes because nothing happened. */
  void some(String name, long value) {
    check(name, value, value > 0, "at least 1");
  }

  /** The first third of the samples is the warm-up. The last third is held to the middle one. */
  void flat(String name, List<Footprint> samples, ToLongFunction<Footprint> part, long allowance) {
    int third = samples.size() / 3;
    if (third == 0) {
      fail(name + ": too few samples");
      return;
    }
    int last = samples.size() - third;
    long before = median(samples.subList(last - third, last), part);
    long after = median(samples.subList(last, samples.size()), part);
    atMost(name + ", growth from " + before + " to " + after, after - before, allowance);
  }

  /** A step that breaks fails the run, which still prints what it has. */
  void attempt(Step step) {
    try {
      step.run();
    } catch (Exception | AssertionError e) {
      fail(e.toString());
    }
  }

  /** Prints the verdict, and returns the exit status. */
  int conclude() {
    failures.forEach(why -> print("FAILED: %s", why));
    if (failures.isEmpty()) {
      print("PASSED");
    }
    return failures.isEmpty() ? 0 : 1;
  }

  private void fail(String why) {
    failures.add(section + why);
  }

  private void check(String name, long value, boolean met, String bound) {
    print("%-48s %,10d  %-14s %s", name, value, bound, met ? "ok" : "FAILED");
    if (!met) {
      fail(name);
    }
  }

  private static long median(List<Footprint> samples, ToLongFunction<Footprint> part) {
    return samples.stream().mapToLong(part).sorted().toArray()[samples.size() / 2];
  }
}
