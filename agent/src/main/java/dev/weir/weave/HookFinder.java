package dev.weir.weave;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/**
 * Finds the hooks in a class from its own bytes. Resolving each class's supertypes would cost an
 * application seconds of start-up; the constant pool rules out nearly all of them in microseconds.
 */
final class HookFinder {
  private final Hook[] inAnyClass = hooks(false);
  private final Hook[] inOneClass = hooks(true);
  private final byte[][] descriptorEnds =
      Arrays.stream(inAnyClass).map(Hook::descriptorEnd).toArray(byte[][]::new);

  /** Returns the hooks whose methods the class implements. Calling one does not count. */
  Set<Hook> hooksIn(byte[] classFile) {
    return ConstantPool.hasTextEndingWith(classFile, descriptorEnds)
        ? declared(inAnyClass, classFile)
        : Collections.emptySet();
  }

  /** The same, with the hooks that belong to the class of this name alone. */
  Set<Hook> hooksIn(String name, byte[] classFile) {
    Set<Hook> found = hooksIn(classFile);
    for (Hook hook : inOneClass) {
      if (name.endsWith(hook.typeEnd())) {
        Set<Hook> more = declared(new Hook[] {hook}, classFile);
        more.addAll(found);
        found = more;
      }
    }
    return found;
  }

  private static Hook[] hooks(boolean inOneClass) {
    return Arrays.stream(Hook.values())
        .filter(hook -> hook.inOneClass() == inOneClass)
        .toArray(Hook[]::new);
  }

  private static Set<Hook> declared(Hook[] hooks, byte[] classFile) {
    Set<Hook> found = EnumSet.noneOf(Hook.class);
    ClassVisitor methods =
        new ClassVisitor(OpenedClassReader.ASM_API) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            for (Hook hook : hooks) {
              if (hook.matches(access, name, descriptor)) {
                found.add(hook);
              }
            }
            return null;
          }
        };
    OpenedClassReader.of(classFile).accept(methods, ClassReader.SKIP_CODE);
    if (found.contains(Hook.RESTEASY)) {
      found.remove(Hook.EARLY_RESTEASY);
    }
    return found;
  }
}
