package dev.weir.blocklog;

import dev.weir.base.Stored;
import dev.weir.base.TestBed;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class StoredFilesTest {
  private final TestBed bed = new TestBed();

  @Test
  void theBlockLogIsFoundAndRead() throws IOException {
    try (BlockLog log =
        new FileBlockLog(Stored.FOLDER, "shop", StoredReports.limits(bed), bed.health)) {
      StoredReports.assertBlocks(log);
    }
  }
}
