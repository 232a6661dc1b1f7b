package dev.weir.store.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.base.TestBed;
import dev.weir.limit.Algorithm;
import dev.weir.limit.Quota;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.Charging;
import dev.weir.store.Store;
import dev.weir.store.StoreContract;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The file store against other JVMs, which race it, die in it and freeze in it. */
@Timeout(120)
class FileStoreProcessTest {
  private static final int BYTES = 1 << 20;
  private static final Quota HUGE = StoreContract.quota("r", Algorithm.FIXED_WINDOW, 1_000_000_000);

  private final TestBed bed = new TestBed();
  private final List<Process> started = new ArrayList<>();

  @TempDir Path folder;

  @AfterEach
  void stop() {
    started.forEach(Process::destroyForcibly);
  }

  @Test
  void jvmsThatMakeTheFileAtOnceWithDifferentSizesLoseNoCount() throws Exception {
    Process small = fork("5000", BYTES);
    Process large = fork("5000", 2 * BYTES);
    assertThat(small.waitFor()).isZero();
    assertThat(large.waitFor()).isZero();
    assertThat(usedAfterOneMore()).isEqualTo(10_001);
  }

  @Test
  void jvmKilledWhileCountingLeavesItsCountsAndNoLock() throws Exception {
    int used = 0;
    for (int round = 0; round < 3; round++) {
      Process busy = fork("1000000000", BYTES);
      assertThat(busy.inputReader().readLine()).isEqualTo("counted 1000");
      busy.destroyForcibly().waitFor();
      int before = used;
      used = usedAfterOneMore();
      assertThat(used).isGreaterThan(before + 1_000);
    }
    assertThat(bed.log()).isEmpty();
  }

  @Test
  void jvmFrozenWithTheLockFailsCallsUntilItDies() throws Exception {
    FileStore store = new FileStore(folder.resolve("counts"), BYTES, bed, bed.health);
    Process frozen = fork("freeze", BYTES);
    assertThat(frozen.inputReader().readLine()).isEqualTo("locked");
    assertThatThrownBy(() -> take(store)).hasMessageContaining("locked by another process");
    frozen.destroyForcibly().waitFor();
    assertThat(take(store).answer().permits > 0).isTrue();
    store.close();
  }

  private int usedAfterOneMore() {
    FileStore store = new FileStore(folder.resolve("counts"), BYTES, bed, bed.health);
    int used = (int) (HUGE.capacity - take(store).answer().remaining);
    store.cleanUp();
    store.close();
    return used;
  }

  private static Charge take(Store store) {
    Charges charges = new Charges(null);
    Charge charge = Charging.add(charges, HUGE, "a");
    Charging.take(store, charges);
    return charge;
  }

  private Process fork(String job, int bytes) throws IOException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                OtherJvm.class.getName(),
                folder.resolve("counts").toString(),
                job,
                String.valueOf(bytes))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    started.add(process);
    return process;
  }

  /** Arguments: the file; how many calls to make, or {@code freeze}; the file's size. */
  static final class OtherJvm {
    private OtherJvm() {}

    public static void main(String[] args) throws IOException {
      Path path = Path.of(args[0]);
      if (args[1].equals("freeze")) {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
          channel.lock();
          System.out.println("locked");
          System.in.read();
        }
        return;
      }
      TestBed bed = new TestBed();
      Store store = new FileStore(path, Integer.parseInt(args[2]), bed, bed.health);
      for (int call = 1; call <= Integer.parseInt(args[1]); call++) {
        take(store);
        if (call == 1_000) {
          System.out.println("counted 1000");
        }
      }
    }
  }
}
