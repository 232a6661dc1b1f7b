package dev.weir.integration.method;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.weave.ConstantPool;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/** Reads {@code RateLimit} from a class file by descriptor, since each app may own a copy. */
final class AnnotationFinder extends ClassVisitor {
  static final String TYPE = "dev/weir/api/RateLimit";

  private static final String DESCRIPTOR = "L" + TYPE + ";";
  private static final byte[][] IN_POOL = {DESCRIPTOR.getBytes(US_ASCII)};

  private final String className;
  private final BiConsumer<MethodName, Map<String, List<String>>> found;

  private AnnotationFinder(
      String className, BiConsumer<MethodName, Map<String, List<String>>> found) {
    super(OpenedClassReader.ASM_API);
    this.className = className;
    this.found = found;
  }

  /** Reports each annotated method, with the values of the elements that were written. */
  static void find(
      String className, byte[] classFile, BiConsumer<MethodName, Map<String, List<String>>> found) {
    if (ConstantPool.hasTextEndingWith(classFile, IN_POOL)) {
      OpenedClassReader.of(classFile)
          .accept(new AnnotationFinder(className, found), ClassReader.SKIP_CODE);
    }
  }

  @Override
  public @Nullable MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    if ((access & Opcodes.ACC_SYNTHETIC) != 0) {
      return null; // The compiler copies annotations to bridge methods.
    }
    return new MethodVisitor(api) {
      @Override
      public @Nullable AnnotationVisitor visitAnnotation(String type, boolean visible) {
        return type.equals(DESCRIPTOR)
            ? elementsOf(MethodNames.name(className, name, descriptor))
            : null;
      }
    };
  }

  private AnnotationVisitor elementsOf(MethodName method) {
    Map<String, List<String>> elements = new HashMap<>();
    return new AnnotationVisitor(api) {
      @Override
      public void visit(String element, Object value) {
        visitArray(element).visit(null, value);
      }

      @Override
      public AnnotationVisitor visitArray(String element) {
        List<String> values = new ArrayList<>();
        elements.put(element, values);
        return new AnnotationVisitor(api) {
          @Override
          public void visit(@Nullable String unnamed, Object value) {
            values.add(value.toString());
          }
        };
      }

      @Override
      public void visitEnd() {
        found.accept(method, elements);
      }
    };
  }
}
