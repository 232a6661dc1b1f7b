package dev.weir.peaks.live;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import dev.weir.base.Clock;
import dev.weir.base.Durations;
import dev.weir.blocked.Board;
import dev.weir.fleet.FleetJson;
import dev.weir.fleet.Roster;
import dev.weir.rule.Rule;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.store.StoreException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * The evidence of all JVMs, which they keep in one text on their board.
 *
 * <p>Each JVM in turn reads the text, merges its own peaks into it and writes it back. A merge
 * keeps the higher peak, so if two write at once, the loser's next turn mends it. The text outlives
 * any one JVM, and so a watch outlives a restart.
 */
public final class FleetPeaks {
  public static final long EVERY_MILLIS = 2_000;

  private static final String NAME = "peaks";
  private static final long KEPT_MILLIS = Durations.HOUR;

  /** Where room is short, evidence that nobody has added to for this long gives way. */
  private static final long ABANDONED_MILLIS = 2 * Durations.MINUTE;

  /** For all limits together. It makes a text of about 350 KB. */
  private static final int MOST_CLIENTS = 16_384;

  /** A longer text is exchanged less often, so that it costs about this much each time. */
  private static final int BYTES_PER_TURN = 64 << 10;

  /** Not a UUID, which would start the JDK's security providers before the app can set them up. */
  private final String writer = Long.toHexString(new Random().nextLong());

  private final @Nullable LivePeaks own;
  private final @Nullable Board board;
  private final Clock clock;

  /** What this JVM last wrote, in case the text is lost or overwritten. */
  private volatile Collection<Evidence> written = Collections.emptyList();

  private int turnsToSkip;

  /** A console by itself has no peaks of its own, and a JVM that counts in memory has no board. */
  public FleetPeaks(@Nullable LivePeaks own, @Nullable Board board, Clock clock) {
    this.own = own;
    this.board = board;
    this.clock = clock;
  }

  /** Call every {@link #EVERY_MILLIS}, on one thread. Throws StoreException if the board fails. */
  public void share() {
    if (own == null || board == null || turnsToSkip-- > 0) {
      return;
    }
    List<Evidence> news = own.news();
    if (news.isEmpty()) {
      written = Collections.emptyList();
      return;
    }
    Text text = read(board);
    Map<String, Evidence> all = together(text, news);
    boolean amongOthers = !written.isEmpty() && !text.writer.equals(writer);
    for (Evidence each : news) {
      requireNonNull(all.get(each.name)).several |= amongOthers && !text.writer.isEmpty();
    }
    makeRoom(all.values());
    String json = FleetJson.write(new Text(writer, all.values()));
    board.put(NAME, json, KEPT_MILLIS);
    for (Evidence each : news) {
      own.told(each, all.getOrDefault(each.name, each));
    }
    written = all.values();
    turnsToSkip = json.length() / BYTES_PER_TURN;
  }

  private static Text read(Board board) {
    Board.Text text = board.get(NAME);
    return text == null ? new Text() : FleetJson.read(text.content, Text.class).orElse(new Text());
  }

  private Map<String, Evidence> together(Text text, List<Evidence> news) {
    Map<String, Evidence> all = new HashMap<>();
    text.limits.forEach(each -> copyIn(all, each).merge(each));
    written.forEach(each -> copyIn(all, each).merge(each));
    all.values().removeIf(each -> clock.millis() - each.until > KEPT_MILLIS);
    news.forEach(each -> copyIn(all, each).add(each));
    return all;
  }

  private static Evidence copyIn(Map<String, Evidence> all, Evidence of) {
    return all.computeIfAbsent(of.name, name -> new Evidence(name));
  }

  private void makeRoom(Collection<Evidence> all) {
    if (clients(all) > MOST_CLIENTS) {
      all.removeIf(each -> clock.millis() - each.until > ABANDONED_MILLIS);
    }
    while (clients(all) > MOST_CLIENTS) {
      Collections.max(all, comparingInt(each -> each.sample.size())).sample.halve();
    }
  }

  private static int clients(Collection<Evidence> all) {
    return all.stream().mapToInt(each -> each.sample.size()).sum();
  }

  /** One for each rule in shadow, with this JVM's latest calls. */
  public List<Suggestion> suggestions(Snapshot rules, Roster roster) {
    Text text = new Text();
    boolean current = roster.current;
    try {
      text = board != null && current ? read(board) : text;
    } catch (StoreException e) {
      current = false;
    }
    Map<String, Evidence> all = together(text, own == null ? Collections.emptyList() : own.news());
    List<Suggestion> suggestions = new ArrayList<>();
    for (Rule rule : rules.rules()) {
      if (rule.shadow) {
        List<WatchedLimit> limits = WatchedLimit.of(rule, rules.config);
        suggestions.add(new Suggestion(rule, limits, all, roster, current));
      }
    }
    return suggestions;
  }

  /** Its fields are its JSON. */
  private static final class Text {
    /** Tells the JVM that wrote it from any other. */
    final String writer;

    final List<Evidence> limits;

    Text(String writer, Collection<Evidence> limits) {
      this.writer = writer;
      this.limits = new ArrayList<>(limits);
    }

    Text() {
      this("", Collections.emptyList());
    }
  }
}
