package dev.weir.blocklog;

import dev.weir.rejections.Blocked;
import dev.weir.rejections.Repeats;
import java.util.List;

/** Identical rejections within one second, which are counted until the writer takes them. */
final class PendingRow extends Repeats {
  final long hash;
  final String verb;
  private final PendingRows table;
  private final long hashBesidePath;
  private final List<String> texts;
  private final long time;
  private final boolean shadow;

  /** Set before the row is added. It tells no rows apart, as every request may have its own. */
  String traceId = "";

  PendingRow(PendingRows table, long time, List<String> texts, String verb, boolean shadow) {
    super(time);
    this.table = table;
    this.time = time;
    this.texts = texts;
    this.verb = verb;
    this.shadow = shadow;
    this.hashBesidePath = RowTexts.hashBesidePath(texts) + second;
    this.hash = RowTexts.hashOn(hashBesidePath, text(BlockRow.Field.PATH));
  }

  @Override
  protected boolean isCountedApart(String path) {
    return table.hasRow(RowTexts.hashOn(hashBesidePath, path));
  }

  BlockRow take() {
    return new BlockRow(time, texts, new RowDetails(verb, traceId), shadow, takeCount());
  }

  int characters() {
    int sum = verb.length() + traceId.length();
    for (String text : texts) {
      sum += text.length();
    }
    return sum;
  }

  boolean isLike(PendingRow other) {
    return hash == other.hash
        && shadow == other.shadow
        && verb.equals(other.verb)
        && texts.equals(other.texts);
  }

  /** Offers the engine its count, unless other callers share the row. */
  void takeRepeatsOf(Blocked blocked) {
    if (text(BlockRow.Field.KEY).equals(blocked.key)
        && text(BlockRow.Field.IP).equals(blocked.address())
        && text(BlockRow.Field.USER).equals(blocked.user())
        && verb.equals(blocked.call().verb())) {
      blocked.countRepeatsIn(this, !text(BlockRow.Field.PATH).equals(blocked.path()));
    }
  }

  private String text(BlockRow.Field field) {
    return texts.get(field.index());
  }
}
