package dev.weir.console.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.Base64;

/** The token that Weir generates where the rules file has none. It is made once, and kept. */
public final class TokenFile {
  private static final int RANDOM_BYTES = 24;

  private final Path file;

  public TokenFile(Path dataDir) {
    this.file = dataDir.toAbsolutePath().resolve("console-token");
  }

  public Path path() {
    return file;
  }

  public String read() throws IOException {
    String token = new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "").trim();
    if (token.isEmpty()) {
      throw new IOException(file + " is empty; delete it to get a new token");
    }
    return token;
  }

  public String readOrCreate() throws IOException {
    if (!Files.exists(file)) {
      create();
    }
    return read();
  }

  private void create() throws IOException {
    byte[] random = new byte[RANDOM_BYTES];
    new SecureRandom().nextBytes(random);
    Path folder = file.resolveSibling("");
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    // Only its owner can read a temporary file, and the move makes it appear complete.
    Path draft = Files.createTempFile(folder, "console-token", ".new");
    try {
      String token = Base64.getUrlEncoder().encodeToString(random) + "\n";
      Files.write(draft, token.getBytes(UTF_8), StandardOpenOption.SYNC);
      Files.move(draft, file);
    } catch (FileAlreadyExistsException ignored) {
      // Another JVM that shares the folder was first, and its token serves both.
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
