package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.junit.jupiter.api.Test;

/** A lambda that is first linked on a full stack can fail for good. These two must not fail so. */
class EarlyLinksTest {
  @Test
  void refundsAreLinkedAtStartAndVerdictsLinkNothing() throws IOException {
    assertThat(methodsThatLink(Permits.class)).containsOnly("<clinit>");
    assertThat(methodsThatLink(Verdicts.class)).isEmpty();
  }

  private static List<String> methodsThatLink(Class<?> type) throws IOException {
    List<String> methods = new ArrayList<>();
    ClassVisitor visitor =
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String method, String descriptor, String signature, String[] thrown) {
            return new MethodVisitor(Opcodes.ASM9) {
              @Override
              public void visitInvokeDynamicInsn(
                  String name, String shape, Handle bootstrap, Object... arguments) {
                methods.add(method);
              }
            };
          }
        };
    new ClassReader(type.getName()).accept(visitor, 0);
    return methods;
  }
}
