package dev.weir.race.overload;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What came of the calls that were due in one second of a day.
 *
 * @param latency the median wait of the customers who were not refused, in seconds. One who gave up
 *     counts with the time until then.
 */
record Second(
    int start,
    long asked,
    long served,
    long refused,
    double latency,
    long othersServed,
    long othersRefused) {
  static List<Second> all(Outcome outcome) {
    return IntStream.range(0, (int) outcome.times().end())
        .mapToObj(
            start ->
                of(
                    start,
                    outcome.calls().stream().filter(call -> (int) call.due == start).toList()))
        .toList();
  }

  static void write(List<Second> seconds, Path file) throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add("second,asked,served,refused,median_ms,others_served,others_refused");
    seconds.forEach(second -> lines.add(second.csv()));
    Files.write(file, lines);
  }

  private static Second of(int start, List<Call> calls) {
    List<Call> customers = calls.stream().filter(call -> call.customer).toList();
    List<Call> others = calls.stream().filter(call -> !call.customer).toList();
    double[] waits =
        customers.stream()
            .filter(call -> !call.refused())
            .mapToDouble(call -> call.latency)
            .sorted()
            .toArray();
    return new Second(
        start,
        customers.size(),
        count(customers, Call::served),
        count(customers, Call::refused),
        waits.length == 0 ? 0 : waits[waits.length / 2],
        count(others, Call::served),
        count(others, Call::refused));
  }

  private static long count(List<Call> calls, Predicate<Call> which) {
    return calls.stream().filter(which).count();
  }

  private String csv() {
    return Stream.of(
            start, asked, served, refused, Math.round(latency * 1e3), othersServed, othersRefused)
        .map(String::valueOf)
        .collect(Collectors.joining(","));
  }
}
