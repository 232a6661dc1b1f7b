package dev.weir.race.overload;

import dev.weir.bench.overload.Page;

/** One request: when it is due, and what came of it. Times are seconds of the day. */
final class Call {
  final Page page;
  final String address;
  final boolean customer;
  final double due;
  final double deadline;

  /** Zero if no whole answer came in time. */
  int status;

  /** From when it was due, so that a late sender hides nothing. */
  double latency;

  double sentLate;

  Call(Page page, String address, boolean customer, double due, double patience) {
    this.page = page;
    this.address = address;
    this.customer = customer;
    this.due = due;
    deadline = due + patience;
  }

  boolean served() {
    return status == 200;
  }

  boolean refused() {
    return status == 429 || status == 503;
  }
}
