package dev.weir.base;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.io.UnsupportedEncodingException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import org.slf4j.simple.SimpleLogger;
import org.slf4j.spi.LocationAwareLogger;

/**
 * Sends what the bundled libraries log to Weir's log, at its level {@code debug} only.
 *
 * <p>slf4j-simple takes its settings from system properties and the thread's class loader, which
 * are the application's. So its fields are set here, and the build renames the properties.
 */
public final class LibraryLog {
  private static final int OFF = LocationAwareLogger.ERROR_INT + 10;

  private LibraryLog() {}

  /** Call before any library is used. */
  public static void sendTo(Log log) {
    try {
      Object settings = field(SimpleLogger.class, "CONFIG_PARAMS").get(null);
      field(settings.getClass(), "defaultLogLevel")
          .set(settings, log.showsDebug() ? LocationAwareLogger.DEBUG_INT : OFF);
      Field output = field(settings.getClass(), "outputChoice");
      Constructor<?> choice = output.getType().getDeclaredConstructor(PrintStream.class);
      choice.setAccessible(true);
      output.set(settings, choice.newInstance(new PrintStream(new Lines(log), false, "UTF-8")));
      field(SimpleLogger.class, "INITIALIZED").set(null, true);
    } catch (ReflectiveOperationException | UnsupportedEncodingException e) {
      throw new IllegalStateException("the bundled slf4j-simple has changed", e);
    }
  }

  private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  /** slf4j-simple flushes after each message. */
  private static final class Lines extends ByteArrayOutputStream {
    private final Log log;

    Lines(Log log) {
      this.log = log;
    }

    @Override
    public synchronized void flush() throws UnsupportedEncodingException {
      String[] parts = toString("UTF-8").split("\\R", 2);
      reset();
      log.debug(parts[0], parts.length > 1 ? parts[1] : "");
    }
  }
}
