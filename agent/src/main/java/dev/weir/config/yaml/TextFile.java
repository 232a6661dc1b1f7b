package dev.weir.config.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a file of bounded size as text, or throws the {@link Problem} that says why not. */
public final class TextFile {
  public static final int MOST_BYTES = 3 * 1024 * 1024;

  private TextFile() {}

  public static byte[] read(Path file) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      if (!attributes.isRegularFile()) {
        throw Problem.ofFile("this is a folder, pipe or device; give the path of a file");
      }
      if (attributes.size() > MOST_BYTES) {
        throw Problem.ofFile("the file is over the limit of 3 MB; make it smaller");
      }
      return Files.readAllBytes(file);
    } catch (NoSuchFileException e) {
      throw Problem.ofFile("the file does not exist; create it, or correct the path");
    } catch (AccessDeniedException e) {
      throw Problem.ofFile("permission to read the file is denied; let this user read it");
    } catch (IOException e) {
      throw Problem.ofFile("the file cannot be read (" + e.getMessage() + "); check the path");
    }
  }

  /** UTF-8, or what a byte-order mark says. */
  public static String decode(byte[] bytes) {
    CharBuffer text = CharBuffer.allocate(bytes.length + 1);
    try (Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
      int length = 0;
      for (int read = 0; read >= 0; read = reader.read(text)) {
        length += read;
      }
      return new String(text.array(), 0, length);
    } catch (IOException e) {
      String lenient = new String(bytes, UTF_8);
      throw Problem.after(
          lenient.substring(0, Math.max(0, lenient.indexOf(0xFFFD))),
          "the text is not valid UTF-8; save the file as UTF-8");
    }
  }
}
