package dev.weir.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Properties;

/**
 * The file through which a command and a JVM talk: first the request, then the answer. The attach
 * protocol itself carries one short argument and no answer.
 */
final class AttachFile {
  /** The jar to load Weir from. The launcher reads it under this name. */
  static final String JAR = "jar";

  /** The rules file to start on; absent for detach. */
  static final String RULES = "rules";

  static final String REPORT = "report";
  static final String FAILURE = "failure";

  private AttachFile() {}

  static Properties read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      Properties content = new Properties();
      content.load(in);
      return content;
    }
  }

  /** Never creates the file: a command that gave up has deleted it. */
  static void write(Path file, Properties content) throws IOException {
    try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.TRUNCATE_EXISTING)) {
      content.store(out, null);
    }
  }
}
