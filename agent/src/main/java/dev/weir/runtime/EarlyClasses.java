package dev.weir.runtime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Runs the static initialisers of the classes that a call may need, before one does. An initialiser
 * that runs out of stack on the application's thread would leave its class unusable for good.
 */
final class EarlyClasses {
  private static final String PREFIX = "weir-private/dev/weir/";

  /** The packages that no call needs. */
  private static final String LEFT_OUT = "bootstrap|cli|config|console|edit|replay|runtime|weave";

  private EarlyClasses() {}

  static void initialise(File jar, boolean withRedis) {
    Pattern wanted =
        Pattern.compile(
            PREFIX + "((?!(?:" + LEFT_OUT + (withRedis ? "" : "|redis") + ")/).+)\\.class\\.weir");
    try (ZipFile zip = new ZipFile(jar)) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        Matcher name = wanted.matcher(entry.getName());
        if (name.matches() && hasInitialiser(zip, entry)) {
          initialise("dev.weir." + name.group(1).replace('/', '.'));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(jar + " has changed since Weir started", e);
    }
  }

  private static void initialise(String name) throws ClassNotFoundException {
    try {
      Class.forName(name);
    } catch (NoClassDefFoundError ignored) {
      // It needs a module that this JVM lacks, such as java.sql. Whatever uses it will say so.
    }
  }

  private static boolean hasInitialiser(ZipFile zip, ZipEntry entry) throws IOException {
    byte[] bytes = new byte[(int) entry.getSize()];
    try (DataInputStream in = new DataInputStream(zip.getInputStream(entry))) {
      in.readFully(bytes);
    }
    return new String(bytes, ISO_8859_1).contains("<clinit>");
  }
}
