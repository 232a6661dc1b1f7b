package dev.weir.blocklog;

/** The rejections of one user, rule or day. Gson gives it the API's shape. */
public final class BlockGroup {
  /** What rows are grouped by. An anonymous caller's {@code USER} is the address. */
  public enum By {
    USER,
    RULE,
    DAY
  }

  public final String group;
  private long count;
  private long shadow;

  BlockGroup(String group) {
    this.group = group;
  }

  void add(long real, long wouldBe) {
    count += real;
    shadow += wouldBe;
  }

  /** Real rejections. */
  public long count() {
    return count;
  }

  /** Calls that a shadow rule would have rejected. */
  public long shadow() {
    return shadow;
  }
}
