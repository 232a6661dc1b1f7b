package dev.weir.blocked;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.base.Clock;
import dev.weir.base.Digests;
import dev.weir.base.Durations;
import dev.weir.store.StoreException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A board in a folder beside the counts file. A file's modification time is when it expires. */
public final class FileBoard implements Board {
  private static final String DRAFT = "draft-";

  private final Path folder;
  private final Clock clock;

  public FileBoard(Path folder, Clock clock) {
    this.folder = folder;
    this.clock = clock;
  }

  @Override
  public void put(String name, String text, long millis) {
    write(file("text", name), text, millis);
  }

  @Override
  public boolean keep(String name, long millis) {
    return file("text", name).toFile().setLastModified(clock.millis() + millis);
  }

  @Override
  public @Nullable Text get(String name) {
    return read(file("text", name).toFile());
  }

  @Override
  public void add(String set, String item, long millis) {
    write(file(set, item), item, millis);
  }

  @Override
  public void remove(String set, String item) {
    file(set, item).toFile().delete();
  }

  /** It also deletes whatever has expired. */
  @Override
  public List<String> items(String set) {
    File[] files = folder.toFile().listFiles();
    if (files == null && Files.isDirectory(folder)) {
      throw new StoreException("cannot list " + folder);
    }
    TreeMap<String, File> byAge = new TreeMap<>();
    for (File file : files == null ? new File[0] : files) {
      long expires = file.lastModified();
      // Wait a minute, since a file that is still being written does not have its expiry yet.
      if (expires < clock.millis() - Durations.MINUTE) {
        file.delete();
      } else if (file.getName().startsWith(set + "-")) {
        byAge.put(expires + file.getName(), file);
      }
    }
    while (byAge.size() > MOST_ITEMS) {
      byAge.pollFirstEntry().getValue().delete();
    }
    List<String> items = new ArrayList<>();
    for (File file : byAge.values()) {
      Text text = read(file);
      if (text != null) {
        items.add(text.content);
      }
    }
    return items;
  }

  private Path file(String kind, String name) {
    return folder.resolve(kind + "-" + Digests.shortOf(name));
  }

  private void write(Path file, String text, long millis) {
    Path draft = folder.resolve(DRAFT + UUID.randomUUID());
    try {
      Files.createDirectories(folder);
      Files.write(draft, text.getBytes(UTF_8));
      Files.setLastModifiedTime(draft, FileTime.fromMillis(clock.millis() + millis));
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      draft.toFile().delete();
      throw new StoreException("cannot write in " + folder + ": " + e);
    }
  }

  private @Nullable Text read(File file) {
    long left = file.lastModified() - clock.millis();
    if (left <= 0 || file.length() > MOST_BYTES) {
      return null;
    }
    try {
      return new Text(new String(Files.readAllBytes(file.toPath()), UTF_8), left);
    } catch (NoSuchFileException justRemoved) {
      return null;
    } catch (IOException e) {
      throw new StoreException("cannot read " + file + ": " + e);
    }
  }
}
