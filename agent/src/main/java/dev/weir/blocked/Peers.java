package dev.weir.blocked;

import dev.weir.base.Clock;
import dev.weir.fleet.FleetJson;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads what the other JVMs have left on the board. */
final class Peers {
  private static final long MOST_BYTES_IN_ALL = 4 << 20;

  private final Board board;
  private final String self;
  private final Clock clock;

  /** {@code self} is empty in a console that runs by itself. */
  Peers(Board board, String self, Clock clock) {
    this.board = board;
    this.self = self;
    this.clock = clock;
  }

  /** The beats of those that have not stopped. */
  List<Heartbeat> running() {
    return members().stream()
        .map(member -> Heartbeat.read(board, member))
        .filter(Objects::nonNull)
        .collect(Collectors.toList());
  }

  /**
   * The other JVMs' notes, with times by this JVM's clock. A stopped JVM's notes still count, as
   * its counts stay in the store. Missing notes are reported only if they matter for this client.
   */
  List<BlockedKey> notes(Checker checker, Findings findings, ClientQuery client) {
    boolean needed = checker.needsNotes(client);
    List<BlockedKey> notes = new ArrayList<>();
    long bytes = 0;
    for (String member : members()) {
      if (bytes > MOST_BYTES_IN_ALL) {
        findings.cannotSee(BlockedNow.UNNOTED);
        break;
      }
      Board.Text text = board.get(Heartbeat.notesOf(member));
      if (text == null) {
        board.remove(Heartbeat.MEMBERS, member);
        continue;
      }
      bytes += text.content.length();
      Heartbeat beat = Heartbeat.read(board, member);
      Optional<BlockedKey[]> read = FleetJson.read(text.content, BlockedKey[].class);
      List<BlockedKey> own = Arrays.asList(read.orElse(new BlockedKey[0]));
      if (beat == null || beat.silent()) {
        own.stream().filter(note -> note.node.isEmpty()).forEach(notes::add);
      } else {
        own.forEach(note -> note.until += clock.millis() - beat.now());
        own.forEach(note -> tellIfForeign(note, beat, checker, findings));
        notes.addAll(own);
      }
      if (needed && beat != null && beat.silent()) {
        findings.cannotSee(
            beat.node + " is silent. If it still runs, it is unknown whom it refuses.");
      } else if ((needed && !read.isPresent())
          || (beat != null
              && beat.unnoted.stream().anyMatch(rule -> checker.needsNotes(client, rule)))) {
        findings.cannotSee(BlockedNow.UNNOTED);
      }
    }
    notes.removeIf(note -> note.until <= clock.millis());
    return notes;
  }

  /** Only a JVM that has the rule can read its count in the store. */
  private static void tellIfForeign(
      BlockedKey note, Heartbeat from, Checker checker, Findings findings) {
    if (note.node.isEmpty()
        && !checker.enforced.containsKey(note.rule)
        && !note.by.equals(Checker.JAVA_API)) {
      String enforces = from.node + " enforces " + note.rule;
      findings.cannotSee(enforces + ", and this console does not. Ask that JVM's console.");
    }
  }

  /** Newest first. */
  private List<String> members() {
    List<String> members = new ArrayList<>(board.items(Heartbeat.MEMBERS));
    members.remove(self);
    Collections.reverse(members);
    return members;
  }
}
