package dev.weir.config.dynamic;

import static java.util.Objects.requireNonNull;

import dev.weir.base.Clock;
import dev.weir.base.Digests;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.rule.DynamicEntry;
import dev.weir.rule.snapshot.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lists and changes the dynamic entries, and keeps the rules in force in step with them. Its lock
 * is held from a read until those entries are in force, so an older read never replaces a newer
 * one.
 */
public final class DynamicRules {
  /** Merges the entries with the rules from the file and from annotations. */
  public interface Merge {
    /** Puts these entries in force, in place of the last ones. */
    void dynamic(Collection<DynamicEntry> entries);

    /** Why each entry that was last put in force is skipped, by its field. */
    Map<String, String> skippedEntries();

    /** Why each of these entries would be skipped, if they were put in force. */
    Map<String, String> wouldSkip(Collection<DynamicEntry> entries);

    /** The rules that these entries would put in force, {@link Snapshot#toRead only to read}. */
    Snapshot wouldMake(Collection<DynamicEntry> entries);
  }

  /** The expected tag that means "there must be no such entry". */
  public static final String NO_ENTRY = "none";

  private final DynamicEntries source;
  private final Merge merge;
  private final Clock clock;
  private final Layer health;
  private final Layer writes;

  private volatile DynamicState state = DynamicState.EMPTY;

  public DynamicRules(DynamicEntries source, Merge merge, Clock clock, Health health) {
    this.source = source;
    this.merge = merge;
    this.clock = clock;
    this.health = health.layer("dynamic rules");
    this.writes = health.layer("rule changes");
  }

  /** Reads the entries, and puts them in force if they changed. False if they cannot be read. */
  public synchronized boolean refresh() {
    try {
      load();
      retryWriting();
      return true;
    } catch (IOException e) {
      health.failed("cannot be read, so the last ones stay: " + e.getMessage());
      return false;
    }
  }

  /** The time by which entries expire, which is the same for all who share them. */
  public long now() {
    return clock.millis();
  }

  /** The entries as last read, in the order of their fields. It waits for nothing. */
  public List<Entry> list() {
    DynamicState last = state;
    Map<String, String> skipped = merge.skippedEntries();
    List<Entry> entries = new ArrayList<>();
    for (DynamicEntry entry : last.parsed.values()) {
      String value = last.values.getOrDefault(entry.field, "");
      entries.add(new Entry(entry, value, skipped.get(entry.field), clock.millis()));
    }
    return entries;
  }

  /**
   * Sets an entry, which is in force in this JVM on return.
   *
   * @param expectedTag the {@link Entry#tag} that it must have now, {@link #NO_ENTRY}, or null for
   *     either
   * @throws IllegalArgumentException saying "cause; fix", if the entry would be skipped
   * @throws IOException if the entries cannot be read or written
   */
  public synchronized Entry put(String field, String value, @Nullable String expectedTag)
      throws IOException, StaleTagException {
    load();
    String expected = valueTagged(field, expectedTag);
    Map<String, String> values = new HashMap<>(state.values);
    values.put(field, value);
    requireValid(field, values);
    write(field, value, expected, values);
    return new Entry(requireNonNull(state.parsed.get(field)), value, null, clock.millis());
  }

  /** Removes an entry, if it is there. Otherwise as {@link #put}. */
  public synchronized void delete(String field, @Nullable String expectedTag)
      throws IOException, StaleTagException {
    // Without a tag nothing is read first, so a delete works even when there are too many to read.
    if (expectedTag != null) {
      load();
    }
    Map<String, String> values = new HashMap<>(state.values);
    values.remove(field);
    write(field, null, valueTagged(field, expectedTag), values);
  }

  /**
   * The rules that {@link #put} would leave in force, or {@link #delete} if {@code value} is null.
   * It changes nothing, and refuses the values that {@code put} refuses.
   */
  public Snapshot preview(String field, @Nullable String value) {
    Map<String, String> values = new HashMap<>(state.values);
    if (value == null) {
      values.remove(field);
    } else {
      values.put(field, value);
      requireValid(field, values);
    }
    return merge.wouldMake(state.with(values).parsed.values());
  }

  private void load() throws IOException {
    Map<String, String> values = source.read();
    if (!values.equals(state.values)) {
      String excess = DynamicState.excess(values);
      if (excess != null) {
        throw new IOException(excess);
      }
      publish(values);
    }
    health.recovered();
  }

  private void write(
      String field, @Nullable String value, @Nullable String expected, Map<String, String> values)
      throws IOException, StaleTagException {
    try {
      if (!source.write(field, value, expected)) {
        throw new StaleTagException();
      }
      writes.recovered();
    } catch (IOException e) {
      writes.failed("the last one was not saved: " + e.getMessage());
      throw e;
    }
    if (!values.equals(state.values)) {
      publish(values);
    }
  }

  /** After a failed write, tests whether writing works again, so that the alarm can clear. */
  private void retryWriting() {
    try {
      if (writes.failing()) {
        source.checkWritable();
        writes.recovered();
      }
    } catch (IOException stillSo) {
      // The alarm stays, with the cause of the write that failed.
    }
  }

  private void publish(Map<String, String> values) {
    DynamicState next = state.with(values);
    merge.dynamic(next.parsed.values());
    state = next;
  }

  private @Nullable String valueTagged(String field, @Nullable String tag)
      throws StaleTagException {
    if (tag == null) {
      return null;
    }
    String value = state.values.get(field);
    if (value == null && tag.equals(NO_ENTRY)) {
      return DynamicEntries.ABSENT;
    }
    if (value == null || !Digests.shortOf(value).equals(tag)) {
      throw new StaleTagException();
    }
    return value;
  }

  private void requireValid(String field, Map<String, String> values) {
    Map<String, DynamicEntry> parsed = state.with(values).parsed;
    DynamicEntry entry = parsed.get(field);
    String problem =
        entry != null && entry.expired(clock.millis())
            ? "expires is in the past; write a later instant"
            : merge.wouldSkip(parsed.values()).getOrDefault(field, DynamicState.excess(values));
    if (problem != null) {
      throw new IllegalArgumentException(problem);
    }
  }

  /** An entry as it is stored, and what became of it. */
  public static final class Entry {
    private final DynamicEntry parsed;

    /** As written, so the keys of {@code overrides} in it may be secrets. */
    public final String value;

    /** Why it is skipped, as "cause; fix". */
    public final @Nullable String problem;

    public final boolean expired;

    private Entry(DynamicEntry parsed, String value, @Nullable String problem, long now) {
      this.parsed = parsed;
      this.value = value;
      this.problem = problem;
      this.expired = parsed.expired(now);
    }

    public String field() {
      return parsed.field;
    }

    /** Hex digits that change with the value, and are the same on every JVM. */
    public String tag() {
      return Digests.shortOf(value);
    }

    /** In epoch milliseconds, or {@link DynamicEntry#NEVER}. */
    public long expiresAt() {
      return parsed.expiresAt;
    }

    public boolean inForce() {
      return problem == null && !expired;
    }
  }

  /** The entry is not the one that the caller saw, so nothing was written. */
  public static final class StaleTagException extends Exception {
    private static final long serialVersionUID = 1L;

    public StaleTagException() {
      super("the entry has changed since it was read; read it again");
    }
  }
}
