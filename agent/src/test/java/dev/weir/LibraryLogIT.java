package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.security.ProtectionDomain;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The slf4j in the built jar follows Weir's log level, whatever the app has told its own. */
class LibraryLogIT {
  private static final Map<String, String> APPS_SETTINGS =
      Map.of(
          "slf4j.provider", "com.acme.Provider",
          "org.slf4j.simpleLogger.defaultLogLevel", "trace",
          "org.slf4j.simpleLogger.log.loud", "trace",
          "org.slf4j.simpleLogger.log.quiet", "off");

  @BeforeEach
  void configureTheAppsSlf4j() {
    APPS_SETTINGS.forEach(System::setProperty);
  }

  @AfterEach
  void forgetThat() {
    APPS_SETTINGS.keySet().forEach(System::clearProperty);
  }

  @Test
  void aLibraryIsSilentByDefault() throws ReflectiveOperationException {
    assertThat(logged("INFO", "loud")).isEmpty();
  }

  @Test
  void aLibraryIsHeardAtDebug() throws ReflectiveOperationException {
    assertThat(logged("DEBUG", "quiet")).contains("[weir] DEBUG", "WARN quiet - hello");
  }

  /** What Weir's log shows when a library warns, both loaded as the agent loads them. */
  private static String logged(String level, String library) throws ReflectiveOperationException {
    Constructor<?> newLoader =
        Class.forName("dev.weir.bootstrap.AgentClassLoader")
            .getDeclaredConstructor(File.class, ProtectionDomain.class);
    newLoader.setAccessible(true);
    ClassLoader weir = (ClassLoader) newLoader.newInstance(new File("target/weir-agent.jar"), null);
    Class<?> log = weir.loadClass("dev.weir.base.Log");
    Class<?> levels = weir.loadClass("dev.weir.base.Log$Level");
    Class<?> clock = weir.loadClass("dev.weir.base.Clock");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    weir.loadClass("dev.weir.base.LibraryLog")
        .getMethod("sendTo", log)
        .invoke(
            null,
            log.getConstructor(PrintStream.class, levels, clock)
                .newInstance(
                    new PrintStream(out, true, UTF_8),
                    levels.getField(level).get(null),
                    clock.getField("SYSTEM").get(null)));

    Object logger =
        weir.loadClass("org.slf4j.LoggerFactory")
            .getMethod("getLogger", String.class)
            .invoke(null, library);
    weir.loadClass("org.slf4j.Logger").getMethod("warn", String.class).invoke(logger, "hello");
    return out.toString(UTF_8);
  }
}
