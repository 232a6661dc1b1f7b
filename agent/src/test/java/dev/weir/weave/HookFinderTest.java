package dev.weir.weave;

import static net.bytebuddy.jar.asm.Opcodes.ACC_PRIVATE;
import static net.bytebuddy.jar.asm.Opcodes.ACC_PUBLIC;
import static net.bytebuddy.jar.asm.Opcodes.ACC_STATIC;
import static net.bytebuddy.jar.asm.Opcodes.V1_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.integration.servlet.ServletIntegration;
import dev.weir.integration.spring.SpringIntegration;
import java.util.List;
import javax.servlet.Filter;
import javax.servlet.Servlet;
import javax.servlet.http.HttpServlet;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.jar.asm.ClassWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HookFinderTest {
  private static final String SERVICE = "(L@/ServletRequest;L@/ServletResponse;)V";
  private static final String DO_FILTER = "(L@/ServletRequest;L@/ServletResponse;L@/FilterChain;)V";
  private static final String HANDLE =
      "(L@/http/HttpServletRequest;L@/http/HttpServletResponse;Ljava/lang/Object;)"
          + "Lorg/springframework/web/servlet/ModelAndView;";

  private static final Hook FILTER = new ServletIntegration().hooks().get(0);
  private static final Hook SERVLET = new ServletIntegration().hooks().get(1);
  private static final Hook SPRING_HANDLER = new SpringIntegration().hooks().get(0);

  private final HookFinder finder = new HookFinder(List.of(FILTER, SERVLET, SPRING_HANDLER));

  @ParameterizedTest
  @ValueSource(strings = {"javax/servlet", "jakarta/servlet", "com/acme/shaded/javax/servlet"})
  void findsEachHookInAnyServletApi(String api) {
    assertThat(declaring(ACC_PUBLIC, "service", SERVICE.replace("@", api)))
        .containsExactly(SERVLET);
    assertThat(declaring(ACC_PUBLIC, "doFilter", DO_FILTER.replace("@", api)))
        .containsExactly(FILTER);
    assertThat(declaring(ACC_PUBLIC, "handle", HANDLE.replace("@", api)))
        .containsExactly(SPRING_HANDLER);
  }

  @Test
  void leavesLookAlikes() {
    String service = SERVICE.replace("@", "javax/servlet");
    assertThat(declaring(ACC_PUBLIC, "doFilter", service)).isEmpty();
    assertThat(declaring(ACC_PUBLIC, "service", service.replace("(", "(Lcom/acme/A;"))).isEmpty();
    assertThat(declaring(ACC_PUBLIC | ACC_STATIC, "service", service)).isEmpty();
    assertThat(declaring(ACC_PRIVATE, "service", service)).isEmpty();
  }

  @Test
  void takesOnlyClassesWithABodyToAdvise() {
    assertThat(hooksIn(HttpServlet.class)).containsExactly(SERVLET);
    assertThat(hooksIn(Servlet.class)).isEmpty();
    assertThat(hooksIn(Filter.class)).isEmpty();
    assertThat(hooksIn(String.class)).isEmpty();
  }

  private List<Hook> hooksIn(Class<?> type) {
    return finder.hooksIn(type.getName(), ClassFileLocator.ForClassLoader.read(type));
  }

  private List<Hook> declaring(int access, String name, String descriptor) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(V1_8, ACC_PUBLIC, "A", null, "java/lang/Object", null);
    writer.visitMethod(access, name, descriptor, null, null).visitEnd();
    return finder.hooksIn("A", writer.toByteArray());
  }
}
