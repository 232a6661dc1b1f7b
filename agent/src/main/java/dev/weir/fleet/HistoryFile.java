package dev.weir.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;

import dev.weir.base.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** An app's changes, one on a line. A full file is renamed, and replaces the previous full one. */
final class HistoryFile {
  private static final long FULL_BYTES = 1 << 20;

  private final Path current;
  private final Path previous;

  HistoryFile(Path dataDir, String app) {
    String name = "history-" + Digests.fileSafe(app);
    this.current = dataDir.resolve(name + ".jsonl");
    this.previous = dataDir.resolve(name + ".old.jsonl");
  }

  synchronized void add(Change change) throws IOException {
    Files.createDirectories(current.toAbsolutePath().getParent());
    // The line break comes first, so that a line torn by a crash spoils no other.
    Files.write(current, ("\n" + FleetJson.write(change)).getBytes(UTF_8), CREATE, APPEND, SYNC);
    if (Files.size(current) >= FULL_BYTES) {
      Files.move(current, previous, ATOMIC_MOVE);
    }
  }

  synchronized List<Change> newestFirst() throws IOException {
    List<String> lines = new ArrayList<>();
    for (Path file : Arrays.asList(previous, current)) {
      if (Files.exists(file)) {
        Collections.addAll(lines, new String(Files.readAllBytes(file), UTF_8).split("\n", -1));
      }
    }
    Collections.reverse(lines);
    return FleetJson.readChanges(lines);
  }
}
