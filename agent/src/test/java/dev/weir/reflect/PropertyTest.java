package dev.weir.reflect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PropertyTest {
  record Team(String name) {}

  static class Base {
    final String inherited = "field";
  }

  static final class Account extends Base {
    final String login = "from the field";
    final Map<String, Object> extras = Map.of("list", List.of(1, 2));
    boolean closed;

    String getLogin() {
      return "from the getter";
    }

    boolean isAdmin() {
      return true;
    }

    Optional<Team> getTeam() {
      return Optional.of(new Team("ops"));
    }

    String getBroken() {
      throw new AssertionError("lazy proxy without a session");
    }

    void close() {
      closed = true;
    }
  }

  @ParameterizedTest
  @CsvSource({
    "login, from the getter",
    "admin, true",
    "inherited, field",
    "team.name, ops",
    "extras.list.size, 2",
    "extras.absent.size,",
    "broken,",
    "absent,",
    "login.value,"
  })
  void followsAPath(String path, String expected) {
    Object value = Property.follow(new Account(), List.of(path.split("\\.")));
    assertThat(value == null ? null : value.toString()).isEqualTo(expected);
  }

  @Test
  void neverCallsAMethodThatReturnsNothing() {
    var account = new Account();
    assertThat(Property.read(account, "close")).isNull();
    assertThat(account.closed).isFalse();
  }
}
