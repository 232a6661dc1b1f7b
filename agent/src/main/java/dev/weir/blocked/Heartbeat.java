package dev.weir.blocked;

import dev.weir.base.Durations;
import dev.weir.fleet.FleetJson;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a JVM puts on the board every few seconds to show that it runs. Its fields are its JSON. */
final class Heartbeat {
  /** The set of the JVMs that have a beat or notes on the board. */
  static final String MEMBERS = "members";

  /** A JVM that has been silent for this long is taken to have stopped. */
  static final long KEPT_MILLIS = 10 * Durations.MINUTE;

  private static final long SILENCE_MILLIS = 10_000;

  String node = "";

  /** By that JVM's clock. */
  long time;

  boolean stopped;

  /** The rules under which it has refused more keys than it could note. */
  List<String> unnoted = Collections.emptyList();

  /** The ids of the orders on the board that it has carried out. */
  List<String> done = Collections.emptyList();

  private transient long age;

  static String nameOf(String member) {
    return "beat:" + member;
  }

  static String notesOf(String member) {
    return "notes:" + member;
  }

  /** Null for a JVM that has stopped. */
  static @Nullable Heartbeat read(Board board, String member) {
    Board.Text text = board.get(nameOf(member));
    Heartbeat beat =
        text == null ? null : FleetJson.read(text.content, Heartbeat.class).orElse(null);
    if (text == null || beat == null || beat.stopped) {
      return null;
    }
    beat.age = KEPT_MILLIS - text.millisLeft;
    return beat;
  }

  boolean silent() {
    return age > SILENCE_MILLIS;
  }

  /** What that JVM's clock says now. */
  long now() {
    return time + age;
  }
}
