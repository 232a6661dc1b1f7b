package dev.weir.limit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuotaTest {
  @ParameterizedTest
  @CsvSource({
    "UTC, 60000, 2026-03-01T10:00:59Z, 2026-03-01T10:01:00Z",
    "Asia/Shanghai, 86400000, 2026-03-01T10:00:00Z, 2026-03-01T16:00:00Z",
    "Europe/Berlin, 86400000, 2026-03-28T23:00:00Z, 2026-03-29T22:00:00Z",
    "Europe/Berlin, 86400000, 2026-10-24T22:00:00Z, 2026-10-25T23:00:00Z"
  })
  void windowsFollowTheClockAndDaysTheCalendar(ZoneId zone, long window, Instant now, Instant end) {
    Quota quota =
        new Quota(
            new Counter("r", "", "ip", Algorithm.FIXED_WINDOW, new Window(window)), 1, 1, zone);
    assertThat(Instant.ofEpochMilli(quota.windowEnd(now.toEpochMilli()))).isEqualTo(end);
  }
}
