package dev.weir.rule.settings;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Settings that are compared by value, so that a reload can tell whether they have changed. */
abstract class Settings {
  /** Every value that the rules file can set. */
  abstract List<?> all();

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Settings && ((Settings) other).all().equals(all());
  }

  @Override
  public int hashCode() {
    return all().hashCode();
  }
}
