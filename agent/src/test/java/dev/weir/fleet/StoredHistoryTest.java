package dev.weir.fleet;

import dev.weir.base.Stored;
import dev.weir.blocklog.StoredReports;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class StoredHistoryTest {

  @Test
  void theHistoryIsReadFromTheCurrentFileAndTheOneBefore() throws IOException {
    StoredReports.assertHistory(new HistoryFile(Stored.FOLDER, "shop").newestFirst());
  }
}
