package dev.weir.base;

import com.google.gson.GsonBuilder;
import com.google.gson.ReflectionAccessFilter;

/** Where every Gson begins. */
public final class Gsons {
  private Gsons() {}

  /**
   * It leaves the JDK's private classes alone, such as that of an empty list. Java 9 to 15 would
   * print a warning to the app's standard error, and wait if nobody reads that.
   */
  public static GsonBuilder builder() {
    return new GsonBuilder()
        .addReflectionAccessFilter(ReflectionAccessFilter.BLOCK_INACCESSIBLE_JAVA);
  }
}
