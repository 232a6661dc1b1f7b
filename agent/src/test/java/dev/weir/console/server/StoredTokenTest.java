package dev.weir.console.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.Stored;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class StoredTokenTest {
  @Test
  void aGeneratedTokenIsFoundAndRead() throws IOException {
    assertThat(new TokenFile(Stored.FOLDER).read()).isEqualTo("sample-of-a_generated-token-0123");
  }
}
