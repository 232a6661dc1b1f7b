package dev.weir.it.harness;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** A copy of the built jar that asks {@code Faults} before every call and allocation. */
public record FaultyJar(Path jar, Path faults) {
  /** Of the weaver only what woven code calls, since its advice is copied into the app. */
  private static final String UNTOUCHED =
      ".*/(weave/(?!Dispatcher)|method/(Annotations|AnnotationFinder|IdlePatterns|Lineage|OffLimits"
          + "|Method(Advice|Finder|Names|Targets|Transformer))).*";

  public static FaultyJar make() throws IOException {
    Path folder = Build.newRunFolder();
    Path jar = Files.copy(Build.agentJar(), folder.resolve("faulty.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(jar);
        Stream<Path> files = Files.walk(zip.getPath("weir-private/dev/weir"))) {
      for (Path file : files.toList()) {
        if (file.toString().endsWith(".class.weir") && !file.toString().matches(UNTOUCHED)) {
          Files.write(file, withSteps(Files.readAllBytes(file)));
        }
      }
    }
    return new FaultyJar(jar, ServletApi.JAVAX.copyFixtures(folder.resolve("boot"), "faults"));
  }

  public Launch under(Launch launch) {
    return launch
        .withoutAgent()
        .flags("-Xbootclasspath/a:" + faults, "-javaagent:" + jar + "=" + launch.rulesFile());
  }

  private static byte[] withSteps(byte[] classFile) {
    ClassWriter writer = new ClassWriter(0);
    ClassVisitor methods =
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String type, String signature, String[] thrown) {
            return new Steps(super.visitMethod(access, name, type, signature, thrown));
          }
        };
    new ClassReader(classFile).accept(methods, 0);
    return writer.toByteArray();
  }

  private static final class Steps extends MethodVisitor {
    Steps(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitMethodInsn(int code, String owner, String name, String type, boolean onApi) {
      step();
      super.visitMethodInsn(code, owner, name, type, onApi);
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String type, Handle maker, Object... arguments) {
      step();
      super.visitInvokeDynamicInsn(name, type, maker, arguments);
    }

    @Override
    public void visitTypeInsn(int code, String type) {
      if (code == Opcodes.ANEWARRAY) {
        step();
      }
      super.visitTypeInsn(code, type);
    }

    private void step() {
      super.visitMethodInsn(
          Opcodes.INVOKESTATIC, "dev/weir/fixture/faults/Faults", "step", "()V", false);
    }
  }
}
