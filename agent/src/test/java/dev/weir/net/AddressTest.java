package dev.weir.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
  @ParameterizedTest
  @CsvSource({
    "192.0.2.1, 192.0.2.1",
    "::ffff:192.0.2.1, 192.0.2.1",
    "0:0:0:0:0:ffff:c000:201, 192.0.2.1",
    "0:0:0:0:0:0:0:1, ::1",
    "::, ::",
    "2001:DB8:0:0:1:0:0:1, 2001:db8::1:0:0:1",
    "fe80::1%eth0, fe80::1",
    "1:2:3:4:5:6:0:8, 1:2:3:4:5:6:0:8"
  })
  void everySpellingHasOneText(String written, String canonical) {
    assertThat(IpAddress.parse(written)).hasToString(canonical);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "unknown",
        "example.com",
        "1.2.3",
        "1.2.3.256",
        "1.2.3.4.5",
        "1.2.3.4:80",
        ":::",
        "1::2::3",
        "1:2:3:4:5:6:7:8:9",
        "12345::",
        "g::",
        "1.2.3.4::"
      })
  void otherTextIsNoAddress(String text) {
    assertThat(IpAddress.parse(text)).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "10.0.0.0/8, 10.255.0.1, true",
    "10.0.0.0/8, 11.0.0.1, false",
    "0.0.0.0/0, ::1, false",
    "::/0, 10.0.0.1, false",
    "2001:db8::/32, 2001:db8:1::1, true",
    "::1, ::2, false",
    "10.1.2.3, ::ffff:10.1.2.3, true"
  })
  void networksHoldTheirAddresses(String network, String address, boolean held) {
    assertThat(Networks.of(List.of(Network.parse(network))).contains(IpAddress.parse(address)))
        .isEqualTo(held);
  }
}
