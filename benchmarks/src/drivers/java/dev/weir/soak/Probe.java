package dev.weir.soak;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/** A rule that clients keep pressing, and the most that it may admit. */
record Probe(String id, Algorithm algorithm, int limit, Duration window, boolean inMemory) {
  private static final Duration SHORT = Duration.ofSeconds(2);
  private static final Duration LONG = Duration.ofDays(365);

  /** The one probe in the app that is redeployed, and the one that is checked at the handler. */
  static final Probe REDEPLOYED = new Probe("redeployed", Algorithm.SLIDING, 20, SHORT, false);

  /** The one probe whose calls wait for their turn. */
  static final Probe WAITING = new Probe("waiting", Algorithm.SLIDING, 20, SHORT, false);

  static final long WAIT_MILLIS = 1_000;

  static final List<Probe> ALL =
      List.of(
          new Probe("fixed", Algorithm.FIXED, 20, SHORT, false),
          new Probe("sliding", Algorithm.SLIDING, 20, SHORT, false),
          new Probe("bucket", Algorithm.BUCKET, 20, SHORT, false),
          new Probe("spent", Algorithm.SLIDING, 20, LONG, false),
          new Probe("spent-memory", Algorithm.SLIDING, 20, LONG, true),
          WAITING,
          REDEPLOYED);

  enum Algorithm {
    FIXED("fixed-window"),
    SLIDING("sliding-window"),
    BUCKET("token-bucket");

    private final String word;

    Algorithm(String word) {
      this.word = word;
    }
  }

  /** Whether its quota comes back during a run. */
  boolean refills() {
    return window.equals(SHORT);
  }

  String path() {
    return equals(REDEPLOYED) ? Tomcat.REDEPLOYED + "/report" : Tomcat.STEADY + "/" + id;
  }

  String rule() {
    return "{id: %s, %s, limit: %s/%ss, algorithm: %s%s%s}"
        .formatted(
            id,
            equals(REDEPLOYED) ? "name: stock.ReportServlet.doGet" : "uri: " + path(),
            limit,
            window.toSeconds(),
            algorithm.word,
            inMemory ? ", store: memory" : "",
            equals(WAITING) ? ", wait: " + WAIT_MILLIS + "ms" : "");
  }

  /**
   * By how many calls the worst run of admissions passes the limit. A run lasts from its first
   * request to its last answer, so each decision lies within it. No run crosses a loss of the data.
   */
  long excess(List<Span> admissions, List<Span> dataLosses) {
    List<Span> calls = admissions.stream().sorted(Comparator.comparingLong(Span::start)).toList();
    long worst = 0;
    for (int first = 0; first < calls.size(); first++) {
      Span run = calls.get(first);
      for (int last = first; last < calls.size(); last++) {
        run = new Span(run.start(), Math.max(run.end(), calls.get(last).end()));
        if (run.millis() > 10 * window.toMillis() || (!inMemory && run.touchesAny(dataLosses))) {
          break;
        }
        worst = Math.max(worst, last - first + 1 - mostWithin(run));
      }
    }
    return worst;
  }

  private long mostWithin(Span run) {
    long length = window.toMillis();
    return switch (algorithm) {
      case FIXED -> limit * (run.end() / length - run.start() / length + 1);
      case SLIDING -> limit * (run.millis() / length + 1);
      case BUCKET -> limit + limit * run.millis() / length;
    };
  }
}
