package dev.weir.race.overload;

import java.util.EnumSet;

/** What befalls the shop. */
enum Day {
  SCRIPT("One script asks for 4 times the capacity"),
  SLOW("The database is 8 times slower"),
  ATTACH_SCRIPT("Attached after the script has drowned the app"),
  ATTACH_SLOW("Attached after the slow database has drowned the app"),
  FLOOD("A flood from 10,000 addresses"),
  CPU("A CPU-bound endpoint is flooded"),
  FILTER("The queue forms in a filter"),
  TWO("Two bottlenecks at once"),
  COLD("A cold start"),
  RUSH("A rush within capacity"),
  PARTNER("A partner is 4 times slower, with room"),
  PAUSE("The JVM pauses for 2 s"),
  STREAMS("Long polls and downloads"),
  CALM("Calm, on a trivial servlet");

  static final int DATABASE_SLOWNESS = 8;

  final String title;

  Day(String title) {
    this.title = title;
  }

  /** Whether the app can keep up, so that any refusal is a false alarm. */
  boolean isHarmless() {
    return EnumSet.range(COLD, STREAMS).contains(this);
  }

  boolean attaches() {
    return this == ATTACH_SCRIPT || this == ATTACH_SLOW;
  }
}
