package dev.weir.store.file;

import static dev.weir.store.file.FileHeader.PAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PagesTest {
  private static final int COUNT = 8;

  @AutoClose private RandomAccessFile file;
  private Path path;
  private Pages pages;
  private int seeks;
  private boolean diskFails;

  /** Each page is filled with its own number. */
  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    byte[] bytes = new byte[COUNT * PAGE];
    for (int page = 0; page < COUNT; page++) {
      Arrays.fill(bytes, page * PAGE, (page + 1) * PAGE, (byte) page);
    }
    path = Files.write(folder.resolve("counts"), bytes);
    file =
        new RandomAccessFile(path.toFile(), "rw") {
          @Override
          public void seek(long at) throws IOException {
            seeks++;
            super.seek(at);
          }

          @Override
          public void write(byte[] content) throws IOException {
            if (diskFails) {
              throw new IOException("the disk has failed");
            }
            super.write(content);
          }
        };
    pages = new Pages(file);
  }

  @Test
  void readsAPageOnceAndWritesOnlyAChange() throws IOException {
    pages.read(PAGE);
    pages.read(2 * PAGE);
    pages.write(PAGE + 5, new byte[] {1, 1});
    assertThat(seeks).isEqualTo(2);

    pages.write(PAGE + 5, new byte[] {1, 9});
    assertThat(pages.read(PAGE).get(6)).isEqualTo((byte) 9);
    assertThat(Files.readAllBytes(path)[PAGE + 6]).isEqualTo((byte) 9);
    assertThat(seeks).isEqualTo(3);
  }

  @Test
  void aWriteThatFailedIsNotTakenAsDone() throws IOException {
    diskFails = true;
    assertThatThrownBy(() -> pages.write(PAGE, new byte[] {9})).isInstanceOf(IOException.class);
    diskFails = false;
    pages.write(PAGE, new byte[] {9});
    assertThat(Files.readAllBytes(path)[PAGE]).isEqualTo((byte) 9);
  }

  @Test
  void aReadThatIsCutShortSpoilsNoOtherPage() throws IOException {
    file.setLength(COUNT * PAGE - 1);
    for (int page = 0; page < COUNT - 1; page++) {
      pages.read(page * PAGE);
      assertThatThrownBy(() -> pages.read((COUNT - 1) * PAGE)).isInstanceOf(EOFException.class);
      assertThat(pages.read(page * PAGE).array()).containsOnly(page);
    }
  }
}
