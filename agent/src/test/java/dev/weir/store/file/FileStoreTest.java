package dev.weir.store.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.base.Stored;
import dev.weir.limit.Algorithm;
import dev.weir.limit.Counter;
import dev.weir.limit.EachRate;
import dev.weir.limit.Quota;
import dev.weir.limit.Window;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.Charging;
import dev.weir.store.Store;
import dev.weir.store.StoreContract;
import dev.weir.store.StoreException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileStoreTest extends StoreContract {
  private static final int ONE_BUCKET = 2 * FileHeader.PAGE;
  private static final int ROOMY = 1 << 18;
  private static final Quota TWO = quota("r", Algorithm.FIXED_WINDOW, 2);

  @TempDir Path folder;
  private Path path;
  private FileStore store;

  @BeforeEach
  void open() {
    path = folder.resolve("counts");
    store = new FileStore(path, ROOMY, bed, bed.health);
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Override
  protected Store store() {
    return store;
  }

  @ParameterizedTest
  @EachRate
  void countsOutliveTheStore(Algorithm algorithm) {
    assertThat(admitted(quota("r", algorithm, 16), "a", 10)).isEqualTo(10);
    reopen(ROOMY);
    assertThat(admitted(quota("r", algorithm, 16), "a", 10)).isEqualTo(6);
    assertThat(path).hasSize(ROOMY);
    assertThat(bed.log()).isEmpty();
  }

  @Test
  void seesWhatAnotherStoreHasDoneBetweenItsCalls() {
    FileStore other = new FileStore(path, ROOMY, bed, bed.health);
    assertThat(admitted(TWO, "a", 4)).isEqualTo(2);
    other.unblock("r", "a");
    other.close();
    assertThat(admitted(TWO, "a", 4)).isEqualTo(2);
  }

  @Test
  void hashesByTheSaltOfAFileThatAnotherStoreHasMadeAfresh() throws IOException {
    take(TWO, "a");
    Files.delete(path);
    new FileStore(path, ROOMY, bed, bed.health).close();
    bed.advance(1_000);
    take(TWO, "a");
    reopen(ROOMY);
    assertThat(admitted(TWO, "a", 3)).isOne();
  }

  @ParameterizedTest
  @ValueSource(ints = {ONE_BUCKET, 6 * FileHeader.PAGE, ROOMY})
  void countsEachOfManyLimitsWhetherOrNotTheyShareABucket(int bytes) throws IOException {
    Files.delete(path);
    reopen(bytes);
    Charges charges = new Charges(null);
    for (int i = 0; i < 12; i++) {
      Charging.add(charges, TWO, "key" + i);
    }
    Charging.take(store, charges);
    reopen(bytes);
    for (int i = 0; i < 12; i++) {
      assertThat(admitted(TWO, "key" + i, 3)).isOne();
    }
  }

  @Test
  void unblockingLiftsAHold() {
    hold(MINUTE);
    assertThat(heldFor()).isEqualTo(MINUTE);
    store().unblock("r", "a");
    assertThat(heldFor()).isZero();
  }

  @Test
  void readsAFileOfFormatOne() throws IOException {
    Files.delete(path);
    Files.copy(Stored.file("format-1.counts"), path);
    reopen(ONE_BUCKET);
    for (Algorithm algorithm : Algorithm.RATES) {
      assertThat(admitted(quota("r", algorithm, 5), "used-three", 5)).isEqualTo(2);
    }
    bed.advance(MINUTE);
    assertThat(takeBannable("banned").answer().waitMillis).isEqualTo(9 * MINUTE);
  }

  @Test
  void keepsTheSizeThatTheFileWasMadeWith() {
    take(TWO, "a");
    reopen(2 * ROOMY);
    assertThat(admitted(TWO, "a", 5)).isEqualTo(1);
    assertThat(path).hasSize(ROOMY);
    assertThat(bed.log()).singleElement().asString().contains("WARN", "keeps the size");
  }

  @Test
  void aNewKeyTakesAnEmptySlotBeforeAnIdleKeys() throws IOException {
    shrinkToOneBucket();
    store.settle(take(TWO, "idle"), 0);
    take(TWO, "new");
    assertThat(store.keys()).isEqualTo(2);
  }

  @Test
  void theKeysOfADamagedFileAreUnknown() throws IOException {
    store.close();
    Files.writeString(path, "not a counts file");
    reopen(ROOMY);
    assertThat(store.keys()).isEqualTo(Store.UNKNOWN);
  }

  @Test
  void floodFreesNoBlockedKeyAndLocksOutNoNewOne() throws IOException {
    shrinkToOneBucket();
    admitted(TWO, "blocked", 3);
    for (int i = 0; i < 100; i++) {
      assertThat(take(TWO, "flood" + i).answer().permits > 0).isTrue();
    }
    assertThat(take(TWO, "blocked").answer().permits > 0).isFalse();
    assertThat(store.evictions()).isEqualTo(85);
    assertThat(bed.log()).singleElement().asString().contains("the file store is full");
    bed.advance(MINUTE);
    take(TWO, "in place of an expired key");
    assertThat(store.evictions()).isEqualTo(85);
    store.cleanUp();
    assertThat(store.keys()).isEqualTo(1);
  }

  @Test
  void unblocksAKeyOnEveryRouteOrAWholeRule() {
    Counter counter = new Counter("r", "/other", "ip", Algorithm.FIXED_WINDOW, new Window(MINUTE));
    Quota otherRoute = new Quota(counter, 2, 2, ZoneOffset.UTC);
    Quota otherRule = quota("s", Algorithm.FIXED_WINDOW, 2);
    for (Quota quota : new Quota[] {TWO, otherRoute, otherRule}) {
      admitted(quota, "a", 2);
      admitted(quota, "b", 2);
    }
    store.unblock("r", "a");
    assertThat(admitted(TWO, "a", 3) + admitted(otherRoute, "a", 3)).isEqualTo(4);
    assertThat(take(TWO, "b").answer().permits > 0).isFalse();
    store.unblock("r", null);
    assertThat(take(TWO, "b").answer().permits > 0).isTrue();
    assertThat(take(otherRule, "a").answer().permits > 0).isFalse();
  }

  @Test
  void holdsSlidingWindowsUpToSixteen() {
    assertThat(store.holds(quota("r", Algorithm.SLIDING_WINDOW, 16))).isTrue();
    assertThat(store.holds(quota("r", Algorithm.SLIDING_WINDOW, 17))).isFalse();
    assertThat(store.holds(quota("r", Algorithm.TOKEN_BUCKET, 17))).isTrue();
  }

  @Test
  void interruptedThreadIsCountedAndStaysInterrupted() {
    Thread.currentThread().interrupt();
    try {
      reopen(ROOMY);
      assertThat(admitted(TWO, "a", 3)).isEqualTo(2);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0, does not begin as a Weir counts file",
    "11, from a newer Weir",
    "20, header fails its checksum",
    "4150, count at byte 4096 fails its checksum"
  })
  void damageIsNamedAndLeftAsItIsUntilTheFileIsDeleted(int at, String cause) throws IOException {
    shrinkToOneBucket();
    take(TWO, "a");
    byte[] damaged = Files.readAllBytes(path);
    damaged[at] ^= 2;
    Files.write(path, damaged);
    reopen(ONE_BUCKET);
    store.cleanUp();
    assertThat(bed.log()).singleElement().asString().contains("ERROR", path.toString(), cause);
    assertThatThrownBy(() -> take(TWO, "a")).hasMessageContaining(cause);
    assertThat(path).hasBinaryContent(damaged);

    Files.delete(path);
    bed.advance(1_000);
    assertThat(admitted(TWO, "a", 3)).isEqualTo(2);
    assertThat(bed.health.degraded()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {FileHeader.PAGE + 20, FileHeader.PAGE + 54})
  void damageToAKeyOrItsCountStopsThatKeyAndNewOnesOnly(int at) throws IOException {
    shrinkToOneBucket();
    take(TWO, "damaged");
    take(TWO, "whole");
    byte[] bytes = Files.readAllBytes(path);
    bytes[at] ^= 2;
    Files.write(path, bytes);
    assertThatThrownBy(() -> take(TWO, "damaged")).hasMessageContaining("fails its checksum");
    assertThatThrownBy(() -> take(TWO, "new")).hasMessageContaining("fails its checksum");
    assertThat(admitted(TWO, "whole", 3)).isOne();
  }

  @Test
  void fileCutShortInUseIsNamed() throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.setLength(100);
    }
    assertThatThrownBy(() -> take(TWO, "a")).hasMessageContaining("cut short");
    assertThatThrownBy(() -> take(TWO, "a")).hasMessageContaining("has 100 bytes, not " + ROOMY);
    assertThat(path).hasSize(100);
  }

  @Test
  void fileWhoseMakerDiedIsFinished() throws IOException {
    byte[] header = Arrays.copyOf(Files.readAllBytes(path), 40);
    ByteBuffer.wrap(header).putInt(32, 0);
    Checksums.seal(header);
    Files.write(path, header);
    reopen(ROOMY);
    assertThat(admitted(TWO, "a", 3)).isEqualTo(2);
  }

  @Test
  void folderThatCannotBeMadeIsNamedAndTriedAgain() throws IOException {
    Path obstacle = Files.createFile(folder.resolve("data"));
    path = obstacle.resolve("counts");
    reopen(ROOMY);
    assertThat(bed.log()).singleElement().asString().contains("ERROR", "cannot use " + path);
    assertThatThrownBy(() -> take(TWO, "a")).isInstanceOf(StoreException.class);
    Files.delete(obstacle);
    bed.advance(1_000);
    assertThat(take(TWO, "a").answer().permits > 0).isTrue();
  }

  @Test
  void closedStoreDoesNotOpenTheFileAgain() {
    store.close();
    assertThatThrownBy(() -> take(TWO, "a")).hasMessageContaining("is closed");
  }

  private Charge takeBannable(String key) {
    Charges charges = new Charges(null);
    Charge charge = Charging.add(charges, TWO, key, Charging.ban(10 * MINUTE, false));
    Charging.take(store, charges);
    return charge;
  }

  private void shrinkToOneBucket() throws IOException {
    Files.delete(path);
    reopen(ONE_BUCKET);
  }

  private void reopen(long bytes) {
    store.close();
    store = new FileStore(path, bytes, bed, bed.health);
  }
}
